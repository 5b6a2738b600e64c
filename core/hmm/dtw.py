"""Symmetric dynamic time warping (Sakoe and Chiba, 1978)."""

import numba
import numpy as np

from lipwise.core.aliases import Floats


def warped_cost(costs: Floats, *, stall: float = 0.0) -> float:
    """The mean of `(n, m)` costs along the cheapest path from corner to corner.

    A diagonal step counts twice, so that every path weighs n + m. Any other step adds `stall`.
    """
    if costs.ndim != 2 or not costs.size:
        raise ValueError(f"got costs {costs.shape}, expected at least one row and one column")
    return _cheapest(np.ascontiguousarray(costs, np.float32), stall) / sum(costs.shape)


@numba.njit(cache=True, nogil=True)
def _cheapest(costs: Floats, stall: float) -> float:
    totals = np.full(costs.shape[1] + 1, np.inf)
    corner = 0.0
    for row in costs:
        for column, cost in enumerate(row):
            above = totals[column + 1]
            totals[column + 1] = cost + min(corner + cost, min(above, totals[column]) + stall)
            corner = above
        corner = np.inf
    return float(totals[-1])
