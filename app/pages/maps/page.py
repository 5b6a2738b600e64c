"""The Maps page."""

from PySide6.QtWidgets import QTabWidget

from lipwise.app.pages.maps.compare import CompareTab
from lipwise.app.pages.maps.editor import EditorTab
from lipwise.app.pages.maps.look_alikes import LookAlikesTab
from lipwise.app.pages.maps.making import MakingTab
from lipwise.app.pages.maps.race import RaceTab
from lipwise.app.pages.maps.studies import ConsonantsTab, MapStudyTab
from lipwise.app.window.session import Session


class MapsPage(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tabBar().setDrawBase(False)
        self.race = RaceTab(session)
        self.compare = CompareTab(session)
        self.look_alikes = LookAlikesTab(session)
        self.making, self.editor = MakingTab(session), EditorTab(session)
        self.study, self.consonants = MapStudyTab(session), ConsonantsTab(session)
        for tab, title in (
            (self.race, "Race"),
            (self.compare, "Compare"),
            (self.look_alikes, "Look-alikes"),
            (self.making, "How it was made"),
            (self.editor, "Make a map"),
            (self.study, "Study"),
            (self.consonants, "Consonants"),
        ):
            self.addTab(tab, title)
