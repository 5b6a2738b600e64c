"""The mouth at the camera's own resolution. It is only ever held in memory."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels, Seconds
from lipwise.core.face.patch import CENTRE, sampled

_SHOWN = np.array([60, 45])  # patch pixels
_KEPT: Seconds = 30.0


def close_up(image: Pixels, placement: Floats) -> Pixels:
    """The mouth, upright and as in a mirror, as the bytes of a JPEG picture."""
    scale = float(np.linalg.norm(placement[:, 0]))
    corner = placement @ [*(CENTRE + _SHOWN * (0.5, -0.45)), 1]
    width, height = np.maximum(np.round(scale * _SHOWN), 1).astype(int).tolist()
    linear = placement[:, :2] / scale * (-1, 1)
    picture = sampled(image, np.column_stack([linear, corner]), (width, height))
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].ravel()


@dataclass(frozen=True, eq=False)
class Film:
    times: Floats
    close_ups: tuple[Pixels, ...]

    @property
    def duration(self) -> Seconds:
        return float(self.times[-1] - self.times[0])

    def at(self, moment: Seconds) -> Pixels:
        """The BGR picture so long after the start."""
        nearest = np.abs(self.times - self.times[0] - moment).argmin()
        return np.asarray(cv2.imdecode(self.close_ups[nearest], cv2.IMREAD_COLOR), np.uint8)

    def between(self, start: Seconds, end: Seconds) -> Film:
        """At least one picture."""
        first, last = (int(np.abs(self.times - time).argmin()) for time in (start, end))
        return Film(self.times[first : last + 1], self.close_ups[first : last + 1])


class Reel:
    """The latest close-ups."""

    def __init__(self) -> None:
        self._frames: deque[tuple[Seconds, Pixels]] = deque()

    def add(self, time: Seconds, close_up: Pixels) -> None:
        self._frames.append((time, close_up))
        while not 0 <= time - self._frames[0][0] <= _KEPT:
            self._frames.popleft()

    def cut(self, start: Seconds, end: Seconds) -> Film:
        times, close_ups = zip(*self._frames, strict=True)
        return Film(np.array(times), close_ups).between(start, end)
