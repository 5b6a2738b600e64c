"""Takes and models are slow to make, so they are kept in the folder that LIPWISE_BENCH names."""

import os
import re
import tempfile
import threading
from functools import cache
from pathlib import Path

import numpy as np

from lipwise.core.face.take import Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import track_frames
from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.archive import pack, unpack
from lipwise.core.training.trainer import refine, train
from lipwise.core.video.file import VideoFile
from tests import grid
from tests.conditions import CONDITIONS

FOLDER = Path(os.environ.get("LIPWISE_BENCH") or Path(tempfile.gettempdir()) / "lipwise-bench")
SIZES = (50, 200, 650)
_thread = threading.local()


def kept(name, kind, make):
    path = FOLDER / f"{name}.npz"
    found = unpack(path.read_bytes(), kind, 0) if path.exists() else None
    if found is None:
        found = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pack(found, 0))
    return found


def made_takes(name, listed, frames_of):
    def one(row):
        def make():
            _thread.tracker = getattr(_thread, "tracker", None) or Tracker()
            tracked = track_frames(frames_of(row), _thread.tracker)
            return Take.of([mouth for _, mouth in tracked if mouth])

        folder = re.sub(r"\W+", "-", name, flags=re.ASCII)
        return kept(f"takes/{folder}/{row.video.parent.name}-{row.video.stem}", Take, make)

    return list(in_parallel(one, listed))


def takes(listed, condition=None):
    def frames_of(row):
        frames, rng = VideoFile(row.video), np.random.default_rng(list(row.video.name.encode()))
        return CONDITIONS[condition](list(frames), rng) if condition else frames

    return made_takes(condition or "clean", listed, frames_of)


def texts(listed):
    return [row.text for row in listed]


def recordings(listed, condition=None, sitting=1):
    return grid.recordings(texts(listed), takes(listed, condition), sitting=sitting)


def enrolled(name, make_recordings, vocabulary=grid.VOCABULARY):
    return kept(f"models/{name}", Model, lambda: refine(train(make_recordings(), vocabulary)))


@cache
def model(size):
    return enrolled(f"s1-{size}", lambda: recordings(grid.rows(f"s1-enrol-{size}")))
