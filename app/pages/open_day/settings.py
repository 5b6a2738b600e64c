"""How the show is set up. It is remembered."""

import contextlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property

from PySide6.QtCore import QSettings

from lipwise.core.errors import InputError
from lipwise.core.open_day.deck import Deck, Entry, usual_entries

MAX_LANES = 4
_KEY = "open-day"


@dataclass(frozen=True)
class Settings:
    is_full: bool = True
    entries: list[Entry] = field(default_factory=usual_entries)
    maps: tuple[str, ...] = ("mine", "lee+lee", "disney+disney")
    sound: bool = False
    screen: str = ""

    @cached_property
    def deck(self) -> Deck:
        return Deck.of(self.entries)

    @classmethod
    def load(cls, stored: QSettings) -> Settings:
        """The usual ones, unless there are others that can be used."""
        with contextlib.suppress(ValueError, TypeError, InputError):
            if (found := cls(**json.loads(str(stored.value(_KEY))))).deck:
                return found
        return cls()

    def save(self, stored: QSettings) -> None:
        stored.setValue(_KEY, json.dumps(asdict(self)))
