"""The sentences that some frames could be, ranked by the HMMs and the templates together."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.lips.features import RATE, n_frames
from lipwise.core.lips.movement import near, speeds_of
from lipwise.core.recognition.decoding import Decoding, ranked
from lipwise.core.recognition.graphs import WordGraph
from lipwise.core.recognition.templates import FINE, STEADY, Match, Templates

_SENTENCES = 5
# What a unit of similarity is worth, as log probability for each frame.
_TEMPLATE_WEIGHT = 35.0
# Movement beside the words is stray if it has this share of their usual speed, and no rest between.
_BRISK = 0.42
_REST: Seconds = 0.16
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


def rank(
    graph: WordGraph, scores: Floats, frames: Floats, templates: Templates, filler_cost: float
) -> Ranking | None:
    """`scores` is `(T, states)` and `frames` `(T, N_PARAMETERS)`. None if no sentence fits in T."""
    if not (decodings := ranked(graph, scores, _SENTENCES, filler_cost=filler_cost)):
        return None
    directions = templates.directions(frames)
    matches = [templates.match(directions, each.transcript, each.spans, FINE) for each in decodings]
    similarities = np.array([match.similarity for match in matches])
    # A sentence with no template is neither helped nor hindered.
    neutral = 0.0 if np.isnan(similarities).all() else np.nanmean(similarities)
    totals = np.array([d.path.log_prob for d in decodings]) / decodings[0].spoken.sum()
    totals += _TEMPLATE_WEIGHT * np.nan_to_num(similarities, nan=neutral)
    order = np.argsort(-totals, kind="stable")
    best = decodings[order[0]]
    return Ranking(
        decodings=tuple(decodings[index] for index in order),
        scores=totals[order],
        match=templates.match(directions, best.transcript, best.spans, STEADY),
        agreement=templates.agreement(best.transcript),
        stray=_stray(speeds_of(frames), best),
    )


def _stray(speeds: Floats, decoding: Decoding) -> Seconds:
    brisk = speeds > _BRISK * np.median(speeds[decoding.spoken])
    first, last = decoding.spans[0].start, decoding.spans[-1].end
    count = 0
    for side in (brisk[:first][::-1], brisk[last:]):
        moving = near(np.append(side, False), _REST / 2)[n_frames(_OWN) :]
        count += int(side[n_frames(_OWN) :][: np.append(moving, False).argmin()].sum())
    return count / RATE
