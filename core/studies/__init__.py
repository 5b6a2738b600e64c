"""Map comparison, consonant confusions, language identification, and their figures' data."""
