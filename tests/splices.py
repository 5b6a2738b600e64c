"""New takes cut from real ones."""

from dataclasses import replace

import numpy as np

from lipwise.core.vision.take import Take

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
    moved = [replace(take, times=take.times + at) for take, at in zip(takes, offsets, strict=False)]
    return Take(*map(np.concatenate, zip(*(vars(take).values() for take in moved), strict=True)))


def to_and_fro(frames, seconds):
    """Indices that run through `frames` and back again for so long."""
    return np.resize([*frames, *frames[-2:0:-1]], round(seconds / STEP))


def resting(take, seconds, *, at_end=False):
    """Real frames from one end of a clip, where no one is speaking."""
    frames = np.arange(len(take) - 4, len(take)) if at_end else np.arange(4)
    return picked(take, to_and_fro(frames, seconds))


def with_pause(take, time, seconds):
    """The lips held where they are at `time`, with the tracker's own noise."""
    cut, count = int(np.searchsorted(take.times, time)), round(seconds / STEP)
    paused = picked(take, [*range(cut), *[cut] * count, *range(cut, len(take))])
    noise = np.random.default_rng(cut).normal(0, 0.1, paused.landmarks[cut : cut + count].shape)
    paused.landmarks[cut : cut + count] += noise
    return paused


def with_random_pause(take, words, rng):
    return with_pause(take, words[rng.integers(1, len(words))][1], rng.uniform(0.5, 2.0))


def first_two_words(take, words):
    """From the start of the clip to the end of its second word, and then held."""
    cut = int(np.searchsorted(take.times, words[1][2]))
    return picked(take, [*range(cut), *[cut] * 15])
