"""Starting and ending a take from lip movement alone, before any model exists."""

import statistics
from collections import deque
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.face.take import MAX_TAKE, Mouth, Take
from lipwise.core.lips.measures import measures_of
from lipwise.core.recognition.units import Transcript
from lipwise.core.recognition.verdict import GIVE_UP, MAX_GAP

NO_FACE = "Your face was out of sight."
NO_MOVEMENT = "Your lips did not seem to move."
CUT_OFF = "That stopped too soon."
NO_END = "Your lips kept moving. Keep still for a moment at the end."

_WINDOW: Seconds = 0.21
# The lips move when their height or width varies by this many face widths within the window,
# or by this many times what it does at rest.
_LEAST_SWING, _OVER_NOISE = 0.017, 3.5
_MOST_SWING = 0.035
_AROUND: Seconds = 0.6
_SURELY_OVER: Seconds = 0.6
_PATIENCE: Seconds = 10.0
# Time in movement: a fixed part, and a part for each phoneme at a usual pace.
_OVERHEAD, _PER_PHONEME = 0.35, 0.085
# How much slower than their usual a person may say a prompt, and how much faster.
_SLOWER, _FASTER = 1.45, 0.45
_TWITCH = 0.3
# Lips that pause stay ready for the next word. So a short prompt is over once they are back at
# rest, having moved for about as long as it takes to get halfway through its last word. In a longer
# one, a change of pace can hide a whole word.
_SHORT, _ENOUGH = 4, 0.95
# The lips are at rest within this share of the furthest that they went from it.
_AT_REST = 0.12
# Opening and closing once, as for a breath, travels twice that far. Two words travel further.
_TWO_WORDS = 2.6


@dataclass(frozen=True, eq=False)
class Outcome:
    take: Take
    refusal: str = ""


def movement_time(transcript: Transcript) -> Seconds:
    return _OVERHEAD + _PER_PHONEME * sum(len(word.phonemes) for word in transcript)


def take_time(transcript: Transcript) -> Seconds:
    """How long a prompt takes in all: reading it, saying it, and the stillness that ends it."""
    return 0.9 + movement_time(transcript) + (GIVE_UP if len(transcript) > _SHORT else _SURELY_OVER)


