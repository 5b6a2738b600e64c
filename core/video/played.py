"""A video file in the camera's place: at its own pace, and paused or moved at will."""

import threading
import time
from collections.abc import Iterator
from pathlib import Path

from lipwise.core.aliases import Seconds
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame

PAUSED = "Paused"


class PlayedVideo:
    """`start` and `is_paused` take effect when it is next played. Paused, it gives one frame."""

    is_live = False

    def __init__(self, path: Path, fps: float | None = None) -> None:
        # Opened now, so that a bad file is an error and not a blank window.
        self.video = VideoFile(path, fps)
        self.start = self.position = 0.0
        self.is_paused = False

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]:
        origin: Seconds | None = None
        start, is_paused, self.start = self.start, self.is_paused, 0.0
        for moment, picture in self.video.since(start):
            if moment < start:
                continue
            origin = time.perf_counter() - moment if origin is None else origin
            if stop.wait(origin + moment - time.perf_counter()):
                return
            self.position = moment
            yield Frame(origin + moment, picture())
            if is_paused:
                yield PAUSED
                stop.wait()
        for fault in self.video.faults.values():
            raise fault
