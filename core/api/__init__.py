"""What `lipwise.core` exports, and the commands call. docs/python.md describes it."""
