"""Visual language identification: parallel viseme recognition, then language models."""
