"""Live frames: from a camera, a stream, or a video file played at its own pace."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from lipwise.core.aliases import Seconds
from lipwise.core.errors import InputError
from lipwise.core.video.file import Frame, VideoFile

# Media Foundation takes up to 20 s to open a camera, so Windows gets DirectShow.
_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_AVFOUNDATION)
# Uncompressed 720p seldom reaches 30 frames a second, so the second choice is smaller.
_MODES = (("MJPG", 1280, 720), (None, 640, 480), (None, 0, 0))
_TIMEOUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 3000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 3000]
_INFRARED = re.compile(r"\bIR\b|infra-?red", re.IGNORECASE)
_STREAM = re.compile(r"(https?|rtsps?)://\S+", re.IGNORECASE)
_RETRY: Seconds = 1.0
# Cameras start dark, and a dark room still has noise above this.
_WAKING_FRAMES, _BLACK = 20, 6

NO_CAMERA = "No camera was found. Plug one in, and Lipwise will carry on."
REFUSED = "Lipwise may not use the camera. Allow it in the system's privacy settings."
BUSY = "The camera does not answer. Close any other program that uses it, or check its permission."
BLACK = "The camera shows only black. Open its shutter, or choose another camera."
NO_STREAM = "The stream does not answer. Check its address; Lipwise keeps trying."
LOST = "The camera has stopped. Check its cable; Lipwise carries on when it is back."


class Source(Protocol):
    """`is_live` sources run whether or not anyone is watching. A text in place of a frame is a
    fault, in words for the user."""

    is_live: bool

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]: ...


@dataclass(frozen=True)
class Device:
    index: int
    name: str


def devices() -> list[Device]:
    """The cameras that see visible light."""
    from cv2_enumerate_cameras import enumerate_cameras

    found = enumerate_cameras(_BACKEND)
    return [Device(each.index, each.name) for each in found if not _INFRARED.search(each.name)]


def parse_camera(text: str) -> int | str:
    if re.fullmatch(r"[0-9]{1,4}", text):
        return int(text)
    if _STREAM.fullmatch(text):
        return text
    raise InputError(f"{text!r} is not a camera. Give its number, or an http or rtsp address.")


def ask_permission() -> None:
    """macOS asks the user only when the main thread opens a camera."""
    if sys.platform == "darwin":
        cv2.VideoCapture(0, _BACKEND).release()


class Camera:
    """A camera by index, a stream by address or, for None, the first camera that works."""

    is_live = True

    def __init__(self, device: int | str | None = None) -> None:
        self.device = device

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]:
        while not stop.is_set():
            capture = self._open()
            if isinstance(capture, str):
                yield capture
            else:
                try:
                    while not stop.is_set() and (read := capture.read())[0]:
                        # Cameras misreport their rate, so each frame is stamped as it comes.
                        yield Frame(time.perf_counter(), np.asarray(read[1], np.uint8))
                finally:
                    capture.release()
                yield LOST
            stop.wait(_RETRY)

    def _open(self) -> cv2.VideoCapture | str:
        if isinstance(self.device, str):
            capture = cv2.VideoCapture(self.device, cv2.CAP_FFMPEG, _TIMEOUTS)
            return capture if capture.isOpened() else NO_STREAM
        faults = []
        for index in [each.index for each in devices()] if self.device is None else [self.device]:
            opened = _open_device(index)
            if not isinstance(opened, str):
                return opened
            faults.append(opened)
        return faults[0] if faults else NO_CAMERA


def _open_device(index: int) -> cv2.VideoCapture | str:
    fault = None
    for codec, width, height in _MODES:
        capture = cv2.VideoCapture(index, _BACKEND)
        if codec:
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*codec))
        if width:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
            capture.set(cv2.CAP_PROP_FPS, 30)
        # Some backends do not report a codec, and then the request is given its chance.
        given = int(capture.get(cv2.CAP_PROP_FOURCC)).to_bytes(8, "little", signed=True)[:4]
        for _ in range(0 if codec and given in (b"YUYV", b"YUY2") else _WAKING_FRAMES):
            found, image = capture.read()
            if not found:
                break
            if image.max() > _BLACK:
                return capture
            fault = BLACK
        capture.release()
    return fault or _why_closed(Path(f"/dev/video{index}"))


def _why_closed(node: Path) -> str:
    if sys.platform == "linux" and not os.access(node, os.R_OK | os.W_OK):
        return REFUSED if node.exists() else NO_CAMERA
    return BUSY


class PlayedVideo:
    """A file in the camera's place."""

    is_live = False

    def __init__(self, path: Path) -> None:
        self.path = path
        # Opened now, so that a bad file is an error and not a blank window.
        VideoFile(path)

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]:
        start = None
        for frame in VideoFile(self.path):
            start = time.perf_counter() - frame.time if start is None else start
            if stop.wait(start + frame.time - time.perf_counter()):
                return
            yield Frame(start + frame.time, frame.image)
