import numpy as np
from PySide6.QtGui import QColor

from lipwise.app.figures.palette import series_colour
from lipwise.app.widgets.traces import _Curves


def test_traces_end_at_the_right_and_break_where_no_lips_were_seen(qtbot):
    qtbot.addWidget(curves := _Curves())
    curves.resize(400, 100)
    assert not curves.grab().isNull()
    for time in np.arange(10, 14.01, 0.1):
        curves.samples.append((time, *[np.nan] * 2) if 12 < time < 13 else (time, 0.9, 0.1))
    picture = curves.grab().toImage()
    for index, row in enumerate((10, 90)):
        drawn = [
            picture.pixelColor(x, row) == QColor(series_colour(index)) for x in (150, 250, 398)
        ]
        assert drawn == [True, False, True]
