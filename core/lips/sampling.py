"""Read the brightness of many patches at fractional positions, free of the light's level."""

import numba
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.patch import HEIGHT, WIDTH


def sample(patches: Pixels, points: Floats) -> Floats:
    """Brightness at `(T or 1, 2, 2P)` x and y positions, as `(T, P)` with mean 0 and variance 1.

    Position `p` is averaged with position `P + p`, its mirror image.
    """
    return _sample(np.ascontiguousarray(patches), np.ascontiguousarray(points, np.float32))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _sample(patches: Pixels, points: Floats) -> Floats:
    half = points.shape[2] // 2
    values = np.zeros((len(patches), half), np.float32)
    zero, right, bottom = np.float32(0), np.float32(WIDTH - 1.001), np.float32(HEIGHT - 1.001)
    for t in range(len(patches)):
        flat, where, row = patches[t].ravel(), points[t % len(points)], values[t]
        for p in range(2 * half):
            x, y = min(max(where[0, p], zero), right), min(max(where[1, p], zero), bottom)
            left, top = np.int32(x), np.int32(y)
            dx, dy = x - np.float32(left), y - np.float32(top)
            at = top * WIDTH + left
            a, b = np.float32(flat[np.uint32(at)]), np.float32(flat[np.uint32(at + 1)])
            at += WIDTH
            c, d = np.float32(flat[np.uint32(at)]), np.float32(flat[np.uint32(at + 1)])
            above, below = a + dx * (b - a), c + dx * (d - c)
            row[np.uint32(p - half * (p >= half))] += above + dy * (below - above)
        row -= row.mean()
        row /= row.std() + 1e-3
    return values
