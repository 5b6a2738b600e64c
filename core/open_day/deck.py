"""The picture cards of an open day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from lipwise.core.errors import InputError
from lipwise.core.recognition.units import Transcript, spellings, transcript_of
from lipwise.core.visemes.published import pairing
from lipwise.core.vocabulary.building import build, load_vocabulary
from lipwise.core.vocabulary.phrase_book import only
from lipwise.core.vocabulary.vocabulary import Vocabulary
from lipwise.core.vocabulary.vocabulary_file import VocabularyFile
from lipwise.core.vocabulary.words import tokenise

CARDS = 6
MAX_CARD_WORDS = 10
_PLAIN_PICTURES = "🔴🟢🔵🟡🟣🟠🟤⚪"

# A phrase, and an emoji or a picture's path.
Entry = tuple[str, str]


@dataclass(frozen=True)
class Card:
    text: str
    picture: str
    transcript: Transcript

    @property
    def phonemes(self) -> tuple[str, ...]:
        return tuple(phoneme for word in self.transcript for phoneme in word.phonemes)


@dataclass(frozen=True)
class Deck:
    cards: tuple[Card, ...]  # for the trick
    pair: tuple[Card, Card]  # of look-alikes, to fool it with
    vocabulary: Vocabulary

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Deck:
        """Six cards and then the pair. With fewer, the pair is the two that look most alike."""
        phrases = [tokenise(text) for text, _ in entries]
        if not 2 <= len(set(phrases)) == len(phrases) <= CARDS + 2:
            raise InputError(f"Give 2 to {CARDS + 2} cards, each with a different phrase.")
        if not all(0 < len(words) <= MAX_CARD_WORDS for words in phrases):
            raise InputError(f"Give each card a phrase of 1 to {MAX_CARD_WORDS} words.")
        typed = VocabularyFile()
        for text, _ in entries:
            typed.add_plain(text)
        vocabulary = build("cards", typed, "The cards")
        cards = [
            Card(text.strip(), picture.strip() or plain, transcript_of(words, vocabulary))
            for (text, picture), words, plain in zip(
                entries, phrases, _PLAIN_PICTURES, strict=False
            )
        ]
        looks = {card: pairing("lee", "lee").transcribe(card.phonemes) for card in cards}
        pairs = (p for p in combinations(cards, 2) if set(cards[CARDS:]) <= set(p))
        pair = min(pairs, key=lambda p: Levenshtein.normalized_distance(*map(looks.__getitem__, p)))
        return cls(tuple(cards[:CARDS]), pair, vocabulary)

    def vocabulary_of(self, cards: Iterable[Card]) -> Vocabulary:
        return only(self.vocabulary, [" ".join(spellings(card.transcript)) for card in cards])

    def card_of(self, transcript: Transcript) -> Card:
        return next(card for card in (*self.cards, *self.pair) if card.transcript == transcript)


def usual_entries() -> list[Entry]:
    party = load_vocabulary("party")
    return [(party.phrase(line).written, party.pictures[line]) for line in party.lines[: CARDS + 2]]
