"""The commands of generation."""
