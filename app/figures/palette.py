"""The colours of the window and of the reports."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Palette:
    background: str
    card: str
    raised: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    good: str
    doubt: str
    bad: str


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((files("lipwise.resources") / "style/palette.toml").read_text("utf-8"))


def palette(*, dark: bool) -> Palette:
    return Palette(**_data()["dark" if dark else "light"])


def series_colour(index: int) -> str:
    colours = _data()["visemes"]
    return str(colours[index % len(colours)])


def viseme_colour(label: str) -> str:
    """`v01` has the same colour wherever it shows."""
    return series_colour(int(label[1:]) - 1) if label[1:].isdecimal() else str(_data()["garbage"])
