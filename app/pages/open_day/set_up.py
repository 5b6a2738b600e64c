"""The demonstrator's panel."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from lipwise.app.pages.open_day.settings import MAX_LANES, Settings
from lipwise.app.widgets.controls import (
    button,
    card,
    column,
    file_to_open,
    label,
    picker,
    refill,
    row,
)
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.core.errors import InputError
from lipwise.core.open_day.deck import CARDS
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE

_LENGTHS = (("Full visit: about four minutes", True), ("Short visit: the trick and the map", False))
_PICTURES = "Pictures (*.png *.jpg *.jpeg *.webp *.svg)"


class SetUp(QDialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set up the open day")
        self.settings, self.fault = settings, label(role="fault")
        self.length, self.screens = (picker(name, self.fault.clear) for name in ("Visit", "Screen"))
        self.maps = [picker(f"Lane {n + 1}", self.fault.clear) for n in range(MAX_LANES)]
        self.sound = QCheckBox("Say the cards and the guesses aloud")
        self.entries = [(QLineEdit(maxLength=100), QLineEdit()) for _ in range(CARDS + 2)]
        rows = []
        for number, (text, picture) in enumerate(self.entries, 1):
            text.setAccessibleName(f"Phrase {number}")
            picture.setAccessibleName(f"Picture {number}")
            browse = button("File…", partial(self._browse, picture))
            rows.append(row((text, 3), (picture, 1), browse, spacing=6))
        cards = card(
            label("The cards: a phrase, and an emoji or a picture", "heading"),
            *rows[:CARDS],
            label("Two look-alikes, to fool it with", "heading"),
            *rows[CARDS:],
        )
        rest = card(
            label("The visit", "heading"),
            self.length,
            self.sound,
            label("The maps in the race", "heading"),
            *self.maps,
            label("The screen", "heading"),
            self.screens,
            None,
            label("In the show, Ctrl+Shift+S opens this, and Ctrl+Shift+Q leaves.", "quiet"),
        )
        self.start = button("Start the show", self._start, "main")
        self.start.setDefault(True)
        usual = button("Usual settings", lambda: self._show(Settings()))
        foot = row(usual, (self.fault, 1), button("Cancel", self.reject), self.start)
        self.setLayout(column(row((cards, 3), (rest, 2)), foot, margin=14))
        self.resize(960, 520)
        self._show(settings)

    def _show(self, settings: Settings) -> None:
        refill(self.length, _LENGTHS, settings.is_full)
        names = [screen.name() for screen in QGuiApplication.screens()]
        refill(self.screens, [("This one", ""), *((name, name) for name in names)], settings.screen)
        self.sound.setChecked(settings.sound)
        for lane, name in zip(self.maps, [*settings.maps, *[""] * MAX_LANES], strict=False):
            refill_maps(lane, (MINE, *BEAR_NAMES), name, "(no lane)")
        blank = [("", "")] * len(self.entries)
        for boxes, entry in zip(self.entries, [*settings.entries, *blank], strict=False):
            for box, text in zip(boxes, entry, strict=True):
                box.setText(text)

    def _browse(self, picture: QLineEdit) -> None:
        if path := file_to_open(self, "Choose a picture", _PICTURES):
            picture.setText(str(path))

    def _start(self) -> None:
        chosen = Settings(
            self.length.currentData(),
            [
                (text.text(), picture.text())
                for text, picture in self.entries
                if text.text().strip()
            ],
            tuple(dict.fromkeys(filter(None, (lane.currentData() for lane in self.maps)))),
            self.sound.isChecked(),
            self.screens.currentData(),
        )
        try:
            if chosen.deck and len(chosen.maps) < 2:
                raise InputError("Choose two or more maps for the race.")
        except InputError as error:
            self.fault.setText(str(error))
            return
        self.settings = chosen
        self.accept()
