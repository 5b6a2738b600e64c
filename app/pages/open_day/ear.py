"""Catching what a visitor mouths, as a take and as a film."""

from collections.abc import Callable

from lipwise.core.aliases import Seconds
from lipwise.core.face.film import Film, Reel
from lipwise.core.face.take import Take
from lipwise.core.open_day.deck import Card
from lipwise.core.reading.feed import Sight
from lipwise.core.speakers.take_detector import TakeDetector

# A card is said in one breath, and a child will not wait.
_LONGEST_PAUSE: Seconds = 0.9
_STILL: Seconds = 0.4  # at each end of a take


class Ear:
    def __init__(self) -> None:
        self._detector, self._reel = TakeDetector(_LONGEST_PAUSE), Reel()

    @property
    def is_recording(self) -> bool:
        return self._detector.is_recording

    def so_far(self) -> Take:
        return self._detector.so_far()

    def listen(self, *cards: Card) -> Callable[[Sight], Take | None]:
        """For any of the cards. A wriggle or a false start is let pass."""
        prompt = min(cards, key=lambda card: len(card.phonemes)).transcript
        self._detector.listen(prompt)

        def hear(sight: Sight) -> Take | None:
            if sight.close_up is not None:
                self._reel.add(sight.time, sight.close_up)
            outcome = None if sight.fault else self._detector.push(sight.time, sight.mouth)
            if sight.fault or (outcome and outcome.refusal):
                self._detector.listen(prompt)
                return None
            return outcome.take if outcome else None

        return hear

    def film_of(self, take: Take) -> Film:
        margin = min(_STILL, take.duration / 5)
        return self._reel.cut(take.times[0] + margin, take.times[-1] - margin)
