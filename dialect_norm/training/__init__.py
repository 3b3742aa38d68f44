"""Training: the one loop, and each method's way of feeding it."""
