"""A mouth: drawn from lip parameters, or cut from the camera."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lipwise.app.widgets.painting import Painted, draw_picture, fill, fitted, to_image
from lipwise.app.widgets.theme import colours
from lipwise.core.aliases import Pixels


class MouthView(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=70)
        self._image: QImage | None = None

    def show_picture(self, picture: Pixels | None) -> None:
        self._image = None if picture is None else to_image(np.ascontiguousarray(picture))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        area = fitted(4, 3, area)
        fill(painter, area, colours().raised)
        if self._image:
            draw_picture(painter, area, self._image)
