"""The same take as another camera, light, codec and tracker might have seen it."""

from dataclasses import replace

import cv2
import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.face.landmarks import LIPS, SHAPE
from lipwise.core.face.patch import HEIGHT, WIDTH
from lipwise.core.face.take import Take
from lipwise.core.lips.look import Look
from lipwise.core.lips.smile import smiling

_FRAME_RATES = (15, 20, 60, 60, 60)
_BLOCK, _GAP = 8, 5
_DCT = cv2.dct(np.eye(_BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
_DOWN, _ACROSS = (
    np.kron(np.eye(side // _BLOCK, dtype=np.float32), _DCT) for side in (HEIGHT, WIDTH)
)
# The tracker's errors on a poor picture, in patch pixels: of the patch's place, and along the
# lips' own ways of moving, each of which errs by the square root of its size.
_SHAKE, _MODE_ERROR, _MODES = np.array([0.3, 0.22], np.float32), 0.75, 14


def altered(take: Take, rng: np.random.Generator, *, compressed: bool, smiles: float) -> Take:
    """Drop frames, change the look, blur and noise the patches, and track them less well.

    `smiles` is the chance of another expression too.
    """
    take = take.thinned(max(2, round(take.duration * rng.choice(_FRAME_RATES))))
    take = smiling(take, rng) if rng.random() < smiles else take
    severity = rng.uniform(0.25, 1) if compressed else 0.0
    unsteadiness = rng.uniform(0.5, 1.3) if compressed else rng.uniform(0, 1)
    if compressed:
        pictures = take.patches[:, :HEIGHT].astype(np.float32)
        pictures = _through_codec(pictures, 64 * severity, rng.integers(_BLOCK, size=2).tolist())
        take.patches[:, :HEIGHT] = pictures.clip(0, 255)
    take = Look.random(rng).applied(take, unsteadiness * _SHAKE * wander(len(take), 2, rng))
    blur = rng.uniform(0.1, 1.0) + 0.5 * severity
    noise = rng.integers(rng.integers(1, 13), size=(len(take), HEIGHT, WIDTH), dtype=np.uint8)
    # As one tall picture, with enough rows between frames that none bleeds into the next.
    tall = np.pad(take.patches[:, :HEIGHT], ((0, 0), (_GAP, _GAP), (0, 0)), "reflect")
    tall = np.reshape(cv2.GaussianBlur(tall.reshape(-1, WIDTH), (0, 0), blur), tall.shape)
    take.patches[:, :HEIGHT] = np.minimum(tall[:, _GAP:-_GAP], 255 - noise) + noise
    damping = severity * rng.uniform(0, 0.3)
    return replace(take, landmarks=_mistracked(take, damping, unsteadiness, rng))


def _through_codec(pictures: Floats, step: float, shift: list[int]) -> Floats:
    """What video codecs do: send a block's change only once it is large enough, and coarsely."""
    blocks = _DOWN @ np.roll(pictures, shift, (1, 2)) @ _ACROSS.T / np.float32(step)
    shown = np.round(3 * blocks[0]) / 3
    for frame in blocks:
        change = frame - shown
        shown += np.trunc(change + np.copysign(np.float32(0.2), change))
        frame[:] = shown
    restored: Floats = _DOWN.T @ blocks @ _ACROSS * np.float32(step)
    return np.roll(restored, np.negative(shift), (1, 2))


def _mistracked(
    take: Take, damping: float, unsteadiness: float, rng: np.random.Generator
) -> Floats:
    """On a poor picture the tracker follows less of the movement, and adds some of its own."""
    landmarks, count = take.landmarks.copy(), len(take)
    pixel = np.linalg.norm(take.placements[:, :, 0], axis=1).mean()
    shape = (landmarks[:, SHAPE, :2] - landmarks[:, LIPS, :2].mean(1, keepdims=True)) / pixel
    movement = shape - shape.mean(0)
    rows = movement.reshape(count, -1)
    _, sizes, modes = np.linalg.svd(rows / np.sqrt(count), full_matrices=False)
    errors = (_MODE_ERROR * np.sqrt(sizes)[:, None] * modes)[:_MODES]
    error = (wander(count, len(errors), rng) @ errors).reshape(shape.shape)
    error += _SHAKE * wander(count, 2, rng)[:, None]
    landmarks[:, SHAPE, :2] += pixel * (unsteadiness * error - damping * movement)
    return landmarks


def wander(length: int, width: int, rng: np.random.Generator) -> Floats:
    """`(length, width)` noise of unit spread that is like itself from one frame to the next."""
    noise = rng.standard_normal((length + 2, width), np.float32)
    return np.asarray((noise[:-2] + noise[1:-1] + noise[2:]) / 3**0.5)
