"""What the tabs of the Maps page share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lipwise.app.window.session import Session
from lipwise.core.recognition.model import Model


class Tab(QWidget):
    """Catches up with the speaker and their maps only while on show."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        session.speakers.maps_changed.connect(self._on_change)

    def refresh(self, model: Model) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _on_change(self) -> None:
        self._stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        model = self.session.speakers.model
        self.setEnabled(model is not None)
        if self._stale and model and self.isVisible():
            self._stale = False
            self.refresh(model)
