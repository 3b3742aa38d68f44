"""The commands of dialectometry."""
