"""State graphs, emission models, training and the decoder. Knows nothing of lips."""
