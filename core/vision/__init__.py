"""Frame sources, the tracker, takes, the lip model and features."""
