"""A phrase as its owner typed it."""

import re
from dataclasses import dataclass

from lipwise.core.errors import InputError

CUE = "=>"
MAX_MESSAGE = 1000

Sounds = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    written: str
    message: str = ""  # said in its place, if it is only a cue
    sounds: tuple[Sounds, ...] = ()  # for each word, where the words alone do not give them

    @classmethod
    def parse(cls, text: str, where: str) -> Phrase:
        shown = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
        written, *message = (" ".join(p.split()) for p in re.split(f"{CUE}|→", shown, maxsplit=1))
        if message and not (written and 0 < len(message[0]) <= MAX_MESSAGE):
            raise InputError(
                f"{where}: write a cue and a message of up to {MAX_MESSAGE:,} characters, "
                f"as in: tea {CUE} A cup of tea, please."
            )
        return cls(written, "".join(message))

    @property
    def typed(self) -> str:
        return f"{self.written} {CUE} {self.message}" if self.message else self.written

    @property
    def spoken(self) -> str:
        return self.message or self.written
