"""The Landscape tab."""

from collections import deque

import numpy as np
import pyqtgraph
from PySide6.QtGui import QColor

from lipwise.app.pages.maps.islands import Islands
from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import card, column, label, picker, row
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.traces import still_plot
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.aliases import Floats
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.model import Model
from lipwise.core.studies.landscape import Traveller, places_of
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import story_of

_TRAIL = 9
_HINT = (
    "Sounds that look alike on these lips lie close. An island is one lip shape to this map, "
    "and a long bridge joins sounds that look different. The dot follows the lips."
)


class LandscapeTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.islands, self.dot = Islands(), pyqtgraph.ScatterPlotItem(antialias=True)
        self.chosen, self.story = picker("Map", self._on_map, 18), label()
        self._worker = Worker(self, self.story.setText)
        self._model: Model | None = None
        self._traveller: Traveller | None = None
        self._trail: deque[tuple[Floats, float]] = deque(maxlen=_TRAIL)
        plot, view = still_plot()
        view.setAspectLocked()
        view.setRange(self.islands.boundingRect(), padding=0)
        view.addItem(self.islands)
        view.addItem(self.dot)
        mirror = CameraView(session.live)
        mirror.setFixedSize(128, 96)
        words = column(row(self.chosen, (self.story, 1)), label(_HINT, "quiet"))
        self.setLayout(column(row((words, 1), mirror), (card((plot, 1), margin=4), 1)))
        session.live.sighted.connect(self._on_sight)

    def refresh(self, model: Model) -> None:
        refill_maps(self.chosen, self.session.speakers.maps(), self.chosen.currentData() or MINE)

        def show(places: Floats) -> None:
            self._model, self._traveller = model, Traveller(model, places)
            self.islands.lay_out(model.personal.phonemes, places)
            self._on_map()

        if model is self._model:
            self._worker.cancel()
            self._on_map()
        else:
            self._traveller = None
            self._worker.start(lambda _: places_of(model.personal), show)

    def _on_map(self) -> None:
        shown = self.session.speakers.find_map(self.chosen.currentData())
        self.story.setText(story_of(shown.name))
        if self.islands.phonemes:
            self.islands.show_map(shown)

    def _on_sight(self, sight: Sight) -> None:
        if not (self.isVisible() and self._traveller):
            return
        if sight.parameters is None:
            self._trail.clear()
        else:
            self._trail.append(self._traveller.push(sight.time, sight.parameters))
        ages = np.linspace(0.25, 1, _TRAIL)[_TRAIL - len(self._trail) :]
        strengths = np.array([speaking for _, speaking in self._trail])
        self.dot.setData(
            pos=np.reshape([place for place, _ in self._trail], (-1, 2)),
            size=np.round(self.height() / 22 * ages * (0.4 + 0.6 * strengths)),
            brush=QColor(colours().text),
            pen=pyqtgraph.mkPen(colours().background, width=2),
        )
