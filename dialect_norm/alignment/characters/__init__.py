"""The character aligners, and the links that they make."""
