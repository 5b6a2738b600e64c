"""Follow one face through a video, and cut out its mouth."""

import itertools
import math
from collections.abc import Sequence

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
# A face on its side or upside down may still be found, but not with this score.
_UPRIGHT, _LEAST_TURNED, _TURNING_INTERVAL = 0.8, 0.6, 0.3
_MOST_REFITS, _SETTLED = 8, 0.005


class Tracker:
    """Finds the largest face, however small in the frame, and stays on it.

    While `holding`, no other face is taken unless it is where the last one was.
    """

    def __init__(self) -> None:
        self._mesh = FaceMesh()
        self.holding = False
        self.reset()

    def reset(self, *, avoiding: Sequence[Square] = ()) -> None:
        """Forget the face, as between two videos. No face is then taken that sits in `avoiding`."""
        self._avoiding, self._turns, self._turned = avoiding, 0, -math.inf
        self._shape: tuple[int, ...] = ()
        self._lose()
        self._surveyed: Seconds = -math.inf
        self._misses = 0
        self._seat: Square | None = None

    def close(self) -> None:
        self._mesh.close()

    def track(self, image: Pixels, time: Seconds) -> Mouth | None:
        """The mouth in a BGR picture, or None where no face shows."""
        if image.shape != self._shape:
            self._shape, self._seat = image.shape, None
            self._lose()
        landmarks = None if self._crop is None else self._follow(image, self._crop)
        due = abs(time - self._surveyed) >= SURVEY_INTERVAL and not self.holding
        if landmarks is None or due:
            self._surveyed = time
            face = self._survey(image, thorough=landmarks is None)
            if landmarks is None and abs(time - self._turned) >= _TURNING_INTERVAL:
                face = face if face and face.score >= _UPRIGHT else self._turn(image, face, time)
            if face and (landmarks is None or _takes_over(face, _face_of(landmarks))):
                landmarks = self._acquire(image, face)
        if landmarks is None:
            return None
        self._seat = self._crop
        placement = patch_placement(landmarks)
        return Mouth(time, landmarks, placement, cut_patch(image, placement))

    def faces(self, image: Pixels) -> list[Square]:
        """Every upright face in a BGR picture, the largest first."""
        return self._found(image, _whole(image), 0)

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
        points = self._mesh.fit(_cut(image, left, top, side, _CROP_PIXELS, self._turns))
        self._crop = None if points is None else face
        if points is None:
            return None
        kept = points.take(MESH_INDICES, 0)
        kept[:, :2] = _unturned(kept[:, :2], _CROP_PIXELS, self._turns)
        kept = kept * side / _CROP_PIXELS
        return np.add(kept, (left - 0.5, top - 0.5, 0)).astype(np.float32)

    def _survey(self, image: Pixels, *, thorough: bool) -> Square | None:
        """The largest face. A thorough survey also looks closely at one more tile each time."""
        views = [_whole(image)]
        if thorough and views[0][2] > 2 * _SURVEY_PIXELS:
            tiles = _tiles(*image.shape[1::-1])
            views.append(tiles[self._misses % len(tiles)])
            self._misses += 1
        found = (self._wanted(self._found(image, view, self._turns)) for view in views)
        return next(filter(None, found), None)

    def _turn(self, image: Pixels, face: Square | None, time: Seconds) -> Square | None:
        """Turn the picture whichever way shows a face best. The present way wins a near tie."""
        self._turned, least = time, face.score + 0.05 if face else _LEAST_TURNED
        for turns in {0, 1, 2, 3} - {self._turns}:
            found = self._wanted(self._found(image, _whole(image), turns))
            if found and found.score > least:
                face, least, self._turns = found, found.score, turns
        return face

    def _found(self, image: Pixels, view: tuple[int, int, int], turns: int) -> list[Square]:
        scale, faces = view[2] / _SURVEY_PIXELS, []
        for face in self._mesh.find(_cut(image, *view, _SURVEY_PIXELS, turns)):
            x, y = _unturned(np.array([[face.x, face.y]]), _SURVEY_PIXELS, turns)[0].tolist()
            faces.append(
                Square(view[0] + x * scale, view[1] + y * scale, face.side * scale, face.score)
            )
        return sorted(faces, key=lambda face: -face.side)

    def _wanted(self, faces: list[Square]) -> Square | None:
        faces = [f for f in faces if not any(_sits_in(f, other) for other in self._avoiding)]
        if self.holding and self._seat:
            faces = [face for face in faces if _sits_in(face, self._seat)]
        return next(iter(faces), None)


def _whole(image: Pixels) -> tuple[int, int, int]:
    height, width = image.shape[:2]
    side = max(height, width)
    return (width - side) // 2, (height - side) // 2, side


def _unturned(points: Floats, pixels: int, turns: int) -> Floats:
    """Where `(n, 2)` points of a turned square were before."""
    for _ in range(turns):
        points = np.column_stack([pixels - points[:, 1], points[:, 0]])
    return points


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


def _cut(image: Pixels, left: int, top: int, side: int, pixels: int, turns: int) -> Pixels:
    """A square of a BGR picture, black beyond its edges, as RGB of the given size.

    It is given so many quarter turns to the left.
    """
    step = side / pixels
    placement = np.array([[step, 0, left + (step - 1) / 2], [0, step, top + (step - 1) / 2]])
    square = sampled(image, placement, (pixels, pixels), cv2.BORDER_CONSTANT)
    return np.asarray(cv2.cvtColor(np.rot90(square, turns), cv2.COLOR_BGR2RGB), dtype=np.uint8)
