"""Follow one face through a video, and cut out its mouth."""

import itertools
import math

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels, Seconds
from lipwise.core.face.face_mesh import FaceMesh, Square
from lipwise.core.face.landmarks import ANCHORS, LIPS, MESH_INDICES, head_axes
from lipwise.core.face.patch import cut_patch, patch_placement, sampled
from lipwise.core.face.take import Mouth

SURVEY_INTERVAL: Seconds = 1.0
# A rival must be this much larger to take over, so that two faces never alternate.
TAKEOVER = 1.4
_CROP_PER_FACE = 2.1
_CROP_PIXELS = 288
_SURVEY_PIXELS = 384
# A detector box is this many face widths (`head_axes`) across.
_BOX_PER_WIDTH = 1.6
_MOST_REFITS, _SETTLED = 8, 0.005


class Tracker:
    """Finds the largest face, however small in the frame, and stays on it.

    While `holding`, no other face is taken unless it is where the last one was.
    """

    def __init__(self) -> None:
        self._mesh = FaceMesh()
        self.holding = False
        self.reset()

    def reset(self) -> None:
        """Forget the face, as between two videos."""
        self._lose()
        self._surveyed: Seconds = -math.inf
        self._misses = 0
        self._seat: Square | None = None

    def close(self) -> None:
        self._mesh.close()

    def track(self, image: Pixels, time: Seconds) -> Mouth | None:
        """The mouth in a BGR picture, or None where no face shows."""
        landmarks = None if self._crop is None else self._follow(image, self._crop)
        due = abs(time - self._surveyed) >= SURVEY_INTERVAL and not self.holding
        if landmarks is None or due:
            self._surveyed = time
            face = self._survey(image, thorough=landmarks is None)
            if face and (landmarks is None or _takes_over(face, _face_of(landmarks))):
                landmarks = self._acquire(image, face)
        if landmarks is None:
            return None
        self._seat = self._crop
        placement = patch_placement(landmarks)
        return Mouth(time, landmarks, placement, cut_patch(image, placement))

    def _lose(self) -> None:
        self._crop: Square | None = None
        self._mesh.forget()

    def _acquire(self, image: Pixels, face: Square) -> Floats | None:
        self._lose()
        # Each fit starts from the last. A mouth that is wide open takes several to be found.
        landmarks = self._fit(image, face)
        if landmarks is None:
            return None
        face = _face_of(landmarks)
        for _ in range(_MOST_REFITS):
            before, landmarks = landmarks, self._fit(image, face)
            if landmarks is None or abs(landmarks - before)[LIPS, :2].mean() < _SETTLED * face.side:
                break
        return landmarks

    def _follow(self, image: Pixels, crop: Square) -> Floats | None:
        landmarks = self._fit(image, crop)
        if landmarks is None:
            return None
        face = _face_of(landmarks)
        # The mesh follows the face within the crop, so the crop moves seldom, and then refits.
        if face.distance(crop) > 0.2 * crop.side or not 0.8 < face.side / crop.side < 1.25:
            return self._acquire(image, face)
        return landmarks

    def _fit(self, image: Pixels, face: Square) -> Floats | None:
        side = max(8, round(face.side * _CROP_PER_FACE))
        left, top = round(face.x - side / 2), round(face.y - side / 2)
        points = self._mesh.fit(_cut(image, left, top, side, _CROP_PIXELS))
        self._crop = None if points is None else face
        if points is None:
            return None
        kept = points.take(MESH_INDICES, 0) * side / _CROP_PIXELS
        return np.add(kept, (left - 0.5, top - 0.5, 0)).astype(np.float32)

    def _survey(self, image: Pixels, *, thorough: bool) -> Square | None:
        """The largest face. A thorough survey also looks closely at one more tile each time."""
        height, width = image.shape[:2]
        side = max(height, width)
        views = [((width - side) // 2, (height - side) // 2, side)]
        if thorough and side > 2 * _SURVEY_PIXELS:
            tiles = _tiles(width, height)
            views.append(tiles[self._misses % len(tiles)])
            self._misses += 1
        for left, top, side in views:
            scale = side / _SURVEY_PIXELS
            faces = [
                Square(left + face.x * scale, top + face.y * scale, face.side * scale)
                for face in self._mesh.find(_cut(image, left, top, side, _SURVEY_PIXELS))
            ]
            if self.holding and self._seat:
                faces = [face for face in faces if _sits_in(face, self._seat)]
            if faces:
                return max(faces, key=lambda face: face.side)
        return None


def _face_of(landmarks: Floats) -> Square:
    across, down, _ = head_axes(landmarks)
    x, y, _ = landmarks[ANCHORS].mean(0) + 0.15 * down
    return Square(float(x), float(y), _BOX_PER_WIDTH * float(np.linalg.norm(across)))


def _takes_over(rival: Square, face: Square) -> bool:
    return rival.side > TAKEOVER * face.side and rival.distance(face) > face.side / 2


def _sits_in(face: Square, seat: Square) -> bool:
    return face.distance(seat) < 0.8 * seat.side and 0.65 < face.side / seat.side < 1.5


def _tiles(width: int, height: int) -> list[tuple[int, int, int]]:
    """Overlapping squares that cover the picture, as (left, top, side)."""
    side = min(max(width, height) * 2 // 5, width, height)
    lefts, tops = (
        np.linspace(0, length - side, math.ceil((length - side) / (0.8 * side)) + 1).astype(int)
        for length in (width, height)
    )
    return [(int(left), int(top), side) for top, left in itertools.product(tops, lefts)]


def _cut(image: Pixels, left: int, top: int, side: int, pixels: int) -> Pixels:
    """A square of a BGR picture, black beyond its edges, as RGB of the given size."""
    step = side / pixels
    placement = np.array([[step, 0, left + (step - 1) / 2], [0, step, top + (step - 1) / 2]])
    square = sampled(image, placement, (pixels, pixels), cv2.BORDER_CONSTANT)
    return np.asarray(cv2.cvtColor(square, cv2.COLOR_BGR2RGB), dtype=np.uint8)
