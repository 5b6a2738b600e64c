"""Whose lips are read: the speaker, their model and the map."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.progress import Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.updating import is_current
from lipwise.core.training.trainer import takes_needed
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.viseme_map import VisemeMap


class Speakers(QObject):
    chosen = Signal()
    model_changed = Signal()  # another speaker's, or a better one of the same
    maps_changed = Signal()
    list_changed = Signal()
    outdated = Signal(object)  # a speaker whose model needs training

    def __init__(self, parent: QObject, store: Store, tell: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.current: Speaker = store.demo()
        self.recogniser: Recogniser | None = None
        self.viseme_map: VisemeMap | None = None
        self.guest: Speaker | None = None
        self.loader = Worker(self, tell)

    @property
    def model(self) -> Model | None:
        return self.recogniser.model if self.recogniser else None

    def open(self, speaker: Speaker) -> None:
        def load(report: Report) -> Recogniser | None:
            return Recogniser(model) if (model := speaker.stored_model()) else None

        def on_loaded(recogniser: Recogniser | None) -> None:
            self.adopt(speaker, recogniser)
            is_ready = self.model and self.model.refinement and is_current(speaker, self.model)
            if not is_ready and len(speaker.take_ids()) >= takes_needed(speaker.profile.vocabulary):
                self.outdated.emit(speaker)

        self.loader.start(load, on_loaded)

    def adopt(self, speaker: Speaker, recogniser: Recogniser | None) -> None:
        self.loader.cancel()
        self.current, self.guest = speaker, speaker if speaker.is_guest else self.guest
        self.improve(recogniser)
        self.chosen.emit()

    def improve(self, recogniser: Recogniser | None) -> None:
        self.recogniser = recogniser
        try:
            self.viseme_map = self.viseme_map and self.find_map(self.viseme_map.name)
        except InputError:
            self.viseme_map = None
        for signal in (self.model_changed, self.maps_changed, self.list_changed):
            signal.emit()

    def note_list(self) -> None:
        """Someone has been stored, renamed or erased."""
        self.list_changed.emit()

    def maps(self) -> dict[str, VisemeMap]:
        return self.current.maps(self.model)

    def find_map(self, name: str) -> VisemeMap:
        return find_map(name, self.maps())

    def save_map(self, viseme_map: VisemeMap) -> None:
        self.current.save_map(viseme_map)
        self.maps_changed.emit()
