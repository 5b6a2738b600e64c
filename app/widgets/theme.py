"""Light and dark."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from lipwise.app.figures.palette import Palette, palette

STYLE = Path(str(files("lipwise.resources") / "style"))
_current = palette(dark=True)


def colours() -> Palette:
    return _current


def is_dark() -> bool:
    return _current == palette(dark=True)


def apply_theme(*, dark: bool) -> None:
    global _current
    _current = palette(dark=dark)
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    # The style sheet leaves some parts, such as file dialogs, to the palette.
    application.setPalette(QPalette(QColor(_current.raised), QColor(_current.background)))
    pictures = {name: (STYLE / f"{name}.svg").as_posix() for name in ("arrow", "tick")}
    sheet = Template((STYLE / "window.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(_current) | pictures))
