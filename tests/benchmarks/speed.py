"""Speed, as ratios within one run wherever there is something to compare with."""

import os
import time

import numpy as np
from hmmlearn.hmm import GaussianHMM

from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import track_frames
from lipwise.core.hmm.viterbi import best_path
from lipwise.core.reading.reader import Reader
from lipwise.core.recognition.gaussian_model import SCALE
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.training.alignment import align, examples_of
from lipwise.core.training.trainer import refine, train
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


def _dense_hmm(graph, gaussians):
    """The same states for hmmlearn, which has no junctions: they are multiplied out."""
    size, count = graph.n_states, len(graph.columns)
    arcs = np.zeros((size, size))
    np.add.at(
        arcs,
        (graph.sources, np.repeat(np.arange(size), np.diff(graph.first))),
        np.exp(graph.log_probs),
    )
    onward = np.linalg.solve(np.eye(size - count) - arcs[count:, count:], arcs[count:, :count])
    moves = arcs[:count, :count] + arcs[:count, count:] @ onward
    hmm, used = GaussianHMM(count, init_params=""), gaussians[graph.emissions_of(np.arange(count))]
    hmm.startprob_ = onward[graph.start - count] / onward[graph.start - count].sum()
    hmm.transmat_, hmm.means_, hmm.covars_ = (
        moves / moves.sum(1, keepdims=True),
        used.means,
        used.variances,
    )
    return hmm


def peers(test):
    model, recordings = cache.model(200), cache.recordings(grid.rows("s1-enrol-200"))
    graph, gaussians = Recogniser(model).graph.states, model.gaussians.in_context(model.best_map)
    features = [
        model.gaussians.features(model.lips.project(take).frames()) for take in cache.takes(test)
    ]
    used, hmm = gaussians[graph.emissions], _dense_hmm(graph, gaussians)
    ours = timed(lambda: [best_path(graph, SCALE * used.score(x)) for x in features], 5)[0] / len(
        features
    )
    theirs = timed(lambda: [hmm.decode(x) for x in features[:20]], 2)[0] / 20
    yield (
        "Scoring and search per sentence",
        f"{1000 * ours:.2f} ms, {theirs / ours:.0f}× hmmlearn's speed",
    )
    tracks, said = (
        [model.lips.project(r.take) for r in recordings],
        [r.transcript for r in recordings],
    )
    training = timed(lambda: align(examples_of(said, tracks)), 3)[0]
    if found := kaldi.run(200, test):
        yield (
            "Scoring and search against Kaldi",
            f"{found['decode_ms_per_sentence'] / 1000 / ours:.0f}×",
        )
        yield (
            "Training a Gaussian model on 200 takes",
            f"{training:.2f} s, {found['train_seconds'] / training:.0f}× Kaldi's speed",
        )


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
