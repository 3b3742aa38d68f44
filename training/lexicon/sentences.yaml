# The first stage, from scratch: a byte-level T5 of one million parameters, sized for one CPU core.
# With a GPU, raise the shape, max_characters and the epochs of every stage.
settings:
  max_characters: 40
  epochs: 0.25
  learning_rate: 0.0005
