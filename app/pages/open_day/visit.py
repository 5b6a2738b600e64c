"""The story of one visit. All that is known of the visitor goes when it ends."""

import contextlib
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from lipwise.app.pages.open_day import scenes
from lipwise.app.pages.open_day.attract import Day
from lipwise.app.pages.open_day.ear import Ear
from lipwise.app.pages.open_day.race import race
from lipwise.app.pages.open_day.settings import Settings
from lipwise.app.pages.open_day.slide import Script, Skipped, Slide
from lipwise.app.widgets.viseme_board import tiles_of
from lipwise.app.window.work import Worker
from lipwise.core.face.take import Take
from lipwise.core.open_day.deck import Card
from lipwise.core.open_day.visitor import TAKES, Shown, Visitor, guess
from lipwise.core.progress import Report
from lipwise.core.reading.feed import Feed
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.training.trainer import Trained, refine

SORRY = "Your lips kept their secret!"
PICK = "Pick a card in secret. Mouth it!"
RIGHT, WRONG, NEITHER, PASS, DONE = "✓ Right", "✗ Wrong", "Neither", "Not this card", "All done"
_TRIES = 2
TRICKS = _ROUNDS = 3
_LEAST_LEARNING = 1.2  # seconds, so that it can be seen


def apology() -> Script:
    yield Slide(SORRY, scenes.picture("🤫"), patience=4)


