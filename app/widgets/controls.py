"""Labels, buttons and layouts. Text given to them is never taken for markup."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QFrame,
    QInputDialog,
    QLabel,
    QLayout,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QWidget,
)

# A part, a part with its share of spare room, or None for empty room.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap and role not in ("heading", "brand"))
    return made


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton()
    retitle(made, text)
    made.setProperty("role", role)
    # So that Enter presses it, as it would in a dialog.
    made.setAutoDefault(True)
    made.clicked.connect(lambda: action())
    return made


def retitle(target: QPushButton, text: str) -> None:
    target.setText(text.replace("&", "&&"))


def shortcut(owner: QWidget, keys: str, action: Callable[[], object]) -> None:
    """Works while `owner` is on show."""
    made = QShortcut(QKeySequence(keys), owner)
    made.setAutoRepeat(False)
    made.activated.connect(action)


def picker(name: str, on_choice: Callable[[], object], width: int = 12) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setMaxVisibleItems(18)
    made.setMinimumContentsLength(width)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.activated.connect(lambda: on_choice())
    return made


def refill(target: QComboBox, choices: Iterable[tuple[str, object]], chosen: object) -> None:
    target.clear()
    for text, value in choices:
        target.addItem(text, value)
    target.setCurrentIndex(max(0, target.findData(chosen)))


def listing(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setWordWrap(True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def text_box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
    box.setProperty("role", "bare")
    box.setAccessibleName(name)
    box.setMinimumHeight(40)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return box


class Bar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False, maximum=1000)

    def show_share(self, share: float) -> None:
        self.setValue(round(1000 * min(share, 1.0)))


def row(*parts: Part, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def card(*parts: Part, margin: int = 12, spacing: int = 6) -> QFrame:
    made = holder(column(*parts, margin=margin, spacing=spacing))
    made.setProperty("role", "card")
    return made


def holder(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setLayout(layout)
    return made


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[Part], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def confirmed(parent: QWidget, question: str, action: str) -> bool:
    box = QMessageBox(
        QMessageBox.Icon.Warning, "Lipwise", "", QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    agreed = box.addButton(action, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    return box.clickedButton() is agreed


def asked_text(parent: QWidget, question: str, text: str = "") -> str | None:
    """`question` must be our own words."""
    answer, agreed = QInputDialog.getText(parent, "Lipwise", question, text=text)
    return answer if agreed else None


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, filter=f"{kinds};;All files (*)")
    return Path(name) if name else None


def file_to_save(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(parent, title, str(Path.home() / suggestion), kinds)
    return Path(name) if name else None
