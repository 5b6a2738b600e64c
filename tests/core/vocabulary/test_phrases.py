import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipwise.core.errors import InputError
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.recognition.units import Units, transcript_of
from lipwise.core.vocabulary import espeak, phrase_book
from lipwise.core.vocabulary.building import load_vocabulary, vocabulary_for, vocabulary_from_lines
from lipwise.core.vocabulary.lexicon import shared_out
from lipwise.core.vocabulary.nearest import nearest
from lipwise.core.vocabulary.vocabulary import Vocabulary

needs_espeak = pytest.mark.skipif(not espeak.is_installed(), reason="espeak-ng is not installed")


def made(*lines):
    vocabulary = vocabulary_from_lines("mine", lines)
    assert Vocabulary.from_json(vocabulary.to_json()) == vocabulary
    return vocabulary


def said(vocabulary, index=0):
    return " ".join(vocabulary.phonemes_of(vocabulary.lines[index].split()))


@needs_espeak
@pytest.mark.parametrize(
    ("typed", "part"),
    [
        ("Is Dr. Patel coming at 3:30?", "d oh k t ax"),
        ("lunch is at 12.30", "p oy n t"),
        ("it costs £5", "p aw n d"),
        ("it is -5 degrees", "m ay n ax s"),
        ("½ a cup", "hh aa f"),
        ("wake me at 7:00", "s eh v"),
    ],
)
def test_figures_are_said_as_the_whole_phrase_is_and_shown_as_typed(typed, part):
    for vocabulary in (made(typed, "zero"), vocabulary_for([typed, "zero"])):
        line = vocabulary.lines[0]
        assert vocabulary.phrase(line).spoken == typed
        assert part in said(vocabulary) == " ".join(espeak.pronounce([typed])[typed])
        assert said(vocabulary, 1) == "z ia r ow"
        words = vocabulary_graph(vocabulary, Units(())).words
        assert set(transcript_of(vocabulary.words_of(typed), vocabulary)) <= set(words)


@settings(derandomize=True, max_examples=200, database=None)
@given(st.text("abc", max_size=9), st.lists(st.text("abc", min_size=1), min_size=1, max_size=5))
def test_a_phrases_sounds_are_shared_out_with_none_lost(whole, words):
    parts = shared_out(tuple(whole), words)
    assert parts == () if len(whole) < len(words) else "".join(map("".join, parts)) == whole
    assert all(parts) and len(parts) in (0, len(words))
    assert shared_out(tuple("".join(words)), words) == tuple(map(tuple, words))


@needs_espeak
def test_a_among_initials_is_still_the_article():
    assert made("I want a drink", "turn on the T.V.", "I am O.K.").lexicon["a"] == ("ax",)
    both = made("I want a drink", "plan a", "plan b")
    assert both.pronunciations_of("a") == (("ax",), ("ey",))
    assert made("at a two", "at b two").pronunciations_of("a") == (("ey",),)


def test_a_cue_stands_for_its_message():
    vocabulary = made("Tea => I'd love a cup of tea (hot), please.")
    assert vocabulary.lines == ("tea",)
    assert vocabulary.phrase("tea").spoken == "I'd love a cup of tea (hot), please."
    for lines in (["tea =>"], ["=> tea"], ["tea => one", "tea => two"]):
        with pytest.raises(InputError, match="line"):
            made(*lines)


@needs_espeak
@pytest.mark.parametrize(
    ("language", "typed", "start"),
    [
        ("ru", "Спасибо!", "s p"),
        ("French", "J'ai 3 pommes", "zh"),
        ("cmn", "你好", "n iy"),
        ("hi", "पानी", "p aa n"),
        ("de", "Müde", "m uw d"),
    ],
)
def test_other_languages_have_their_own_sounds(language, typed, start):
    vocabulary = made(f"@language {language}", typed)
    assert said(vocabulary).startswith(start)
    assert vocabulary.phrase(vocabulary.lines[0]).spoken == typed
    assert len(said(phrase_book.added(vocabulary, f"{typed} {typed}"), 1)) > len(said(vocabulary))


