"""A few hundred numbers that tell one sitter from the next. They are never stored."""

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import ANCHORS, head_axes

_FINE, _COARSE = 72, 24
# In face widths, about the nose: the forehead, brows and eyes, which speech leaves alone.
_SIDE, _LEFT, _TOP = 1.0, -0.5, -0.8


def likeness(image: Pixels, landmarks: Floats) -> Floats:
    """A unit vector, so that the dot product of two is their correlation."""
    axes = head_axes(landmarks)[:2, :2].T
    corner = landmarks[ANCHORS, :2].mean(0) + axes @ (_LEFT, _TOP)
    placement = np.column_stack([axes * _SIDE / _FINE, corner])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(
        image, placement, (_FINE, _FINE), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    small = np.log(
        cv2.resize(fine, (_COARSE, _COARSE), interpolation=cv2.INTER_AREA) + np.float32(8)
    )
    # Both halves together, and detail only, so that the light's side and level drop out.
    small += small[:, ::-1]
    detail = (small - cv2.GaussianBlur(small, (0, 0), 2.5))[:, : _COARSE // 2].ravel()
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))
