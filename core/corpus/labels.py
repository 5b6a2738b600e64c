"""Timed labels, as HTK and Praat keep them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lipwise.core.aliases import Seconds
from lipwise.core.errors import InputError
from lipwise.core.tables import read_text
from lipwise.core.vocabulary.phonemes import SILENCE

_HEADER = "#!MLF!#"
_SILENT = {SILENCE, "sp", "silence", "sent-start", "sent-end", "!enter", "!exit", "<s>", "</s>"}
_NUMBER = re.compile(r"-?\d+(\.\d*)?(e[-+]?\d+)?")
_TICKS = 10_000_000  # a second


@dataclass(frozen=True)
class Label:
    start: Seconds
    end: Seconds
    text: str


@dataclass(frozen=True)
class Tiers:
    """Silences are the gaps. There is a viseme for each phoneme."""

    end: Seconds
    words: tuple[Label, ...]
    phonemes: tuple[Label, ...]
    visemes: tuple[Label, ...]


def read_mlf(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each entry's line, its label file's name, and its words."""
    lines = [line.strip() for line in read_text(path, limit=100_000_000).split("\n")]
    if next(filter(None, lines), "") != _HEADER:
        raise InputError(f"{path}: not an HTK master label file. Start it with {_HEADER}")
    entry: tuple[int, str] | None = None
    rows: list[list[str]] = []
    is_alternative = False
    for number, line in enumerate([*lines, "."], 1):
        if line == "." and entry:
            # Where there are levels, the words are the last.
            depth = max(map(len, rows), default=0)
            words = (row[-1] for row in rows if len(row) == depth)
            yield *entry, " ".join(word for word in words if word.lower() not in _SILENT)
            entry = None
        elif line in ("", ".", _HEADER):
            continue
        elif entry is None:
            entry, rows, is_alternative = (number, _unquoted(line)), [], False
        elif re.fullmatch(r'".*\.(lab|rec)"', line):
            raise InputError(f"{path}, line {number}: the entry above has no full stop. Add one.")
        elif not (is_alternative := is_alternative or line == "///"):
            fields = line.split()
            while len(fields) > 1 and len(line.split()) - len(fields) < 2 and fields[0].isdecimal():
                fields.pop(0)
            rows.append(
                [_unquoted(f) for i, f in enumerate(fields) if not (i and _NUMBER.fullmatch(f))]
            )


def mlf(aligned: Mapping[str, Tiers]) -> str:
    """A line for each phoneme, with its viseme and, where one starts, the word."""
    lines = [_HEADER]
    for name, tiers in aligned.items():
        lines.append(_quoted(f"*/{name}.lab"))
        starts = {word.start: word.text for word in tiers.words}
        visemes = {viseme.start: viseme.text for viseme in tiers.visemes}
        for label in _filled(tiers.phonemes, tiers.end):
            names = [label.text or SILENCE, visemes.get(label.start, SILENCE)]
            if word := starts.get(label.start) if label.text else SILENCE:
                names.append(word if word[0].isalpha() else _quoted(word))
            lines.append(
                f"{round(label.start * _TICKS)} {round(label.end * _TICKS)} {' '.join(names)}"
            )
        lines.append(".")
    return "\n".join(lines) + "\n"


def text_grid(tiers: Tiers) -> str:
    span = ["xmin = 0", f"xmax = {tiers.end}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *span]
    lines += ["tiers? <exists>", "size = 3", "item []:"]
    for number, name in enumerate(("words", "phonemes", "visemes"), 1):
        labels = _filled(getattr(tiers, name), tiers.end)
        about = ['class = "IntervalTier"', f'name = "{name}"', *span]
        lines += [f"    item [{number}]:", *(f"        {each}" for each in about)]
        lines.append(f"        intervals: size = {len(labels)}")
        for place, label in enumerate(labels, 1):
            text = label.text.replace('"', '""')
            facts = f"xmin = {label.start}", f"xmax = {label.end}", f'text = "{text}"'
            lines += [f"        intervals [{place}]:", *(f"            {each}" for each in facts)]
    return "\n".join(lines) + "\n"


def _filled(labels: Sequence[Label], end: Seconds) -> list[Label]:
    """With an empty label in each gap."""
    found, now = [], 0.0
    for label in (*labels, Label(end, end, "")):
        found += [Label(now, label.start, ""), label]
        now = label.end
    return [label for label in found if label.end > label.start]


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _unquoted(text: str) -> str:
    inner = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    return re.sub(r"""\\(["'\\])""", r"\1", inner)
