"""Frames with true times, from cameras, streams and files."""
