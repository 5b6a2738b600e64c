"""One heat of the race: what each map makes of a look-alike, who wins, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from lipwise.core.aliases import Floats
from lipwise.core.open_day.deck import Card, Deck
from lipwise.core.recognition.decoding import ranked
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.scoring import edit_pairs
from lipwise.core.visemes.viseme_map import VisemeMap


@dataclass(frozen=True)
class Finish:
    viseme_map: VisemeMap
    cards: tuple[Card, ...]  # two, where the map cannot tell them apart
    lead: float  # over the next card


def finish(frames: Floats, viseme_map: VisemeMap, recogniser: Recogniser, deck: Deck) -> Finish:
    found = ranked(recogniser.graph, recogniser.plain_scores(frames, viseme_map), 2)
    cards = tuple(deck.card_of(each.transcript) for each in found)
    if len({viseme_map.transcribe(card.phonemes) for card in cards}) < 2:
        return Finish(viseme_map, cards, 0.0)
    return Finish(viseme_map, cards[:1], found[0].path.log_prob - found[1].path.log_prob)


def winner(finishes: Sequence[Finish], said: Card) -> Finish | None:
    """Of the maps that are right, the one that is so most clearly."""
    right = (each for each in finishes if each.cards == (said,))
    return max(right, key=lambda each: each.lead, default=None)


def telling_sounds(pair: Sequence[Card]) -> tuple[str, str] | None:
    """The first two sounds that stand in each other's place."""
    swaps = edit_pairs(pair[0].phonemes, pair[1].phonemes)
    return next(((a, b) for a, b in swaps if a and b and a != b), None)
