"""Phonemes, pronunciations, vocabularies and their grammars."""
