from dataclasses import replace

import numpy as np
import pytest

from lipwise.core.recognition.scoring import WordErrors
from lipwise.core.recognition.verdict import (
    GIVE_UP,
    Ending,
    Evidence,
    Verdict,
    has_ended,
    verdict_of,
)
from lipwise.core.training.estimate import likely_range

PHRASE = Evidence(0.9, (0.95, 0.95), is_phrase=True)
SENTENCE = Evidence(0.9, (0.95,) * 6)
ORDER = [Verdict.NO, Verdict.UNSURE, Verdict.SURE]


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (PHRASE, "sure"),
        (replace(PHRASE, words=(0.5, 0.5)), "unsure"),
        (replace(PHRASE, in_vocabulary=0.2), "unsure"),
        (replace(PHRASE, in_vocabulary=0.001), "no"),
        (replace(PHRASE, is_broken=True), "no"),
        (replace(PHRASE, in_vocabulary=1.0, words=(1.0, 1.0), unrecorded=1), "unsure"),
        (replace(PHRASE, in_vocabulary=0.001, has_new_choice=True), "unsure"),
        (replace(PHRASE, is_stranger=True), "unsure"),
        (replace(PHRASE, in_vocabulary=0.999, words=(1.0, 1.0), is_stranger=True), "sure"),
        (replace(SENTENCE, words=(0.95, 0.3, 0.95, 0.3, 0.95, 0.95)), "sure"),
        (replace(SENTENCE, words=(0.3,) * 6), "unsure"),
        (replace(SENTENCE, unrecorded=1), "sure"),
        (replace(SENTENCE, unrecorded=4), "unsure"),
    ],
)
def test_verdicts(evidence, verdict):
    assert verdict_of(evidence) == verdict


def test_worse_evidence_never_gives_a_better_verdict():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        words = rng.random(rng.integers(1, 7)) ** 0.3
        evidence = Evidence(rng.random() ** 0.5, tuple(words), 0, *rng.random(3) < 0.3)
        for change in (
            {"in_vocabulary": evidence.in_vocabulary * rng.random()},
            {"words": tuple(words * rng.random(len(words)))},
            {"unrecorded": 1},
            {"is_stranger": True},
        ):
            worse = verdict_of(replace(evidence, **change))
            assert ORDER.index(worse) <= ORDER.index(verdict_of(evidence))


def test_endings():
    whole = Ending(silence=0.25, duration=1.5, is_sure=True, is_final=True, fixed_end=True)
    assert has_ended(whole)
    assert not has_ended(whole._replace(duration=0.5)), "it may be the start of other speech"
    assert not has_ended(whole._replace(fixed_end=False))
    assert not has_ended(whole._replace(is_final=False, stillness=2.0)), "it may be a pause"
    assert has_ended(Ending(stillness=GIVE_UP))


@pytest.mark.parametrize("takes", [8, 20, 50])
def test_the_range_is_narrow_and_mostly_holds_what_follows(takes):
    rng, held = np.random.default_rng(takes), []
    for rate in rng.uniform(0.0, 0.3, 300):
        errors = WordErrors(words=takes, substitutions=rng.binomial(takes, rate))
        low, high = likely_range(errors, takes)
        assert 0 < high - low < 0.301
        held.append(low <= 1 - rng.binomial(50, rate) / 50 <= high)
    assert np.mean(held) > 0.8
