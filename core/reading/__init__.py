"""Frames in, partial and final utterances out."""
