"""A speaker's phonemes laid out flat, so that those that look alike lie together."""

from collections import deque

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.lips.features import RATE, Track
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.gaussian_model import LOOKAHEAD, GaussianScorer
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import FILLER, plain_states
from lipwise.core.visemes.personal import PersonalMap

# The landscape reaches this far from its centre, in units of the least gap between phonemes.
EXTENT = np.array([7.4, 3.2])
_SPREADING_STEPS = 150
_WINDOW = np.arange(-2 * LOOKAHEAD, 1) / RATE
_KEENNESS, _GLIDE = 3.0, 0.08


def places_of(personal: PersonalMap) -> Floats:
    """`(phonemes, 2)`, by t-SNE, and then moved apart until each has room for its name."""
    with IMPORTING:
        from sklearn.manifold import TSNE

    count = len(personal.phonemes)
    axes, sizes, _ = np.linalg.svd(personal.distances - personal.distances.mean(0))
    places = np.resize(axes.T * sizes[:, None], (2, count)).T
    if count > 3:
        start = 1e-4 * places / places.std()
        embedding = TSNE(perplexity=count / 5, learning_rate=10, init=start, metric="precomputed")
        places = embedding.set_params(method="exact").fit_transform(personal.distances)
        places = np.linalg.svd(places - places.mean(0))[0][:, :2]
    places = (2 * (places - places.min(0)) / (np.ptp(places, axis=0) + 1e-9) - 1) * EXTENT
    for _ in range(_SPREADING_STEPS):
        offsets = places[:, None] - places
        gaps = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        places += 0.25 * (offsets / gaps * np.maximum(1.05 - gaps, 0)).sum(1)
        places = places.clip(-EXTENT, EXTENT)
    return np.asarray(places)


class Traveller:
    """Where on the landscape the lips are, with no regard to words."""

    def __init__(self, model: Model, places: Floats) -> None:
        states = np.array([*range(FILLER), *plain_states(model.personal.phonemes)])
        self._score = GaussianScorer(model.gaussians, model.gaussians.phonemes(), states)
        self._places, self._place = places, np.zeros(2)
        self._recent: deque[tuple[Seconds, Floats]] = deque(maxlen=2 * len(_WINDOW))

    def push(self, time: Seconds, parameters: Floats) -> tuple[Floats, float]:
        """The place, and the chance that the lips are speaking."""
        step = time - self._recent[-1][0] if self._recent else 1.0
        self._recent.append((time, parameters))
        track = Track(*map(np.array, zip(*self._recent, strict=True)))
        scores = _KEENNESS * self._score(track.at(time + _WINDOW))[LOOKAHEAD]
        odds = np.exp(scores - scores[FILLER:].max(), dtype=np.float64)
        phonemes = odds[FILLER:].reshape(len(self._places), -1).sum(1)
        speaking = float(1 / (1 + odds[:FILLER].sum()))
        pull = speaking * (1 - np.exp(-abs(step) / _GLIDE))
        self._place = self._place + pull * (phonemes @ self._places / phonemes.sum() - self._place)
        return self._place, speaking
