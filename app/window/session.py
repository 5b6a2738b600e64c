"""What the pages share: the source, the speaker, their model and the map."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from lipwise.app.window.live import Live
from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.replay import Replay
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import DEMO, DemoSpeaker, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.updating import is_current, retrain
from lipwise.core.training.trainer import Trained, refine, takes_needed
from lipwise.core.video.camera import Camera, Device, Source, devices
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.viseme_map import VisemeMap

_CAMERA_POLL_MS = 3000
# Corrections come in runs, so training waits for a lull.
_RETRAIN_DELAY_MS = 45_000


class Session(QObject):
    source_changed = Signal()
    model_changed = Signal()  # another speaker, or a better model of the same one
    maps_changed = Signal()
    speakers_changed = Signal()
    speaker_forgotten = Signal(str)
    training_progressed = Signal(object)  # None when it stops
    training_failed = Signal(str)
    noticed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = Store()
        self.settings = QSettings(str(self.store.root / "window.ini"), QSettings.Format.IniFormat)
        self.live = Live(self)
        self.live.failed.connect(self.noticed)
        self.cameras: list[Device] = []
        self.source: Source | Replay | None = None
        self.speaker: Speaker = self.store.demo()
        self.recogniser: Recogniser | None = None
        self.viseme_map: VisemeMap | None = None
        self.guest: Speaker | None = None
        self._chose_speaker = self._wants_camera = self._paused = False
        self._loader = Worker(self, self.noticed.emit)
        self._trainer = Worker(self, self._on_training_failed)
        self._finder = Worker(self, self.noticed.emit)
        self._watch = QTimer(self, interval=_CAMERA_POLL_MS)
        self._watch.timeout.connect(
            lambda: self._finder.start(lambda _: devices(), self._on_cameras)
        )
        self._lull = QTimer(self, singleShot=True, interval=_RETRAIN_DELAY_MS)
        self._lull.timeout.connect(lambda: self.train(self.speaker))

    @property
    def model(self) -> Model | None:
        return self.recogniser.model if self.recogniser else None

    @property
    def is_replay(self) -> bool:
        return isinstance(self.source, Replay)

    @property
    def is_reading(self) -> bool:
        """The demo speaker's model cannot read a stranger, so it is not tried unless asked for."""
        stranger = self.speaker.read_only and isinstance(self.source, Camera)
        return self.recogniser is not None and (self._chose_speaker or not stranger)

    @property
    def is_training(self) -> bool:
        return self._trainer.is_busy

    def start(self, speaker: str | None, source: Source | None) -> None:
        self.cameras = devices()
        self._watch.start()
        names, remembered = self.store.names(), str(self.settings.value("speaker", ""))
        self._chose_speaker = speaker is not None
        speaker = speaker or (remembered if remembered in names else next(iter(names), None))
        if source or self.cameras or (self._chose_speaker and speaker != DEMO):
            self.source = source or self.usual_camera()
            self._open(speaker or DEMO, play=True)
        else:
            self.replay()
            self._wants_camera = True

    def usual_camera(self) -> Camera:
        named = (each.index for each in self.cameras if each.name == self.settings.value("camera"))
        return Camera(next(named, None))

    def use_source(self, source: Source) -> None:
        self.source, self._wants_camera = source, False
        for each in self.cameras:
            if isinstance(source, Camera) and source.device == each.index:
                self.settings.setValue("camera", each.name)
        self._connect(play=True)

    def need_camera(self) -> None:
        if self.is_replay:
            self.use_source(self.usual_camera())

    def replay(self) -> None:
        self._wants_camera = self._chose_speaker = False
        self.source = Replay(())
        self._open(DEMO, play=True)

    def choose_speaker(self, name: str) -> None:
        if name != DEMO:
            self.settings.setValue("speaker", name)
            self.need_camera()
        self._chose_speaker = not self.is_replay
        self._open(name)

    def forget_speaker(self, name: str) -> None:
        """Let go of someone who is about to be erased, replaced or renamed."""
        self.speaker_forgotten.emit(name)
        if self.settings.value("speaker") == name:
            self.settings.remove("speaker")
        if self.speaker.name.casefold() == name.casefold():
            self._chose_speaker = False
            self._adopt(self.store.demo(), None)
            self._open(DEMO)

    def maps(self) -> dict[str, VisemeMap]:
        """The speaker's own: Bear's, then the user's."""
        return (self.model.maps if self.model else {}) | self.speaker.own_maps()

    def find_map(self, name: str) -> VisemeMap:
        return find_map(name, self.maps())

    def choose_map(self, viseme_map: VisemeMap | None) -> None:
        self.viseme_map = viseme_map
        if reader := self.live.feed.reader:
            reader.viseme_map = viseme_map

    def pause_reading(self, paused: bool) -> None:
        """While the wizard records, the lips are tracked and not read."""
        self._paused = paused
        self._connect()

    def train_later(self) -> None:
        self._lull.start()

    def train(self, speaker: Speaker, on_quick: Callable[[Model], None] | None = None) -> None:
        """Make `speaker` the current one, train a quick model, and refine it in the background."""
        self._lull.stop()
        if speaker is not self.speaker:
            self._loader.cancel()
            self.guest = speaker if speaker.is_guest else self.guest
            if not speaker.is_guest:
                self.settings.setValue("speaker", speaker.name)
            self.need_camera()
            self._adopt(speaker, None)

        def quick(report: Report) -> tuple[Trained, Model]:
            trained, earlier = retrain(speaker, report), speaker.stored_model()
            # A refined model still beats a quick one, unless it reads other words.
            if earlier and earlier.refinement and earlier.vocabulary == trained.model.vocabulary:
                return trained, earlier
            report(Progress("Ready", 1.0))
            speaker.save_model(trained.model)
            return trained, trained.model

        def on_trained(result: tuple[Trained, Model]) -> None:
            trained, usable = result
            self._adopt(speaker, Recogniser(usable))
            self._trainer.start(
                lambda report: refined(trained, report),
                on_refined,
                self.training_progressed.emit,
                background=True,
            )
            if on_quick:
                on_quick(trained.model)

        def refined(trained: Trained, report: Report) -> Recogniser:
            model = refine(trained, report)
            report(Progress("Refining", 1.0))
            speaker.save_model(model)
            return Recogniser(model)

        def on_refined(recogniser: Recogniser) -> None:
            self._adopt(speaker, recogniser)
            self.training_progressed.emit(None)

        self._trainer.start(
            quick, on_trained, self.training_progressed.emit, background=not on_quick
        )

    def stop_training(self) -> None:
        self._lull.stop()
        self._trainer.cancel()
        self.training_progressed.emit(None)

    def suspend(self) -> None:
        self._watch.stop()
        self._loader.cancel()
        self._finder.cancel()
        self.stop_training()
        self.live.feed.play(None)

    def _open(self, name: str, *, play: bool = False) -> None:
        """A speaker that will not open is a message, and the demo speaker stands in."""
        self.stop_training()
        play = play or self._loader.is_busy
        try:
            speaker = (
                self.guest if self.guest and self.guest.name == name else self.store.open(name)
            )
        except InputError as error:
            self.noticed.emit(str(error))
            speaker = self.store.demo()
        # A camera need not wait for the model. A video must, or its first words would go unread.
        if play and self.source and self.source.is_live:
            self._connect(play=True)
            play = False

        def load(report: Report = ignore) -> tuple[Recogniser | None, Replay | None]:
            model = speaker.stored_model()
            replay = Replay.of(speaker.tracks.unseen) if isinstance(speaker, DemoSpeaker) else None
            return Recogniser(model) if model else None, replay

        def on_loaded(loaded: tuple[Recogniser | None, Replay | None]) -> None:
            recogniser, replay = loaded
            self.source = replay if self.is_replay else self.source
            self._adopt(speaker, recogniser, play=play)
            model = self.model
            if model and is_current(speaker, model) and model.refinement:
                return
            if len(speaker.take_ids()) >= takes_needed(speaker.profile.vocabulary):
                self.train(speaker)

        self._loader.start(load, on_loaded)

    def _adopt(
        self, speaker: Speaker, recogniser: Recogniser | None, *, play: bool = False
    ) -> None:
        self.speaker, self.recogniser = speaker, recogniser
        try:
            self.viseme_map = self.viseme_map and self.find_map(self.viseme_map.name)
        except InputError:
            self.viseme_map = None
        self._connect(play=play)
        self.speakers_changed.emit()
        self.model_changed.emit()
        self.maps_changed.emit()

    def _connect(self, *, play: bool = False) -> None:
        recogniser = self.recogniser if self.is_reading and not self._paused else None
        self.live.feed.reader = Reader(recogniser, self.viseme_map) if recogniser else None
        if play:
            self.live.feed.play(self.source)
            self.source_changed.emit()

    def _on_cameras(self, cameras: list[Device]) -> None:
        if cameras != self.cameras:
            self.cameras = cameras
            if cameras and self._wants_camera:
                self._wants_camera = False
                self.start(None, None)
            self.source_changed.emit()

    def _on_training_failed(self, message: str) -> None:
        self.training_progressed.emit(None)
        self.training_failed.emit(message)
        self.noticed.emit(message)
