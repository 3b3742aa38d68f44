"""What each corpus's own files say about its speakers, and which of them said what."""
