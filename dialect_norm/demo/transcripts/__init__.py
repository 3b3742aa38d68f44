"""What is done with an uploaded transcript: its layer, its review, and the forms in which a visitor answers."""
