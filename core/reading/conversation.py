"""Who says what, and when: from utterances, gestures and one switch to what is spoken aloud."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from lipwise.core.aliases import Seconds
from lipwise.core.face.gestures import DELAY, Gesture
from lipwise.core.face.take import Take
from lipwise.core.reading.scanning import STEP, highlighted
from lipwise.core.reading.utterance import Utterance

# For so long after a result, a shake or the switch takes it back.
TAKING_BACK: Seconds = 5.0
_ROUNDS = 2
_BOUNCE: Seconds = 0.5


@dataclass(frozen=True)
class Said:
    """A sentence to speak. One that was chosen comes with what to learn from."""

    text: str
    utterance: Utterance | None = None
    take: Take | None = None
    is_typed: bool = False  # and so no line of the vocabulary


class Conversation:
    """Times are the camera's. `wake` is the sentence that turns listening on and off."""

    def __init__(self, say: Callable[[Said], None], take_back: Callable[[], None]) -> None:
        self.is_listening, self.wake = True, ""
        self.offered: tuple[str, ...] = ()
        self.now: Seconds = 0.0
        self._say, self._take_back = say, take_back
        self._heard: tuple[Utterance, Take | None] | None = None
        self._others: tuple[str, ...] = ()
        self._offered_at = self._said_at = self._gestured_at = -math.inf

    @property
    def can_take_back(self) -> bool:
        return 0 <= self.now - self._said_at < TAKING_BACK

    def highlight(self, ago: Seconds = 0.0) -> int:
        """After the candidates comes one more place, for none of them."""
        return highlighted(len(self.offered) + 1, self.now - ago - self._offered_at)

    def listen(self, is_listening: bool) -> None:
        self.is_listening, self.offered = is_listening, ()

    def advance(self, now: Seconds) -> None:
        self.now = float(now)
        if not 0 <= now - self._offered_at < _ROUNDS * STEP * (len(self.offered) + 1):
            self.offered = ()

    def hear(self, utterance: Utterance, take: Take | None) -> None:
        # A nod moves the lips in the picture too.
        if utterance.start < self._gestured_at < utterance.end + 2 * DELAY:
            return
        if utterance.accepted and utterance.text == self.wake:
            self.listen(not self.is_listening)
        elif self.is_listening and utterance.accepted:
            self._heard = utterance, take
            self.speak(Said(utterance.text), others=utterance.choices)
        elif self.is_listening and utterance.choices:
            self._heard = utterance, take
            self._offer(utterance.choices)

    def see(self, gesture: Gesture) -> None:
        """It counts only if it began after whatever it answers."""
        if not self.is_listening or self.now - max(self._offered_at, self._said_at) < DELAY:
            return
        if self.offered:
            self.choose(self.highlight(DELAY) if gesture is Gesture.NOD else len(self.offered))
        elif gesture is Gesture.SHAKE and self.can_take_back:
            self.take_back()
        else:
            return
        self._gestured_at = self.now

    def press(self) -> None:
        """The single switch."""
        if self.offered:
            self.choose(self.highlight())
        elif not self.can_take_back:
            self.listen(not self.is_listening)
        elif self.now - self._said_at > _BOUNCE:
            self.take_back()

    def choose(self, index: int) -> None:
        offered, self.offered = self.offered, ()
        if index < len(offered) and offered[index] == self.wake:
            self.listen(False)
        elif index < len(offered) and self._heard:
            others = offered[:index] + offered[index + 1 :]
            self.speak(Said(offered[index], *self._heard), others=others)

    def speak(self, said: Said, *, others: tuple[str, ...] = ()) -> None:
        """`others` are offered if it is taken back."""
        self.offered, self._others, self._said_at = (), others, self.now
        self._say(said)

    def take_back(self) -> None:
        self._said_at = -math.inf
        self._take_back()
        self._offer(self._others)

    def _offer(self, sentences: tuple[str, ...]) -> None:
        self.offered, self._offered_at = sentences, self.now
