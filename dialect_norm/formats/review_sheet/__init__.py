"""The review sheet's layout, and the answers that are read from it."""
