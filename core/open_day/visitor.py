"""All that is known of one visitor. It is held in memory, and goes with this object."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.face.film import Film
from lipwise.core.face.take import Take
from lipwise.core.open_day.deck import Card, Deck
from lipwise.core.progress import Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.verdict import Verdict, verdict_of
from lipwise.core.training.recording import NO_SITTING, Recording
from lipwise.core.training.trainer import Trained, train

TAKES = 2
# A card whose takes agree less than this share of the usual has one that is unlike it.
_ODD = 0.6


@dataclass(frozen=True, eq=False)
class Shown:
    """One card, said once."""

    card: Card
    recording: Recording
    film: Film


class Visitor:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.shown: list[Shown] = []

    def keep(self, card: Card, take: Take, film: Film) -> None:
        self.shown.append(Shown(card, Recording.of(card.transcript, take, NO_SITTING), film))

    def of(self, card: Card) -> list[Shown]:
        return [each for each in self.shown if each.card == card]

    def taught(self, cards: Sequence[Card]) -> list[Card]:
        return [card for card in dict.fromkeys(cards) if self.of(card)]

    def learn(
        self, cards: Sequence[Card], report: Report = ignore, *, without: Shown | None = None
    ) -> Trained:
        recordings = [each.recording for each in self.shown if each is not without]
        return train(recordings, self.deck.vocabulary_of(cards), report, hasty=True)

    def odd_card(self, model: Model) -> Card | None:
        """The one that came out least like itself, if that is much less than the rest."""
        cards = [card for card in self.deck.cards if len(self.of(card)) == TAKES]
        agreements = np.nan_to_num([model.templates.agreement(card.transcript) for card in cards])
        is_odd = bool(cards) and agreements.min() < _ODD * np.median(agreements)
        return cards[agreements.argmin()] if is_odd else None

    def drop_odd_take(self, card: Card, model: Model) -> None:
        """The one without which the card's others agree best."""

        def agreement(each: Shown) -> float:
            if each.recording.id not in model.takes:
                return np.inf
            others = model.templates.without([model.takes.index(each.recording.id)])
            return others.agreement(card.transcript)

        self.shown.remove(max(self.of(card), key=agreement))

    def film_at(self, start: float, end: float) -> Film:
        """Of the take that was under way then."""
        middle = (start + end) / 2
        nearest = min(self.shown, key=lambda each: np.abs(each.film.times - middle).min())
        return nearest.film.between(start, end)


def guess(take: Take, recogniser: Recogniser, deck: Deck) -> list[Card]:
    """Which card a take is of: one if that is sure, two if not, and none if it is too short."""
    frames = recogniser.model.lips.project(take).frames()
    ranking = recogniser.rank(frames, np.ones(len(frames), bool), is_sentence=True)
    if ranking is None:
        return []
    evidence = recogniser.calibration.evidence(ranking, recogniser.model.vocabulary)
    count = 1 if verdict_of(evidence) is Verdict.SURE else 2
    return [deck.card_of(each.transcript) for each in ranking.decodings[:count]]
