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
# Edges and then shading, each of the head and of the eyes.
_WEIGHTS = np.array([1, 1, 0.5, 0.5]) / 3
_LENGTHS = (18 * 14 * 8, 18 * 16 * 8, 16 * 16 * 3, 24 * 24 * 3)


def likeness(image: Pixels, landmarks: Floats) -> Floats:
    """Four unit vectors, end to end. Each is blind to mirroring, and to the light's level."""
    axes = head_axes(landmarks)[:2, :2].T
    corner = landmarks[ANCHORS, :2].mean(0) + axes @ _CORNER
    fine = sampled(
        image, np.column_stack([axes / _SCALE / 2, corner]), (2 * _SIZE[0], 2 * _SIZE[1])
    )
    head = np.asarray(cv2.resize(fine, _SIZE, interpolation=cv2.INTER_AREA), np.uint8)
    parts = (
        _edges(head, 1.0, (14, 18)),
        _edges(head[_EYES], 0.7, (16, 18)),
        _shading(head, 16, 3.0),
        _shading(head[_EYES], 24, 2.5),
    )
    return np.concatenate([part.ravel() / (np.linalg.norm(part) + 1e-6) for part in parts])


def unlikeness(views: Floats, view: Floats) -> float:
    """From the nearest of `(views, n)` likenesses: 0 for the same, and about 1 for no relation."""
    ends = np.cumsum(_LENGTHS)
    correlations = [views[:, a:b] @ view[a:b] for a, b in zip(ends - _LENGTHS, ends, strict=True)]
    return float(np.exp(_WEIGHTS @ np.log(np.maximum(2 - 2 * np.array(correlations), 1e-6))).min())


def _edges(picture: Pixels, blur: float, cells: tuple[int, int]) -> Floats:
    """A histogram of oriented gradients."""
    grey = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) + np.float32(8))
    down, across = np.gradient(cv2.GaussianBlur(grey, (0, 0), blur))
    votes = np.maximum(np.dstack([across, down, np.hypot(across, down)]) @ _DIRECTIONS, 0)
    halves = (np.ascontiguousarray(half) for half in np.dsplit(votes, 2))
    pooled = np.dstack([cv2.resize(half, cells, interpolation=cv2.INTER_AREA) for half in halves])
    pooled = np.asarray(cv2.GaussianBlur(pooled, (3, 3), 0.5))
    pooled = np.sqrt(np.maximum(pooled + pooled[:, ::-1, _MIRRORED], 0))
    pooled /= np.linalg.norm(pooled, axis=2, keepdims=True) + 0.05
    return np.asarray(pooled - pooled.mean(2, keepdims=True))


def _shading(picture: Pixels, side: int, surround: float) -> Floats:
    small = np.log(cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA) + np.float32(8))
    small = small + small[:, ::-1]
    return np.asarray(small - cv2.GaussianBlur(small, (0, 0), surround))
