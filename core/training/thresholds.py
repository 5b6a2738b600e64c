"""What held-out takes teach of how well true sentences fit, and other speech."""

import math
from collections.abc import Sequence

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.calibration import UNKNOWN_SIMILARITY, Calibration, logit
from lipwise.core.recognition.scoring import edit_pairs
from lipwise.core.training.trials import Trial
from lipwise.core.vocabulary.vocabulary import Vocabulary

# The limit clears the poorer true sentences, but lies within these shares of the way from the
# usual misfit of true sentences to that of reversed ones. Short words look much the same backwards,
# so it never falls below the poorer true ones.
_OVER_POOR, _LENIENCE = 1.3, (0.42, 0.8)
_LEAST_MISFIT = 0.5
_CLEAR, _LEAST_LEAD = 0.75, 0.5
# A last word can be squeezed out of the one before it, but then stands out far less than usual.
_FINAL_SHARE, _FINAL_PER_LEAD = 0.45, 7.0
_PRIOR_WEIGHT = 4.0
_USUAL_STRAY, _MOST_STRAY = 60, 0.2  # a percentile, and seconds


def calibrate(trials: Sequence[Trial], vocabulary: Vocabulary) -> Calibration:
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
    return Calibration(
        limit,
        lead,
        finality,
        _median(impostors, UNKNOWN_SIMILARITY),
        min(float(stray), _MOST_STRAY),
        *_fit_logistic(trials, vocabulary),
    )


def _median(values: Sequence[float], default: float = 0.0) -> float:
    """Of those that are not NaN."""
    return float(np.median([value for value in values if not math.isnan(value)] or default))


def _fit_logistic(trials: Sequence[Trial], vocabulary: Vocabulary) -> tuple[float, float]:
    """Platt scaling, held near no change at all while there are few words to go by."""
    with IMPORTING:
        from scipy.optimize import minimize

    posteriors: list[float] = []
    signs = []
    for trial in trials:
        if trial.ranking and vocabulary.grammar.accepts(trial.said):
            posteriors += [own for own, _ in trial.ranking.best.word_posteriors]
            signs += [
                1 if a == b else -1 for a, b in edit_pairs(trial.said, trial.ranking.best.text) if b
            ]
    logits = logit(np.array(posteriors))

    def loss(line: Floats) -> float:
        margins = np.array(signs) * (line[0] * logits + line[1])
        prior = _PRIOR_WEIGHT * (line[0] - 1) ** 2 + line[1] ** 2
        return float(np.logaddexp(0, -margins).sum() + prior)

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.1, 5), (-5, 5)]).x
    return float(slope), float(intercept)
