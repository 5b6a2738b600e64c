"""The build of a face, and the two things that make it look like another: a turn and a smile."""

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.face.landmarks import ANCHORS, LEFT_CORNER, RIGHT_CORNER, head_axes

# How far the anchors stray on one face with its mood, pose and light, in hundredths of its width.
# Across, down and back for the eye's corners, the cheekbone and the nostril; then down and back
# along the nose. Brows and cheeks move up and down, so heights count least.
_PAIRED = [(0.2, 0.6, 0.2), (0.25, 0.6, 0.2), (0.2, 0.7, 0.35), (0.7, 1.1, 0.15)]
_CENTRAL = [(0.6, 0.3), (0.4, 0.35), (0.6, 0.35), (1.1, 0.4)]
_STRAY = np.concatenate([np.ravel(_PAIRED), np.ravel(_CENTRAL)]) / 100
# A turn in radians, and a widening in face widths, that each make a face stray as far again.
_TURN, _SMILE = 0.26, 0.125

N_BUILD = len(_STRAY) + 3
PROPORTIONS, TURN, WIDTH = slice(0, -3), slice(-3, -1), -1


def build_of(landmarks: Floats, points: Floats) -> Floats:
    """`(T, N_BUILD)`, from `(T, N_LANDMARKS, 3)` landmarks and the same in the head's frame.

    Each column is in units of what is usual for one face. A mirror changes none of them.
    """
    left, right, nose = np.split(points[:, ANCHORS], 3, axis=1)
    paired = (left * (-1, 1, 1) + right) / 2
    proportions = np.hstack([part.reshape(len(points), -1) for part in (paired, nose[:, :, 1:])])
    back = head_axes(landmarks)[:, 2]
    yaw, pitch, _ = back.T / np.linalg.norm(back, axis=1) / _TURN
    width = (points[:, RIGHT_CORNER, 0] - points[:, LEFT_CORNER, 0]) / _SMILE
    return np.column_stack([proportions / _STRAY, abs(yaw), pitch, width]).astype(np.float32)
