"""Aliases that say what a number or an array holds."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

AnyPath = str | PathLike[str]
Seconds = float
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
