"""Live frames from a camera, which may come, go and misbehave."""

import contextlib
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.errors import InputError
from lipwise.core.video.clock import Clock
from lipwise.core.video.frames import Frame
from lipwise.core.video.stream import stream_frames

# Media Foundation takes up to 20 s to open a camera, so Windows gets DirectShow.
_BACKENDS = {"linux": "V4L2", "win32": "DSHOW", "darwin": "AVFOUNDATION"}
# Uncompressed 720p seldom reaches 30 frames a second, so the second choice is smaller.
_MODES = (("MJPG", 1280, 720), ("", 640, 480), ("", 0, 0))
# Linux cuts names at 31 characters, which may leave only the I.
_INFRARED = re.compile(r"\bIR\b|infra-?red|^.{29} I$", re.IGNORECASE)
_STREAM = re.compile(r"(https?|rtsps?)://\S+", re.IGNORECASE)
_RETRY: Seconds = 1.0
# A camera is gone after so many bad frames in a row, or so long without a good one.
_BAD_FRAMES, _SILENCE = 30, 2.0
# Cameras start dark, and a dark room still has noise above this.
_WAKING_FRAMES, _BLACK, _GREY = 20, 6, 2
_MOST_NOTES = 40
_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"

NO_CAMERA = "No camera was found. Plug one in, and Lipwise will carry on."
REFUSED = "Lipwise may not use the camera. Allow it in the system's privacy settings."
BUSY = "The camera does not answer. Close any other program that uses it, or check its permission."
BLACK = "The camera shows only black. Open its shutter, or choose another camera."
LOST = "The camera has stopped. Check its cable; Lipwise carries on when it is back."


@dataclass(frozen=True, order=True)
class Device:
    index: int
    name: str


def _backend() -> int:
    return int(getattr(cv2, f"CAP_{_BACKENDS.get(sys.platform, 'ANY')}"))


def devices() -> list[Device]:
    """The cameras whose names do not say that they are infrared."""
    from cv2_enumerate_cameras import enumerate_cameras

    found = (Device(each.index, each.name) for each in enumerate_cameras(_backend()))
    return sorted(each for each in found if not _INFRARED.search(each.name))


def parse_camera(text: str) -> int | str:
    if re.fullmatch(r"[0-9]{1,4}", text):
        return int(text)
    if _STREAM.fullmatch(text):
        return text
    # It is not repeated, since a mistyped address holds its password as well as any.
    raise InputError("That is not a camera. Give its number, or an http or rtsp address.")


class Camera:
    """A camera by index, a stream by address or, for None, the first camera that works.

    `log` tells what was tried, with no address in it.
    """

    is_live = True

    def __init__(self, device: int | str | None = None) -> None:
        self.device = device
        self.log: list[str] = []
        self._name = ""  # which outlasts the index

    def ask_permission(self) -> None:
        """macOS asks the user only when the main thread opens a camera."""
        if sys.platform == "darwin" and not isinstance(self.device, str):
            cv2.VideoCapture(self.device or 0, _backend()).release()

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]:
        while not stop.is_set():
            del self.log[:-_MOST_NOTES]
            device, item = self.device, None
            for item in (
                stream_frames(device, stop, self.log)
                if isinstance(device, str)
                else self._captured(device, stop)
            ):
                yield item
            if isinstance(item, Frame):
                yield LOST
            stop.wait(_RETRY)

    def _captured(self, index: int | None, stop: threading.Event) -> Iterator[Frame | str]:
        opened, clock = self._open(index), Clock()
        if isinstance(opened, str):
            yield opened
            return
        capture, image = opened
        try:
            while image is not None and not stop.is_set():
                # Cameras misreport their rate, so times come from the frames' arrival.
                yield Frame(clock.stamp(time.perf_counter()), image)
                image = _read(capture)
        finally:
            capture.release()

    def _open(self, index: int | None) -> tuple[cv2.VideoCapture, Pixels | None] | str:
        faults, grey = [], []
        for device in (wanted := self._wanted(index)):
            opened = self._open_device(device.index)
            if isinstance(opened, str):
                faults.append(opened)
            # A picture with no colour is an infrared camera's, whatever its name.
            elif len(wanted) > 1 and np.ptp(opened[1][::4, ::4], axis=2).max() <= _GREY:
                opened[0].release()
                grey.append(device.index)
            else:
                self._name = "" if index is None else device.name
                return opened
        return self._open_device(grey[0]) if grey else next(iter(faults), NO_CAMERA)

    def _wanted(self, index: int | None) -> list[Device]:
        found = devices()
        if index is None:
            return found
        if self._name:
            named = [each for each in found if each.name == self._name]
            return sorted(named, key=lambda each: each.index != index)
        return [next((each for each in found if each.index == index), Device(index, ""))]

    def _open_device(self, index: int) -> tuple[cv2.VideoCapture, Pixels] | str:
        fault, was_opened = "", False
        for codec, width, height in _MODES:
            capture = cv2.VideoCapture(index, _backend())
            was_opened |= capture.isOpened()
            for key, value in _settings(codec, width, height):
                capture.set(key, value)
            # Some backends do not report a codec, and then the request is given its chance.
            given = int(capture.get(cv2.CAP_PROP_FOURCC)).to_bytes(8, "little", signed=True)[:4]
            asked = f"{codec or 'any codec'} {width}×{height}" if width else "its own mode"
            lead = f"{_BACKENDS.get(sys.platform)}, camera {index}, {asked}:"
            for _ in range(0 if codec and given in (b"YUYV", b"YUY2") else _WAKING_FRAMES):
                if (image := _read(capture)) is None:
                    break
                if image.max() > _BLACK:
                    self.log.append(f"{lead} gave {given!r} at {image.shape[1]}×{image.shape[0]}")
                    return capture, image
                fault = BLACK
            self.log.append(f"{lead} gave {given!r}, and {'black' if fault else 'no'} pictures")
            capture.release()
        return fault or _why_closed(index, was_opened=was_opened)


def _settings(codec: str, width: int, height: int) -> list[tuple[int, int]]:
    coded = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*codec))] if codec else []
    size = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)] * bool(width)
    rate = [(cv2.CAP_PROP_FPS, 30)] * bool(width)
    # DirectShow forgets the codec when the rate or the size changes. V4L2 wants it first.
    return rate + size + coded if sys.platform == "win32" else coded + size + rate


def _read(capture: cv2.VideoCapture) -> Pixels | None:
    """The next good frame, or None if the camera is gone."""
    deadline = time.perf_counter() + _SILENCE
    for _ in range(_BAD_FRAMES):
        try:
            found, image = capture.read()
            if found and image is not None and image.size:
                return np.asarray(image if image.ndim == 3 else np.dstack([image] * 3), np.uint8)
        except cv2.error:  # as for an empty MJPG buffer
            pass
        if time.perf_counter() > deadline:
            break
    return None


def _why_closed(index: int, *, was_opened: bool) -> str:
    node = Path(f"/dev/video{index}")
    if sys.platform == "linux" and not os.access(node, os.R_OK | os.W_OK):
        return REFUSED if node.exists() else NO_CAMERA
    if not was_opened and index not in [each.index for each in devices()]:
        return NO_CAMERA
    # On macOS programs share a camera, so only its permission keeps it shut.
    is_refused = not was_opened if sys.platform == "darwin" else _is_denied_on_windows()
    return REFUSED if is_refused else BUSY


def _is_denied_on_windows() -> bool:
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            for path in (_CONSENT, rf"{_CONSENT}\NonPackaged"):
                with contextlib.suppress(OSError), winreg.OpenKey(root, path) as key:
                    if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                        return True
    return False
