"""Takes and models, kept between runs in the folder LIPWISE_BENCH names, since they are slow to make."""

import os
import re
import tempfile
import threading
from functools import cache
from pathlib import Path

import numpy as np

from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.archive import pack, unpack
from lipwise.core.speakers.enrolment import refine, train
from lipwise.core.vision.take import Take
from lipwise.core.vision.tracker import Tracker
from lipwise.core.vision.tracking import track_frames
from lipwise.core.vision.video import VideoFile
from tests import grid
from tests.conditions import CONDITIONS

FOLDER = Path(os.environ.get("LIPWISE_BENCH") or Path(tempfile.gettempdir()) / "lipwise-bench")
_thread = threading.local()


def kept(name, kind, make):
    path = FOLDER / f"{name}.npz"
    found = unpack(path.read_bytes(), kind, 0) if path.exists() else None
    if found is None:
        found = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pack(found, 0))
    return found


def takes(listed, condition=None):
    folder = re.sub(r"\W+", "-", condition or "clean", flags=re.ASCII)

    def one(row):
        def make():
            frames = VideoFile(row.video)
            if condition:
                rng = np.random.default_rng(list(row.video.name.encode()))
                frames = CONDITIONS[condition](list(frames), rng)
            _thread.tracker = getattr(_thread, "tracker", None) or Tracker()
            return Take.of([mouth for _, mouth in track_frames(frames, _thread.tracker) if mouth])

        return kept(f"takes/{folder}/{row.video.parent.name}-{row.video.stem}", Take, make)

    return list(in_parallel(one, listed))


def texts(listed):
    return [row.text for row in listed]


def recordings(listed, condition=None, sitting=1):
    return grid.recordings(texts(listed), takes(listed, condition), sitting=sitting)


def enrolled(name, make_recordings, vocabulary=grid.VOCABULARY):
    return kept(f"models/{name}", Model, lambda: refine(train(make_recordings(), vocabulary)))


@cache
def model(size):
    return enrolled(f"s1-{size}", lambda: recordings(grid.rows(f"s1-enrol-{size}")))
