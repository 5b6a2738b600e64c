from collections import Counter

import pytest

from lipwise.core.speakers.prompts import balanced_prompts
from lipwise.core.vocabulary.building import BUNDLED, load_vocabulary, vocabulary_from_lines


@pytest.mark.parametrize(
    ("name", "count"), list(zip(BUNDLED, [25, 26, 3, 20, 10, 25], strict=True))
)
def test_the_fewest_prompts_possible_cover_every_word(name, count):
    vocabulary = load_vocabulary(name)
    prompts = balanced_prompts(vocabulary, count)
    assert len(prompts) == count and all(map(vocabulary.grammar.accepts, prompts))
    assert set(sum(prompts, ())) == set(vocabulary.lexicon)


def test_every_prefix_is_balanced_in_every_slot():
    grid = load_vocabulary("grid")
    said = Counter()
    for prompt in balanced_prompts(grid, 60):
        said.update(prompt)
        for slot in grid.patterns[0]:
            assert max(said[word] for word in slot) - min(said[word] for word in slot) <= 1


def test_phrases_come_in_rounds_and_resume_after_those_recorded():
    party = load_vocabulary("party")
    recorded = balanced_prompts(party, 7)
    prompts = recorded + balanced_prompts(party, 13, recorded=[*recorded, ("purple",)], seed=1)
    assert len(set(prompts[:10])) == len(set(prompts[10:])) == 10


@pytest.mark.parametrize(("name", "word"), [("grid", "q"), ("digits", "six"), ("party", "big")])
def test_every_prompt_holds_a_focus_word(name, word):
    assert [word in p for p in balanced_prompts(load_vocabulary(name), 6, focus={word})] == [
        True
    ] * 6


def test_the_seed_decides_the_order():
    first, again, other = (balanced_prompts(load_vocabulary("grid"), 5, seed=n) for n in (1, 1, 2))
    assert first == again != other


def test_optional_words_are_both_said_and_left_out():
    vocabulary = vocabulary_from_lines("mine", ["help (please)"])
    assert set(balanced_prompts(vocabulary, 4)) == {("help",), ("help", "please")}


def test_free_text_is_prompted_in_short_pieces():
    text = ["@free-order", "I am too cold and I want to sleep. Help!"]
    assert set(balanced_prompts(vocabulary_from_lines("mine", text), 3)) == {
        ("i", "am", "too", "cold"),
        ("and", "i", "want", "to", "sleep"),
        ("help",),
    }
