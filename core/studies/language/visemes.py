"""From text in any language to the English and French visemes of the paper's Table 1."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from lipwise.core.errors import InputError
from lipwise.core.vocabulary import espeak
from lipwise.core.vocabulary.phonemes import IPA

_VOICES = {"en": espeak.VOICE, "english": espeak.VOICE, "french": "fr"}


@cache
def viseme_table() -> dict[str, list[str]]:
    text = (files("lipwise.resources") / "studies/languages.toml").read_text("utf-8")
    return {name: sounds.split() for name, sounds in tomllib.loads(text)["visemes"].items()}


@cache
def _sounds() -> tuple[dict[str, int], re.Pattern[str]]:
    number = {sound: i for i, sounds in enumerate(viseme_table().values()) for sound in sounds}
    return number, re.compile("|".join(sorted(number, key=len, reverse=True)))


def visemes_of_sounds(sounds: Iterable[str]) -> tuple[int, ...]:
    """Each viseme's place in the table, for sounds in IPA. Marks of length are skipped."""
    number, pattern = _sounds()
    return tuple(number[part] for sound in sounds for part in pattern.findall(sound))


def visemes_of_phonemes(typed: str, where: str) -> tuple[int, ...]:
    """For phonemes with spaces between, in IPA or by BEEP's names."""
    symbols = (
        unicodedata.normalize("NFC", typed).lower().replace("/", " ").replace(",", " ").split()
    )
    sounds = [IPA.get(symbol, symbol) for symbol in symbols]
    for sound in sounds:
        if re.sub("[ːˈˌ:.]", "", _sounds()[1].sub("", sound)):
            raise InputError(f"{where}: {sound[:20]!r} is not a phoneme. Use IPA or BEEP's names.")
    return visemes_of_sounds(sounds)


def visemes_of_texts(texts: Sequence[str], language: str) -> list[tuple[int, ...]]:
    """`language` is one of eSpeak NG's voices, such as en or fr."""
    voice = _VOICES.get(language.lower(), language.lower())
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]+)*", voice):
        raise InputError(f"{language[:40]!r} is not a language's code. Use one such as en or fr.")
    spoken = espeak.to_ipa(texts, voice=voice)
    # eSpeak writes the English vowel of "cat" as /a/, which the table keeps for French.
    swap = {"a": "æ"} if voice.startswith("en") else {}
    return [visemes_of_sounds(swap.get(sound, sound) for sound in sounds) for sounds in spoken]
