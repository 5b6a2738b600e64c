"""The same take as another camera, light, codec and tracker might have seen it."""

import cv2
import numpy as np

from lipwise.core.units import Floats
from lipwise.core.vision.landmarks import LIPS, SHAPE
from lipwise.core.vision.patch import CENTRE, HEIGHT, WIDTH
from lipwise.core.vision.take import Take

_X, _Y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT))
_SHADES = np.array([_X, _Y, _X * _X], np.float32)
_FRAME_RATES = (15, 20, 60, 60, 60)
_BLOCK = 8
_DCT = cv2.dct(np.eye(_BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
_DOWN, _ACROSS = (
    np.kron(np.eye(side // _BLOCK, dtype=np.float32), _DCT) for side in (HEIGHT, WIDTH)
)


def altered(take: Take, rng: np.random.Generator, *, compressed: bool) -> Take:
    """Blur, shade, tone and noise the patches, misplace them a little, and drop frames."""
    take = take.thinned(max(2, round(take.duration * rng.choice(_FRAME_RATES))))
    severity = rng.uniform(0.25, 1) if compressed else 0.0
    zoom = np.exp(rng.normal(0, [0.035, 0.05]))
    move = np.column_stack([np.diag(zoom), CENTRE * (1 - zoom) + rng.normal(0, 0.7, 2)])
    shade = np.exp(np.tensordot(rng.normal(0, [0.2, 0.12, 0.08]), _SHADES, 1))
    tone = (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.3))).astype(np.float32)
    pictures = tone[take.patches[:, :HEIGHT]] * (shade / shade.max()).astype(np.float32)
    if compressed:
        pictures = _through_codec(pictures, 64 * severity, rng.integers(_BLOCK, size=2).tolist())
    blur = rng.uniform(0.1, 1.0) + 0.5 * severity
    for picture in pictures:
        moved = cv2.warpAffine(picture, move, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        picture[:] = cv2.GaussianBlur(moved, (0, 0), blur)
    pictures += np.float32(rng.uniform(0, 12)) * rng.random(pictures.shape, np.float32)
    patches = take.patches.copy()
    patches[:, :HEIGHT] = pictures.clip(0, 255)
    placements = take.placements @ np.linalg.inv(np.vstack([move, [0, 0, 1]]))
    return Take(
        take.times, _mistracked(take, severity, rng), placements.astype(np.float32), patches
    )


def _through_codec(pictures: Floats, step: float, shift: list[int]) -> Floats:
    """What video codecs do: send a block's change only once it is large enough, and coarsely."""
    blocks = _DOWN @ np.roll(pictures, shift, (1, 2)) @ _ACROSS.T / np.float32(step)
    shown = np.round(3 * blocks[0]) / 3
    for frame in blocks:
        change = frame - shown
        shown += np.trunc(change + np.copysign(np.float32(0.2), change))
        frame[:] = shown
    return np.roll(_DOWN.T @ blocks @ _ACROSS * np.float32(step), np.negative(shift), (1, 2))


def _mistracked(take: Take, severity: float, rng: np.random.Generator) -> Floats:
    """On a poor picture the tracker follows less of the movement, and adds some of its own."""
    landmarks = take.landmarks.copy()
    centre = landmarks[:, LIPS].mean(1, keepdims=True)
    shape = landmarks[:, SHAPE] - centre
    movement = shape - shape.mean(0)
    shape += severity * (0.3 * rng.permutation(movement) - rng.uniform(0, 0.3) * movement)
    jitter = rng.normal(0, 0.25, (len(take), 1, 1)) * np.linalg.norm(take.placements[0, :, 0])
    landmarks[:, SHAPE] = centre + shape * np.exp(rng.normal(0, 0.02, 3)) + jitter * [0, 1, 0]
    return landmarks
