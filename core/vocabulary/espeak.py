"""Pronunciation and speech by the system's eSpeak NG.

Users' text goes to its standard input and never into its arguments, so `-v` stays text.
"""

import contextlib
import re
import shutil
import subprocess
import textwrap
import threading
from collections.abc import Iterable, Sequence

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.phonemes import FROM_IPA

VOICE = "en-gb"
_TIMEOUT_SECONDS = 60
# eSpeak prints a line a clause, so a line of nonsense marks where each text begins.
_MARKER = "zqzq xqxq"
# The nearest English sounds to those of foreign names, and eSpeak's one-piece "fire" and "hour".
_NEAREST = {ipa: (phoneme,) for ipa, phoneme in FROM_IPA.items()} | {
    "aɪə": ("ay", "ax"),
    "aʊə": ("aw", "ax"),
    "o": ("ow",),
    "x": ("k",),
    "ç": ("hh",),
    "ɬ": ("l",),
    "ɲ": ("n", "y"),
    "ʔ": ("t",),
    "ɾ": ("r",),
    "ʁ": ("r",),
    "ᵻ": ("ih",),
    "y": ("uw",),
    "\N{COMBINING TILDE}": ("n",),
}
_SOUND = re.compile("|".join(sorted(_NEAREST, key=len, reverse=True)))
_speaking = threading.Lock()


def is_installed() -> bool:
    return shutil.which("espeak-ng") is not None


def to_ipa(texts: Sequence[str], *, voice: str = VOICE) -> list[tuple[str, ...]]:
    """Each text's sounds in IPA, without stress or word breaks, from one run of eSpeak."""
    if not texts:
        return []
    script = "".join(f"{_MARKER}\n{_plain(text)}\n" for text in texts)
    command = _command(voice, f"pronounce {texts[0][:40]!r}")
    output = _run([*command, "-q", "--ipa", "--sep=_"], script)
    marker, _, rest = output.partition("\n")
    parts = rest.split(f"{marker}\n")
    if len(parts) != len(texts):
        raise InputError("eSpeak NG lost its place in the text. Remove words that are not words.")
    # A borrowed word is flagged with its language, as in (en)...(fr).
    return [tuple(re.sub(r"\([\w-]*\)|_", " ", re.sub("[ˈˌ-]", "", p)).split()) for p in parts]


def pronounce(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """British phonemes for words, names and numbers. One that cannot be said gets none."""
    distinct = list(dict.fromkeys(words))
    return {
        word: tuple(p for ipa in sounds for sound in _SOUND.findall(ipa) for p in _NEAREST[sound])
        for word, sounds in zip(distinct, to_ipa(distinct), strict=True)
    }


def speak(text: str, *, voice: str = VOICE) -> threading.Thread:
    """Say `text` aloud once earlier texts are done. Returns at once, with the thread that waits."""
    command = _command(voice, "speak aloud")

    def say() -> None:
        # The caller has moved on, and a lost sound card must not stop the reading.
        with _speaking, contextlib.suppress(InputError):
            _run(command, _plain(text) + "\n")

    thread = threading.Thread(target=say, name="speak", daemon=True)
    thread.start()
    return thread


def _plain(text: str) -> str:
    """Text without eSpeak's [[phoneme]] and control codes, in lines that fit its buffer."""
    return textwrap.fill(
        "".join(c if c.isprintable() and c not in "[]" else " " for c in text), 200
    )


def _command(voice: str, purpose: str) -> list[str]:
    program = shutil.which("espeak-ng")
    if program is None:
        raise InputError(
            f"eSpeak NG is needed to {purpose}, and is not installed. "
            "Install the espeak-ng package and put it on the PATH."
        )
    return [program, "-b", "1", "-v", voice]


def _run(command: list[str], script: str) -> str:
    try:
        return subprocess.run(
            command,
            input=script,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        cause = " ".join(str(getattr(error, "stderr", None) or error).split())
        raise InputError(f"eSpeak NG failed ({cause}). Check its installation.") from None
