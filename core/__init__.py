"""The lipreading engine. It never imports Qt."""

import os

# The arrays here are small, and work is spread over the cores by thread. A library with threads of
# its own would spin on every core for each frame. This only acts before NumPy is first imported.
for _variable in (
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
):
    os.environ.setdefault(_variable, "1")