class TakeDetector:
    """One for a sitting, since it learns the person's pace and the tracker's noise."""

    def __init__(self, longest_pause: Seconds = GIVE_UP) -> None:
        self._longest_pause = longest_pause
        self._recent: deque[tuple[Seconds, Floats]] = deque()
        self._swings: deque[float] = deque(maxlen=300)
        self._paces: deque[float] = deque(maxlen=9)
        self._mouths: deque[Mouth] = deque()
        self._prompt: Transcript | None = None
        self._held = False
        self._ended: Floats | None = None  # the lips' height and width after the last good take
        self._reset()

    def _reset(self) -> None:
        self._asked: Seconds | None = None
        self._began: Seconds | None = None
        self._moving = self._reach = self._away = self._travel = 0.0
        self._rest: Floats | None = None
        self._passed: Floats = np.zeros(2)
        self._now = self._moved = self._seen = self._recent[-1][0] if self._recent else 0.0

    def listen(self, prompt: Transcript | None) -> None:
        """Wait for a new prompt to be said or, for None, for nothing."""
        self._prompt, self._held = prompt, False
        self._mouths.clear()
        self._reset()

    @property
    def is_recording(self) -> bool:
        return self._held or self._began is not None

    @property
    def settling(self) -> float:
        """How much of the stillness that will end the take has passed."""
        if self._began is None or self._held:
            return 0.0
        return min(1.0, (self._now - self._moved) / self._wait())

    def so_far(self) -> Take:
        return Take.of(self._mouths)

    def hold(self) -> None:
        """Record from now until `release`, whatever the lips do."""
        self._held = self._prompt is not None
        self._began = self._now if self._held and self._began is None else self._began

    def release(self) -> Outcome | None:
        if not self._held:
            return None
        return self._finish(CUT_OFF if self._moving and self._now - self._moved < 0.05 else "")

    def push(self, time: Seconds, mouth: Mouth | None) -> Outcome | None:
        moving = mouth is not None and self._moves(mouth)
        if self._prompt is None:
            return None
        self._asked = time if self._asked is None else self._asked
        step, self._now = min(time - self._now, MAX_GAP), time
        if mouth:
            self._mouths.append(mouth)
            self._seen = time
            self._follow(self._recent[0][1], self._recent[-1][1])
        if moving:
            self._began = time if self._began is None else self._began
            self._moving, self._moved = self._moving + step, time
        if self._began is None:
            while self._mouths and time - self._mouths[0].time > _AROUND + _WINDOW:
                self._mouths.popleft()
            return self._finish() if time - self._asked > _PATIENCE else None
        if time - self._began > min(MAX_TAKE - 2 * _AROUND, 6 * self._expected() + _PATIENCE):
            return self._finish(NO_END)
        # A face that goes once the lips are at rest has only looked away.
        if time - self._seen > MAX_GAP and self._seen - self._moved < MAX_GAP:
            return self._finish(NO_FACE)
        if self._held or time - self._moved < self._wait():
            return None
        # A single word cannot stop short, so too little movement was not the word at all.
        if self._moving < (_TWITCH if len(self._prompt) > 1 else _FASTER) * self._expected():
            self._began, self._moving = None, 0.0
            return None
        return self._finish()

    def _moves(self, mouth: Mouth) -> bool:
        if self._recent and mouth.time - self._recent[-1][0] > MAX_GAP:
            self._recent.clear()
        self._recent.append((mouth.time, measures_of(mouth.landmarks[None])[0, :2]))
        while len(self._recent) > 2 and mouth.time - self._recent[0][0] > _WINDOW:
            self._recent.popleft()
        swing = float(np.ptp([sizes for _, sizes in self._recent], axis=0).max())
        self._swings.append(swing)
        noise = sorted(self._swings)[len(self._swings) // 10]
        return swing > min(max(_LEAST_SWING, _OVER_NOISE * noise), _MOST_SWING)

    def _follow(self, earlier: Floats, sizes: Floats) -> None:
        """How far the lips have gone, and are from rest: before this take, or after the last."""
        if self._began is None or self._rest is None:
            self._rest = self._passed = earlier
            self._reach = self._travel = 0.0
        # Smaller steps may be the tracker's noise, which would add up.
        if (step := float(np.linalg.norm(sizes - self._passed))) > _LEAST_SWING:
            self._passed, self._travel = sizes, self._travel + step
        rests = [rest for rest in (self._rest, self._ended) if rest is not None]
        self._away = float(np.linalg.norm(sizes - rests, axis=1).min())
        self._reach = max(self._reach, float(np.linalg.norm(sizes - self._rest)))

    def _expected(self, n_words: int | None = None) -> Seconds:
        pace = statistics.median([1.0, *self._paces])
        return pace * movement_time((self._prompt or ())[:n_words])

    def _wait(self) -> Seconds:
        """Long enough for a pause, unless the lips have moved too long for a word to be missing."""
        count, whole = len(self._prompt or ()), self._expected()
        if count == 1:
            enough = _FASTER * whole
        elif self._travel < _TWO_WORDS * self._reach:
            return self._longest_pause
        elif self._away < _AT_REST * self._reach:
            enough = _ENOUGH * (whole + self._expected(-1)) / 2
        else:
            enough = _SLOWER * whole
        return _SURELY_OVER if count <= _SHORT and self._moving > enough else self._longest_pause

    def _finish(self, refusal: str = "") -> Outcome:
        end = self._moved + _AROUND if self._moving else self._now
        take = Take.of([mouth for mouth in self._mouths if mouth.time <= end])
        if len(take) < 2:
            refusal = NO_FACE
        elif not self._moving:
            refusal = NO_MOVEMENT
        elif not refusal and self._moving < _FASTER * self._expected():
            refusal = CUT_OFF
        if not refusal and self._prompt:
            self._paces.append(self._moving / movement_time(self._prompt))
            self._ended = self._recent[-1][1]
        self.listen(None)
        return Outcome(take, refusal)
