import contextlib
import itertools
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from lipwise.core.errors import InputError, without_secrets
from lipwise.core.reading.feed import Feed
from lipwise.core.video import camera
from lipwise.core.video.camera import Camera, parse_camera
from lipwise.core.video.clock import Clock
from tests.stand_in import Unplugged

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@pytest.fixture
def opened():
    return []


@pytest.fixture
def plugged(monkeypatch, opened):
    """Index to (name, a function from the settings to the brightness, or to None for no frame)."""
    cameras = {}

    class Capture:
        def __init__(self, index, backend):
            self.index, self.settings = index, {}
            opened.append(index)

        def isOpened(self):
            return self.index in cameras and "refused" not in cameras[self.index][0]

        def set(self, key, value):
            if sys.platform == "win32" and key != cv2.CAP_PROP_FOURCC:
                self.settings[cv2.CAP_PROP_FOURCC] = 0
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


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_mjpg_720p_is_asked_for_first(plugged, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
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


def test_a_bad_frame_or_an_empty_buffer_costs_only_itself(plugged):
    script = itertools.cycle([90, None, 91, cv2.error("empty buffer"), None, 92])

    def level(settings):
        if isinstance(step := next(script), Exception):
            raise step
        return step

    plugged[0] = "Webcam", level
    assert [each.image.max() for each in itertools.islice(frames(0), 6)] == [90, 91, 92] * 2


def test_infrared_is_known_by_a_cut_name_or_by_having_no_colour(plugged, opened):
    plugged[2] = "Integrated Camera: Integrated I", lambda s: 50
    plugged[1] = "Integrated Camera: Integrated C", lambda s: (70, 80, 90)
    plugged[0] = "Sensor", lambda s: 60
    assert (next(frames()).image.max(), opened) == (90, [0, 1])
    del plugged[1]
    assert next(frames()).image.max() == 60, "a grey picture is better than none"


def test_a_replugged_camera_is_found_under_its_new_index(plugged):
    plugged[0] = "Webcam", lambda s: 90
    assert next(seen := frames(0)).image.max() == 90
    plugged.clear()
    assert next(seen) == camera.LOST
    plugged.update({0: ("Another", lambda s: 50), 3: ("Webcam", lambda s: 91)})
    assert next(seen).image.max() == 91


@pytest.mark.parametrize(
    ("platform", "name", "consent", "message"),
    [
        ("darwin", "refused", "", camera.REFUSED),
        ("darwin", "Webcam", "", camera.BUSY),
        ("win32", "refused", "Deny", camera.REFUSED),
        ("win32", "refused", "Allow", camera.BUSY),
    ],
)
def test_a_refusal_is_named_off_linux(plugged, monkeypatch, platform, name, consent, message):
    registry = SimpleNamespace(
        HKEY_CURRENT_USER=1,
        HKEY_LOCAL_MACHINE=2,
        OpenKey=lambda *_: contextlib.nullcontext(),
        QueryValueEx=lambda *_: (consent, 1),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(sys, "platform", platform)
    plugged[0] = name, lambda s: None
    assert next(frames(0)) == message


def test_macos_is_asked_only_about_a_camera_that_is_wanted(plugged, opened, monkeypatch):
    feed = Feed(print, print)
    feed.close()
    monkeypatch.setattr(sys, "platform", "darwin")
    for source in (Unplugged(), Camera("rtsp://camera.test"), Camera(2)):
        feed.play(source)
    assert opened == [2]


@pytest.mark.parametrize("burst", [3, 5])
def test_frames_in_bursts_get_even_times(burst):
    clock, rng = Clock(), np.random.default_rng(0)
    arrivals = np.repeat(np.arange(60) * burst / 25, burst) + np.sort(rng.random(60 * burst)) / 500
    assert np.diff(list(map(clock.stamp, arrivals)))[40:] == pytest.approx(0.04, abs=0.012)


def test_steady_frames_keep_their_times_and_a_streams_own_are_used():
    steady, timed = Clock(), Clock()
    arrivals = np.delete(np.arange(50) / 30, 20).tolist()
    assert list(map(steady.stamp, arrivals)) == arrivals
    own = np.arange(50) / 25
    stamps = list(map(timed.stamp, 100 + np.ceil(own / 0.2) * 0.2, own, strict=True))
    assert stamps == pytest.approx(100 + own)


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://ann:hunter2@camera.test:554/live",
        "rtsp://ann:hun@ter2/x@camera.test:554/live",
        "HTTP://camera.test:554/video?user=ann&pwd=hunter2",
        "rtsp:/ann:hunter2@camera.test:554/live",
    ],
)
def test_an_address_is_shown_without_its_secrets(address):
    for text in (
        without_secrets(f"see '{address}': gone"),
        str(InputError(f"see {address}: gone")),
    ):
        assert "ter2" not in text and "camera.test:554" in text and text.endswith(": gone")
