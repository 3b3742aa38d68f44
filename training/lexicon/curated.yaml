# From the sentence model, on Apertium's Spanish-French dictionary.
settings:
  epochs: 5
  learning_rate: 0.002
