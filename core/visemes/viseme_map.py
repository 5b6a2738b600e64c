"""A phoneme-to-viseme map, and its files."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from lipwise.core.errors import InputError
from lipwise.core.files import write_file
from lipwise.core.tables import read_table, read_text
from lipwise.core.vocabulary.phonemes import PHONEMES, SILENCE, parse_phonemes, phoneme_named

GARBAGE = "gar"
MAX_FILE_CHARACTERS = 100_000

_LABEL = re.compile(r"v[0-9]{2,3}")
_TYPED_LABEL = re.compile(r"v?[0-9]+[.)]?|[a-z_-]{3,}[0-9]*")
_SYMBOL = re.compile(r"""[^\s,;/{}\[\]"'“”]+""")
_IMPLICIT = (GARBAGE, "garbage", SILENCE, "silence")

# For each label, its place in the file and its phonemes as typed.
_Classes = dict[str, tuple[str, list[str]]]


@dataclass(frozen=True)
class VisemeMap:
    """Classes of phonemes that look alike, by label. Silence and garbage are left implicit."""

    name: str
    visemes: Mapping[str, tuple[str, ...]] = field(hash=False)

    def __post_init__(self) -> None:
        for phoneme, count in Counter(itertools.chain(*self.visemes.values())).items():
            if count > 1:
                raise InputError(f"{self.name}: {phoneme!r} is listed twice. Keep it in one class.")

    @classmethod
    def from_classes(cls, name: str, classes: Iterable[Iterable[str]]) -> VisemeMap:
        """Label the classes that are not empty `v01`, `v02` and so on."""
        filled = filter(None, map(tuple, classes))
        return cls(name, {_label(number): members for number, members in enumerate(filled, 1)})

    @cached_property
    def _label_of(self) -> dict[str, str]:
        labels = {p: label for label, members in self.visemes.items() for p in members}
        return labels | {SILENCE: SILENCE}

    def viseme_of(self, phoneme: str) -> str:
        return self._label_of.get(phoneme, GARBAGE)

    def transcribe(self, phonemes: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.viseme_of, phonemes))

    @property
    def compression_factor(self) -> float:
        """Visemes per phoneme, without silence and garbage (Bear & Harvey, equation 1)."""
        return len(self.visemes) / max(1, sum(map(len, self.visemes.values())))

    def moved(self, phoneme: str, to_label: str | None) -> VisemeMap:
        """A copy with `phoneme` in that class, in GARBAGE or, for None, in a new class.

        The other classes keep their labels, and so their colours.
        """
        if to_label not in (None, GARBAGE, *self.visemes):
            raise ValueError(f"Expected a label of {self.name}, and got {to_label!r}.")
        if to_label == self.viseme_of(phoneme):
            return self
        rest = {label: tuple(p for p in ps if p != phoneme) for label, ps in self.visemes.items()}
        if to_label is None:
            to_label = next(free for free in map(_label, itertools.count(1)) if not rest.get(free))
        if to_label != GARBAGE:
            rest[to_label] = (*rest.get(to_label, ()), phoneme)
        return VisemeMap(self.name, {label: ps for label, ps in sorted(rest.items()) if ps})

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "visemes": {label: list(members) for label, members in self.visemes.items()},
            "compression_factor": self.compression_factor,
        }

    @classmethod
    def from_json(cls, data: object, *, origin: str = "The stored map") -> VisemeMap:
        """The inverse of `to_json`, for data from anywhere. `origin` names it in errors."""
        match data:
            case {"name": str(name), "visemes": dict(visemes)} if all(
                isinstance(label, str)
                and isinstance(members, list)
                and all(isinstance(member, str) for member in members)
                for label, members in visemes.items()
            ):
                return _checked(name, {k: (origin, v) for k, v in visemes.items()}, origin)
        raise InputError(
            f'{origin}: not a map. Write {{"name": "mine", "visemes": {{"v01": ["p", "b"]}}}}.'
        )


def phoneme_map() -> VisemeMap:
    """The map that merges nothing."""
    return VisemeMap.from_classes("phonemes", ([phoneme] for phoneme in PHONEMES))


