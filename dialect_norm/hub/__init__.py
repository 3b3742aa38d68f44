"""The Hugging Face side of a model: its pipeline files, its card, and uploading it."""
