"""From a text and its standard version to sentence pairs that a model can be trained on."""
