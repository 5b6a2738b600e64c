"""The real window under Xvfb, on 720p at 30 frames a second."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from lipwise.core.video.file import VideoFile
from tests import conditions, grid
from tests.benchmarks import cache
from tests.benchmarks.speed import timed

CLIPS = 20
_AS_A_WEBCAM = conditions.together(conditions.retimed(30), conditions.placed((1280, 720), zoom=2.5))


def webcam_video(test):
    path = cache.FOLDER / "webcam.avi"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        clips = (
            _AS_A_WEBCAM(list(VideoFile(row.video)), np.random.default_rng(0))
            for row in test[:CLIPS]
        )
        grid.write_video(path, (frame.image for clip in clips for frame in clip), rate=30)
    return path


def under_xvfb(module, *arguments):
    """The JSON that a program of this folder prints, at 1080p and in a home of its own."""
    with tempfile.TemporaryDirectory() as home:
        program = [sys.executable, "-m", f"tests.benchmarks.{module}", *arguments]
        output = subprocess.check_output(
            ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "timeout", "900", *program],
            env=os.environ | {"LIPWISE_HOME": home, "QT_QPA_PLATFORM": "xcb"},
            stderr=sys.stderr,
        )
    return json.loads(output)


def watched(video, seconds, intervals, page="Read"):
    """Each stage's facts, with `at` counted from the program's start."""
    launcher = 'date +%s.%N; "$@"; date +%s.%N'
    program = [
        sys.executable,
        Path(__file__).with_name("watched.py"),
        seconds,
        intervals,
        page,
        "--video",
        video,
    ]
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [
                "xvfb-run",
                "-a",
                "-s",
                "-screen 0 1280x720x24",
                "sh",
                "-ec",
                launcher,
                "sh",
                *map(str, program),
            ],
            env=os.environ | {"LIPWISE_HOME": home, "QT_QPA_PLATFORM": "xcb"},
        )
    start, *stages, end = map(json.loads, output.splitlines())
    return [
        stage | {"at": stage["at"] - start} for stage in (*stages, {"stage": "ended", "at": end})
    ]


def live(test):
    for page in ("Read", "Maps"):
        stages = {stage["stage"]: stage for stage in watched(webcam_video(test), 30, 1, page)}
        found, what = stages["interval"], "Six-lane race" if page == "Maps" else "Read page"
        yield (
            f"{what}: frames painted a second; dropped in 30 s",
            f"{found['painted']:.1f}; {found['dropped']}",
        )
        yield f"{what}: cores; memory", f"{found['cores']:.2f}; {found['memory']:.0f} MB"
        yield (
            f"{what}: arrival to overlay, median; 95th percentile",
            "; ".join(f"{1000 * d:.0f} ms" for d in found["delay"]),
        )
    yield "Changing the live map", f"{1000 * stages['closing']['map_change']:.0f} ms"
    yield (
        "A second start: window; tracking",
        f"{stages['window']['at']:.2f} s; {stages['tracking']['at']:.2f} s",
    )
    yield "Closing", f"{stages['ended']['at'] - stages['closing']['at']:.2f} s"
    command = [Path(sys.executable).with_name("lipwise"), "--help"]
    yield "--help", f"{timed(lambda: subprocess.check_output(command), 3)[0]:.2f} s"


MEASURES = (live,)
