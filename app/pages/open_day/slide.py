"""One screenful of the show, and the scripts that are made of them."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lipwise.core.aliases import Seconds
from lipwise.core.open_day.deck import Card
from lipwise.core.progress import Report
from lipwise.core.reading.feed import Sight

# Paints in an area, so long after its slide appeared.
Scene = Callable[[QPainter, QRectF, Seconds], None]


@dataclass(frozen=True, eq=False)
class Slide:
    """Its answer is a button's text, a card, what `until` or `work` gives or, in the end, None."""

    headline: str
    scene: Scene | None = None
    line: str = ""
    cards: Sequence[Card] = ()  # to choose among
    buttons: Sequence[str] = ()
    nod: str | None = None  # the answers that the head can give, beside a highlighted card
    shake: str | None = None
    patience: Seconds = math.inf
    until: Callable[[Sight], object] | None = None
    work: Callable[[Report], object] | None = None
    aloud: str = ""

    @property
    def choices(self) -> list[Card | str]:
        return [*self.cards, *self.buttons]


type Script[T = None] = Generator[Slide, Any, T]


class Skipped(Exception):
    """Thrown into a script, to end the step that it is on."""
