"""The same take with a smile or a frown, which people seldom have while they enrol."""

import numba
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import INNER_LIP, OUTER_LIP, SHAPE
from lipwise.core.face.patch import CENTRE, HEIGHT, WIDTH, in_patch
from lipwise.core.face.take import Take

_X, _Y = np.meshgrid(np.arange(WIDTH) - CENTRE[0], np.arange(HEIGHT) - CENTRE[1])
# For a full smile, from each pixel to where it was: the corners go out and up.
_FLOW = np.stack([-5 * np.tanh(_X / 18), 5 * np.tanh((_X / 20) ** 2) - 1.5], -1)
_FLOW = (_FLOW * np.exp(-((_Y / 22) ** 2) / 2)[..., None]).astype(np.float32)
# In patch pixels: the most teeth that are bared, and how far above the lip the skin follows.
_TEETH, _FOLLOWS = 6.0, 30.0
_PARTED = 1.5
_UPPER = 11  # points of each ring


def smiling(take: Take, rng: np.random.Generator) -> Take:
    """Below zero, the amount is a frown. It may come or go during the take."""
    amounts = np.full(len(take), rng.uniform(-0.3, 1.3), np.float32)
    if rng.random() < 0.3:
        since = take.times - rng.uniform(take.times[0], take.times[-1])
        amounts *= (1 + np.tanh(since * rng.choice([-1, 1]) * rng.uniform(2, 6))) / 2
    points = in_patch(take.landmarks[:, SHAPE], take.placements)
    inner, columns = points[:, INNER_LIP], np.arange(WIDTH)
    edges = np.array([np.interp(columns, *lip[lip[:, 0].argsort()].T) for lip in inner[:, :_UPPER]])
    left, right = inner[:, 0, :1], inner[:, _UPPER - 1, :1]
    across = (2 * columns - left - right) / np.maximum(right - left, 1)
    # Lips that meet for a p or an m meet in a smile too.
    parted = np.clip((inner[:, 15, 1] - inner[:, 5, 1]) / _PARTED, 0, 1)
    lifts = (rng.uniform(0, _TEETH) * amounts.clip(0) * parted)[:, None]
    lifts = lifts * np.clip(1 - across**2, 0, 1) ** 0.7

    patches = take.patches.copy()
    white = min(255, rng.uniform(1.1, 1.7) * take.patches[:, :HEIGHT].mean())
    _draw(take.patches, _FLOW, amounts, edges, lifts, white, patches)
    x, y = np.moveaxis(points.round().astype(int).clip(0, (WIDTH - 1, HEIGHT - 1)), -1, 0)
    shifts = -amounts[:, None, None] * _FLOW[y, x]
    for ring in (OUTER_LIP, INNER_LIP):
        upper = slice(ring.start, ring.start + _UPPER)
        shifts[:, upper, 1] -= np.take_along_axis(lifts, x[:, upper], 1)
    landmarks = take.landmarks.copy()
    landmarks[:, SHAPE, :2] += shifts @ take.placements[:, :, :2].swapaxes(1, 2)
    return Take(take.times, landmarks, take.placements, patches)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _draw(
    patches: Pixels,
    flow: Floats,
    amounts: Floats,
    edges: Floats,
    lifts: Floats,
    white: float,
    drawn: Pixels,
) -> None:
    """Warp each patch, raise the upper lip from its edge, and paint teeth in the gap."""
    for t in range(len(patches)):
        for row in range(HEIGHT):
            for column in range(WIDTH):
                x = min(max(column + amounts[t] * flow[row, column, 0], 0), WIDTH - 1.001)
                y = row + amounts[t] * flow[row, column, 1]
                edge, lift = edges[t, round(x)], lifts[t, round(x)]
                teeth = max(0, min(y - edge + lift, edge + 1 - y, lift, 1))
                y = min(y + lift * max(0, 1 - (edge - y) / _FOLLOWS), edge) if y < edge else y
                y = min(max(y, 0), HEIGHT - 1.001)
                left, top = int(x), int(y)
                dx, dy = x - left, y - top
                above = (1 - dx) * patches[t, top, left] + dx * patches[t, top, left + 1]
                below = (1 - dx) * patches[t, top + 1, left] + dx * patches[t, top + 1, left + 1]
                drawn[t, row, column] = (1 - teeth) * (above + dy * (below - above)) + teeth * white
