"""The outside track: more speech, written dialect and standard text, which the bundled models learn from."""
