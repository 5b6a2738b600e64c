"""Saving a map: as a picture of the speaker's mouths, or as a map file."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.controls import column, file_to_save, holder
from lipwise.app.widgets.viseme_board import LEGEND, VisemeBoard
from lipwise.app.widgets.words import Words
from lipwise.core.files import write_file
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import story_of, title_of
from lipwise.core.visemes.viseme_map import VisemeMap, write_map

MAP_FILES = "Maps (*.json *.txt *.csv)"


def write_picture(viseme_map: VisemeMap, model: Model, path: Path) -> None:
    board, name = VisemeBoard(), viseme_map.name
    board.show_map(viseme_map, model)
    line = Words(LEGEND if name == MINE else story_of(name), "quiet", bold=False)
    sheet = holder(column((Words(title_of(name)), 2), (line, 1), (board, 20), margin=30))
    sheet.setProperty("role", "screen")
    sheet.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    sheet.resize(1920, 1200)
    sheet.grab().save(buffer := QBuffer(), "PNG")
    write_file(path, bytes(buffer.data().data()))


def save_picture(parent: QWidget, viseme_map: VisemeMap, model: Model) -> None:
    if path := file_to_save(parent, "Save a picture of the map", "map.png", "Pictures (*.png)"):
        write_picture(viseme_map, model, path)


def save_file(parent: QWidget, viseme_map: VisemeMap) -> None:
    if path := file_to_save(parent, "Save the map", "map.json", MAP_FILES):
        write_map(viseme_map, path)
