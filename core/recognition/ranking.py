"""The sentences that some frames could be, ranked by the HMMs and the templates together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Bools, Floats, Seconds
from lipwise.core.lips.features import RATE, n_frames
from lipwise.core.lips.movement import near, speeds_of
from lipwise.core.recognition.decoding import Decoding
from lipwise.core.recognition.graphs import Span
from lipwise.core.recognition.templates import FINE, STEADY, STEP, Match, Templates

SENTENCES = 5  # worth ranking
# What a unit of similarity is worth, as log probability for each frame.
_TEMPLATE_WEIGHT = 35.0
# Movement beside the words is stray if it has this share of their usual speed, and no rest between.
_BRISK = 0.42
_REST: Seconds = 0.16
# Lips that stay under this share of their top speed for this long have paused.
_HELD, _PAUSE = 0.2, 0.32
_OWN: Seconds = 0.16  # either side, in which the lips are only starting or finishing the words


@dataclass(frozen=True, eq=False)
class Ranking:
    decodings: tuple[Decoding, ...]  # one for each phrase or pattern, the best first
    scores: Floats  # of each, for a frame
    match: Match  # of the best
    agreement: float  # between its own takes: NaN with fewer than two
    stray: Seconds  # of movement that runs on from the words, or into them

    @property
    def best(self) -> Decoding:
        return self.decodings[0]

    @property
    def duration(self) -> Seconds:
        return int(self.best.spoken.sum()) / RATE


def rank(decodings: Sequence[Decoding], frames: Floats, templates: Templates) -> Ranking | None:
    """The `ranked` decodings of `(T, N_PARAMETERS)` frames, in a better order."""
    if not decodings:
        return None
    speeds = speeds_of(frames)
    moving = ~_paused(speeds, decodings[0])
    frames, places = frames[moving], np.cumsum([0, *moving]).tolist()

    def match(decoding: Decoding, view: slice) -> Match:
        spans = []
        for span in decoding.spans:
            # Each word keeps a row, however much of it is a pause.
            start = min(places[span.start], len(frames) - STEP)
            spans.append(Span(span.word, start, max(places[span.end], start + STEP)))
        return templates.match(frames, decoding.transcript, spans, view)

    totals = np.array([d.path.log_prob for d in decodings]) / decodings[0].spoken.sum()
    if len(decodings) > 1:
        similarities = np.array([match(each, FINE).similarity for each in decodings])
        # A sentence with no template is neither helped nor hindered.
        neutral = 0.0 if np.isnan(similarities).all() else np.nanmean(similarities)
        totals += _TEMPLATE_WEIGHT * np.nan_to_num(similarities, nan=neutral)
    order = np.argsort(-totals, kind="stable")
    best = decodings[order[0]]
    return Ranking(
        decodings=tuple(decodings[index] for index in order),
        scores=totals[order],
        match=match(best, STEADY),
        agreement=templates.agreement(best.transcript),
        stray=_stray(speeds[moving], best.spoken[moving]),
    )


def _paused(speeds: Floats, decoding: Decoding) -> Bools:
    """The frames in mid-sentence where the lips are held. The takes have none to match them."""
    first, last = decoding.spans[0].start, decoding.spans[-1].end
    moves = speeds >= _HELD * _quantile(speeds[first:last], 0.9)
    moves[: first + 1] = moves[last - 1 :] = True
    return near(~near(moves, _PAUSE / 2), _PAUSE / 2 - 1 / RATE)


def _stray(speeds: Floats, spoken: Bools) -> Seconds:
    if not spoken.any():
        return 0.0
    brisk = speeds > _BRISK * _quantile(speeds[spoken], 0.5)
    first, last = np.flatnonzero(spoken)[[0, -1]] + (0, 1)
    count = 0
    for side in (brisk[:first][::-1], brisk[last:]):
        moving = near(np.append(side, False), _REST / 2)[n_frames(_OWN) :]
        count += int(side[n_frames(_OWN) :][: np.append(moving, False).argmin()].sum())
    return count / RATE


def _quantile(values: Floats, share: float) -> float:
    """As `np.quantile`, whose checks take a twentieth of the time to decode a sentence."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))
