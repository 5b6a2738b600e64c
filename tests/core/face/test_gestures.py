import numpy as np
import pytest

from lipwise.core.face.gestures import Gesture, Gestures
from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import track_frames
from lipwise.core.video.file import VideoFile
from tests import conditions, puppet


def seen(mouths):
    gestures = Gestures()
    return list(filter(None, (gestures.push(mouth.time, mouth) for mouth in mouths if mouth)))


@pytest.mark.parametrize(
    ("axis", "degrees", "swings", "swing", "expected"),
    [
        (0, 8, 4, 0.25, [Gesture.NOD]),
        (0, 15, 1, 0.6, [Gesture.NOD]),
        (1, 10, 4, 0.25, [Gesture.SHAKE]),
        (1, 10, 12, 0.25, [Gesture.SHAKE]),
        (1, 25, 1, 0.6, []),
        (0, 3, 4, 0.25, []),
        (0, 15, 2, 2.5, []),
    ],
)
def test_only_brisk_and_clear_movements_count(axis, degrees, swings, swing, expected):
    rng = np.random.default_rng(0)
    assert seen(puppet.turning(axis, degrees, swings, rng, swing=swing)) == expected


def test_a_real_face_warped_to_nod_and_shake_is_tracked_doing_so(clips):
    frame, tracker = next(iter(VideoFile(clips.rows("s31")[0].video))), Tracker()
    for angles, expected in (({"pitch": 12}, Gesture.NOD), ({"yaw": 12}, Gesture.SHAKE)):
        frames = conditions.gesturing(frame, np.random.default_rng(0), **angles)
        assert seen(mouth for _, mouth in track_frames(frames, tracker)) == [expected]
    tracker.close()


def test_speech_is_no_gesture(held_out):
    assert not any(map(seen, held_out[1]))
