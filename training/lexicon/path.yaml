# From the sentence model, on the path method's entries: about as many steps as in cycle.yaml.
settings:
  epochs: 0.4
  learning_rate: 0.002
