"""The lipreading engine. It never imports Qt."""

import os

# The arrays here are small, and work is spread over the cores by thread. A library with threads of
# its own would spin on every core for each frame. This only acts before NumPy is first imported.
for _library in ("OPENBLAS_NUM", "VECLIB_MAXIMUM", "OMP_NUM"):
    os.environ.setdefault(f"{_library}_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
