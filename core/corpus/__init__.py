"""Corpora in and out: lists, subtitles, HTK labels and TextGrids."""
