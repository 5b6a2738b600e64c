"""Held-out takes, each read as itself and as speech that is not in the vocabulary."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Bools, Floats
from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.decoding import decode, lenient, ranked
from lipwise.core.recognition.graphs import WordGraph, transcript_graph
from lipwise.core.recognition.ranking import SENTENCES, Ranking, rank
from lipwise.core.recognition.templates import Templates
from lipwise.core.recognition.units import N_SILENT, Units, spellings
from lipwise.core.training.alignment import Alignment, Example
from lipwise.core.training.folds import Fold

# `(T, states)` scores, from `(T, N_PARAMETERS)` frames and from which of them are speech.
Scorer = Callable[[Floats, Bools], Floats]

_BARRED = -1000.0
# A take is misread if some other sentence beats its prompt by this share of the misfit limit.
_MISREAD = 0.6
_MAX_MISREAD = 0.25
# A model of fewer takes is too poor a judge.
_LEAST_TO_SCREEN = 30


@dataclass(frozen=True, eq=False)
class Trial:
    said: tuple[str, ...]
    ranking: Ranking | None
    misfit: float  # of the best sentence, or of its own transcript if that is less
    loss: float  # how far its own transcript falls behind the best sentence, for each frame
    backwards_misfit: float  # real movement that says nothing
    impostor: Ranking | None  # with its own words barred: real speech that is none of the rest


@dataclass(frozen=True, eq=False)
class Examiner:
    """A model that has not seen the takes that it is to try."""

    score: Scorer
    templates: Templates
    graph: WordGraph
    units: Units

    def trial(self, example: Example, speech: Bools) -> Trial:
        """`speech` marks the example's frames that its alignment gives to words."""
        frames, transcript = example.frames, example.transcript
        scores = self.score(frames, speech)
        own = decode(transcript_graph(transcript, self.units), lenient(scores))
        ranking = self._rank(scores, frames)
        backwards = self._rank(self.score(frames[::-1], speech[::-1]), frames[::-1])
        scores[:, [state for word in transcript for state in self.units.states_of(word)]] += _BARRED
        impostor = self._rank(scores, frames)
        # Where every sentence has one of these words, the take played backwards has to do.
        is_barred = impostor is None or not set(transcript).isdisjoint(impostor.best.transcript)
        found = [each for each in (ranking and ranking.best, own) if each]
        behind = found[0].path.log_prob - own.path.log_prob if own else 0.0
        return Trial(
            said=spellings(transcript),
            ranking=ranking,
            misfit=min((each.misfit for each in found), default=np.nan),
            loss=behind / max(1, int(speech.sum())),
            backwards_misfit=backwards.best.misfit if backwards else np.nan,
            impostor=backwards if is_barred else impostor,
        )

    def _rank(self, scores: Floats, frames: Floats) -> Ranking | None:
        return rank(ranked(self.graph, lenient(scores), SENTENCES), frames, self.templates)


def trials_of(
    alignment: Alignment,
    folds: Sequence[Fold],
    scorers: Sequence[Scorer],
    templates: Templates,
    graph: WordGraph,
) -> dict[int, Trial]:
    """One for each example that a fold holds out, by its index."""
    examiners: dict[int, Examiner] = {}
    for fold, score in zip(folds, scorers, strict=True):
        examiner = Examiner(score, templates.without(fold.held_out), graph, alignment.model.units)
        examiners |= dict.fromkeys(fold.held_out, examiner)

    def trial(index: int) -> Trial:
        speech = alignment.states[index] >= N_SILENT
        return examiners[index].trial(alignment.examples[index], speech)

    return dict(zip(tried := sorted(examiners), in_parallel(trial, tried), strict=True))


def misread(alignment: Alignment, trials: Mapping[int, Trial], misfit_limit: float) -> list[int]:
    """The takes that do not fit their prompts, the worst first."""
    if len(alignment.examples) < _LEAST_TO_SCREEN:
        return []
    counts = Counter(word for transcript in alignment.transcripts for word in transcript)
    # With few other takes of its words to go by, a poor fit says little.
    poor = (
        index
        for index, trial in trials.items()
        if trial.loss > _MISREAD * misfit_limit
        and np.median([counts[word] for word in alignment.examples[index].transcript]) > 2
    )
    worst = sorted(poor, key=lambda index: -trials[index].loss)
    return worst[: int(_MAX_MISREAD * len(alignment.examples))]
