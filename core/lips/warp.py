"""Piecewise-affine warps between the mean lip shape and any other (Bear & Harvey §3.3)."""

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.parallel import IMPORTING


def triangulate(points: Floats) -> Ints:
    with IMPORTING:
        from scipy.spatial import Delaunay

    return np.asarray(Delaunay(points).simplices, np.int32)


def barycentric(points: Floats, places: Floats) -> Floats:
    """`(inside, len(points))` weights, for those of the `(n, 2)` places inside the points' hull."""
    with IMPORTING:
        from scipy.interpolate import LinearNDInterpolator

    weights = LinearNDInterpolator(points, np.eye(len(points)))(places)
    return np.asarray(weights[~np.isnan(weights[:, 0])], np.float32)


def pixel_map(triangles: Ints, source: Floats, target: Floats, size: tuple[int, int]) -> Floats:
    """For each pixel of a (width, height) picture of `target`, where it lies in `source`."""
    places = np.zeros((size[1], size[0], 2), np.float32)
    _rasterise(triangles, source.astype(np.float64), target.astype(np.float64), places)
    return places


@numba.njit(cache=True, nogil=True)
def _rasterise(triangles: Ints, source: Floats, target: Floats, places: Floats) -> None:
    for a, b, c in triangles:
        x0, y0 = target[a]
        x1, y1, x2, y2 = target[b, 0] - x0, target[b, 1] - y0, target[c, 0] - x0, target[c, 1] - y0
        area = x1 * y2 - x2 * y1
        if abs(area) < 1e-9:
            continue
        left, right = max(0, int(x0 + min(0, x1, x2))), int(x0 + max(0, x1, x2)) + 1
        top, bottom = max(0, int(y0 + min(0, y1, y2))), int(y0 + max(0, y1, y2)) + 1
        for y in range(top, min(bottom, places.shape[0])):
            for x in range(left, min(right, places.shape[1])):
                u = ((x - x0) * y2 - (y - y0) * x2) / area
                v = ((y - y0) * x1 - (x - x0) * y1) / area
                if min(u, v, 1 - u - v) > -1e-6:
                    for axis in range(2):
                        corner = source[a, axis]
                        along = u * (source[b, axis] - corner) + v * (source[c, axis] - corner)
                        places[y, x, axis] = corner + along
