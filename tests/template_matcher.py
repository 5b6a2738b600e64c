"""The peer for short lists: the nearest takes by dynamic time warping, with nothing trained."""

import numpy as np

from lipwise.core.hmm.dtw import warped_cost
from lipwise.core.lips.features import delta
from lipwise.core.lips.lip_model import LipModel, leading, tilted
from lipwise.core.lips.movement import moving_frames

STREAMS = (6, 10, 16, 16)


def _rows(frames, moving):
    first, last = np.flatnonzero(moving)[[0, -1]] if moving.any() else (0, len(frames))
    modes = frames[max(0, first - 2) : last + 3, leading(*STREAMS)] * tilted(STREAMS, 0.3)
    modes -= modes.mean(0)
    rows = np.hstack([modes, 3 * delta(modes)])[::2]
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)


def guesses(texts, enrolled, takes):
    """For each take, the text whose two nearest takes are nearest."""
    lips = LipModel.fit(enrolled)
    frames = [lips.project(take).frames() for take in (*enrolled, *takes)]
    rows = list(map(_rows, frames, moving_frames(frames), strict=True))

    def distance(query, text):
        own = (template for template, said in zip(rows, texts, strict=False) if said == text)
        return np.mean(sorted(warped_cost(1 - query @ template.T) for template in own)[:2])

    return [min(texts, key=lambda text: distance(query, text)) for query in rows[len(texts) :]]
