"""From how well some words fit to the chance that they were said, as held-out takes teach it."""

import math
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.recognition.decoding import Decoding
from lipwise.core.recognition.ranking import Ranking
from lipwise.core.recognition.verdict import CHOICES, Evidence
from lipwise.core.vocabulary.vocabulary import Vocabulary

# A sentence is forced on the frames if stopping short of one scores this much better.
_MAX_SHORTFALL = 12.0
_FILLER_PER_LIMIT, _FILLER_PER_LEAD = 1.3, 0.24
_FAINTEST = 0.28  # of a clear lead
# The log odds that a sentence of the vocabulary was said, for each of the cues in turn.
_WEIGHTS = (20.2, -3.85, -3.85, -2.65, -9.0, 2.6, -2.8)
_LONG_PHRASE, _LONG_SENTENCE = 3.0, 1.5
UNKNOWN_SIMILARITY, _USUAL_AGREEMENT, _AGREEMENTS = 0.3, 0.5, (0.3, 0.65)
# A sentence that stops short or starts late is made up with an end word that matches nothing: evens
# at this similarity, over this spread. It may only be mumbled, so the sentence is still offered.
_ABSENT, _ABSENT_SPREAD, _MUMBLED = 0.22, 0.02, 0.2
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

    def evidence(self, ranking: Ranking, vocabulary: Vocabulary) -> Evidence:
        best, is_phrase = ranking.best, bool(vocabulary.phrases)
        if is_phrase:
            odds = np.exp(_SHARPNESS * ranking.duration**0.5 * (ranking.scores - ranking.scores[0]))
            words = (float(1 / odds.sum()),) * len(best.spans)
        else:
            words = tuple(self.confidence(own) for own, _ in best.word_posteriors)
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
        similarity = np.nan_to_num(ranking.match.similarity, nan=UNKNOWN_SIMILARITY)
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
        is_whole = _logistic((min(ranking.match.ends, default=1) - _ABSENT) / _ABSENT_SPREAD)
        return _logistic(float(np.dot(_WEIGHTS, cues))) * max(is_whole, _MUMBLED)

    def is_final(self, decoding: Decoding) -> bool:
        """Whether the sentence is clearly over, and not just at a pause."""
        return decoding.has_ended and decoding.finality >= self.finality_limit

    @property
    def filler_cost(self) -> float:
        """For each frame. Were it less, the filler would swallow whole words."""
        return max(_FILLER_PER_LIMIT * self.misfit_limit, _FILLER_PER_LEAD * self.clear_lead)

    def confidence(self, posterior: float) -> float:
        """The chance that a word with this posterior is right, if the vocabulary has the truth."""
        return _logistic(self.slope * float(logit(np.array(posterior))) + self.intercept)


def _logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: Floats) -> Floats:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))
