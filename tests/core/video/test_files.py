"""Videos that go wrong. Each is two of speaker 1's sentences, joined and then altered."""

import av
import pytest

from lipwise import core
from lipwise.core.errors import InputError
from lipwise.core.video.file import VideoFile

H264 = "-c:v libx264 -preset veryfast -crf 14 -pix_fmt yuv420p"


@pytest.fixture(scope="module")
def joined(clips, ffmpeg, tmp_path_factory):
    rows, path = clips.rows("s1-enrol-50")[:2], tmp_path_factory.mktemp("videos") / "two.mp4"
    inputs = [part for row in rows for part in ("-i", row.video)]
    ffmpeg(
        *inputs, "-filter_complex", "concat=2", *f"{H264} -g 15 -movflags faststart".split(), path
    )
    return path, [row.text for row in rows]


def read(video, **options):
    faults = []
    found = core.open_speaker("demo").read(video, warn=faults.append, **options)
    return [each.text for each in found if each.accepted], " ".join(map(str, faults))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("av1.webm", "-c:v libaom-av1 -cpu-used 8 -usage realtime -crf 12"),
        ("wide.mp4", f"-vf scale=180:288,setsar=2 {H264}"),
        ("left.mp4", f"-vf transpose=2 {H264}"),
        ("right.mp4", f"-vf transpose=1 {H264}"),
        ("over.mp4", f"-vf hflip,vflip {H264}"),
    ],
)
def test_it_reads_the_same(joined, ffmpeg, tmp_path, name, options):
    ffmpeg("-i", joined[0], *options.split(), tmp_path / name)
    assert read(tmp_path / name) == (joined[1], "")


def test_the_picture_may_double_in_size(joined, ffmpeg, tmp_path):
    for name, options in (("a.ts", "-t 3"), ("b.ts", "-ss 3 -vf scale=720:576")):
        ffmpeg("-i", joined[0], *f"{options} {H264}".split(), tmp_path / name)
    (tmp_path / "c.ts").write_bytes(b"".join((tmp_path / n).read_bytes() for n in ("a.ts", "b.ts")))
    assert read(tmp_path / "c.ts") == (joined[1], "")


def test_the_face_that_speaks_is_followed(joined, clips, ffmpeg, tmp_path):
    ffmpeg(
        "-i", clips.rows("s31")[0].video, "-frames:v", 1, "-s", "720x576", tmp_path / "still.png"
    )
    beside = "[1]pad=1080:576[wall];[wall][0]overlay=720:150"
    inputs = "-i", joined[0], "-i", tmp_path / "still.png"
    ffmpeg(*inputs, "-filter_complex", beside, *H264.split(), tmp_path / "both.mp4")
    assert read(tmp_path / "both.mp4") == (joined[1], "")


def test_a_damaged_packet_is_named_and_the_rest_is_read(joined, tmp_path):
    with av.open(joined[0]) as container:
        start, size = [(packet.pos, packet.size) for packet in container.demux()][73]
    data = bytearray(joined[0].read_bytes())
    data[start : start + size] = bytes(size)
    (tmp_path / "hurt.mp4").write_bytes(data)
    texts, faults = read(tmp_path / "hurt.mp4")
    assert (texts, "hurt.mp4: a frame near 2." in faults) == (joined[1], True)


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv"])
def test_a_cut_file_gives_what_is_there_and_says_so(joined, ffmpeg, tmp_path, name):
    ffmpeg("-i", joined[0], "-c", "copy", "-movflags", "faststart", path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(0.56 * path.stat().st_size)])
    texts, faults = read(path)
    assert (texts, "of its 6.0 s" in faults) == (joined[1][:1], True)


def test_numbered_pictures_are_read_at_the_rate_given(joined, ffmpeg, tmp_path):
    ffmpeg("-i", joined[0], "-q:v", 2, tmp_path / "take2_%d.jpg")
    assert read(tmp_path, fps=25) == (joined[1], "")
    with pytest.raises(InputError, match="--fps"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mpg", "a.avi", "a.webm"])
def test_seeking_gives_the_frames_that_reading_through_does(joined, ffmpeg, tmp_path, name):
    ffmpeg("-i", joined[0], "-s", "90x72", "-g", 40, tmp_path / name)
    whole = {round(frame.time, 3): frame.image for frame in VideoFile(tmp_path / name)}
    sought = {round(t, 3): picture() for t, picture in VideoFile(tmp_path / name).since(4.5)}
    assert 0 < min(sought) <= 4.5
    assert all((sought[time] == whole[time]).all() for time in whole if time >= 4.5)
