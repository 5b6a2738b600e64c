"""The Maps page."""

from PySide6.QtWidgets import QTabWidget

from lipwise.app.pages.maps.compare import CompareTab
from lipwise.app.pages.maps.editor import EditorTab
from lipwise.app.pages.maps.landscape import LandscapeTab
from lipwise.app.pages.maps.look_alikes import LookAlikesTab
from lipwise.app.pages.maps.making import MakingTab
from lipwise.app.pages.maps.race import RaceTab
from lipwise.app.pages.maps.studies import ConsonantsTab, MapStudyTab
from lipwise.app.pages.maps.tiles import TilesTab
from lipwise.app.widgets.controls import picker, refill
from lipwise.app.widgets.notation import NOTATIONS, notation, use_notation
from lipwise.app.window.session import Session


class MapsPage(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tabBar().setDrawBase(False)
        self._session = session
        self.tiles, self.landscape = TilesTab(session), LandscapeTab(session)
        self.race = RaceTab(session)
        self.compare = CompareTab(session)
        self.look_alikes = LookAlikesTab(session)
        self.making, self.editor = MakingTab(session), EditorTab(session)
        self.study, self.consonants = MapStudyTab(session), ConsonantsTab(session)
        for tab, title in (
            (self.tiles, "Mouths"),
            (self.landscape, "Landscape"),
            (self.race, "Race"),
            (self.compare, "Compare"),
            (self.look_alikes, "Look-alikes"),
            (self.making, "How it was made"),
            (self.editor, "Make a map"),
            (self.study, "Study"),
            (self.consonants, "Consonants"),
        ):
            self.addTab(tab, title)
        self.notation = picker("How sounds are written", self._on_notation, 15)
        refill(self.notation, ((title, name) for name, title in NOTATIONS.items()), notation())
        self.setCornerWidget(self.notation)

    def _on_notation(self) -> None:
        use_notation(self.notation.currentData())
        self._session.settings.setValue("notation", notation())
        self._session.speakers.maps_changed.emit()
        self.landscape.islands.update()
