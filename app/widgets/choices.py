"""The candidates for a sentence in doubt, large enough to choose among from across a room."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from lipwise.app.widgets.controls import button, row
from lipwise.app.widgets.words import Words
from lipwise.core.recognition.verdict import CHOICES


def worded(action: Callable[[], object], role: str) -> tuple[QPushButton, Words]:
    """A button whose words are as large as it allows."""
    made, words = button("", action, role), Words(share=0.42)
    words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    made.setLayout(row(words, margin=6))
    return made, words


class Choices(QWidget):
    def __init__(self, choose: Callable[[int], None], count: int = CHOICES) -> None:
        super().__init__()
        self._parts = [worded(partial(choose, index), "choice") for index in range(count)]
        self.buttons = [choice for choice, _ in self._parts]
        self.setLayout(row(*self.buttons, margin=4))

    def offer(self, texts: Sequence[str], lit: int | None = None) -> None:
        for index, (choice, words) in enumerate(self._parts):
            words.say("".join(texts[index : index + 1]), "on_accent" if index == lit else "text")
            choice.setAccessibleName(words.text())
            choice.setToolTip(f"Alt+{index + 1}")
            choice.setCheckable(index == lit)
            choice.setChecked(index == lit)
            choice.setVisible(index < len(texts))
