"""Phoneme-to-viseme maps, Bear clustering and homophenes."""
