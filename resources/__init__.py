"""Published maps, vocabularies, style and icon."""
