"""Some numbers that tell one sitter from the next. They are never stored."""

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import ANCHORS, head_axes
from lipwise.core.face.patch import sampled

# The head and shoulders: pixels to a face width, and the corner in face widths from the nose.
_SCALE, _CORNER, _SIZE = 64, (-0.9, -1.15), (116, 148)
_EYES = slice(22, 94), slice(26, 90)
_ANGLES = np.arange(8) * np.pi / 4
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES), np.full(8, -0.7)], np.float32)
_MIRRORED = (4 - np.arange(8)) % 8
_CELLS, _SIDE = (14, 18), 24
_EDGES = 8 * _CELLS[0] * _CELLS[1]


def likeness(image: Pixels, landmarks: Floats) -> Floats:
    """The head's edges and the eyes' shading: two unit vectors, blind to the light's level."""
    axes = head_axes(landmarks)[:2, :2].T
    corner = landmarks[ANCHORS, :2].mean(0) + axes @ _CORNER
    fine = sampled(
        image, np.column_stack([axes / _SCALE / 2, corner]), (2 * _SIZE[0], 2 * _SIZE[1])
    )
    head = np.asarray(cv2.resize(fine, _SIZE, interpolation=cv2.INTER_AREA), np.uint8)
    parts = _edges(head), _shading(head[_EYES])
    return np.concatenate([part.ravel() / (np.linalg.norm(part) + 1e-6) for part in parts])


def unlikeness(views: Floats, view: Floats) -> float:
    """From the nearest of `(views, n)` likenesses: 0 for the same, and about 2 for no relation."""
    edges, shading = (1 - views[:, part] @ view[part] for part in np.s_[:_EDGES, _EDGES:])
    return 2 * float(np.sqrt(np.abs(edges * shading).min()))


def _edges(picture: Pixels) -> Floats:
    """A histogram of oriented gradients."""
    grey = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) + np.float32(8))
    down, across = np.gradient(cv2.GaussianBlur(grey, (0, 0), 1))
    votes = np.maximum(np.dstack([across, down, np.hypot(across, down)]) @ _DIRECTIONS, 0)
    halves = (np.ascontiguousarray(half) for half in np.dsplit(votes, 2))
    pooled = np.dstack([cv2.resize(half, _CELLS, interpolation=cv2.INTER_AREA) for half in halves])
    pooled = np.asarray(cv2.GaussianBlur(pooled, (3, 3), 0.5))
    pooled = np.sqrt(np.maximum(pooled + pooled[:, ::-1, _MIRRORED], 0))
    pooled /= np.linalg.norm(pooled, axis=2, keepdims=True) + 0.05
    return np.asarray(pooled - pooled.mean(2, keepdims=True))


def _shading(picture: Pixels) -> Floats:
    small = np.log(
        cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) + np.float32(8)
    )
    small = small + small[:, ::-1]
    return np.asarray(small - cv2.GaussianBlur(small, (0, 0), 2.5))