def read_map(path: Path | str) -> VisemeMap:
    """A map from JSON, or from text or CSV with one class on each line, or from a table."""
    text, name = read_text(path, limit=MAX_FILE_CHARACTERS), Path(path).stem
    if re.match(r'\s*\{\s*"', text) or Path(path).suffix.lower() == ".json":
        try:
            data = json.loads(text, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON ({error}). Correct it there.") from None
        named = {"name": name, **data} if isinstance(data, dict) else data
        found = VisemeMap.from_json(named, origin=str(path))
    else:
        found = _checked(name, _table_classes(path) or _typed_classes(text, str(path)), str(path))
    if not found.visemes:
        raise InputError(f"{path}: has no visemes. Write one class on each line, as in: p b m")
    return found


def write_map(viseme_map: VisemeMap, path: Path | str) -> None:
    """Write lines to a `.txt` or `.csv` file, and JSON to any other."""
    separator = {".txt": ": ", ".csv": ","}.get(Path(path).suffix.lower())
    if separator is None:
        lines = [json.dumps(viseme_map.to_json(), indent=2)]
    else:
        lines = [label + separator + " ".join(ps) for label, ps in viseme_map.visemes.items()]
    write_file(path, "\n".join(lines) + "\n")


def _label(number: int) -> str:
    return f"v{number:02d}"


def _class_label(typed: str) -> str:
    """Case tells short labels apart, as `s` from `S` in SAMPA. In a word it is only a slip."""
    return typed if len(typed) < 3 else typed.lower()


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{key[:40]!r} is given twice")
    return dict(pairs)


def _checked(name: str, classes: _Classes, origin: str) -> VisemeMap:
    visemes = {}
    for label, (where, symbols) in classes.items():
        spoken = [symbol for symbol in symbols if symbol.lower() != SILENCE]
        if spoken and label.lower() not in _IMPLICIT:
            visemes[label] = parse_phonemes(spoken, where)
    numbered = VisemeMap.from_classes(origin, visemes.values())
    return VisemeMap(name, visemes if all(map(_LABEL.fullmatch, visemes)) else numbered.visemes)


def _table_classes(path: Path | str) -> _Classes:
    """The classes under a header that names `viseme` and `phoneme` or `phonemes`, if any does."""
    classes: _Classes = {}
    for column in ("phonemes", "phoneme"):
        try:
            rows = read_table(path, ("viseme", column))
        except InputError:
            continue
        for row in rows:
            where = f"{path}, line {row.line}"
            label, symbols = _class_label(row["viseme"].strip("/")), _SYMBOL.findall(row[column])
            if not label:
                raise InputError(f"{where}: no viseme. Name one, or {GARBAGE} for none.")
            classes.setdefault(label, (where, []))[1].extend(symbols)
        break
    return classes


def _typed_classes(text: str, origin: str) -> _Classes:
    classes: _Classes = {}
    # The colon of /i:/ marks length, and ends no label.
    for number, line in enumerate(re.sub(r"(/\w+):/", r"\1/", text).split("\n"), 1):
        # Papers print several classes on a line, each in braces.
        for index, part in enumerate(line.partition("#")[0].split("}")):
            *labels, members = re.split("[:=]", part.rstrip(":= "), maxsplit=1)
            label, symbols = "".join(labels), _SYMBOL.findall(members.lower())
            is_class = all(map(phoneme_named, symbols))
            if not symbols or (not classes and not is_class and _is_heading(part)):
                continue
            if not label and len(symbols) > 1 and _TYPED_LABEL.fullmatch(symbols[0]):
                label = symbols.pop(0)
            label = _class_label(label.strip(' \t"/')) or f"{number}.{index}"
            classes.setdefault(label, (f"{origin}, line {number}", []))[1].extend(symbols)
    return classes


def _is_heading(line: str) -> bool:
    """Whether a line above the first class is a title or a header: words, and few phonemes."""
    words = re.findall(r"\w+", line)
    phonemes = sum(phoneme_named(word) is not None for word in words)
    return 2 * phonemes < len(words) and any(len(w) > 2 and w.isalpha() for w in words)
