"""The maps race to tell two look-alikes apart."""

from collections.abc import Sequence

from lipwise.app.pages.open_day import scenes
from lipwise.app.pages.open_day.attract import Day
from lipwise.app.pages.open_day.ear import Ear
from lipwise.app.pages.open_day.slide import Scene, Script, Slide
from lipwise.core.open_day.deck import Card, Deck
from lipwise.core.open_day.heat import Finish, finish, telling_sounds, winner
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import title_of
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import EXAMPLE

WHICH = "Which did you say?"
_HEATS = 2
_FLAG = "🏁"
_EVERY = 0.1  # seconds between two looks at the words so far


def race(
    recogniser: Recogniser, map_names: Sequence[str], deck: Deck, ear: Ear, day: Day
) -> Script:
    model = recogniser.model
    maps = [find_map(name, model.maps) for name in map_names]
    names = [_name(each) for each in maps]
    for _ in range(_HEATS):
        words = _Words(recogniser, maps, ear, deck.pair)
        first, second = (card.text for card in deck.pair)
        take = yield Slide(
            f"Say “{first}” or “{second}”",
            scenes.lanes(names, words.lanes),
            "Which map of lip shapes reads you best?",
            until=words.hear,
            patience=25,
            aloud=f"{first}, or {second}?",
        )
        if take is None:
            return
        frames = model.lips.project(take).frames()
        finishes = [finish(frames, each, recogniser, deck) for each in maps]
        yield Slide("Finish!", _results(names, finishes, None), patience=2.5)
        said = yield Slide(WHICH, None, "Nod when yours lights up", deck.pair, patience=9)
        # With no answer, no one but the visitor knows who won.
        if said and (best := winner(finishes, said)):
            day.wins[best.viseme_map.name] += 1
            headline = f"{_name(best.viseme_map)} wins!"
        else:
            headline = "You fooled them all!" if said else "Only you know who won!"
        reason = why(finishes, deck.pair, model.personal.viseme_map)
        yield Slide(headline, _results(names, finishes, said), reason, patience=8, aloud=headline)


def why(finishes: Sequence[Finish], pair: Sequence[Card], mine: VisemeMap) -> str:
    blind = [each for each in finishes if len(each.cards) > 1]
    blind.sort(key=lambda each: each.viseme_map.name == MINE)
    cards = blind[0].cards if blind else pair
    if (sounds := telling_sounds(cards)) is None:
        return "Each map groups the sounds in its own way."
    first, second = (EXAMPLE[sound][1] for sound in sounds)
    if not blind:
        return "Each of these maps can tell the two apart. The surest right one wins."
    loser = blind[0].viseme_map
    yours = "So does yours." if len(set(mine.transcribe(sounds))) == 1 else "Yours does not."
    thought = f"{_name(loser)} thinks that “{first}” and “{second}” look the same."
    return thought if loser.name == MINE else f"{thought} {yours}"


def _name(viseme_map: VisemeMap) -> str:
    title = title_of(viseme_map.name)
    return "Your map" if viseme_map.name == MINE else title + "'s map" * ("+" in viseme_map.name)


def _results(names: Sequence[str], finishes: Sequence[Finish], said: Card | None) -> Scene:
    best = winner(finishes, said) if said else None

    def prize(each: Finish) -> str:
        if len(each.cards) != 1:
            return "🤷"
        if said is None:
            return each.cards[0].picture
        return "🏆" if each is best else "✅" if each.cards[0] == said else "❌"

    ends = [(" or ".join(card.text for card in f.cards), 1.0, prize(f)) for f in finishes]
    return scenes.lanes(names, lambda: ends)


class _Words:
    """What each map has read so far."""

    def __init__(
        self, recogniser: Recogniser, maps: Sequence[VisemeMap], ear: Ear, pair: Sequence[Card]
    ) -> None:
        self._recogniser, self._maps, self._ear = recogniser, maps, ear
        self._hear = ear.listen(*pair)
        self._length = max(len(card.transcript) for card in pair)
        self._words: list[tuple[str, ...]] = [()] * len(maps)
        self._looked = 0.0

    def lanes(self) -> list[tuple[str, float, str]]:
        return [(" ".join(w), min(0.9, len(w) / (self._length + 0.3)), _FLAG) for w in self._words]

    def hear(self, sight: Sight) -> object:
        heard, recogniser = self._hear(sight), self._recogniser
        if not self._ear.is_recording:
            self._words = [()] * len(self._maps)
        elif abs(sight.time - self._looked) >= _EVERY:
            self._looked = sight.time
            frames = recogniser.model.lips.project(self._ear.so_far()).frames()
            paths = (recogniser.plain_so_far(frames, each) for each in self._maps)
            self._words = list(map(recogniser.graph.text, paths))
        return heard
