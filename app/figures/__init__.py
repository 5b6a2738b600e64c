"""Each figure, drawn by one piece of code for the window and the reports alike."""
