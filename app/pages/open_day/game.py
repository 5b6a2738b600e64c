"""Beat the machine: lipread a silent mouth, and then the machine has its turn."""

import time

import numpy as np
from PySide6.QtCore import QTimer

from lipwise.app.pages.open_day.scene import Scene
from lipwise.app.widgets.controls import card, column, row
from lipwise.app.widgets.mouth_view import MouthView
from lipwise.app.widgets.words import Toned, Words
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import DemoSpeaker
from lipwise.core.studies.game import CHOICES, Round, deal

_FRAME_MS = 33


class Game(Scene):
    keys = "1, 2 or 3: choose · B: another round · Enter: go back"

    def __init__(self, demo: DemoSpeaker, recogniser: Recogniser) -> None:
        super().__init__()
        self._demo, self._recogniser, self._rng = demo, recogniser, np.random.default_rng()
        self.round: Round | None = None
        self.score = [0, 0]
        self._answered, self._began = False, 0.0
        self._mouth = MouthView()
        self._choices = [Words(share=0.4) for _ in range(CHOICES)]
        self._verdicts = [Words(share=0.7, bold=False) for _ in range(CHOICES)]
        cards = (
            card((c, 3), (v, 1), spacing=0)
            for c, v in zip(self._choices, self._verdicts, strict=True)
        )
        self.lay_out("", (row((self._mouth, 2), (column(*((each, 1) for each in cards)), 3)), 20))
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

    def enter(self) -> None:
        takes = self._demo.tracks.unseen
        self.round = deal(takes[self._rng.integers(len(takes))], self._recogniser, self._rng)
        self._answered, self._began = False, time.perf_counter()
        self.headline.say("Beat the machine: what is this mouth saying?")
        self.line.say("A replay, drawn from the model. Neither of you has seen it before.", "quiet")
        varied = [len(set(words)) > 1 for words in zip(*self.round.choices, strict=True)]
        for number, (shown, words) in enumerate(
            zip(self._choices, self.round.choices, strict=True), 1
        ):
            marked = (
                Toned(word, "text" if differs else "quiet")
                for word, differs in zip(words, varied, strict=True)
            )
            shown.show_words([Toned(f"{number}.", "accent"), *marked])
            self._verdicts[number - 1].say("")
        self._timer.start()

    def leave(self) -> None:
        self._timer.stop()

    def forget(self) -> None:
        self.score = [0, 0]

    def answer(self, choice: int) -> None:
        if self._answered or not (played := self.round):
            return
        self._answered, picks = True, (choice, played.machine)
        self.score = [
            total + (pick == played.answer) for total, pick in zip(self.score, picks, strict=True)
        ]
        for index, verdict in enumerate(self._verdicts):
            who = [
                name
                for name, pick in zip(("your pick", "the machine's pick"), picks, strict=True)
                if pick == index
            ]
            right = index == played.answer
            verdict.say(" · ".join(["✓ really said"] * right + who), "good" if right else "text")
        outcomes = (
            "You were both fooled!",
            "The machine wins this one!",
            "You beat the machine!",
            "You both got it!",
        )
        self.headline.say(
            outcomes[2 * (choice == played.answer) + (played.machine == played.answer)]
        )
        self.line.say(f"You {self.score[0]}, the machine {self.score[1]}")

    def _tick(self) -> None:
        if self.round:
            track = self.round.take.track
            moment = track.times[0] + (time.perf_counter() - self._began) % (
                np.ptp(track.times) + 0.5
            )
            self._mouth.show_picture(
                self._recogniser.model.portrait.draw(track.at(np.array([moment]))[0], zoom=6)
            )
