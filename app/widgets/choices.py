"""The candidates for a sentence in doubt, large enough to choose among from across a room."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from lipwise.app.widgets.controls import button, row
from lipwise.app.widgets.words import Words
from lipwise.core.recognition.verdict import CHOICES


class Choices(QWidget):
    def __init__(self, choose: Callable[[int], None]) -> None:
        super().__init__()
        self.buttons = [button("", partial(choose, index), "choice") for index in range(CHOICES)]
        self._texts = [Words(share=0.42) for _ in self.buttons]
        for choice, text in zip(self.buttons, self._texts, strict=True):
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            choice.setLayout(row(text, margin=8))
        self.setLayout(row(*self.buttons, margin=4))

    def offer(self, sentences: Sequence[str]) -> None:
        for index, (choice, text) in enumerate(zip(self.buttons, self._texts, strict=True)):
            text.say(f"{sentences[index]}?" if index < len(sentences) else "")
            choice.setAccessibleName(text.text())
            choice.setToolTip(f"Alt+{index + 1}")
            choice.setVisible(index < len(sentences))
