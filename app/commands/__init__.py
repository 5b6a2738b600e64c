"""The commands. Each only forwards to the engine, and imports it only when run."""
