"""The nine physical measures of the consonant-confusion paper's Table 1.

Lengths are in face widths, with the head's movement removed. MediaPipe estimates depth from one
picture, so the four protrusions are estimates, where the paper's markers measured them.
"""

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.face.landmarks import (
    LEFT_CHEEK,
    LEFT_CORNER,
    LOWER_LIP,
    OUTER_LIP,
    RIGHT_CORNER,
    UPPER_LIP,
    in_head_frame,
)


def measures_of(landmarks: Floats) -> Floats:
    """From `(T, N_LANDMARKS, 3)` to `(T, 9)`: height, width, four depths, cheek to corner,
    rounding and area."""
    points = in_head_frame(landmarks)
    upper, lower, left, right, cheek = (
        points[:, index] for index in (UPPER_LIP, LOWER_LIP, LEFT_CORNER, RIGHT_CORNER, LEFT_CHEEK)
    )
    height, width, reach = np.linalg.norm([upper - lower, left - right, cheek - left], axis=2)
    x, y = points[:, OUTER_LIP, 0], points[:, OUTER_LIP, 1]
    area = np.abs((x * np.roll(y, 1, 1) - y * np.roll(x, 1, 1)).sum(1)) / 2
    depths = np.array([lower, upper - left, lower - upper, lower - left])[:, :, 2]
    return np.column_stack([height, width, *depths, reach, height / width, area])


def height_and_width(lips: Floats) -> tuple[float, float]:
    """Of one set of lip points, in their own units."""
    height, width = lips[[UPPER_LIP, LEFT_CORNER]] - lips[[LOWER_LIP, RIGHT_CORNER]]
    return float(np.linalg.norm(height)), float(np.linalg.norm(width))
