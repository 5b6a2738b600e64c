"""Takes in, a model out."""