class Visit:
    def __init__(self, feed: Feed, settings: Settings, day: Day, backstage: Worker) -> None:
        self.deck, self._settings, self._day = settings.deck, settings, day
        self.visitor, self.ear = Visitor(self.deck), Ear()
        self.recogniser: Recogniser | None = None
        self.guesses: list[list[Card]] = []
        self._backstage = backstage
        self._mirror = scenes.mirror(feed, lambda: self.ear.is_recording)

    def story(self) -> Script:
        with contextlib.suppress(Skipped):
            yield from self._teach(self.deck.cards)
        steps: list[Callable[[], Script]] = [self._first_lesson, self._trick]
        steps += [self._fool, self._beat] * self._settings.is_full
        if len(self.visitor.taught(self.deck.cards)) < 2:
            steps = [apology]
        else:
            self._day.visitors += 1
            steps.append(self._souvenir)
        for step in steps:
            with contextlib.suppress(Skipped):
                yield from step()

    def _teach(self, cards: Sequence[Card], takes: int = TAKES, lead: str = "Say") -> Script:
        """Each card in turn, until it has its takes or is passed over."""
        passed: set[Card] = set()
        levels = {card: (len(self.visitor.of(card)) / takes,) * 2 for card in cards}
        for number, card in [(number, card) for number in range(takes) for card in cards]:
            for attempt in range(_TRIES):
                if card in passed or len(self.visitor.of(card)) > number:
                    break
                levels = {c: (levels[c][1], len(self.visitor.of(c)) / takes) for c in cards}
                large = scenes.beside((scenes.picture(card.picture), 3), (self._mirror, 2))
                heard = yield Slide(
                    f"{'Again' if attempt else lead}: {card.text}",
                    scenes.beside(
                        (large, 5), (scenes.cards(cards, levels), 2), way=Qt.Orientation.Vertical
                    ),
                    buttons=[PASS],
                    until=self.ear.listen(card),
                    patience=8,
                    aloud=card.text,
                )
                if isinstance(heard, Take):
                    self.visitor.keep(card, heard, self.ear.film_of(heard))
                elif heard == PASS or attempt == _TRIES - 1:
                    passed.add(card)

    def _learn(self, cards: Sequence[Card]) -> Script[Trained]:
        self._backstage.cancel()
        cards = self.visitor.taught(cards)
        films = scenes.mouths([self.visitor.of(card)[-1].film for card in cards], speed=1.5)
        trained: Trained = yield Slide(
            "Learning your lips…",
            films,
            work=partial(self.visitor.learn, cards),
            patience=_LEAST_LEARNING,
        )
        self.recogniser = Recogniser(trained.model)
        return trained

    def _first_lesson(self) -> Script:
        cards = self.deck.cards
        trained = yield from self._learn(cards)
        if odd := self.visitor.odd_card(trained.model):
            yield from self._teach([odd], TAKES + 1, "Once more")
            if len(self.visitor.of(odd)) > TAKES:
                self.visitor.drop_odd_take(odd, (yield from self._learn(cards)).model)
                trained = yield from self._learn(cards)
        self._backstage.start(
            lambda report: Recogniser(refine(trained, report)),
            partial(setattr, self, "recogniser"),
            background=True,
        )

    def _ready(self) -> Script[Recogniser]:
        """Learning may have been skipped, and is then done when it is needed."""
        if self.recogniser is None:
            yield from self._learn(self.deck.cards)
        assert self.recogniser
        return self.recogniser

    def _trick(self) -> Script:
        yield from self._ready()
        cards, marks = self.visitor.taught(self.deck.cards), list[str]()
        for _ in range(TRICKS):
            heard = yield Slide(
                PICK,
                scenes.beside((scenes.cards(cards), 7), (self._mirror, 3)),
                f"My score: {' '.join(marks)}" * bool(marks),
                until=self.ear.listen(*cards),
                patience=25,
                aloud=PICK * (not self.guesses),
            )
            if heard is None:
                break
            if not (found := guess(heard, (yield from self._ready()), self.deck)):
                continue
            self.guesses.append(found)
            answer = yield self._verdict_on(found)
            if answer is not None:
                marks.append(
                    "✓" if answer in (RIGHT, found[0]) else "½" if answer in found else "✗"
                )
        if marks:
            score = scenes.figures(
                (" ".join(marks), "½ is my second guess" if "½" in marks else "my score")
            )
            yield Slide(f"I read {marks.count('✓')} out of {len(marks)}!", score, patience=3.5)

    def _verdict_on(self, found: Sequence[Card]) -> Slide:
        if len(found) > 1:
            line, aloud = "Nod when yours lights up", f"{found[0].text}, or {found[1].text}?"
            return Slide(
                "This or this?",
                None,
                line,
                found,
                [NEITHER],
                shake=NEITHER,
                patience=9,
                aloud=aloud,
            )
        return Slide(
            f"{found[0].text[:1].upper()}{found[0].text[1:]}!",
            scenes.picture(found[0].picture),
            "Am I right? Nod, or shake your head",
            buttons=[RIGHT, WRONG],
            nod=RIGHT,
            shake=WRONG,
            patience=7,
            aloud=found[0].text,
        )

    def _fool(self) -> Script:
        pair = self.deck.pair
        yield Slide("Now try to fool me!", scenes.cards(pair), patience=3, aloud="Now fool me!")
        before = len(self.visitor.shown)
        yield from self._teach(pair)
        if len(self.visitor.taught(pair)) < 2:
            return
        if len(self.visitor.shown) > before:
            yield from self._learn([*self.deck.cards, *pair])
        films = [self.visitor.of(card)[-1].film for card in pair]
        yield Slide(
            "Spot the difference",
            scenes.mouths(films, [card.text for card in pair], speed=0.4),
            patience=min(10, max(film.duration for film in films) / 0.4 + 1),
        )
        recogniser = yield from self._ready()
        yield from race(recogniser, self._settings.maps, self.deck, self.ear, self._day)

    def _beat(self) -> Script:
        self._backstage.cancel()
        cards = self.visitor.taught(self.deck.cards)
        twice = [card for card in cards if len(self.visitor.of(card)) > 1]
        chosen = [random.choice(self.visitor.of(c)) for c in random.sample(twice, len(twice))]
        score = [0, 0]
        for shown in chosen[:_ROUNDS]:
            film = scenes.mouths([shown.film])
            picked = yield Slide(
                "Beat the machine: which card?", film, cards=cards, patience=14, aloud="Which card?"
            )
            machine = yield Slide(
                "My turn…", film, work=partial(self._unseen_guess, shown, cards), patience=0
            )
            points = int(picked == shown.card), int(machine == shown.card)
            if picked:
                score = [total + point for total, point in zip(score, points, strict=True)]
                self._day.people += points[0]
                self._day.machine += points[1]
            you = f"You {'✗✓'[points[0]]}  ·  " * bool(picked)
            yield Slide(
                f"{you}Machine {'✗✓'[points[1]]}",
                scenes.beside((film, 1), (scenes.cards([shown.card]), 1)),
                f"You {score[0]}, the machine {score[1]}. It had never seen this clip.",
                patience=4,
                aloud=shown.card.text,
            )

    def _unseen_guess(self, shown: Shown, cards: Sequence[Card], report: Report) -> Card | None:
        blind = Recogniser(self.visitor.learn(cards, report, without=shown).model)
        return next(iter(guess(shown.recording.take, blind, self.deck)), None)

    def _souvenir(self) -> Script:
        model = (yield from self._ready()).model
        tiles = [
            replace(tile, clip=self.visitor.film_at(clip.start, clip.start + clip.duration))
            for tile in tiles_of(model.personal.viseme_map, model, model.personal.phonemes)
            if (clip := model.clip_of(tile.phonemes))
        ]
        yield Slide(
            "Your lip map. Take a photo!",
            scenes.tiles(tiles),
            "Sounds on one tile look alike on your lips. Dashed tiles are my first guesses.",
            buttons=[DONE],
            patience=40,
            aloud="Here is your own lip map.",
        )
