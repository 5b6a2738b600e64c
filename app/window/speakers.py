"""Whose lips are read: the speaker, their model and the map."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal, SignalInstance

from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.progress import Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import DEMO, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.updating import is_outdated
from lipwise.core.training.trainer import takes_needed
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.viseme_map import VisemeMap

# A guest may share a stored speaker's name, so they go by a key that no name can be.
GUEST = ""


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
        self.loader, self._store = Worker(self, tell), store

    @property
    def model(self) -> Model | None:
        return self.recogniser.model if self.recogniser else None

    def open(self, speaker: Speaker) -> None:
        def load(report: Report) -> Recogniser | None:
            return Recogniser(model) if (model := speaker.stored_model()) else None

        def on_loaded(recogniser: Recogniser | None) -> None:
            self.adopt(speaker, recogniser)
            self.check()

        self.loader.start(load, on_loaded)

    def check(self) -> None:
        speaker = self.current
        if len(speaker.take_ids()) >= takes_needed(speaker.profile.vocabulary):
            with contextlib.suppress(InputError):  # they have just been erased
                if is_outdated(speaker, self.model):
                    self.outdated.emit(speaker)

    def adopt(self, speaker: Speaker, recogniser: Recogniser | None) -> None:
        self.loader.cancel()
        self.current, self.guest = speaker, speaker if speaker.is_guest else self.guest
        self.improve(recogniser, self.chosen)

    def improve(self, recogniser: Recogniser | None, *first: SignalInstance) -> None:
        self.recogniser = recogniser
        try:
            self.viseme_map = self.viseme_map and self.find_map(self.viseme_map.name)
        except InputError:
            self.viseme_map = None
        for signal in (*first, self.model_changed, self.maps_changed, self.list_changed):
            signal.emit()

    def choices(self) -> list[tuple[str, str]]:
        """For a picker: each title, and the key that `named` takes."""
        guests = [(f"{self.guest.name} (guest)", GUEST)] if self.guest else []
        return [*((name, name) for name in self._store.names()), *guests, (DEMO, DEMO)]

    @property
    def key(self) -> str:
        return GUEST if self.current.is_guest else self.current.name

    def named(self, key: str) -> Speaker:
        return self.guest if self.guest and key == GUEST else self._store.open(key)

    def note_list(self) -> None:
        """Someone has been stored, renamed or erased."""
        self.list_changed.emit()

    def maps(self) -> dict[str, VisemeMap]:
        return self.current.maps(self.model)

    def find_map(self, name: str) -> VisemeMap:
        return find_map(name, self.maps())

    def save_map(self, viseme_map: VisemeMap) -> str:
        name = self.current.save_map(viseme_map)
        self.maps_changed.emit()
        return name
