"""Running text: finding its words, and putting standard forms back among its capitals and marks."""
