"""SubRip and WebVTT."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from lipwise.core.aliases import Seconds
from lipwise.core.errors import InputError
from lipwise.core.tables import read_text

SUFFIXES = (".srt", ".vtt")
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?)\s*s?")
_MARKUP = re.compile(r"<[^>]*>|\{\\[^}]*\}|\[[^\]]*\]|♪")
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^>]+)>")


@dataclass(frozen=True)
class Cue:
    start: Seconds
    end: Seconds
    text: str
    speaker: str = ""
    line: int = 0


def parse_time(text: str, where: str) -> Seconds:
    """Seconds, or minutes and seconds, or hours too."""
    if not (found := _TIME.fullmatch(text.strip())):
        raise InputError(f"{where}: {text[:20]!r} is not a time. Write seconds, or as 1:02:03.5")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in found.groups())
    return 3600 * hours + 60 * minutes + seconds


def read_cues(path: Path) -> list[Cue]:
    """Those with words in them. Markup, and sounds in square brackets, are left out."""
    lines, cues = [*read_text(path).split("\n"), ""], []
    timings = [index for index, line in enumerate(lines) if "-->" in line]
    for index, following in pairwise([*timings, len(lines)]):
        start, _, rest = lines[index].partition("-->")
        where, body = f"{path}, line {index + 1}", lines[index + 1 : following]
        # With no blank line between cues, the last line is the next one's number.
        raw = " ".join(body[: next((i for i, each in enumerate(body) if not each.strip()), -1)])
        times = parse_time(start, where), parse_time("".join(rest.split()[:1]), where)
        if text := " ".join(html.unescape(_MARKUP.sub(" ", raw)).split()):
            voice = _VOICE.search(raw)
            cues.append(Cue(*times, text, voice[1].strip() if voice else "", index + 1))
    if not cues:
        raise InputError(f"{path}: has no subtitles. Save it as SubRip (.srt) or WebVTT (.vtt).")
    return cues


def subtitle_blocks(cues: Iterable[Cue], kind: str) -> Iterator[str]:
    """`kind` is `srt` or `vtt`. A blank line belongs after each block."""
    if kind == "vtt":
        yield "WEBVTT"
    for number, cue in enumerate(cues, 1):
        times = " --> ".join(_clock(time, ",."[kind == "vtt"]) for time in (cue.start, cue.end))
        # SubRip has no escapes, so what would be markup gets look-alikes.
        plain = cue.text.translate(str.maketrans("<>{}", "‹›()"))
        yield f"{number}\n{times}\n{html.escape(cue.text, quote=False) if kind == 'vtt' else plain}"


def _clock(time: Seconds, point: str) -> str:
    minutes, thousandths = divmod(round(1000 * time), 60_000)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{thousandths // 1000:02}{point}{thousandths % 1000:03}"
