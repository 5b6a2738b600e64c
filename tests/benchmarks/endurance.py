"""A whole open day. The first stretch of each run is warming up, and is left out."""

import time
from pathlib import Path

import numpy as np

from lipwise.core.reading.reader import Reader
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.scoring import word_errors
from tests import grid, splices
from tests.benchmarks import cache, window


def eight_hours(test):
    reader, take = Reader(Recogniser(cache.model(200))), splices.joined(cache.takes(test))
    track, lap = reader.recogniser.model.lips.project(take), take.duration + splices.STEP
    laps = []
    for number in range(round(8 * 3600 / lap)):
        start = time.process_time()
        pushed = map(reader.push, track.times + number * lap, track.parameters, strict=True)
        found = list(filter(None, pushed))
        memory = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
        errors = grid.errors_of([" ".join(cache.texts(test))], [found])
        wait = np.median([each.decided_at - each.end for each in found])
        laps.append(
            (memory, 1e6 * (time.process_time() - start) / len(track), wait, errors.word_error_rate)
        )
    for name, hour in (("First", laps[1:9]), ("Last", laps[-8:])):
        yield (
            f"{name} hour: memory; work a frame; wait; error",
            "{:.0f} MB; {:.0f} µs; {:.2f} s; {:.1%}".format(*np.mean(hour, 0)),
        )


def twenty_minutes(test):
    stages = [
        s for s in window.watched(window.webcam_video(test), 120, 10) if s["stage"] == "interval"
    ]
    said = [text.split() for text in cache.texts(test[: window.CLIPS])]
    for name, stage in (("Minutes 3 and 4", stages[1]), ("Minutes 19 and 20", stages[-1])):
        error = np.mean(
            [
                min(word_errors(s, text.split()).word_error_rate for s in said)
                for text in stage["texts"]
            ]
        )
        costs = f"{stage['memory']:.0f} MB; {1000 * stage['delay'][0]:.0f} ms"
        figures = f"{costs}; {len(stage['texts'])}; {error:.1%}"
        yield f"{name}: memory; delay; sentences; error against the nearest", figures


MEASURES = (eight_hours, twenty_minutes)
