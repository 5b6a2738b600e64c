"""Between visitors: the mirror, a puzzle, the board of the day, and the question that starts it."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from lipwise.app.pages.open_day import scenes
from lipwise.app.pages.open_day.slide import Script, Slide
from lipwise.core.reading.feed import Feed
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import title_of

INVITATION = "Can I read your lips?"
CONSENT = "I keep pictures of your mouth in memory only, and forget them when you go."
AGREE = "Yes, let's play"
_PUZZLES = (("b", "p"), ("f", "v"), ("s", "z"), ("m", "b"), ("t", "d"))


@dataclass
class Day:
    """Counts, and nothing else."""

    visitors: int = 0
    people: int = 0
    machine: int = 0
    wins: Counter[str] = field(default_factory=Counter)

    def slide(self) -> Slide:
        counts = [(str(self.visitors), "visitor" + "s" * (self.visitors != 1))]
        counts.append((f"{self.people}:{self.machine}", "people against machine"))
        for name, wins in self.wins.most_common(1):
            whose = "Own lips" if name == MINE else title_of(name)
            counts.append((whose, f"top map: {wins} of {self.wins.total()} races"))
        return Slide("Today so far", scenes.figures(*counts), patience=6)


def puzzles(demo: Model) -> Iterator[list[Slide]]:
    """For ever: a question and its answer, on sounds that the demo speaker's map merges."""
    look = demo.personal.viseme_map.viseme_of
    pairs = [(first, second) for first, second in _PUZZLES if look(first) == look(second)]
    for pair in itertools.cycle(pairs):
        clips = [demo.clips[place] for place in demo.personal.places(pair)]
        names, said = [phoneme.upper() for phoneme in pair], random.randrange(2)
        yield [
            Slide(f"{' or '.join(names)}?", scenes.mouths([clips[said]], speed=0.4), patience=5),
            Slide(
                f"It was {names[said]}. They look the same!",
                scenes.mouths(clips, names, speed=0.4),
                patience=5,
            ),
        ]


def attract(
    feed: Feed, riddles: Iterator[list[Slide]], day: Day, is_present: Callable[[], bool]
) -> Script:
    """It ends when someone agrees."""
    while True:
        if is_present():
            asked = Slide(INVITATION, scenes.mirror(feed), CONSENT, buttons=[AGREE], patience=25)
            if (yield asked) == AGREE:
                return
        else:
            yield Slide(INVITATION, scenes.mirror(feed), "Sit down and try!", patience=7)
        # Not `yield from`, which would send each answer to the list.
        for slide in [*next(riddles), *[day.slide()] * bool(day.visitors)]:  # noqa: UP028
            yield slide
