"""How well a model will read, from its held-out takes. So few takes give only a range."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.calibration import Calibration
from lipwise.core.recognition.model import Estimate, PhraseScore
from lipwise.core.recognition.scoring import WordErrors, edit_pairs, word_errors
from lipwise.core.recognition.verdict import Verdict, verdict_of
from lipwise.core.training.trials import Trial
from lipwise.core.vocabulary.vocabulary import Vocabulary

_WEAKEST = 6
# The model that is used has had every take, and all its training, so it errs less than a blind one.
_GAIN = 0.8
# Eight takes say little, so the count starts from what is usual, worth this many takes.
_USUAL, _USUAL_TAKES = 0.88, 12
# The range is for at least this many sentences to come, and should hold their figure this often.
# One that would be too wide to say anything keeps only its likeliest part.
_TO_COME, _COVERAGE, _WIDEST = 20, 0.95, 0.3
# Errors come in runs, so a sentence's words tell as much as this share of so many separate ones.
_INDEPENDENCE = 0.5


def estimate(trials: Sequence[Trial], calibration: Calibration, vocabulary: Vocabulary) -> Estimate:
    errors, said, missed = WordErrors(), Counter[str](), Counter[str]()
    guesses: dict[str, list[tuple[str, bool]]] = {}
    trials = [trial for trial in trials if vocabulary.grammar.accepts(trial.said)]
    for trial in trials:
        read: tuple[str, ...] = ()
        if (found := trial.ranking) and verdict_of(
            calibration.evidence(found, vocabulary)
        ) is Verdict.SURE:
            read = found.best.text
        if vocabulary.phrases:
            guess = " ".join(found.best.text) if found else ""
            guesses.setdefault(" ".join(trial.said), []).append((guess, read == trial.said))
        whole = [" ".join(trial.said)], [" ".join(read)] * bool(read)
        errors += word_errors(*whole) if vocabulary.phrases else word_errors(trial.said, read)
        said.update(trial.said)
        missed.update(a for a, b in edit_pairs(trial.said, read) if a and a != b)
    weakest = sorted(missed, key=lambda word: -missed[word] / (said[word] + 1))
    unit = "phrases" if vocabulary.phrases else "words"
    low, high = likely_range(errors, len(trials))
    phrases = tuple(_score(line, results) for line, results in guesses.items())
    return Estimate(unit, errors, low, high, tuple(weakest[:_WEAKEST]), phrases)


def _score(line: str, guesses: Sequence[tuple[str, bool]]) -> PhraseScore:
    rivals = Counter(guess for guess, _ in guesses if guess not in ("", line))
    rival = max(rivals, key=rivals.__getitem__, default="")
    return PhraseScore(line, len(guesses), sum(is_sure for _, is_sure in guesses), rival)


def likely_range(errors: WordErrors, n_takes: int) -> tuple[float, float]:
    """The narrowest range that holds enough of a beta-binomial prediction."""
    with IMPORTING:
        from scipy.stats import betabinom

    each = max(1, _INDEPENDENCE * errors.words / max(n_takes, 1))
    wrong = each * n_takes * _GAIN * min(1, errors.word_error_rate) + _USUAL_TAKES * (1 - _USUAL)
    right, count = each * n_takes + _USUAL_TAKES - wrong, round(each * max(_TO_COME, n_takes))
    chances = betabinom.pmf(np.arange(count + 1), count, right, wrong)
    likeliest = np.argsort(-chances)
    enough = int(np.searchsorted(np.cumsum(chances[likeliest]), _COVERAGE))
    held = likeliest[: min(enough, int(_WIDEST * count)) + 1]
    return float(held.min() / count), float(held.max() / count)
