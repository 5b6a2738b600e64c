"""What the pages share, and how the source, the speaker and their training bear on each other."""

from PySide6.QtCore import QObject, QSettings, Signal

from lipwise.app.window.live import Live
from lipwise.app.window.sources import Sources
from lipwise.app.window.speakers import GUEST, Speakers
from lipwise.app.window.training import Training
from lipwise.app.window.voice import Voice
from lipwise.core.errors import InputError
from lipwise.core.face.take import Take
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.replay import Replay
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers.speaker import DEMO, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.training.recording import NO_SITTING, Recording
from lipwise.core.video.camera import Camera
from lipwise.core.video.frames import Source
from lipwise.core.visemes.viseme_map import VisemeMap


class Session(QObject):
    noticed = Signal(str)
    speaker_forgotten = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store, self.live = Store(), Live(self)
        self.settings = QSettings(str(self.store.root / "window.ini"), QSettings.Format.IniFormat)
        self.sources = Sources(self, self.settings, self.tell)
        self.speakers = Speakers(self, self.store, self.tell)
        self.training = Training(self, self.tell)
        self.voice = Voice(self, self.settings)
        self._chose_speaker = self._wants_camera = self._paused = self._is_waiting = False
        self._is_started = False
        self.live.failed.connect(self.tell)
        self.sources.chosen.connect(self._play)
        self.sources.cameras_changed.connect(self._on_cameras)
        self.speakers.chosen.connect(self._on_speaker)
        self.speakers.model_changed.connect(self._on_model)
        self.speakers.outdated.connect(self.training.begin)
        self.training.trained.connect(lambda latest, best: self.speakers.improve(best))
        self.training.lull.timeout.connect(self.catch_up)
        self.training.finished.connect(self.training.lull.start)

    @property
    def is_reading(self) -> bool:
        """The demo speaker's model cannot read a stranger, so it is not tried unless asked for."""
        stranger = self.speakers.current.read_only and isinstance(self.sources.current, Camera)
        return self.speakers.recogniser is not None and (self._chose_speaker or not stranger)

    def tell(self, message: str) -> None:
        self.noticed.emit(message)

    def start(self, speaker: str | None, source: Source | None) -> None:
        self._is_started = True
        self.sources.look()
        names, remembered = self.store.names(), str(self.settings.value("speaker", ""))
        self._chose_speaker = speaker is not None
        speaker = speaker or (remembered if remembered in names else next(iter(names), DEMO))
        if source or self.sources.cameras or (self._chose_speaker and speaker != DEMO):
            self._open(speaker)
            self.sources.use(source or self.sources.usual_camera())
        else:
            self.replay()
            self._wants_camera = True

    def replay(self) -> None:
        self._chose_speaker = False
        self._open(DEMO)
        self.sources.use(Replay(lambda: self.store.demo().tracks.replays()))

    def choose_speaker(self, name: str) -> None:
        if name not in (DEMO, GUEST):
            self.settings.setValue("speaker", name)
        if name != DEMO:
            self.sources.need_camera()
        self._chose_speaker = not self.sources.is_replay
        self._open(name)

    def forget_speaker(self, name: str) -> None:
        """Let go of someone who is about to be erased, replaced or renamed."""
        self.speaker_forgotten.emit(name)
        if self.settings.value("speaker") == name:
            self.settings.remove("speaker")
        if self.speakers.key.casefold() == name.casefold():
            self._chose_speaker = False
            self.speakers.adopt(self.store.demo(), None)
            self._open(DEMO)

    def choose_map(self, viseme_map: VisemeMap | None) -> None:
        was, self.speakers.viseme_map = self.speakers.viseme_map, viseme_map
        if was and not viseme_map:
            self.speakers.maps_changed.emit()
        if reader := self.live.feed.reader:
            reader.viseme_map = viseme_map

    def pause_reading(self, paused: bool) -> None:
        """While the wizard records, the lips are tracked and not read."""
        self._paused = paused
        self._connect()
        self.catch_up()

    def catch_up(self) -> None:
        """Train on any takes that the model has not seen, unless more are being recorded."""
        is_busy = self.training.is_busy or self.speakers.loader.is_busy
        if self._is_started and not (self._paused or is_busy):
            self.speakers.check()

    def train(self, speaker: Speaker) -> None:
        """Make `speaker` the current one, and train them while someone waits."""
        if not speaker.is_guest:
            self.settings.setValue("speaker", speaker.name)
        self.sources.need_camera()
        in_use = self.speakers.model if speaker is self.speakers.current else None
        self.training.begin(speaker, is_awaited=True, in_use=in_use)
        if speaker is not self.speakers.current:
            self.speakers.adopt(speaker, None)

    def use_model(self, model: Model | None) -> None:
        """The phrases have changed. With no model of them, one is trained."""
        self.training.cancel()
        if model:
            self.speakers.improve(Recogniser(model))
        self.training.lull.start() if model else self.catch_up()

    def learn_from(self, text: str, take: Take) -> str:
        """Keep a confirmed utterance: the one thing seen live that is ever stored. Gives its id."""
        speaker = self.speakers.current
        vocabulary = speaker.profile.vocabulary
        if speaker.read_only or not set(text.split()) <= set(vocabulary.lexicon):
            return ""
        try:
            transcript = transcript_of(text.split(), vocabulary)
            speaker.update(add=[recording := Recording.of(transcript, take, NO_SITTING)])
        except InputError as error:
            self.tell(str(error))
            return ""
        self.training.lull.start()
        return recording.id

    def suspend(self) -> None:
        self._is_started = False
        self.sources.watch.stop()
        self.speakers.loader.cancel()
        self.training.cancel()
        self.live.feed.play(None)

    def _open(self, name: str) -> None:
        """A speaker that will not open is a message, and the demo speaker stands in."""
        self.training.cancel()
        try:
            speaker = self.speakers.named(name)
        except InputError as error:
            self.tell(str(error))
            speaker = self.store.demo()
        self.speakers.open(speaker)

    def _play(self) -> None:
        source, self._wants_camera = self.sources.current, False
        # A camera need not wait for the model. A video must, or its first words would go unread.
        self._is_waiting = self.speakers.loader.is_busy and not (source and source.is_live)
        self._connect()
        self.live.feed.play(None if self._is_waiting else source)

    def _connect(self) -> None:
        recogniser = self.speakers.recogniser if self.is_reading and not self._paused else None
        self.live.feed.reader = Reader(recogniser, self.speakers.viseme_map) if recogniser else None

    def _on_model(self) -> None:
        if (reader := self.live.feed.reader) and self.speakers.recogniser:
            reader.successor, reader.viseme_map = self.speakers.recogniser, self.speakers.viseme_map
        else:
            self._connect()

    def _on_speaker(self) -> None:
        self._connect()
        if self._is_waiting:
            self._is_waiting = False
            self.live.feed.play(self.sources.current)

    def _on_cameras(self) -> None:
        if self.sources.cameras and self._wants_camera:
            self.start(None, None)
