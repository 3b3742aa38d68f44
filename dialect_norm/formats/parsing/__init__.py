"""Parsing that several formats share: encodings, numbers, coordinates and XML."""
