"""The face-mesh points that Lipwise keeps, and the head's frame of reference.

Stored takes hold their landmarks in the order of `MESH_INDICES`, so that order is part of the
format. Left and right are the picture's.
"""

import numpy as np

from lipwise.core.aliases import Floats

# Each ring starts at the left corner and runs along the upper lip first.
_OUTER = (61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146)
_INNER = (78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95)
_CHIN = (200, 199, 175, 152, 208, 428, 148, 377)
_CHEEKS = (50, 205, 207, 214, 280, 425, 427, 434)
# Points that speech does not move: eye corners, cheekbones and nostrils, then down the nose.
_LEFT = (33, 133, 116, 129)
_RIGHT = (263, 362, 345, 358)
_NOSE = (168, 6, 195, 4)

MESH_INDICES = _OUTER + _INNER + _CHIN + _CHEEKS + _LEFT + _RIGHT + _NOSE
N_LANDMARKS = len(MESH_INDICES)

OUTER_LIP = slice(0, 20)
INNER_LIP = slice(20, 40)
LIPS = slice(0, 40)
SHAPE = slice(0, 48)
ANCHORS = slice(56, 68)

LEFT_CORNER, UPPER_LIP, RIGHT_CORNER, LOWER_LIP = 0, 5, 10, 15
LEFT_CHEEK = 49

# For each point of SHAPE, the point that takes its place in a mirror.
_RING = (10 - np.arange(20)) % 20
MIRROR = np.concatenate([_RING, _RING + 20, [40, 41, 42, 43, 45, 44, 47, 46]])


def _axis_weights() -> Floats:
    """Weights on the landmarks that give a vector across the head, and one down it."""
    weights = np.zeros((2, N_LANDMARKS))
    for axis, points, weight in (
        (0, (263, 345), 1 / 2),
        (0, (33, 116), -1 / 2),
        (1, (129, 358), 1 / 2),
        (1, (133, 362, 168), -1 / 3),
    ):
        weights[axis, [MESH_INDICES.index(point) for point in points]] = weight
    return weights


_AXIS_WEIGHTS = _axis_weights()


def head_axes(landmarks: Floats) -> Floats:
    """The head's rightward, downward and backward axes, each one face width long.

    Takes `(..., N_LANDMARKS, 3)` in pixels and returns `(..., 3, 3)`, one axis a row.
    """
    spans = _AXIS_WEIGHTS @ landmarks
    across, down = spans[..., 0, :], spans[..., 1, :]
    squared = (across * across).sum(-1, keepdims=True)
    down = down - across * (across * down).sum(-1, keepdims=True) / squared
    down /= np.sqrt((down * down).sum(-1, keepdims=True))
    back = across[..., [1, 2, 0]] * down[..., [2, 0, 1]]
    back -= across[..., [2, 0, 1]] * down[..., [1, 2, 0]]
    return np.stack([across, down * np.sqrt(squared), back], axis=-2)


def in_head_frame(landmarks: Floats) -> Floats:
    """`(..., N_LANDMARKS, 3)` without the head's position, rotation and size: in face widths."""
    axes = head_axes(landmarks)
    centred = landmarks - landmarks[..., ANCHORS, :].mean(-2, keepdims=True)
    squared = (axes[..., :1, :] ** 2).sum(-1, keepdims=True)
    return np.asarray(centred @ axes.swapaxes(-1, -2) / squared, dtype=np.float32)


def symmetric(points: Floats) -> Floats:
    """The mean of `(..., n, 2)` points of LIPS or SHAPE and their mirror image about x = 0."""
    mirrored = points[..., MIRROR[: points.shape[-2]], :] * np.array([-1, 1], np.float32)
    return np.asarray((points + mirrored) / 2)
