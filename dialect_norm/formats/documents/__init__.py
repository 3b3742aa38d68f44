"""The transcript formats. Each reads segments of speech and writes a standard layer."""
