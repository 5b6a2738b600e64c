"""New takes cut from real ones."""

from dataclasses import replace

import numpy as np

from lipwise.core.face.take import Take
from lipwise.core.lips.measures import measures_of

STEP = 0.04


def picked(take, frames):
    """Some frames, in any order, timed afresh."""
    frames = np.asarray(frames, int)
    arrays = take.landmarks[frames], take.placements[frames], take.patches[frames]
    return Take(np.arange(len(frames)) * STEP, *arrays)


def backwards(take):
    return picked(take, np.arange(len(take))[::-1])


def joined(takes):
    offsets = np.cumsum([0, *(take.times[-1] + STEP for take in takes)])
    moved = [later(take, at) for take, at in zip(takes, offsets, strict=False)]
    return Take(*map(np.concatenate, zip(*(vars(take).values() for take in moved), strict=True)))


def later(take, seconds):
    return replace(take, times=take.times + seconds)


def held(take, seconds):
    """With its last frame kept on for so long."""
    count = round(seconds / STEP)
    times = np.r_[take.times, take.times[-1] + STEP * np.arange(1, count + 1)]
    return replace(picked(take, [*range(len(take)), *[-1] * count]), times=times)


def returning(take):
    """A take of `some_words` whose lips, in place of being held, glide back to where they began."""
    take = picked(take, [*range(len(take) - 14), *[0] * 4])
    for step in range(1, 4):
        take.landmarks[-1 - step] += step / 4 * (take.landmarks[-5] - take.landmarks[-1])
    return take


def to_and_fro(frames, seconds):
    """Indices that run through `frames` and back again for so long."""
    return np.resize([*frames, *frames[-2:0:-1]], round(seconds / STEP))


def resting(take, seconds, *, at_end=False):
    """The stillest three real frames near one end of a clip, where no one is speaking."""
    runs = np.arange(6)[:, None] + np.arange(3)
    runs = len(take) - 1 - runs if at_end else runs
    swings = np.ptp(measures_of(take.landmarks)[runs, :2], axis=1).max(1)
    return picked(take, to_and_fro(runs[swings.argmin()], seconds))


def with_pause(take, time, seconds):
    """The lips held where they are at `time`, with the tracker's own noise."""
    cut, count = int(np.searchsorted(take.times, time)), round(seconds / STEP)
    paused = picked(take, [*range(cut), *[cut] * count, *range(cut, len(take))])
    noise = np.random.default_rng(cut).normal(0, 0.1, paused.landmarks[cut : cut + count].shape)
    paused.landmarks[cut : cut + count] += noise
    return paused


def with_random_pause(take, words, rng):
    return with_pause(take, words[rng.integers(1, len(words))][1], rng.uniform(0.5, 2.0))


def some_words(take, words, first, last):
    """Words `first` to `last` of a clip. Where that cuts into the sentence, the lips are held."""
    start, end = np.searchsorted(take.times, [words[first][1] - STEP, words[last][2]])
    before = [start] * 12 if first else range(start)
    after = [end] * 15 if last + 1 < len(words) else range(end, len(take))
    return picked(take, [*before, *range(start, end), *after])
