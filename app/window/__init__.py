"""The shell, and what it holds: the source, the speaker, training and their workers."""
