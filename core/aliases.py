"""Aliases that say what a number or an array holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Seconds = float
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
