from functools import cache

import numpy as np
import pytest

from lipwise.core.recognition.scoring import WordErrors, edit_pairs, word_errors


@cache
def edit_distance(a, b):
    if not a or not b:
        return len(a) + len(b)
    swap = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(swap, 1 + edit_distance(a[1:], b), 1 + edit_distance(a, b[1:]))


def test_correctness_ignores_insertions_and_accuracy_does_not():
    said, read = ["bin", "blue", "at", "f", "two"], ["blue", "at", "s", "two", "now"]
    assert (word_errors(said, read) + word_errors(said, said)).to_json() == {
        "words": 10,
        "substitutions": 1,
        "deletions": 1,
        "insertions": 1,
        "correctness": 0.8,
        "accuracy": 0.7,
        "word_error_rate": 0.3,
    }


def test_empty_sentences_give_finite_rates():
    assert word_errors(["yes", "no"], []) == WordErrors(2, deletions=2)
    assert set(word_errors([], []).to_json().values()) == {0}


@pytest.mark.parametrize("seed", range(20))
def test_the_alignment_is_shortest_and_agrees_with_the_counts(seed):
    rng = np.random.default_rng(seed)
    said, read = (tuple(rng.choice(["a", "at", "李"], rng.integers(8)).tolist()) for _ in range(2))
    pairs, errors = edit_pairs(said, read), word_errors(said, read)
    assert tuple(a for a, _ in pairs if a) == said
    assert tuple(b for _, b in pairs if b) == read
    assert sum(a != b for a, b in pairs) == edit_distance(said, read)
    assert errors.substitutions == sum(bool(a and b and a != b) for a, b in pairs)
    assert errors.deletions == sum(b is None for _, b in pairs)
    assert errors.insertions == sum(a is None for a, _ in pairs)
