"""What held-out takes say of a model: its accuracy, how sure to be, and when not to answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.language.vocabulary import Vocabulary
from lipwise.core.recognition.decoding import decode
from lipwise.core.recognition.graphs import WordGraph, transcript_graph
from lipwise.core.recognition.scoring import WordErrors, align, word_errors
from lipwise.core.recognition.units import Transcript, Units, spellings
from lipwise.core.units import Bools, Floats

# Scores for every state, from frames and from which of them are speech.
Scorer = Callable[[Floats, Bools], Floats]

# The limit clears the poorer true sentences, but lies within these shares of the way from the
# usual misfit of true sentences to that of impostors.
_OVER_POOR, _LENIENCE = 1.3, (0.42, 0.8)
_LEAST_MISFIT = 0.5
_FILLER_PER_LIMIT = 1.3
_PRIOR_WEIGHT = 4.0
_WEAKEST = 6


@dataclass(frozen=True)
class Trial:
    """How one take fared under a model that had not seen it."""

    said: tuple[str, ...] | None  # None where the vocabulary no longer has the sentence
    read: tuple[str, ...]
    posteriors: tuple[float, ...]
    misfit: float
    loss: float  # how far its own transcript falls behind the best sentence, for each frame
    impostor_misfit: float  # of the take played backwards: real movement that says nothing


def try_take(
    score: Scorer,
    frames: Floats,
    speech: Bools,
    transcript: Transcript,
    vocabulary: Vocabulary,
    graph: WordGraph,
    units: Units,
) -> Trial:
    scores = score(frames, speech)
    own, free = decode(transcript_graph(transcript, units), scores), decode(graph, scores)
    backwards = decode(graph, score(frames[::-1], speech[::-1]))
    said = spellings(transcript)
    misfit = own.misfit if own else np.nan
    return Trial(
        said if vocabulary.grammar.accepts(said) else None,
        free.text if free else (),
        tuple(posterior for posterior, _ in free.doubts()) if free else (),
        min(free.misfit, misfit) if free else misfit,
        (free.path.log_prob - own.path.log_prob) / max(1, speech.sum()) if free and own else 0.0,
        backwards.misfit if backwards else np.nan,
    )


@dataclass(frozen=True)
class Calibration:
    misfit_limit: float
    slope: float
    intercept: float

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Calibration":
        usual, poor = np.nanpercentile([trial.misfit for trial in trials], [50, 90])
        impostors = [t.impostor_misfit for t in trials if not np.isnan(t.impostor_misfit)]
        false = max(float(np.median(impostors)) if impostors else 0.0, 2 * usual, _LEAST_MISFIT)
        lowest, highest = (usual + share * (false - usual) for share in _LENIENCE)
        return cls(float(np.clip(_OVER_POOR * poor, lowest, highest)), *_fit_logistic(trials))

    @property
    def filler_cost(self) -> float:
        return _FILLER_PER_LIMIT * self.misfit_limit

    def confidence(self, posterior: float) -> float:
        """The chance that a word with this posterior is right."""
        return float(1 / (1 + np.exp(-self.slope * _logit(np.array(posterior)) - self.intercept)))


@dataclass(frozen=True)
class Estimate:
    """Cross-validated errors. They come from the sittings recorded, so a new day may be worse."""

    errors: WordErrors
    weakest: tuple[str, ...]

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Estimate":
        errors, said, missed = WordErrors(), Counter[str](), Counter[str]()
        for trial in trials:
            if trial.said is not None:
                errors += word_errors(trial.said, trial.read)
                said.update(trial.said)
                missed.update(a for a, b in align(trial.said, trial.read) if a and a != b)
        weakest = sorted(missed, key=lambda word: -missed[word] / (said[word] + 1))
        return cls(errors, tuple(weakest[:_WEAKEST]))


def _logit(probability: Floats) -> Floats:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _fit_logistic(trials: Sequence[Trial]) -> tuple[float, float]:
    """Platt scaling, held near no change at all while there are few words to go by."""
    from scipy.optimize import minimize

    posteriors: list[float] = []
    signs = []
    for trial in trials:
        if trial.said is not None:
            posteriors += trial.posteriors
            signs += [1 if a == b else -1 for a, b in align(trial.said, trial.read) if b]
    logits = _logit(np.array(posteriors))

    def loss(line: Floats) -> float:
        margins = np.array(signs) * (line[0] * logits + line[1])
        prior = _PRIOR_WEIGHT * (line[0] - 1) ** 2 + line[1] ** 2
        return float(np.logaddexp(0, -margins).sum() + prior)

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.1, 5), (-5, 5)]).x
    return float(slope), float(intercept)
