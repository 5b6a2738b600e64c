"""Who is in the seat: no one, the same visitor, or another."""

import enum

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.face.likeness import unlikeness

_STAYS: Seconds = 1.2
# Longer than a look away.
_GONE: Seconds = 8.0
_BLINK: Seconds = 0.5
# A face changes little from one moment to the next, so whatever is like the last frame or an
# earlier view is the visitor, and joins the views. That follows any smile or nod.
SAME, _NOVEL = 0.27, 0.08
# How long a face must go on being unlike them all, when it is only just so, and plainly so.
_UNLIKE, _STRANGE_FOR = (SAME, 0.7), (2.8, 1.0)
_VIEW_EVERY: Seconds = 0.3
_VIEWS = 120


class Change(enum.Enum):
    ARRIVED = enum.auto()
    LEFT = enum.auto()


class Presence:
    """A new sitter is one visitor leaving, and then another arriving."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.is_present = False
        # The first is the latest frame that was known.
        self._views: Floats | None = None
        self._first = self._matched = self._viewed = self._last = -np.inf
        self._strange = 0.0

    def push(
        self, time: Seconds, likeness: Floats | None, *, frontal: bool = True
    ) -> Change | None:
        """A face that is not `frontal` may be the visitor's, turned away."""
        step, self._last = min(time - self._last, _BLINK), time
        if likeness is not None and self._views is None:
            self._views, self._first = likeness[None].copy(), time
        views = self._views
        unlike = np.inf if likeness is None or views is None else unlikeness(views, likeness)
        if likeness is not None and views is not None and unlike < SAME:
            self._matched, self._strange, views[0] = time, 0.0, likeness
            is_due = time - self._viewed >= _VIEW_EVERY
            if is_due and (len(views) == 1 or unlikeness(views[1:], likeness) > _NOVEL):
                # Once full, every other view goes, so that the oldest are still there.
                kept = views[::2] if len(views) >= _VIEWS else views
                self._views, self._viewed = np.vstack([kept, likeness]), time
            if not self.is_present and time - self._first >= _STAYS:
                self.is_present = True
                return Change.ARRIVED
            return None
        if likeness is not None and frontal:
            self._strange += step / float(np.interp(unlike, _UNLIKE, _STRANGE_FOR))
        if self._strange >= 1 or time - self._matched >= (_GONE if self.is_present else _BLINK):
            was_present = self.is_present
            self.forget()
            return Change.LEFT if was_present else None
        return None
