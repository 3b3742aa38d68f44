"""Single variants, and how they pattern in space."""
