"""Pronunciation and speech by the system's eSpeak NG.

Users' text goes to its standard input and never into its arguments, so `-v` stays text.
"""

import contextlib
import re
import shutil
import subprocess
import sys
import textwrap
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.nearest import nearest

VOICE = "en-gb"
_TIMEOUT_SECONDS = 60
# eSpeak prints a line a clause, so a line of nonsense marks where each text begins.
_MARKER = "zqzq xqxq"
LANGUAGE_CODE = re.compile(r"[a-z]{2,4}(-[a-z0-9]+)*", re.IGNORECASE)
_USUAL = {
    "darwin": "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin",
    "win32": r"C:\Program Files\eSpeak NG",
}
_WORDS_A_MINUTE = 165


def is_installed() -> bool:
    return _program() is not None


def _program() -> str | None:
    """A program that is started from the desktop does not get the shell's PATH."""
    return shutil.which("espeak-ng") or shutil.which("espeak-ng", path=_USUAL.get(sys.platform, ""))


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


def pronounce(texts: Iterable[str], language: str = "") -> dict[str, tuple[str, ...]]:
    """Phonemes for words, names, numbers or phrases. One that cannot be said gets none."""
    distinct = list(dict.fromkeys(texts))
    return {
        text: tuple(phoneme for ipa in sounds for phoneme in nearest(ipa))
        for text, sounds in zip(distinct, to_ipa(distinct, voice=language or VOICE), strict=True)
    }


def language_named(name: str, origin: str) -> str:
    """eSpeak's code for a code or an English name. British English, the usual one, has none."""
    if name.lower() in ("", "en", "english", VOICE):
        return ""
    if code := _languages().get(name.lower().replace("_", "-")):
        return code
    raise InputError(
        f"{origin}: eSpeak NG has no language {name[:40]!r}. "
        "Use a code from `espeak-ng --voices`, such as fr."
    )


@cache
def _languages() -> dict[str, str]:
    listing = _run([*_command(VOICE, "read other languages"), "--voices"], "")
    found: dict[str, str] = {}
    rows = [line.split() for line in listing.splitlines()[1:]]
    for _, code, _, title, *rest in rows:
        # Such as "French_(France)", and then the wider codes that it serves, as "(fr 5)".
        for wider in re.findall(r"\(([\w-]+) \d+\)", " ".join(rest)):
            found.setdefault(wider, wider)
        found.setdefault(title.partition("_(")[0].lower().replace("_", " "), code)
        if code.partition("-")[0] == code.partition("-")[2]:
            found[title.partition("_(")[0].lower()] = code
    found |= {code.lower(): code for _, code, *_ in rows}
    # The plain Mandarin voice reads its own pinyin as English, tone numbers and all.
    mandarin = found.get("cmn-latn-pinyin", "cmn")
    return found | dict.fromkeys(("cmn", "zh", "chinese", "mandarin"), mandarin)


class Speech:
    """Says texts aloud, one after another. No call waits."""

    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1, "speak")
        self._stopped = threading.Event()

    def say(
        self, text: str, language: str, *, variant: str = "", speed: float = 1, volume: float = 1
    ) -> None:
        command = _command((language or VOICE) + variant, "speak aloud")
        command += ["-s", str(round(_WORDS_A_MINUTE * speed)), "-a", str(round(100 * volume))]
        self._queue.submit(_speak, command, _plain(text), self._stopped)

    def stop(self) -> None:
        """What is being said, and what waits to be."""
        self._stopped.set()
        self._stopped = threading.Event()


def _speak(command: list[str], text: str, stopped: threading.Event) -> None:
    if stopped.is_set():
        return
    quiet, flags = subprocess.DEVNULL, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, creationflags=flags
    ) as process:
        unsent: bytes | None = f"{text}\n".encode(errors="replace")
        while process.returncode is None and not stopped.is_set():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(unsent, timeout=0.05)
            unsent = None
        process.kill()


def _plain(text: str) -> str:
    """Text without eSpeak's [[phoneme]] and control codes, in lines that fit its buffer."""
    return textwrap.fill(
        "".join(c if c.isprintable() and c not in "[]" else " " for c in text), 200
    )


def _command(voice: str, purpose: str) -> list[str]:
    program = _program()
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
