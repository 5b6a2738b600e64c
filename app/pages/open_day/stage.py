"""Paints a slide, and turns a click, a key or a gesture into its answer."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from lipwise.app.pages.open_day.scenes import paint_card, split
from lipwise.app.pages.open_day.slide import Slide
from lipwise.app.widgets.painting import Painted, fill, largest_grid, write
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.words import paint_words, toned
from lipwise.core.aliases import Seconds
from lipwise.core.face.gestures import DELAY, Gesture
from lipwise.core.open_day.deck import Card
from lipwise.core.reading.scanning import highlighted

SKIP = "Skip ▸"
_HEADLINE, _LINE, _FOOT = 0.16, 0.09, 0.12  # shares of the height


class Stage(Painted):
    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.slide, self.age = Slide(""), 0.0
        self.fault, self.can_skip = "", False
        self._moved: int | None = None  # once a key has stopped the highlight, its place

    def show_slide(self, slide: Slide) -> None:
        self.slide, self.age, self._moved = slide, 0.0, None
        self.setAccessibleName(" ".join([slide.headline, slide.line, *slide.buttons]))
        self.update()

    def choice(self, ago: Seconds = 0.0) -> Card | str | None:
        """What going on would answer."""
        cards, buttons = self.slide.cards, self.slide.buttons
        if self._moved is not None:
            return self.slide.choices[self._moved]
        if cards:
            return cards[highlighted(len(cards), self.age - ago)]
        return buttons[0] if buttons else None

    def go_on(self) -> None:
        if self.choice() or not (self.slide.until or self.slide.work):
            self.answered.emit(self.choice())

    def go_back(self) -> None:
        """The other of two buttons, or else the next choice along."""
        choices, current = self.slide.choices, self.choice()
        if len(choices) == len(self.slide.buttons) == 2:
            self.answered.emit(choices[1])
        elif current:
            self._moved = (choices.index(current) + 1) % len(choices)

    def pick(self, index: int) -> None:
        for chosen in self.slide.choices[index : index + 1]:
            self.answered.emit(chosen)

    def see(self, gesture: Gesture) -> None:
        nod = self.choice(DELAY) if self.slide.cards else self.slide.nod
        answer = nod if gesture is Gesture.NOD else self.slide.shake
        if answer and self.age >= DELAY:
            self.answered.emit(answer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for chosen, box in self.targets().items():
            if box.contains(event.position()):
                self.answered.emit(chosen)
                return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would answer the next slide, unseen."""

    def targets(self) -> dict[Card | str, QRectF]:
        slide, (_, _, body, foot) = self.slide, self._parts()
        room = split(body, 1, 1)[1] if slide.scene else body
        found: dict[Card | str, QRectF] = dict(
            zip(slide.cards, largest_grid(len(slide.cards), room), strict=True)
        )
        _, middle, corner = split(foot, 1, 6, 1)
        spare = 0.5 * (len(slide.buttons) == 1)
        boxes = split(middle, spare, *[1] * len(slide.buttons), spare) if slide.buttons else []
        found |= dict(zip(slide.buttons, boxes[1:], strict=False))
        return found | ({SKIP: corner} if self.can_skip else {})

    def paint(self, painter: QPainter, area: QRectF) -> None:
        slide, ink, (top, line, body, _) = self.slide, colours(), self._parts()
        painter.fillRect(area, ink.background)
        paint_words(painter, top, toned(slide.headline), 0.8 * top.height())
        words = toned(self.fault, "accent") or toned(slide.line)
        paint_words(painter, line, words, 0.62 * line.height(), bold=False)
        if slide.scene:
            slide.scene(painter, split(body, 1, 1)[0] if slide.cards else body, self.age)
        current = self.choice()
        for chosen, box in self.targets().items():
            if isinstance(chosen, Card):
                paint_card(painter, box, chosen, is_lit=chosen == current)
            elif chosen == SKIP:
                write(painter, box, chosen, ink.quiet, 0.04 * area.height())
            else:
                is_lit = chosen == current and not slide.until
                fill(painter, box, ink.accent if is_lit else ink.raised, box.height() / 2)
                colour = ink.on_accent if is_lit else ink.text
                write(painter, box, chosen, colour, 0.56 * box.height(), bold=True)

    def _parts(self) -> list[QRectF]:
        """The headline, the line below it, the body and the foot."""
        margin, slide = 0.02 * self.height(), self.slide
        line = _LINE * bool(slide.line or self.fault)
        foot = _FOOT if slide.buttons else 0.6 * _FOOT * self.can_skip
        area = QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)
        shares = _HEADLINE, line, 1 - _HEADLINE - line - foot, foot
        return split(area, *shares, way=Qt.Orientation.Vertical)
