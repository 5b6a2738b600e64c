"""The live loop, as Qt signals."""

from PySide6.QtCore import QObject, Signal

from lipwise.app.window.work import message_for
from lipwise.core.reading.feed import Feed, Sight


class Live(QObject):
    sighted = Signal(object)
    failed = Signal(str)
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.fault = ""  # the latest sight's, for views that are made later
        # Relayed, so that whatever is connected runs on the UI thread.
        self._arrived.connect(self._relay)
        self.feed = Feed(self._arrived.emit, lambda error: self._arrived.emit(message_for(error)))

    def _relay(self, item: object) -> None:
        if isinstance(item, Sight):
            self.fault = item.fault
        (self.failed if isinstance(item, str) else self.sighted).emit(item)
