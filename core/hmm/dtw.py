"""Symmetric dynamic time warping (Sakoe and Chiba, 1978)."""

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints


def warped_cost(costs: Floats, *, stall: float = 0.0) -> float:
    """The mean of `(n, m)` costs along the cheapest path from corner to corner.

    A diagonal step counts twice, so that every path weighs n + m. Any other step adds `stall`.
    """
    return float(warped_costs(np.asarray(costs, np.float32), np.array([0, len(costs)]), stall)[0])


@numba.njit(cache=True, nogil=True)
def warped_costs(costs: Floats, bounds: Ints, stall: float) -> Floats:
    """The same for several matrices, each the rows of `costs` from one bound to the next."""
    means, totals = np.empty(len(bounds) - 1), np.empty(costs.shape[1] + 1)
    for index in range(len(means)):
        rows = costs[bounds[index] : bounds[index + 1]]
        if not rows.size:
            raise ValueError("expected at least one row and one column")
        totals[:], corner = np.inf, 0.0
        for row in rows:
            for column, cost in enumerate(row):
                above = totals[column + 1]
                totals[column + 1] = cost + min(corner + cost, min(above, totals[column]) + stall)
                corner = above
            corner = np.inf
        means[index] = totals[-1] / (len(rows) + costs.shape[1])
    return means
