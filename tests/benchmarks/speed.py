"""Speed, as ratios within one run wherever there is something to compare with."""

import os
import time

import numpy as np

from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import track_frames
from lipwise.core.progress import ignore
from lipwise.core.reading.reader import Reader, samples_of
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.training.trainer import refine, refinements, train
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.video.file import VideoFile
from tests import grid, splices
from tests.benchmarks import cache, enrolling, kaldi


def timed(work, repeats=1):
    """The quickest run's seconds, and the result."""
    best = np.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def peers(test):
    """On 200 takes. Start-up counts for neither: kernels are warm, and Kaldi reads a long list."""
    recordings, takes = cache.recordings(grid.rows("s1-enrol-200")), cache.takes(test)
    warm_up_training(ignore)
    first, trained = timed(lambda: train(recordings, grid.VOCABULARY))
    stages = refinements(trained)
    (some, early), (more, model) = (timed(lambda: next(stages)) for _ in range(2))
    recogniser = Recogniser(model)
    errors = [
        grid.error_rate(Recogniser(m), cache.texts(test), takes)
        for m in (trained.model, early, model)
    ]
    samples = [list(samples_of(model.lips.project(take))) for take in takes]
    whole, found = timed(lambda: [u for s in samples for u in Reader(recogniser).read(s)], 3)
    final, _ = timed(
        lambda: [recogniser.rank(u.stretch.frames, u.stretch.speech) for u in found], 3
    )
    peer = kaldi.run(200, test, repeats=5)
    yield "Kaldi's error", f"{peer['word_error_rate']:.1%}" if peer else kaldi.ABSENT
    for title, ours, unit, theirs, error in (
        ("Training the first model", first, "s", "train_seconds", errors[0]),
        ("Training the early networks", first + some, "s", "train_seconds", errors[1]),
        ("Training the best model", first + some + more, "s", "train_seconds", errors[2]),
        ("Final decoding", 1000 * final / len(found), "ms", "decode_ms_per_sentence", errors[2]),
        ("The whole reader", 1000 * whole / len(test), "ms", "decode_ms_per_sentence", errors[2]),
    ):
        against = f" | {peer[theirs]:.1f} {unit} | {peer[theirs] / ours:.2f}×" if peer else ""
        yield title, f"{ours:.1f} {unit}, {error:.1%}{against}"


def _follow(recogniser, take):
    reader = Reader(recogniser)
    for mouth in take:
        reader.push(mouth.time, reader.parameters_of(mouth))
        reader.partial()


def reading(test):
    tracker, frames = Tracker(), [list(VideoFile(row.video)) for row in test[:10]]
    tracking = timed(lambda: [list(track_frames(f, tracker)) for f in frames], 2)[0] / sum(
        map(len, frames)
    )
    take, times = splices.joined(cache.takes(test[:40])), grid.word_times()
    for size in (50, 650):
        recogniser = Recogniser(cache.model(size))
        after = timed(lambda: _follow(recogniser, take), 2)[0] / len(take)  # noqa: B023
        yield (
            f"Everything after the tracker, {size} takes",
            f"{1000 * after:.2f} ms a frame, {after / tracking:.0%} of the tracker's",
        )
    large = Recogniser(enrolling.free_order_model(1000))
    yield (
        "A 1,000-word bigram, after the tracker",
        f"{take.duration / timed(lambda: _follow(large, take))[0]:.0f}× real time",
    )
    readings = [grid.read_take(Recogniser(cache.model(200)), each) for each in cache.takes(test)]
    waits = [
        r[-1].decided_at - times[row.video.name][-1][2]
        for r, row in zip(readings, test, strict=True)
        if r
    ]
    yield "End of speech to final text: median", f"{np.median(waits):.2f} s"


def cores(test):
    allowed, seconds = sorted(os.sched_getaffinity(0)), []
    for count in (1, 2) * 3:
        os.sched_setaffinity(0, allowed[:count])
        seconds.append(timed(lambda: grid.track(test[:40]))[0])
    os.sched_setaffinity(0, allowed)
    ratio = min(seconds[::2]) / min(seconds[1::2])
    yield "Tracking 40 videos, two cores against one", f"{ratio:.2f}×"


def training(test):
    for size in cache.SIZES:
        recordings = cache.recordings(grid.rows(f"s1-enrol-{size}"))
        quick, trained = timed(lambda: train(recordings, grid.VOCABULARY))  # noqa: B023
        slow, _ = timed(lambda: refine(trained))  # noqa: B023
        yield (
            f"Training on {size} takes: quick model; in all",
            f"{quick:.1f} s; {quick + slow:.0f} s",
        )


MEASURES = (peers, reading, cores, training)
