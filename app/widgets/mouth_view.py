"""A mouth: drawn from lip parameters, cut from the camera, or only outlined."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lipwise.app.widgets.camera_view import outline_lips
from lipwise.app.widgets.painting import Painted, draw_picture, fill, fitted, to_image
from lipwise.app.widgets.theme import colours
from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.patch import CENTRE


class MouthView(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=70)
        self._image: QImage | None = None
        self._lips: Floats | None = None

    def show_picture(self, picture: Pixels | None) -> None:
        self._image = None if picture is None else to_image(np.ascontiguousarray(picture))
        self._lips = None
        self.update()

    def show_lips(self, lips: Floats) -> None:
        self._image, self._lips = None, lips
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        area = fitted(4, 3, area)
        fill(painter, area, colours().raised)
        if self._image:
            draw_picture(painter, area, self._image)
        elif self._lips is not None:
            points = (self._lips - CENTRE) * area.width() / 56 + (
                area.center().x(),
                area.center().y(),
            )
            outline_lips(painter, points, colours().accent, 2)
