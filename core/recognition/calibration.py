"""From how well some words fit to the chance that they were said, as held-out takes teach it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.language.vocabulary import Vocabulary
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.decoding import Decoding
from lipwise.core.recognition.ranking import Ranking
from lipwise.core.recognition.scoring import align
from lipwise.core.recognition.trials import Trial
from lipwise.core.recognition.verdict import CHOICES, Evidence
from lipwise.core.units import Floats, Seconds

# The limit clears the poorer true sentences, but lies within these shares of the way from the
# usual misfit of true sentences to that of reversed ones. Short words look much the same backwards,
# so it never falls below the poorer true ones.
_OVER_POOR, _LENIENCE = 1.3, (0.42, 0.8)
_LEAST_MISFIT = 0.5
_CLEAR, _LEAST_LEAD = 0.75, 0.5
# A sentence is forced on the frames if stopping short of one scores this much better.
_MAX_SHORTFALL = 12.0
_FILLER_PER_LIMIT, _FILLER_PER_LEAD = 1.3, 0.24
# A last word can be squeezed out of the one before it, but then stands out far less than usual.
_FINAL_SHARE, _FINAL_PER_LEAD = 0.45, 7.0
_PRIOR_WEIGHT = 4.0
_FAINTEST = 0.28  # of a clear lead
# The log odds that a sentence of the vocabulary was said, for each of the cues in turn.
_WEIGHTS = (20.2, -3.85, -3.85, -2.65, -9.0, 2.6, -2.8)
_LONG_PHRASE, _LONG_SENTENCE = 3.0, 1.5
_UNKNOWN_SIMILARITY, _USUAL_AGREEMENT, _AGREEMENTS = 0.3, 0.5, (0.3, 0.65)
# A sentence that stops short is made up with words that match nothing, and one such word may be
# only mumbled. So the two worst are judged together: evens at this similarity, over this spread.
_ABSENT, _ABSENT_SPREAD = 0.13, 0.02
_USUAL_STRAY, _MOST_STRAY = 60, 0.2  # a percentile, and seconds
# Turns the scores of a list's phrases into their odds.
_SHARPNESS = 1.4


@dataclass(frozen=True)
class Calibration:
    misfit_limit: float
    clear_lead: float  # over silence, as nearly all true sentences have
    finality_limit: float
    impostor_similarity: float  # of the speaker's own speech to words that it is not
    usual_stray: Seconds  # as the lips make ready, and settle
    slope: float
    intercept: float

    @classmethod
    def of(cls, trials: Sequence[Trial], vocabulary: Vocabulary) -> "Calibration":
        usual, poor = np.nanpercentile([trial.misfit for trial in trials], [50, 90])
        false = max(_median([t.backwards_misfit for t in trials]), 2 * usual, _LEAST_MISFIT)
        lowest, highest = (usual + share * (false - usual) for share in _LENIENCE)
        limit = float(np.clip(_OVER_POOR * poor, lowest, max(highest, poor)))
        readings = [trial.ranking.best for trial in trials if trial.ranking]
        faint, usual = np.percentile([each.lead for each in readings] or [0], [15, 50])
        lead = float(max(min(faint, _CLEAR * usual), _LEAST_LEAD))
        ending = _median([each.finality for each in readings])
        finality = min(_FINAL_PER_LEAD * lead, _FINAL_SHARE * ending)
        impostors = [trial.impostor.match.similarity for trial in trials if trial.impostor]
        stray = np.percentile([t.ranking.stray for t in trials if t.ranking] or 0, _USUAL_STRAY)
        return cls(
            limit,
            lead,
            finality,
            _median(impostors, _UNKNOWN_SIMILARITY),
            min(float(stray), _MOST_STRAY),
            *_fit_logistic(trials, vocabulary),
        )

    def evidence(self, ranking: Ranking, vocabulary: Vocabulary) -> Evidence:
        best, is_phrase = ranking.best, bool(vocabulary.phrases)
        if is_phrase:
            odds = np.exp(_SHARPNESS * ranking.duration**0.5 * (ranking.scores - ranking.scores[0]))
            words = (float(1 / odds.sum()),) * len(best.spans)
        else:
            words = tuple(self.confidence(own) for own, _ in best.doubts)
        is_faint = best.lead < _FAINTEST * self.clear_lead
        return Evidence(
            0.0 if is_faint else self._in_vocabulary(ranking, is_phrase=is_phrase),
            words,
            unrecorded=best.unrecorded,
            has_new_choice=is_phrase and any(d.unrecorded for d in ranking.decodings[:CHOICES]),
            is_phrase=is_phrase,
            is_broken=not is_phrase and best.shortfall > _MAX_SHORTFALL,
        )

    def _in_vocabulary(self, ranking: Ranking, *, is_phrase: bool) -> float:
        similarity = np.nan_to_num(ranking.match.similarity, nan=_UNKNOWN_SIMILARITY)
        # A long match is less likely to be chance, unless each word was free to be chosen for it.
        duration = min(ranking.duration, _LONG_PHRASE if is_phrase else _LONG_SENTENCE)
        stray = max(0, ranking.stray - self.usual_stray) / (ranking.duration + 0.2)
        cues = (
            similarity,
            self.impostor_similarity,
            np.clip(np.nan_to_num(ranking.agreement, nan=_USUAL_AGREEMENT), *_AGREEMENTS),
            ranking.best.misfit / self.misfit_limit,
            stray * (1 + stray),
            math.log(duration),
            1,
        )
        chance, words = _logistic(float(np.dot(_WEIGHTS, cues))), sorted(ranking.match.words)
        if len(words) > 2:
            chance *= _logistic((float(np.mean(words[:2])) - _ABSENT) / _ABSENT_SPREAD)
        return chance

    def is_final(self, decoding: Decoding) -> bool:
        """Whether the sentence is clearly over, and not just at a pause."""
        return decoding.has_ended and decoding.finality >= self.finality_limit

    @property
    def filler_cost(self) -> float:
        """For each frame. Were it less, the filler would swallow whole words."""
        return max(_FILLER_PER_LIMIT * self.misfit_limit, _FILLER_PER_LEAD * self.clear_lead)

    def confidence(self, posterior: float) -> float:
        """The chance that a word with this posterior is right, if the vocabulary has the truth."""
        return _logistic(self.slope * float(_logit(np.array(posterior))) + self.intercept)


def _median(values: Sequence[float], default: float = 0.0) -> float:
    """Of those that are not NaN."""
    return float(np.median([value for value in values if not math.isnan(value)] or default))


def _logistic(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def _logit(probability: Floats) -> Floats:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _fit_logistic(trials: Sequence[Trial], vocabulary: Vocabulary) -> tuple[float, float]:
    """Platt scaling, held near no change at all while there are few words to go by."""
    with IMPORTING:
        from scipy.optimize import minimize

    posteriors: list[float] = []
    signs = []
    for trial in trials:
        if trial.ranking and vocabulary.grammar.accepts(trial.said):
            posteriors += [own for own, _ in trial.ranking.best.doubts]
            signs += [
                1 if a == b else -1 for a, b in align(trial.said, trial.ranking.best.text) if b
            ]
    logits = _logit(np.array(posteriors))

    def loss(line: Floats) -> float:
        margins = np.array(signs) * (line[0] * logits + line[1])
        prior = _PRIOR_WEIGHT * (line[0] - 1) ** 2 + line[1] ** 2
        return float(np.logaddexp(0, -margins).sum() + prior)

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.1, 5), (-5, 5)]).x
    return float(slope), float(intercept)
