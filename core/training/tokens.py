"""Each phoneme as it was said in the aligned takes: the evidence for a speaker's own map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints, Seconds
from lipwise.core.face.clip import Clip
from lipwise.core.face.take import Take
from lipwise.core.hmm.gaussians import pool
from lipwise.core.lips.lip_model import leading, tilted
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.segments import phoneme_segments
from lipwise.core.recognition.units import N_SILENT
from lipwise.core.training.alignment import Alignment
from lipwise.core.visemes.resemblance import Tokens
from lipwise.core.vocabulary.phonemes import PHONEMES

_STREAMS = (6, 10, 12, 8)
_TILT, _SHRINKAGE = 0.3, 0.3
# With few tokens the phonemes' boundaries are unsure, so the frames are blurred over so many.
_TOKENS, _BLUR = (1000, 2700), (3.0, 0.1)
_AROUND: Seconds = 0.24
# What a grey level costs, in each quarter of a patch's brightness and in its two colours.
_ODD_LIGHT = (0.005,) * 4 + (0.08,) * 2


@dataclass(frozen=True, eq=False)
class Spoken:
    """The tokens, with the frames of all the takes end to end."""

    tokens: Tokens
    frame_tokens: Ints  # -1 in silence
    times: Floats
    poses: Floats

    @classmethod
    def of(cls, alignment: Alignment) -> Spoken:
        with IMPORTING:
            from scipy.ndimage import gaussian_filter1d

        rows: list[tuple[int, int, int]] = []
        contexts: dict[object, int] = {}
        centred, halves = [], []
        for take, (example, states) in enumerate(
            zip(alignment.examples, alignment.states, strict=True)
        ):
            frames = example.frames[:, leading(*_STREAMS)] * tilted(_STREAMS, _TILT)
            centred.append(frames - frames[states >= N_SILENT].mean(0))
            # For each frame, twice its token's number, and one more in the token's second state.
            halves.append(half := np.full(len(states), -1))
            places = ((word, i) for word in example.transcript for i in range(len(word.phonemes)))
            segments = (each for each in phoneme_segments(states, alignment.model.units) if each[0])
            for place, (label, start, end) in zip(places, segments, strict=True):
                half[start:end] = 2 * len(rows) + (states[start:end] != states[start])
                rows.append((label - 1, take, contexts.setdefault(place, len(contexts))))
        phonemes, takes, words = np.transpose(rows)
        poses, half = np.vstack(centred), np.concatenate(halves)
        features = np.vstack([each @ alignment.model.transform for each in alignment.rows])
        blur = np.interp(np.log(len(rows)), np.log(_TOKENS), _BLUR)
        movements = _means(gaussian_filter1d(features, blur, 0), half, 2 * len(rows))
        held = _means(gaussian_filter1d(poses, blur, 0), half // 2, len(rows))

        residuals = held - _means(held, phonemes, len(PHONEMES))[phonemes]
        spread = (1 - _SHRINKAGE) * residuals.T @ residuals / len(rows)
        spread += (_SHRINKAGE * np.mean(residuals**2) + 1e-9) * np.eye(len(spread))
        whitening = np.linalg.cholesky(np.linalg.inv(spread))
        tokens = Tokens(phonemes, takes, words, movements.reshape(len(rows), -1), held @ whitening)
        return cls(tokens, half // 2, np.concatenate([e.times for e in alignment.examples]), poses)

    def clips(self, takes: Sequence[Take]) -> tuple[Clip, ...]:
        """For each recorded phoneme, its most typical token, about the height of its movement."""
        # A take in an odd light would stand out among the rest.
        colours = np.array([take.patches[0].reshape(6, -1).mean(1) for take in takes])
        oddness = np.abs(colours - np.median(colours, 0)) @ _ODD_LIGHT
        clips = []
        for phoneme in np.unique(self.tokens.phonemes):
            own = np.flatnonzero(self.tokens.phonemes == phoneme)
            frames = np.flatnonzero(np.isin(self.frame_tokens, own))
            usual = self.poses[frames].mean(0)
            heights = self.poses[frames] @ usual / (np.linalg.norm(usual) + 1e-9)
            strays = np.sqrt(np.maximum((self.poses[frames] ** 2).sum(1) - heights**2, 0))
            # Far in the phoneme's own direction, short of a grimace, and in no other.
            merits = np.minimum(heights, np.percentile(heights, 98)) - strays / 3
            best = frames[(merits - oddness[self.tokens.takes[self.frame_tokens[frames]]]).argmax()]
            take, peak = takes[self.tokens.takes[self.frame_tokens[best]]], self.times[best]
            clips.append(Clip.of(take, peak - _AROUND, peak + _AROUND))
        return tuple(clips)


def _means(rows: Floats, classes: Ints, count: int) -> Floats:
    """Of the rows of each class. Negative classes are left out."""
    kept = classes >= 0
    sizes = np.bincount(classes[kept], minlength=count)
    return np.asarray(pool(rows[kept], classes[kept], count) / np.maximum(sizes, 1)[:, None])
