import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.face.take import Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import each_video, take_of, track_frames
from lipwise.core.lips.measures import measures_of
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame
from tests import conditions, grid


@pytest.fixture(scope="module")
def clip(clips):
    return clips.rows("s1-test")[0]


@pytest.fixture(scope="module")
def tracker():
    return Tracker()


def heights(take, times):
    return np.interp(times, take.times, measures_of(take.landmarks)[:, 0])


def assert_same_movement(take, clip):
    (clean,) = grid.track([clip])
    assert np.corrcoef(heights(take, clean.times), heights(clean, clean.times))[0, 1] > 0.93


@pytest.mark.parametrize(
    "name",
    ["0.7 times the size, in 1080p", "Rolled 15°, in 720p", "Mirrored", "A second face behind"],
)
def test_the_lips_move_alike_however_they_are_framed(clip, tracker, name):
    frames = conditions.CONDITIONS[name](list(VideoFile(clip.video)), np.random.default_rng(0))
    take = Take.of([mouth for _, mouth in track_frames(frames, tracker) if mouth])
    assert len(take) > 60
    assert_same_movement(take, clip)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("with space é.mov", "-c:v libx264 -preset ultrafast"),
        ("a.webm", "-c:v libvpx -b:v 1M -deadline realtime"),
        ("a.avi", "-c:v mjpeg -q:v 3"),
        ("a.mpg", "-q:v 3"),
        ("grey.avi", "-c:v ffv1 -pix_fmt gray"),
        ("odd.avi", "-vf scale=361:289 -c:v ffv1"),
        ("4k.mp4", "-vf scale=2700:2160,pad=3840:2160 -c:v libx264 -preset ultrafast"),
        ("variable.mp4", r"-vf select=lt(n\,20)+mod(n\,3) -fps_mode vfr -preset ultrafast"),
    ],
)
def test_videos_as_people_have_them(clip, ffmpeg, tmp_path, name, options):
    ffmpeg("-i", clip.video, *options.split(), tmp_path / name)
    ((_, take),) = each_video(take_of, [tmp_path / name], grid.fail)
    assert take.duration == pytest.approx(2.96, abs=0.05)
    assert_same_movement(take, clip)


def test_a_phones_rotation_is_undone(clip, ffmpeg):
    frames = conditions.portrait(list(VideoFile(clip.video))[:5], None)
    assert np.abs(frames[0].image[176:464].astype(int) - grid.images(clip.video)[0]).mean() < 5


def test_the_corpus_own_mpeg_has_true_times(clips):
    times = [frame.time for frame in VideoFile(next((clips.GRID / "original").glob("*.mpg")))]
    assert np.diff(times) == pytest.approx(0.04, abs=1e-3)


def test_a_truncated_video_gives_what_it_has(clip, tmp_path):
    whole = grid.write_video(tmp_path / "a.avi", grid.images(clip.video))
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    assert 25 < len(list(VideoFile(whole))) < 50


def test_sound_only_is_refused(ffmpeg, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", tmp_path / "tone.mp4")
    with pytest.raises(InputError, match=r"tone\.mp4: no pictures"):
        VideoFile(tmp_path / "tone.mp4")


def test_a_picture_over_8k_is_refused(tmp_path):
    with pytest.raises(InputError, match="larger than 8K"):
        VideoFile(grid.write_video(tmp_path / "a.avi", [np.zeros((4400, 8400, 3), np.uint8)]))


def test_one_bad_video_is_named_and_the_rest_go_on(clip, tmp_path):
    faults, blank = (
        [],
        grid.write_video(tmp_path / "wall.avi", np.full((5, 64, 64, 3), 99, np.uint8)),
    )
    done = list(each_video(take_of, [tmp_path / "gone.mp4", clip.video, blank], faults.append))
    assert [index for index, _ in done] == [1]
    assert "gone.mp4: there is no such" in str(faults[0])
    assert "wall.avi: no face" in str(faults[1])


def test_a_take_over_a_minute_is_refused(clip, tmp_path):
    slow = grid.write_video(tmp_path / "long.avi", grid.images(clip.video), rate=1)
    with pytest.raises(InputError, match="60 s at most"):
        list(each_video(take_of, [slow], grid.fail))


def test_a_held_face_is_kept_from_a_larger_one(clips, tracker):
    sitter, rival = (grid.images(clips.rows(name)[0].video)[30] for name in ("s1-test", "s31"))

    def scene(time, *, sits, leans):
        image = np.full((576, 1100, 3), 110, np.uint8)
        image[150:438, :360] = sitter if sits else 110
        image[:, 380:] = rival.repeat(2, 0).repeat(2, 1) if leans else 110
        return Frame(time, image)

    script = [(True, False)] * 2 + [(True, True)] * 6 + [(False, True)] * 3 + [(True, True)] * 2
    seen = {}
    for tracker.holding in (True, False):
        frames = [scene(0.5 * i, sits=sits, leans=leans) for i, (sits, leans) in enumerate(script)]
        seen[tracker.holding] = [
            m and m.landmarks[0, 0] < 360 for _, m in track_frames(frames, tracker)
        ]
    assert seen[True] == [True] * 8 + [None] * 3 + [True] * 2
    assert seen[False][7] == np.False_
