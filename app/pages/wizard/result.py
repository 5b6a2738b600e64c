"""Step 6: the personal map, how well it reads, and what to do next."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.controls import button, card, column, label, retitle, row
from lipwise.app.widgets.viseme_board import LEGEND, VisemeBoard
from lipwise.app.widgets.words import Words
from lipwise.core.recognition.model import Model

_WORDS_SHOWN = 6


class Result(QWidget):
    tried = Signal()
    practised = Signal(object)  # some words
    redone = Signal()
    firmed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model: Model | None = None
        self._board = VisemeBoard()
        self.figure = Words(share=0.5)
        self._method = label(role="quiet")
        self._weak = label()
        self._unrecorded = label()
        self._misread = label()
        self.practise = button("Practise these", lambda: self.practised.emit(self._weakest()))
        self.record_new = button("Record these", lambda: self.practised.emit(self._wanted()))
        self.redo = button("", self.redone.emit)
        self.try_it = button("Try it now", self.tried.emit, "main")
        side = card(
            (self.figure, 2),
            self._method,
            None,
            self._weak,
            row(self.practise, None),
            self._unrecorded,
            row(self.record_new, None),
            self._misread,
            row(self.redo, None),
            None,
            margin=18,
        )
        board = card(
            label("Your own lip shapes (visemes)", "heading"),
            (self._board, 1),
            row((label(LEGEND, "quiet"), 1), button("Firm it up", self.firmed.emit)),
        )
        self.setLayout(
            column(
                label("Lipwise can read you now", "title"),
                (row((board, 5), (side, 2)), 1),
                row(None, self.try_it),
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.try_it.setFocus()

    def show_model(self, model: Model) -> None:
        self.model, estimate, count = model, model.estimate, model.estimate.errors.words
        self._board.show_map(model.personal.viseme_map, model)
        self.figure.say(estimate.describe() if count else "Not measured yet", "accent")
        method = (
            f"Expected from {count} held-out {estimate.unit} of your takes. "
            "Another day or light may be worse."
            if count
            else "None of your takes is a sentence of this vocabulary."
        )
        unfinished = " Training goes on in the background, and the range may move."
        self._method.setText(method if model.refinement else method + unfinished)
        count = len(model.misread)
        retitle(self.redo, f"Record {'it' if count == 1 else 'them'} again")
        for text, action, words, line in (
            (self._weak, self.practise, self._weakest(), "Weakest words: {}"),
            (
                self._unrecorded,
                self.record_new,
                self._wanted(),
                "Built from your visemes, and better if recorded: {}",
            ),
            (
                self._misread,
                self.redo,
                [str(count)] * bool(count),
                "Takes left out for not fitting their prompts: {}",
            ),
        ):
            text.setText(line.format(", ".join(words)))
            text.setVisible(bool(words))
            action.setVisible(bool(words))

    def _weakest(self) -> list[str]:
        return list(self.model.estimate.weakest) if self.model else []

    def _wanted(self) -> list[str]:
        return self.model.unrecorded_words()[:_WORDS_SHOWN] if self.model else []
