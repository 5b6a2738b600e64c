"""Who is in the seat: no one, the same visitor, or another."""

import enum
from collections import deque

import numpy as np

from lipwise.core.aliases import Floats, Seconds

_STAYS: Seconds = 1.2
# Longer than a look away.
_GONE: Seconds = 8.0
_BLINK: Seconds = 0.5
# A face changes little from one moment to the next, so whatever is like a recent view is the
# visitor, and joins the views. Between GRID's speakers, likenesses correlate at 0.81 at most.
_SAME = 0.82
_STRANGE_FOR: Seconds = 1.5
_VIEW_EVERY: Seconds = 0.3
_VIEWS = 200


class Change(enum.Enum):
    ARRIVED = enum.auto()
    LEFT = enum.auto()


class Presence:
    """A new sitter is one visitor leaving, and then another arriving."""

    def __init__(self) -> None:
        self._views: deque[Floats] = deque(maxlen=_VIEWS)
        self.forget()

    def forget(self) -> None:
        self.is_present = False
        self._views.clear()
        self._first = self._matched = self._viewed = self._last = -np.inf
        self._strange: Seconds = 0.0

    def push(
        self, time: Seconds, likeness: Floats | None, *, frontal: bool = True
    ) -> Change | None:
        """A face that is not `frontal` may be the visitor's, turned away."""
        step, self._last = min(time - self._last, _BLINK), time
        known = likeness is not None and (
            not self._views or float((np.array(self._views) @ likeness).max()) >= _SAME
        )
        if likeness is not None and known:
            self._first = self._first if self._views else time
            self._matched, self._strange = time, 0.0
            if time - self._viewed >= _VIEW_EVERY:
                self._views.append(likeness)
                self._viewed = time
            if not self.is_present and time - self._first >= _STAYS:
                self.is_present = True
                return Change.ARRIVED
            return None
        self._strange += step * (likeness is not None and frontal)
        if self._strange >= _STRANGE_FOR or time - self._matched >= (
            _GONE if self.is_present else _BLINK
        ):
            was_present = self.is_present
            self.forget()
            return Change.LEFT if was_present else None
        return None
