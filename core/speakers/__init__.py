"""What is stored, and the prompts and sittings that fill it."""
