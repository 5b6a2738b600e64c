import pytest

from lipwise.core.errors import InputError
from lipwise.core.vocabulary import espeak
from lipwise.core.vocabulary.building import vocabulary_from_lines

needs_espeak = pytest.mark.skipif(not espeak.is_installed(), reason="espeak-ng is not installed")


@needs_espeak
def test_names_and_numbers_are_pronounced():
    assert vocabulary_from_lines("mine", ["Zoë 42"]).lexicon == {
        "zoë": ("z", "ow", "iy"),
        "42": ("f", "ao", "t", "iy", "t", "uw"),
    }


@needs_espeak
def test_awkward_texts_are_spoken_as_text_and_keep_their_places():
    parts = {
        "-v": "v iy",
        "../x": "eh k s",
        "<b>": "b iy",
        "=1+1": "p l ah s",
        "CON": "k oh n",
        "Zoë 李": "z ow iy",
        "[[k]]": "k ey",
        "Yes. No!\nYes": "y eh s n ow y eh s",
    }
    said = espeak.pronounce([*parts, "", "cat"])
    for text, part in parts.items():
        assert part in " ".join(said[text])
    assert (said[""], said["cat"]) == ((), ("k", "ae", "t"))


def test_without_espeak_only_unknown_words_are_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert len(vocabulary_from_lines("mine", ["call Zoë", "@say Zoë = z ow iy"]).lexicon) == 2
    with pytest.raises(InputError, match=r"\A.*'zoë'.*Install the espeak-ng.*\Z"):
        vocabulary_from_lines("mine", ["call Zoë"])
