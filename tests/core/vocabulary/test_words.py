import pytest

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.phonemes import CONSONANTS, IPA, VOWELS, parse_phonemes
from lipwise.core.vocabulary.words import split_digits, tokenise


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Bin BLUE, at F 7 now!", "bin blue at f seven now"),
        ("I’m ‘fine’...", "i'm fine"),
        ("fish&chips\tfor\xa0２", "fish and chips for two"),
        ("1,200 or 3.5.", "1200 or 3.5"),
        ("Zoe\u0308 李 हिंदी", "zoë 李 हिंदी"),
        ("../x <b> =1+1 -v CON", "x b one one v con"),
        ("?! 🎂", ""),
    ],
)
def test_typed_text_becomes_spoken_words(typed, said):
    assert tokenise(typed) == tuple(said.split())


def test_digits_can_be_read_one_by_one():
    assert split_digits("f42") == ("f", "four", "two")


def test_each_of_the_44_phonemes_is_known_by_name_and_in_ipa():
    assert (len(VOWELS), len(CONSONANTS)) == (20, 24)
    assert parse_phonemes(IPA.values(), "here") == parse_phonemes(IPA, "here") == tuple(IPA)
    assert parse_phonemes("SH, /ʃ/ IY1 i:", "here") == ("sh", "sh", "iy", "iy")


def test_an_unknown_phoneme_is_named():
    with pytest.raises(InputError, match=r"\Ahere: 'qq' is not a phoneme.*\Z"):
        parse_phonemes("p qq", "here")
