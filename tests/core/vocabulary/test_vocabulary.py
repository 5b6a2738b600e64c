import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipwise.core.errors import InputError
from lipwise.core.vocabulary import espeak
from lipwise.core.vocabulary.building import (
    BUNDLED,
    load_vocabulary,
    vocabulary_for,
    vocabulary_from_lines,
)
from lipwise.core.vocabulary.lexicon import bundled_lexicon
from lipwise.core.vocabulary.phonemes import PHONEMES
from lipwise.core.vocabulary.vocabulary import Vocabulary

FUZZ = settings(derandomize=True, max_examples=100, deadline=None, database=None)
CLEAN = "@title Home\nturn (on|off) the light\nyes please\ncall seven\n"
SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "blank rows and comments": CLEAN.replace("\n", "\n\n # note\n"),
    "padded cells": CLEAN.replace("\n", ";;\t\n"),
    "quoted cells": "".join(f'"{line}",,\n' for line in CLEAN.splitlines()),
    "typed": "@Title: Home\nTurn ( ON | off ) the light.\nYes, please!\nCall\t7?",
    "numbered": "@title Home\n1. turn (on|off) the light\n2) yes please\n- call seven\n",
    "repeated": CLEAN + "yes please\n",
}


@pytest.fixture(autouse=True, scope="module")
def stand_in_for_espeak():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(espeak, "pronounce", lambda words, language: dict.fromkeys(words, ("ax",)))
        yield


@pytest.mark.parametrize(
    ("name", "size"), list(zip(BUNDLED, [51, 26, 10, 46, 19, 45], strict=True))
)
def test_bundled_vocabularies_are_complete_and_can_be_stored(name, size):
    vocabulary = load_vocabulary(name.upper())
    assert len(vocabulary.lexicon) == size
    assert set(vocabulary.lexicon) <= set(bundled_lexicon())
    assert Vocabulary.from_json(json.loads(json.dumps(vocabulary.to_json()))) == vocabulary


def test_the_bundled_lexicon_uses_only_known_phonemes():
    assert all(said and set(said) <= set(PHONEMES) for said in bundled_lexicon().values())


def test_every_party_phrase_has_a_picture():
    party = load_vocabulary("party")
    assert set(party.pictures) == set(party.lines)


def test_a_is_a_letter_only_among_letters():
    assert load_vocabulary("grid").lexicon["a"] == ("ey",)
    assert vocabulary_from_lines("mine", ["I am a cat"]).lexicon["a"] == ("ax",)


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "mine.txt").write_bytes(SAVED[form].encode())
    found = load_vocabulary(tmp_path / "mine.txt")
    assert found.lines == ("turn (on|off) the light", "yes please", "call seven")
    clean = vocabulary_from_lines("mine", CLEAN.splitlines())
    assert found == clean or form == "typed"
    assert replace(found, typed={}) == clean


@pytest.mark.parametrize("line", ['@title Say "hi"', '"@title Say ""hi""",,'])
def test_a_title_keeps_its_quotes(line):
    assert vocabulary_from_lines("mine", [line, "hi"]).title == 'Say "hi"'


def test_free_order_learns_from_sentences():
    vocabulary = vocabulary_from_lines("mine", ["I am cold. Am I?", "@free-order"])
    assert (vocabulary.lines, vocabulary.patterns) == (("i am cold", "am i"), ())
    assert vocabulary.grammar.accepts(["cold", "cold", "i"])
    assert not vocabulary.grammar.accepts([])


def test_texts_are_matched_to_the_vocabulary():
    grid = vocabulary_for(["Bin blue at F2 now.", "set red by a 7 again"])
    assert grid.name == "grid"
    assert grid.words_of("At F2, now") == ("at", "f", "two", "now")
    assert vocabulary_for(["Bin blue", "bin blue!", "yes"]).lines == ("bin blue", "yes")
    with pytest.raises(InputError, match="'purple' is not in the vocabulary 'grid'"):
        grid.words_of("bin purple")


def test_a_pronunciation_is_corrected_in_a_copy():
    grid = load_vocabulary("grid")
    assert grid.with_pronunciation("Z", "z iy").lexicon["z"] == ("z", "iy")
    assert grid.lexicon["z"] == ("z", "eh", "d")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["# nothing", "?"], "has no words"),
        (["yes", "turn (on"], "line 2: a bracket"),
        (["@colour red"], "line 1: .* is not a setting"),
        (["yes", "@say no = n ow"], "no phrase has"),
        (["yes", "@say yes = qq"], "line 2: 'qq' is not a phoneme"),
        (["yes", "@say yes =" + " s" * 61], "61 phonemes"),
        (["x" * 41], "41 letters"),
        (["yes " * 41], "41 words in one phrase"),
        ([f"w{n}" for n in range(1001)], "1,001 different words"),
        ([f"a{n // 40} b{n % 40}" for n in range(1001)], "1,001 phrases"),
        ([f"w{n}" + " yes" * 39 for n in range(251)], "10,040 words in all"),
        (["@free-order", "a " * 100_001], "100,001 words in all"),
        (["a " * 5002], "over 10,000 characters"),
        (["#" * 500_001], "over 500,000 characters"),
    ],
)
def test_faults_and_limits_get_one_line(lines, cause):
    with pytest.raises(InputError, match=rf"\Amine.*{cause}.*\Z"):
        vocabulary_from_lines("mine", lines)


def test_a_thousand_words_are_allowed():
    assert len(vocabulary_from_lines("mine", [f"w{n}" for n in range(1000)]).lexicon) == 1000


def test_unknown_names_and_newer_formats_are_refused():
    with pytest.raises(InputError, match="one of grid, alphabet"):
        load_vocabulary("gird")
    with pytest.raises(InputError, match="newer Lipwise"):
        Vocabulary.from_json({"format": 3})


def assert_usable(vocabulary):
    sentence = vocabulary.grammar.sample(np.random.default_rng(0))
    assert vocabulary.grammar.accepts(sentence) and vocabulary.phonemes_of(sentence)
    assert Vocabulary.from_json(vocabulary.to_json()) == vocabulary


WORDS = ["yes ", "no ", "(a|b c)", "(so)", "\n@say yes = s", "\n@free-order\n", "\n@picture no ="]
PIECES = st.sampled_from([*WORDS, *"()|\n7.'\"#"]) | st.text(max_size=3)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | PIECES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PIECES, inner, max_size=3),
    max_leaves=4,
)


@FUZZ
@given(st.lists(PIECES, max_size=10))
def test_any_phrases_and_patterns_are_read_or_refused(pieces):
    try:
        vocabulary = vocabulary_from_lines("mine", "".join(pieces).split("\n"))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert_usable(vocabulary)


@FUZZ
@given(st.data())
def test_any_stored_vocabulary_is_read_or_refused(data):
    stored = vocabulary_from_lines("mine", ["yes (no)"]).to_json()
    part = data.draw(st.sampled_from([stored, stored["lexicon"], stored["lines"]]))
    part[data.draw(st.sampled_from(list(part))) if isinstance(part, dict) else 0] = data.draw(JSON)
    try:
        vocabulary = Vocabulary.from_json(stored)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert_usable(vocabulary)
