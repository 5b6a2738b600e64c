"""From frames to takes: the tracker, landmarks, the patch, and who is in the seat."""