@needs_espeak
def test_other_scripts_ask_for_their_language():
    with pytest.raises(InputError, match=r"'спасибо'.*@language"):
        made("спасибо")
    for name in ("klingonese", "../x", "-v"):
        with pytest.raises(InputError, match="has no language"):
            made(f"@language {name}", "yes")


def test_foreign_sounds_keep_what_the_lips_do():
    assert [nearest(ipa) for ipa in ("y", "ɔ̃", "ɲ", "pʰ", "tɕ", "i5")] == [
        ("uw",),
        ("ao",),
        ("n", "y"),
        ("p",),
        ("ch",),
        ("iy",),
    ]


def test_one_phrase_changes_and_nothing_else_does():
    before = made("Red hat", "ice cream => Yum", "@say red = r ih d", "@picture red hat = 👒")
    after = phrase_book.added(before, "# big red mouse")
    assert [after.phrase(line).typed for line in after.lines][1:] == [
        "ice cream => Yum",
        "# big red mouse",
    ]
    assert (after.lexicon["red"], after.pictures) == (("r", "ih", "d"), before.pictures)
    back = phrase_book.removed(after, "big red mouse")
    assert back == before
    assert phrase_book.moved(before, "ice cream", 0).lines == ("ice cream", "red hat")
    reworded = phrase_book.added(before, "wet cat", "red hat")
    assert (reworded.lines[0], phrase_book.lost(before, reworded)) == ("wet cat", ["Red hat"])
    for text, cause in (("RED HAT!", "there already"), ("?", "no words")):
        with pytest.raises(InputError, match=cause):
            phrase_book.added(before, text)


def test_a_second_pronunciation_is_added():
    vocabulary = made("the cat", "@say the = dh ax", "@say the = dh iy")
    words = vocabulary_graph(vocabulary, Units(())).words
    assert [w.phonemes for w in words if w.spelling == "the"] == [("dh", "ax"), ("dh", "iy")]


@pytest.mark.parametrize(
    "text",
    [
        "Phrase,Category\ngood night,greeting\ncall the nurse,care\n",
        "My list\nNo.;Sentence\n1;good night\n2;call the nurse\n",
        "sep=;\ngood night;\ncall the nurse;\n",
        "1,good night\n2,call the nurse\n",
        "phrase\ngood night\ncall the nurse\n",
    ],
)
def test_a_table_gives_its_phrases(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert load_vocabulary(tmp_path / "a.csv").lines == ("good night", "call the nurse")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "good night,greeting\ncall the nurse,care\n", "several columns"),
        ("a.dict", "bin b ih n sp\nblue b l uw sp\n", "--dictionary"),
        ("a.txt", ";;; CMU\nBIN  B IH1 N\nBLUE  B L UW1\n", "--dictionary"),
    ],
)
def test_what_is_no_list_of_phrases_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        load_vocabulary(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        b"# BEEP\nAGAIN\tax g eh n\nAGAIN\tax g ey n\nOTHER\tqq\n",
        b";;; CMUdict\nAGAIN  AH0 G EH1 N\nAGAIN(1)  AH0 G EY1 N\nD\xc9J\xc0  D EY2 ZH AA1\n",
        b"again AH0 G EH1 N # usual\r\nagain(2) AH0 G EY1 N\r\n",
        b"AGAIN [again] 0.7 ax g eh n sp\nAGAIN 0.3 ax g ey n sil\nAGAIN ax g ey n\nSIL [] sil\n",
    ],
)
def test_each_kind_of_dictionary_gives_both_pronunciations(tmp_path, text):
    (tmp_path / "words").write_bytes(text)
    found = load_vocabulary("grid", tmp_path / "words")
    assert found.pronunciations_of("again") == (("ax", "g", "eh", "n"), ("ax", "g", "ey", "n"))
    assert found.lexicon["bin"] == ("b", "ih", "n")
