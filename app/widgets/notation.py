"""How sounds are written: by a word that has them, in IPA, or by the dictionary's labels."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from lipwise.app.widgets.painting import font, write
from lipwise.core.vocabulary.phonemes import EXAMPLE, IPA

NOTATIONS = {"plain": "Sounds as words", "ipa": "Sounds in IPA", "labels": "Sounds as labels"}
_LEAST_SIZE = 10
_current = "plain"


def notation() -> str:
    return _current


def use_notation(name: str) -> None:
    global _current
    _current = name if name in NOTATIONS else "plain"


def symbol(phoneme: str) -> str:
    """As short as it can be."""
    return {"plain": EXAMPLE[phoneme][1], "ipa": IPA[phoneme]}.get(_current, phoneme)


def named(phoneme: str) -> str:
    if _current == "plain":
        return f"{symbol(phoneme)} as in {''.join(EXAMPLE[phoneme])}"
    return f"/{symbol(phoneme)}/"


def listed(phonemes: Iterable[str]) -> str:
    return ", ".join(map(named, phonemes))


def reworded(text: str) -> str:
    """A text whose phonemes are written /p/ /b/."""
    return re.sub(r"/\w+/( /\w+/)*", lambda run: listed(re.findall(r"\w+", run[0])), text)


def paint_sound(painter: QPainter, area: QRectF, phoneme: str, colour: str, size: float) -> None:
    """In plain words: its word with its own letters marked or, with no room for that, those."""
    parts = EXAMPLE[phoneme]
    needed = QFontMetricsF(font(size, bold=True)).horizontalAdvance("".join(parts))
    fitting = int(size * min(1, 0.94 * area.width() / needed))
    if _current != "plain" or fitting < _LEAST_SIZE:
        write(painter, area, symbol(phoneme), colour, size, bold=True)
        return
    fonts = [font(fitting, bold=is_own) for is_own in (False, True, False)]
    fonts[1].setUnderline(True)
    widths = [QFontMetricsF(f).horizontalAdvance(p) for f, p in zip(fonts, parts, strict=True)]
    pen = QPointF(area.center().x() - sum(widths) / 2, area.center().y() + 0.33 * fitting)
    painter.setPen(QColor(colour))
    for face, part, width in zip(fonts, parts, widths, strict=True):
        painter.setFont(face)
        painter.drawText(pen, part)
        pen += QPointF(width, 0)
