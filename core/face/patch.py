"""The stabilised mouth patch: the only picture that Lipwise keeps."""

import math

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import LIPS, head_axes

WIDTH, HEIGHT = 64, 56
# Patches are YUV 4:2:0: HEIGHT rows of brightness, then colour at half the resolution.
PATCH_SHAPE = (HEIGHT * 3 // 2, WIDTH)
BLACK, WHITE = 16, 235
PIXELS_PER_FACE = 80.0
CENTRE = np.array([(WIDTH - 1) / 2, 25.0])


def patch_placement(landmarks: Floats) -> Floats:
    """The 2×3 affine map from patch to picture: a plane through the lips, facing as the head."""
    linear = head_axes(landmarks)[:2, :2].T / PIXELS_PER_FACE
    offset = landmarks[LIPS, :2].mean(0) - linear @ CENTRE
    return np.column_stack([linear, offset]).astype(np.float32)


def sampled(
    image: Pixels, placement: Floats, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE
) -> Pixels:
    """A picture of `size`, whose pixels the `(2, 3)` placement finds in `image`."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(image, placement, size, flags=flags, borderMode=border))


def cut_patch(image: Pixels, placement: Floats) -> Pixels:
    """Sample the PATCH_SHAPE patch from an `(H, W, 3)` BGR picture."""
    # Sampling finely and averaging keeps a near face's detail and noise from aliasing.
    fine = min(6, math.ceil(float(np.linalg.norm(placement[:, 0])) - 0.1)) or 1
    linear = placement[:, :2] / fine
    offset = placement[:, 2] - linear.sum(1) * (fine - 1) / 2
    large = sampled(image, np.column_stack([linear, offset]), (WIDTH * fine, HEIGHT * fine))
    small = cv2.resize(large, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2YUV_I420), dtype=np.uint8)


def patch_to_bgr(patch: Pixels) -> Pixels:
    """`(HEIGHT, WIDTH, 3)`"""
    return np.asarray(cv2.cvtColor(patch, cv2.COLOR_YUV2BGR_I420), dtype=np.uint8)


def in_patch(landmarks: Floats, placements: Floats) -> Floats:
    """Where `(T, n, 3)` landmarks fall in their `(T, 2, 3)` patches, as `(T, n, 2)`."""
    inverse = np.linalg.inv(placements[:, :, :2])
    offsets = landmarks[:, :, :2] - placements[:, None, :, 2]
    return np.asarray(offsets @ inverse.swapaxes(1, 2), dtype=np.float32)
