"""Words as large as their room allows, each in its own tone."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from lipwise.app.widgets.painting import Painted, font
from lipwise.app.widgets.theme import colours
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.scoring import edit_pairs
from lipwise.core.recognition.verdict import DOUBTFUL

Tone = Literal["text", "quiet", "accent", "on_accent", "good", "doubt", "bad"]


class Toned(NamedTuple):
    word: str
    tone: Tone = "text"


def toned(text: str, tone: Tone = "text") -> list[Toned]:
    return [Toned(word, tone) for word in text.split()]


def marked(utterance: Utterance, truth: Sequence[str] | None = None) -> list[Toned]:
    """Doubtful words marked and, where the truth is known, wrong and missing ones."""
    words = iter(utterance.words)
    found = []
    for said, read in edit_pairs(
        utterance.spellings if truth is None else truth, utterance.spellings
    ):
        if read is None:
            found.append(Toned("…", "bad"))
        else:
            doubtful = next(words).confidence < DOUBTFUL
            found.append(Toned(read, "bad" if said != read else "doubt" if doubtful else "text"))
    return found


def paint_words(
    painter: QPainter,
    area: QRectF,
    words: Sequence[Toned],
    largest: float,
    *,
    bold: bool = True,
    centred: bool = True,
) -> None:
    """Doubt is dotted and errors are struck through, so colour is never the only sign."""
    size = largest
    while True:
        metrics = QFontMetricsF(font(size, bold=bold))
        space = metrics.horizontalAdvance(" ")
        advances = [metrics.horizontalAdvance(w.word) for w in words]
        lines: list[list[int]] = [[]]
        widths = [-space]
        for index, advance in enumerate(advances):
            if lines[-1] and widths[-1] + space + advance > area.width():
                lines.append([])
                widths.append(-space)
            lines[-1].append(index)
            widths[-1] += space + advance
        if size <= 9 or (
            len(lines) * metrics.height() <= area.height() and max(widths) <= area.width()
        ):
            break
        size *= 0.92
    painter.setFont(font(size, bold=bold))
    y = area.center().y() - len(lines) * metrics.height() / 2 + metrics.ascent()
    for line, width in zip(lines, widths, strict=True):
        x = area.center().x() - width / 2 if centred else area.left()
        for index in line:
            word, tone = words[index]
            pen = QPen(QColor(getattr(colours(), tone)), max(1.5, size / 18))
            painter.setPen(pen)
            painter.drawText(QPointF(x, y), word)
            if tone in ("doubt", "bad"):
                pen.setStyle(Qt.PenStyle.DotLine if tone == "doubt" else Qt.PenStyle.SolidLine)
                level = y + size * (0.2 if tone == "doubt" else -0.28)
                painter.setPen(pen)
                painter.drawLine(QPointF(x, level), QPointF(x + advances[index], level))
            x += advances[index] + space
        y += metrics.height()


class Words(Painted):
    def __init__(
        self, text: str = "", tone: Tone = "text", *, share: float = 0.62, bold: bool = True
    ) -> None:
        """The type is at most `share` of the height."""
        super().__init__(least_height=24)
        self.words, self._share, self._bold = toned(text, tone), share, bold

    def text(self) -> str:
        return " ".join(word for word, _ in self.words)

    def say(self, text: str, tone: Tone = "text") -> None:
        self.show_words(toned(text, tone))

    def show_words(self, words: Iterable[Toned]) -> None:
        if (words := list(words)) != self.words:
            self.words = words
            self.setAccessibleName(self.text())
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        paint_words(painter, area, self.words, self._share * area.height(), bold=self._bold)
