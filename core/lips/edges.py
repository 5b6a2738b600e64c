"""How much edge, shine and shadow there is in each part of the mouth.

Grey levels cancel when teeth or the gap between the lips lie a pixel from where they usually do.
Their rectified contrasts, summed over a few pixels, do not.
"""

import numba
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.patch import BLACK, HEIGHT, WIDTH

_TOP, _ROWS, _LEFT = 10, 36, 8
_COLUMNS = WIDTH - 2 * _LEFT
_KINDS = 5
_REACH = 4  # pixels from a spot to its surround
# Differences of logarithms do not depend on the light. The offset quietens noise in the dark.
_LOGS = np.log(np.maximum(np.arange(256, dtype=np.float32) - BLACK, 0) + 8)


def _cells(length: int, step: int) -> Floats:
    """Overlapping triangular windows, as `(cells, length)`."""
    centres = np.arange(step / 2, length, step)[:, None]
    weights = np.maximum(0, 1 - np.abs(np.arange(length) - centres) / step)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


_DOWN, _HALF = _cells(_ROWS, 3), _cells(_COLUMNS // 2, 4).T
_ACROSS = np.vstack([_HALF, _HALF[::-1]])  # each cell takes in its mirror image


def edges(patches: Pixels) -> Floats:
    """`(T, kinds * cells)`: every kind of contrast in every cell, relative to their mean."""
    rows = _contrasts(np.ascontiguousarray(patches), _LOGS, _DOWN)
    cells = (rows.reshape(-1, _COLUMNS) @ _ACROSS).reshape(len(patches), -1)
    cells /= cells.mean(1, keepdims=True) + 1e-6
    return np.asarray(np.sqrt(cells + 0.05))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _contrasts(patches: Pixels, logs: Floats, cells: Floats) -> Floats:
    """Darkening downwards, brightening, changing across, bright spot and dark, summed downwards."""
    sums = np.zeros((len(patches), len(cells), _KINDS * _COLUMNS), np.float32)
    raw, tall, smooth = np.zeros((3, HEIGHT * WIDTH), np.float32)
    kinds = np.empty((_KINDS, _COLUMNS), np.float32)
    zero, share = np.float32(0), np.float32(0.25)
    for t in range(len(patches)):
        flat = patches[t].ravel()
        for p in range(len(raw)):
            raw[p] = logs[flat[p]]
        _blur(raw, WIDTH, tall)
        _blur(tall, 1, smooth)
        for y in range(_ROWS):
            at = (_TOP + y) * WIDTH + _LEFT
            above, below = smooth[at - WIDTH :], smooth[at + WIDTH :]
            left, here, right = smooth[at - 1 :], smooth[at:], smooth[at + 1 :]
            north, south = smooth[at - _REACH * WIDTH :], smooth[at + _REACH * WIDTH :]
            west, east = smooth[at - _REACH :], smooth[at + _REACH :]
            for x in range(_COLUMNS):
                gradient = above[x] - below[x]
                spot = here[x] - share * (north[x] + south[x] + west[x] + east[x])
                kinds[0, x], kinds[1, x] = max(gradient, zero), max(-gradient, zero)
                kinds[2, x] = abs(left[x] - right[x])
                kinds[3, x], kinds[4, x] = max(spot, zero), max(-spot, zero)
            found = kinds.ravel()
            for cell in range(len(cells)):
                total, weight = sums[t, cell], cells[cell, y]
                for i in range(len(found) if weight else 0):
                    total[i] += weight * found[i]
    return sums


@numba.njit(cache=True, nogil=True, fastmath=True)
def _blur(values: Floats, step: int, blurred: Floats) -> None:
    here, after, out = values[step:], values[2 * step :], blurred[step:]
    for p in range(len(after)):
        out[p] = np.float32(0.25) * (values[p] + here[p] + here[p] + after[p])
