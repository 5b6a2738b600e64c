"""Talk: speaking with the lips, and the phrase book."""
