"""The models behind `Normalizer`, and the folder that they are saved in."""
