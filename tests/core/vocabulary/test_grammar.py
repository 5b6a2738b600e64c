import itertools
import math

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.bigram import estimate_bigram
from lipwise.core.vocabulary.grammar import bigram_grammar, loop_grammar, pattern_grammar
from lipwise.core.vocabulary.patterns import expand, format_pattern, parse_pattern, phrase_pattern

TEXT = [["a", "b"], ["a", "b", "b"], ["b", "c"]]


def paths(grammar, longest, state=0, words=(), log_prob=0.0):
    """Every path of at most `longest` words, with its probability."""
    if state in grammar.finals:
        yield words, math.exp(log_prob + grammar.finals[state])
    for arc in grammar.outgoing[state]:
        onward = (*words, arc.word) if arc.word else words
        if len(onward) <= longest:
            yield from paths(grammar, longest, arc.target, onward, log_prob + arc.log_prob)


def test_a_pattern_has_choices_and_optional_slots():
    pattern = parse_pattern("(Please) turn (on|OFF) (the light|2)!", "here")
    assert pattern == (("please", ""), ("turn",), ("on", "off"), ("the light", "two"))
    assert parse_pattern(format_pattern(pattern), "here") == pattern
    assert len(expand(pattern, 8)) == 8
    assert len(expand(pattern, 7)) == 4


@pytest.mark.parametrize("line", ["a (b", "a b)", "a|b", "a ((b|c)|d)", "(a) (b|)"])
def test_a_bad_pattern_gets_one_line(line):
    with pytest.raises(InputError, match=r"\Ahere: .*\Z"):
        parse_pattern(line, "here")


def test_patterns_are_equally_likely_and_accept_only_their_sentences():
    grammar = pattern_grammar(parse_pattern(p, "here") for p in ["a", "a (b|c c)", "(c) b"])
    expected = {"a": 1 / 3, "a b": 1 / 6, "a c c": 1 / 6, "c b": 1 / 6, "b": 1 / 6}
    assert {" ".join(words): p for words, p in paths(grammar, 9)} == pytest.approx(expected)
    every = (words for n in range(5) for words in itertools.product("abc", repeat=n))
    assert {" ".join(words) for words in every if grammar.accepts(words)} == set(expected)
    rng = np.random.default_rng(0)
    assert {" ".join(grammar.sample(rng)) for _ in range(60)} == set(expected)


def test_a_grammar_knows_whether_a_sentence_can_go_on():
    assert pattern_grammar(map(phrase_pattern, ["ab", "cde"])).fixed_end
    assert not pattern_grammar(map(phrase_pattern, ["abc", "abcd"])).fixed_end
    assert not pattern_grammar([(("yes", "no"),), (("yes",), ("please",))]).fixed_end


def test_a_loop_has_geometric_lengths():
    assert sum(p for _, p in paths(loop_grammar("ab"), 5)) == pytest.approx(1 - 0.75**5)


def test_the_bigram_is_witten_bell_and_sums_to_one():
    bigram = estimate_bigram(TEXT, tokens=["d"])
    # "a" is followed twice by one kind of word, and "b" has an add-one unigram of 5 in 15.
    assert math.exp(bigram.log_prob("a", "b")) == pytest.approx((2 + 5 / 15) / 3)
    tokens = [None, *"abcd"]
    for previous in tokens:
        assert sum(math.exp(bigram.log_prob(previous, t)) for t in tokens) == pytest.approx(1)


def test_the_best_path_through_a_bigram_grammar_scores_as_the_bigram():
    best = dict(sorted(paths(bigram_grammar(TEXT, words=["d"]), 3)))
    bigram = estimate_bigram(TEXT, tokens=["d"])
    every = (words for n in (1, 2, 3) for words in itertools.product("abcd", repeat=n))
    assert best == pytest.approx({words: math.exp(bigram.score(words)) for words in every})
