"""A trained model at work: graphs, scores, decoding and the verdict."""
