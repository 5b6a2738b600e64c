"""Open-day mode."""
