"""Frames from a video file, each with its true time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.errors import InputError

MAX_PIXELS = 8192 * 4320
_USUAL_RATE = 25.0


@dataclass(frozen=True, eq=False)
class Frame:
    time: Seconds
    image: Pixels  # BGR


class VideoFile:
    """Iterates once over a file's frames, upright, with rising times that start near zero."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: there is no such video. Check the path.")
        if path.stat().st_size == 0:
            raise InputError(f"{path}: the file is empty. Record or copy it again.")
        # An absolute path cannot be taken for a protocol such as "http:".
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        get = self._capture.get
        if get(cv2.CAP_PROP_FRAME_WIDTH) * get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise InputError(f"{path}: the picture is larger than 8K. Scale the video down.")
        if not self._capture.grab():
            raise InputError(f"{path}: no pictures can be read from it. Save it as an MP4 video.")
        rate = get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (rate if 1 <= rate <= 1000 else _USUAL_RATE)
        # From the header, so only good for progress bars.
        self.duration: Seconds = max(0.0, get(cv2.CAP_PROP_FRAME_COUNT) * self._interval)

    def __iter__(self) -> Iterator[Frame]:
        last = -math.inf
        try:
            while (read := self._capture.retrieve())[0]:
                time = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                # Some containers, MPEG-1 among them, leave frames unstamped.
                last = time if time > last else last + self._interval
                yield Frame(last, np.asarray(read[1], dtype=np.uint8))
                if not self._capture.grab():
                    return
        finally:
            self._capture.release()
