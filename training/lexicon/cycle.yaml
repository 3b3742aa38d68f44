# From the sentence model, on the cycle method's entries among English, French and Portuguese.
settings:
  epochs: 1.3
  learning_rate: 0.002
