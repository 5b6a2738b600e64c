"""Long videos, streams, alignments, and maps across speakers."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from praatio import textgrid

from lipwise import core
from lipwise.core.reading.checkup import check_source
from lipwise.core.reading.reader import Reader
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.studies.map_study import across
from lipwise.core.tables import write_table
from lipwise.core.training.trainer import train
from lipwise.core.video.camera import Camera
from lipwise.core.vocabulary.building import vocabulary_for
from tests import grid
from tests.benchmarks import cache, people
from tests.stream import Stream

# `enrol`, as far as its first model.
_ENROL = """
import json, resource, sys, time
import lipwise.core
from lipwise.core.corpus.lists import read_video_list
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.training.trainer import train
from tests import grid
start, rows = time.perf_counter(), read_video_list(sys.argv[1])
takes = dict(each_video(take_of, [row.excerpt for row in rows], print))
train(grid.recordings([rows[i].text for i in takes], takes.values()), grid.VOCABULARY)
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
print(json.dumps([len(takes), time.perf_counter() - start, memory]))
"""


def long_video(test):
    rows = grid.rows("s1-enrol-650")[:600]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "parts.txt").write_text("".join(f"file '{r.video}'\nduration 3\n" for r in rows))
        joining = "ffmpeg -v error -f concat -safe 0 -i parts.txt -c copy long.mp4"
        subprocess.run(joining.split(), cwd=folder, check=True)
        table = [("long.mp4", row.text, 3 * i, 3 * i + 3) for i, row in enumerate(rows)]
        write_table(folder / "long.csv", ["video", "text", "start", "end"], table)
        for title, listing in (
            ("600 clips", grid.write_list(folder / "clips.csv", rows)),
            ("One video of 30 minutes", folder / "long.csv"),
        ):
            found = json.loads(subprocess.check_output([sys.executable, "-c", _ENROL, listing]))
            yield f"{title}: takes; time; memory", "{}; {:.0f} s; {:.0f} MB".format(*found)


def bursts(test):
    reader = Reader(Recogniser(Store().demo().stored_model()))
    for burst in (1, 3, 5):
        with Stream(grid.images(test[0].video), burst=burst) as stream:
            found = check_source(Camera(stream.url), reader, 12.0)
        yield (
            f"In bursts of {burst}: frames kept; median interval",
            f"{1 - found.dropped:.1%}; {1000 * found.intervals[1]:.0f} ms",
        )


def word_times(test):
    with tempfile.TemporaryDirectory() as out:
        core.open_speaker("demo").align(grid.GRID / "s1-test.csv", out)
        errors = []
        for row in test:
            found = textgrid.openTextgrid(f"{out}/{row.video.stem}.TextGrid", False)
            pairs = zip(
                found.getTier("words").entries, grid.word_times()[row.video.name], strict=True
            )
            errors += [1000 * (word.start - start) for word, (_, start, _) in pairs]
    yield (
        "Word starts: median error; median lead",
        f"{np.median(np.abs(errors)):.0f} ms; {-np.median(errors):.0f} ms",
    )


@people.needing_people
def across_speakers():
    """Ten takes of each of ten words."""
    readers = []
    for name in ("f02", "f04"):
        rows = people.rows(f"{name}-words-enrol-5") + people.rows(f"{name}-words-test")
        speaker = Speaker.guest(Profile(name, vocabulary := vocabulary_for(cache.texts(rows))))
        speaker.update(
            add=(takes := grid.recordings(cache.texts(rows), cache.takes(rows), vocabulary))
        )
        readers.append(core.Lipreader(speaker, train(takes, vocabulary).model))
    studies = [core.compare(each, others=readers) for each in readers]
    header, table = across(studies)
    yield "", " | ".join(header[2:])
    for kind, speaker, *rates in table:
        yield f"{speaker}, {kind}", " | ".join(f"{rate:.0%}" for rate in rates)
    for study in studies:
        names = "phonemes", "lee+lee", study.names[study.best_published()]
        yield study.speaker, "; ".join(f"{name} {study.correctness[name]:.0%}" for name in names)


MEASURES = (long_video, bursts, word_times, across_speakers)
