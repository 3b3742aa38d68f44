"""The data and the steps of the published experiments."""
