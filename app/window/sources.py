"""Where the pictures come from: the cameras that are plugged in, and the source in use."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from lipwise.app.window.work import Worker
from lipwise.core.reading.replay import Replay
from lipwise.core.video.camera import Camera, Device, devices
from lipwise.core.video.frames import Source
from lipwise.core.video.played import PlayedVideo

_POLL_MS = 3000


class Sources(QObject):
    chosen = Signal()
    cameras_changed = Signal()

    def __init__(self, parent: QObject, settings: QSettings, tell: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.cameras: list[Device] = []
        self.current: Source | Replay | None = None
        self._settings, finder = settings, Worker(self, tell)
        self.watch = QTimer(self, interval=_POLL_MS)
        self.watch.timeout.connect(lambda: finder.start(lambda _: devices(), self._on_cameras))

    @property
    def is_replay(self) -> bool:
        return isinstance(self.current, Replay)

    def look(self) -> None:
        self.cameras = devices()
        self.watch.start()

    def usual_camera(self) -> Camera:
        named = (each.index for each in self.cameras if each.name == self._settings.value("camera"))
        return Camera(next(named, None))

    def use(self, source: Source | Replay) -> None:
        self.current = source
        if isinstance(source, PlayedVideo):
            source.is_paused = False
        for each in self.cameras:
            if isinstance(source, Camera) and source.device == each.index:
                self._settings.setValue("camera", each.name)
        self.chosen.emit()

    def need_camera(self) -> None:
        if self.is_replay:
            self.use(self.usual_camera())

    def _on_cameras(self, cameras: list[Device]) -> None:
        if cameras != self.cameras and self.watch.isActive():
            self.cameras = cameras
            self.cameras_changed.emit()
