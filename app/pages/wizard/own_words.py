"""The user's own phrases: typed or loaded, pronounced, and checked for look-alikes."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from lipwise.app.widgets.controls import button, column, file_to_open, label, row
from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.tables import read_text
from lipwise.core.vocabulary.building import vocabulary_from_lines
from lipwise.core.vocabulary.phonemes import EXAMPLE
from lipwise.core.vocabulary.vocabulary import Vocabulary
from lipwise.core.vocabulary.vocabulary_file import MAX_CHARACTERS

_EXAMPLE = "One phrase on each line, such as:\ngood morning\nturn (on|off) the (light|radio)"
_TYPING_MS = 400


class OwnWords(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.vocabulary: Vocabulary | None = None
        self._earlier: Vocabulary | None = None
        self.fault = ""
        self._corrections: dict[str, str] = {}
        self.text = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.text.setAccessibleName("Your phrases")
        self.free_order = QCheckBox("Any word order")
        self.free_order.setToolTip(
            "Learn which words follow which from this text, and allow any order."
        )
        self.sounds = QTableWidget(0, 2)
        self.sounds.setTabKeyNavigation(False)
        self.sounds.setShowGrid(False)
        self.sounds.setHorizontalHeaderLabels(["Word", "Sounds (type to correct)"])
        self.sounds.setToolTip(
            "\n".join(
                ", ".join(f"{p} {''.join(w)}" for p, w in list(EXAMPLE.items())[i : i + 6])
                for i in range(0, len(EXAMPLE), 6)
            )
        )
        self.sounds.horizontalHeader().setStretchLastSection(True)
        self.sounds.verticalHeader().hide()
        typed = column(
            (self.text, 1), row(button("Load a file…", self._load), self.free_order, None)
        )
        self.setLayout(
            column(label("Your own words", "heading"), (row((typed, 1), (self.sounds, 1)), 1))
        )
        self._worker = Worker(self, lambda message: self._show(None, message))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._build)
        self.text.textChanged.connect(self._on_edit)
        self.free_order.toggled.connect(self._on_edit)
        self.sounds.itemChanged.connect(self._on_correction)

    def start_from(self, vocabulary: Vocabulary | None) -> None:
        self._earlier, self._corrections = vocabulary, {}
        lines = [vocabulary.phrase(line).typed for line in vocabulary.lines] if vocabulary else []
        # A bullet keeps a phrase that starts like a comment or a setting from being taken for one.
        lines = [line if line[0].isalpha() else f"- {line}" for line in lines]
        if vocabulary and vocabulary.language:
            lines.insert(0, f"@language {vocabulary.language}")
        self.free_order.setChecked(vocabulary is not None and vocabulary.free_order)
        self.text.setPlainText("\n".join(lines))

    def _on_edit(self) -> None:
        self._worker.cancel()
        self.vocabulary, self.fault = None, ""
        self.changed.emit()
        self._pause.start()

    def _build(self) -> None:
        lines, free = self.text.toPlainText().split("\n"), self.free_order.isChecked()
        if any(map(str.strip, lines)):
            made = partial(vocabulary_from_lines, free_order=free, earlier=self._earlier)
            self._worker.start(lambda _: made("Own words", lines), self._show)

    def _show(self, vocabulary: Vocabulary | None, fault: str = "") -> None:
        for word, sounds in self._corrections.items():
            if vocabulary and word in vocabulary.lexicon:
                vocabulary = vocabulary.with_pronunciation(word, sounds)
        self.vocabulary, self.fault = vocabulary, fault
        self.sounds.blockSignals(True)
        entries = vocabulary.lexicon if vocabulary else {}
        self.sounds.setRowCount(len(entries))
        for index, (word, phonemes) in enumerate(entries.items()):
            fixed = QTableWidgetItem(word)
            fixed.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.sounds.setItem(index, 0, fixed)
            self.sounds.setItem(index, 1, QTableWidgetItem(" ".join(phonemes)))
        self.sounds.blockSignals(False)
        self.changed.emit()

    def _on_correction(self, item: QTableWidgetItem) -> None:
        if self.vocabulary:
            word = list(self.vocabulary.lexicon)[item.row()]
            try:
                self.vocabulary = self.vocabulary.with_pronunciation(word, item.text())
                self.fault = ""
                self._corrections[word] = item.text()
            except InputError as error:
                self.fault = str(error)
            self.changed.emit()

    def _load(self) -> None:
        if path := file_to_open(self, "Load phrases", "Text (*.txt *.csv)"):
            try:
                self.text.setPlainText(read_text(path, limit=MAX_CHARACTERS))
            except InputError as error:
                self._show(None, str(error))
