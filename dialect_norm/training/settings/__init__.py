"""The settings of the loop and of each method. Reading them needs no torch."""
