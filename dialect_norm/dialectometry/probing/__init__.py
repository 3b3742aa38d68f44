"""What a trained model has learned about the dialects."""
