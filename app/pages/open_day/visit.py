"""The scenes of one visitor, in order."""

from PySide6.QtCore import QTimer, Signal

from lipwise.app.pages.open_day.scene import Scene
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import card, column, row
from lipwise.app.widgets.lanes import Lanes
from lipwise.app.widgets.recorder import Recorder
from lipwise.app.widgets.sayable import as_prompt
from lipwise.app.widgets.traces import Traces
from lipwise.app.widgets.training_view import TrainingView
from lipwise.app.widgets.viseme_board import VisemeBoard
from lipwise.app.window.live import Live
from lipwise.app.window.work import Worker
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.reader import Reader
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.sitting import Sitting, prompts_for
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.updating import retraining
from lipwise.core.studies.race import CROWD_LANES, telling_sentences
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.vocabulary.vocabulary import load_vocabulary

CONSENT = "It keeps pictures of your mouth in memory only, and forgets them when you leave."
_DARES = ("Those are your lips! Open wide…", "Now smile…", "Now say “ooh”!")
_DARE_MS = 3300
_MOST_REFUSALS = 6
_NEXT_PROMPT_MS = 2500


class Hello(Scene):
    keys = "Enter: teach it my lips · B: beat the machine"

    def __init__(self, live: Live) -> None:
        super().__init__()
        self._traces, self._dares = Traces(live, for_a_crowd=True), iter(_DARES)
        self.lay_out("", (row((CameraView(live), 1), (self._traces, 1)), 20))
        self._timer = QTimer(self, interval=_DARE_MS)
        self._timer.timeout.connect(self._dare)
        self.has_asked = False

    def enter(self) -> None:
        self._dares, self.has_asked = iter(_DARES), False
        self.line.say("The lines follow how tall and how wide your lips are.", "quiet")
        self._dare()
        self._timer.start()

    def leave(self) -> None:
        self._timer.stop()

    def forget(self) -> None:
        self._traces.clear()

    def ask(self) -> None:
        self._timer.stop()
        self.has_asked = True
        self.headline.say("Teach it your lips in a minute? Press Enter to agree.", "accent")
        self.line.say(CONSENT)

    def _dare(self) -> None:
        self.headline.say(dare) if (dare := next(self._dares, None)) else self.ask()


class Enrol(Scene):
    keys = "Say each one, then keep still"
    recorded = Signal(object)
    failed = Signal()

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.vocabulary = load_vocabulary("party")
        self.recorder, self._refusals = Recorder(live, controls=False), 0
        self.setLayout(column(self.recorder))
        self.recorder.finished.connect(lambda: self.recorded.emit(self.recorder.sitting))
        self.recorder.refused.connect(self._on_refusal)

    def enter(self) -> None:
        guest, self._refusals = Speaker.guest(Profile("Visitor", self.vocabulary)), 0
        self.recorder.begin(Sitting(guest, prompts_for(guest, 2 * len(self.vocabulary.patterns))))

    def leave(self) -> None:
        self.recorder.begin(None)

    def _on_refusal(self) -> None:
        self._refusals += 1
        if self._refusals >= _MOST_REFUSALS:
            self.failed.emit()


class Learn(Scene):
    learnt = Signal(object)
    failed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.guest: Speaker | None = None
        self._view = TrainingView()
        self._worker = Worker(self, lambda message: self.failed.emit())
        self._linger = QTimer(self, singleShot=True, interval=_NEXT_PROMPT_MS)
        self._linger.timeout.connect(lambda: self.learnt.emit(self._model))
        self._model: Model | None = None
        self.setLayout(column(self._view))

    def enter(self) -> None:
        if guest := self.guest:
            self._worker.start(
                lambda report: next(retraining(guest, report)).latest,
                self._on_model,
                self._view.show_progress,
            )

    def leave(self) -> None:
        self._worker.cancel()
        self._linger.stop()
        self._view.clear()

    def forget(self) -> None:
        self.guest = self._model = None

    def _on_model(self, model: Model) -> None:
        self._model = model
        self._linger.start()


class OwnRace(Scene):
    keys = "Enter: see my map · B: beat the machine"

    def __init__(self, live: Live) -> None:
        super().__init__()
        self._feed, self.lanes = live.feed, Lanes()
        self.model: Model | None = None
        self.prompts: list[tuple[str, ...]] = []
        self.lay_out("", (row((CameraView(live), 1), (self.lanes, 3)), 20))
        self._pause = QTimer(self, singleShot=True, interval=_NEXT_PROMPT_MS)
        self._pause.timeout.connect(self._prompt)
        live.sighted.connect(self._on_sight)

    def enter(self) -> None:
        if model := self.model:
            maps = [find_map(name, model.maps) for name in CROWD_LANES]
            self.prompts = telling_sentences(
                model.vocabulary, maps, len(model.vocabulary.patterns) + 9
            )
            self.lanes.set_maps(maps)
            self._feed.reader = Reader(Recogniser(model))
            self._prompt()

    def leave(self) -> None:
        self._pause.stop()
        self._feed.reader = None

    def forget(self) -> None:
        self.model = None
        self.lanes.set_maps([])

    def _prompt(self) -> None:
        if self.model:
            self.headline.say(f"Now say: {as_prompt(self.prompts[0], self.model.vocabulary)}")
            self.line.say(
                "Four maps race to read you. The Bear maps were made from your own lips.", "quiet"
            )

    def _on_sight(self, sight: Sight) -> None:
        if not (sight.utterance and self._feed.reader) or self._pause.isActive():
            return
        if sight.utterance.fits_vocabulary:
            self.lanes.race(sight.utterance, self.prompts[0])
            self.prompts.append(self.prompts.pop(0))
            self._pause.start()
        else:
            self.line.say("It did not catch that. Try again!", "accent")


class Card(Scene):
    keys = "Enter: race again · B: beat the machine"

    def __init__(self) -> None:
        super().__init__()
        self.board = VisemeBoard()
        self.lay_out("Your own lip map", (card((self.board, 1)), 20))

    def show_model(self, model: Model) -> None:
        self.board.show_map(model.personal.viseme_map, model)
        self.line.say(
            "Sounds on one tile look alike on your lips. Take a photo: it is not kept!",
            "quiet",
        )

    def forget(self) -> None:
        self.board.show_tiles([])
