"""A picture with its time, and whatever gives them live."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from lipwise.core.aliases import Pixels, Seconds


@dataclass(frozen=True, eq=False)
class Frame:
    time: Seconds
    image: Pixels  # BGR


class Source(Protocol):
    """`is_live` sources run whether or not anyone is watching. A text in place of a frame is a
    fault, in words for the user."""

    is_live: bool

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]: ...
