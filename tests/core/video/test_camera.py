import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.video import camera
from lipwise.core.video.camera import Camera, parse_camera

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@pytest.fixture
def plugged(monkeypatch):
    """Index to (name, a function from the settings to the brightness, or to None for no frame)."""
    cameras = {}

    class Capture:
        def __init__(self, index, backend):
            self.index, self.settings = index, {}

        def set(self, key, value):
            self.settings[key] = value

        def get(self, key):
            return self.settings.get(key, 0)

        def read(self):
            level = cameras[self.index][1](self.settings) if self.index in cameras else None
            return (False, None) if level is None else (True, np.full((4, 4, 3), level, np.uint8))

        def release(self):
            pass

    def found(backend):
        return [SimpleNamespace(index=index, name=name) for index, (name, _) in cameras.items()]

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", found)
    monkeypatch.setattr(camera, "_RETRY", 0.0)
    return cameras


def frames(device=None):
    return Camera(device).frames(threading.Event())


def test_it_carries_on_as_a_camera_comes_and_goes(plugged):
    seen = frames()
    assert next(seen) == camera.NO_CAMERA
    for _ in range(2):
        plugged[0] = "Webcam", lambda settings: 90
        assert next(seen).image.max() == 90
        plugged.clear()
        assert [next(seen), next(seen)] == [camera.LOST, camera.NO_CAMERA]


def test_infrared_and_black_cameras_are_skipped(plugged):
    plugged.update(
        {
            0: ("Integrated IR Camera", lambda s: 50),
            1: ("Virtual", lambda s: 0),
            2: ("Mirror", lambda s: 90),
        }
    )
    assert next(frames()).image.max() == 90
    assert next(frames(1)) == camera.BLACK


@pytest.mark.parametrize("refused", [cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH])
def test_another_mode_is_taken_where_one_is_refused(plugged, refused):
    plugged[0] = "Old", lambda settings: None if refused in settings else 90
    assert next(frames(0)).image.max() == 90


def test_mjpg_720p_is_asked_for_first(plugged):
    plugged[0] = (
        "New",
        lambda s: (
            90 if (s[cv2.CAP_PROP_FOURCC], s[cv2.CAP_PROP_FRAME_HEIGHT]) == (MJPG, 720) else 9
        ),
    )
    assert next(frames(0)).image.max() == 90


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells these apart")
@pytest.mark.parametrize(("allowed", "message"), [(True, camera.BUSY), (False, camera.REFUSED)])
def test_a_busy_camera_and_a_forbidden_one(plugged, monkeypatch, allowed, message):
    plugged[0] = "Webcam", lambda settings: None
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *_: allowed)
        patch.setattr(Path, "exists", lambda _: True)
        fault = next(frames())
    assert fault == message


def test_only_numbers_and_stream_addresses_are_cameras():
    assert parse_camera("2") == 2
    assert parse_camera("rtsp://camera.test/1") == "rtsp://camera.test/1"
    for text in ("front", "-1", "a.mp4", "file:a.mp4"):
        with pytest.raises(InputError, match="not a camera"):
            parse_camera(text)
