"""What held-out takes say of a model: its accuracy, how sure to be, and when not to answer."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.language.vocabulary import Vocabulary
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.decoding import Decoding, decode, lenient
from lipwise.core.recognition.graphs import WordGraph, transcript_graph
from lipwise.core.recognition.scoring import WordErrors, align, word_errors
from lipwise.core.recognition.units import Transcript, Units, spellings
from lipwise.core.units import Bools, Floats

# Scores for every state, from frames and from which of them are speech.
Scorer = Callable[[Floats, Bools], Floats]

# The limit clears the poorer true sentences, but lies within these shares of the way from the
# usual misfit of true sentences to that of impostors. Short words look much the same backwards, so
# it never falls below the poorer true ones.
_OVER_POOR, _LENIENCE = 1.3, (0.42, 0.8)
_LEAST_MISFIT = 0.5
_CLEAR, _LEAST_LEAD = 0.75, 0.5
_FAINTEST, _LEAST_SURE = 0.28, 0.22
# A sentence is forced on the frames if stopping short of one scores this much better.
_MAX_SHORTFALL = 12.0
_FILLER_PER_LIMIT, _FILLER_PER_LEAD = 1.3, 0.24
# A last word can be squeezed out of the one before it, but then stands out far less than usual.
_FINAL_SHARE, _FINAL_PER_LEAD = 0.45, 7.0
_PRIOR_WEIGHT = 4.0
_WEAKEST = 6


@dataclass(frozen=True)
class Trial:
    """How one take fared under a model that had not seen it."""

    said: tuple[str, ...] | None  # None where the vocabulary no longer has the sentence
    read: tuple[str, ...]
    posteriors: tuple[float, ...]
    misfit: float
    lead: float
    finality: float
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
    scores = lenient(score(frames, speech))
    own, free = decode(transcript_graph(transcript, units), scores), decode(graph, scores)
    backwards = decode(graph, lenient(score(frames[::-1], speech[::-1])))
    said = spellings(transcript)
    misfit = own.misfit if own else np.nan
    return Trial(
        said if vocabulary.grammar.accepts(said) else None,
        free.text if free else (),
        tuple(posterior for posterior, _ in free.doubts) if free else (),
        min(free.misfit, misfit) if free else misfit,
        free.lead if free else np.nan,
        free.finality if free else np.nan,
        (free.path.log_prob - own.path.log_prob) / max(1, speech.sum()) if free and own else 0.0,
        backwards.misfit if backwards else np.nan,
    )


@dataclass(frozen=True)
class Calibration:
    misfit_limit: float
    clear_lead: float  # over silence, as nearly all true sentences have
    finality_limit: float
    slope: float
    intercept: float

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Calibration":
        usual, poor = np.nanpercentile([trial.misfit for trial in trials], [50, 90])
        impostors = [t.impostor_misfit for t in trials if not np.isnan(t.impostor_misfit)]
        false = max(float(np.median(impostors)) if impostors else 0.0, 2 * usual, _LEAST_MISFIT)
        lowest, highest = (usual + share * (false - usual) for share in _LENIENCE)
        limit = float(np.clip(_OVER_POOR * poor, lowest, max(highest, poor)))
        faint, usual = np.nanpercentile([trial.lead for trial in trials], [15, 50])
        lead = float(max(min(faint, _CLEAR * usual), _LEAST_LEAD))
        ending = float(np.nanmedian([trial.finality for trial in trials]))
        finality = min(_FINAL_PER_LEAD * lead, _FINAL_SHARE * ending)
        return cls(limit, lead, finality, *_fit_logistic(trials))

    def trusts(self, decoding: Decoding, *, free_order: bool) -> bool:
        """The fainter the movement, the better it has to fit.

        In free order some string of words fits anything, so the words must also stand out.
        """
        clearness = min(decoding.lead / self.clear_lead, 1.0)
        if clearness < _FAINTEST or decoding.shortfall > _MAX_SHORTFALL:
            return False
        if free_order and clearness * np.mean([own for own, _ in decoding.doubts]) < _LEAST_SURE:
            return False
        return decoding.misfit <= self.misfit_limit * math.sqrt(clearness)

    def is_final(self, decoding: Decoding) -> bool:
        """Whether the sentence is clearly over, and not just at a pause."""
        return decoding.has_ended and decoding.finality >= self.finality_limit

    @property
    def filler_cost(self) -> float:
        """For each frame. Were it less, the filler would swallow whole words."""
        return max(_FILLER_PER_LIMIT * self.misfit_limit, _FILLER_PER_LEAD * self.clear_lead)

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
    with IMPORTING:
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
