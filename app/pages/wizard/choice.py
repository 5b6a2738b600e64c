"""Step 2: what to read, and how long to spend."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from lipwise.app.pages.wizard.own_words import OwnWords
from lipwise.app.widgets.controls import button, card, column, holder, label, listing, row, text_box
from lipwise.app.widgets.sayable import sayable
from lipwise.core.aliases import Seconds
from lipwise.core.speakers.sitting import lengths_for
from lipwise.core.visemes.homophenes import similar_phrases
from lipwise.core.vocabulary.building import BUNDLED, bundled_vocabularies
from lipwise.core.vocabulary.vocabulary import Vocabulary

_LENGTHS = ("Quick", "Good", "Thorough")
_PAIRS_SHOWN = 3


def about(duration: Seconds) -> str:
    minutes = max(1, round(duration / 60))
    return f"about {minutes} minute{'s' * (minutes > 1)}"


class Choice(QWidget):
    chosen = Signal(object, int)  # the vocabulary, and the number of takes
    backed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._bundled = bundled_vocabularies()
        self._counts = [0] * len(_LENGTHS)
        self.vocabularies, self.own = listing("What to read"), OwnWords()
        self.vocabularies.addItems(
            [f"{v.title}\n{about(lengths_for(v)[0][1])} or more" for v in self._bundled]
        )
        self.vocabularies.addItem("My own words\nphrases, patterns or free text")
        self._description, self._phrases = label(role="lead"), text_box("What can be said")
        self._detail = QStackedWidget()
        self._detail.addWidget(holder(column(self._description, (self._phrases, 1))))
        self._detail.addWidget(self.own)
        self.warning = label(role="fault")
        self.lengths = QButtonGroup(self)
        for index in range(len(_LENGTHS)):
            self.lengths.addButton(option := button("", lambda: None), index)
            option.setCheckable(True)
        self.lengths.button(0).setChecked(True)
        self._time = holder(
            column(
                label("How long? More takes read better.", "heading"),
                row(*((each, 1) for each in self.lengths.buttons())),
            )
        )
        self.next = button("Next", self._on_next, "main")
        right = column((card((self._detail, 1), self.warning, margin=16), 1), self._time)
        self.setLayout(
            column(
                label("What should it read?", "title"),
                (row((self.vocabularies, 1), (right, 3)), 1),
                row(button("Back", self.backed.emit), None, self.next),
            )
        )
        self.vocabularies.currentRowChanged.connect(self._refresh)
        self.vocabularies.itemActivated.connect(self._on_next)
        self.own.changed.connect(self._refresh)
        self.vocabularies.setCurrentRow(BUNDLED.index("party"))

    def start_from(self, vocabulary: Vocabulary | None) -> None:
        """A vocabulary that is to be changed shows as the user's own words."""
        self._time.setVisible(vocabulary is None)
        self.own.start_from(vocabulary)
        if vocabulary:
            self.vocabularies.setCurrentRow(len(self._bundled))

    def showEvent(self, event: QShowEvent) -> None:
        self.vocabularies.setFocus()

    def _vocabulary(self) -> Vocabulary | None:
        return [*self._bundled, self.own.vocabulary][self.vocabularies.currentRow()]

    def _refresh(self) -> None:
        vocabulary = self._vocabulary()
        is_own = self.vocabularies.currentRow() == len(self._bundled)
        self._detail.setCurrentIndex(is_own)
        self.next.setEnabled(vocabulary is not None and not (is_own and self.own.fault))
        self._time.setEnabled(vocabulary is not None)
        self.warning.setText(self.own.fault if is_own else "")
        if vocabulary is None:
            return
        self._description.setText(vocabulary.description)
        self._phrases.setPlainText(sayable(vocabulary))
        for index, (count, duration) in enumerate(lengths_for(vocabulary)):
            self._counts[index] = count
            self.lengths.button(index).setText(
                f"{_LENGTHS[index]}\n{count} takes, {about(duration)}"
            )
        if is_own and not self.own.fault and (pairs := similar_phrases(vocabulary)):
            shown = "; ".join(
                f"“{pair.first}” and “{pair.second}”" for pair in pairs[:_PAIRS_SHOWN]
            )
            more = ", and more" * (len(pairs) > _PAIRS_SHOWN)
            self.warning.setText(f"These will look alike on the lips: {shown[:300]}{more}.")

    def _on_next(self) -> None:
        if self.next.isEnabled():
            self.chosen.emit(self._vocabulary(), self._counts[self.lengths.checkedId()])
