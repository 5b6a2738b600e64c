"""The steps of enrolment, and the ways into them."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from lipwise.app.pages.wizard.camera_check import CameraCheck
from lipwise.app.pages.wizard.choice import Choice
from lipwise.app.pages.wizard.result import Result
from lipwise.app.pages.wizard.welcome import Welcome
from lipwise.app.widgets.controls import button, column, confirmed, holder, label, row, shortcut
from lipwise.app.widgets.recorder import Recorder
from lipwise.app.widgets.training_view import TrainingView
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.progress import Progress
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import Transcript
from lipwise.core.speakers.firming import firming_prompts
from lipwise.core.speakers.sitting import PRACTICE, TUNE_UP, Sitting, prompts_for
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.training.trainer import MAX_TAKES, check_count, takes_needed
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.vocabulary.phrase_book import lost, some_of
from lipwise.core.vocabulary.vocabulary import Vocabulary

MORE_TAKES = 20
# Training is often quicker than its picture.
_LINGER_MS = 2200


class Wizard(QStackedWidget):
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.speaker: Speaker | None = None
        self._name, self._is_guest, self._changing = "", False, False
        self._on_ready: Callable[[], None] = lambda: None
        self.welcome = Welcome(session)
        self.choice = Choice()
        self.check = CameraCheck(session.live)
        self.recorder, self.training, self.result = Recorder(session.live), TrainingView(), Result()
        early = row(
            button("Stop for now (Esc)", self.cancel),
            label("Or hold the space bar while you speak.", "quiet", wrap=False),
            None,
            button("Finish early and train", self._train),
        )
        self._recording = holder(column((self.recorder, 1), early))
        self._learning = holder(
            column((self.training, 1), row(button("Cancel (Esc)", self.cancel), None))
        )
        for page in (
            self.welcome,
            self.choice,
            self.check,
            self._recording,
            self._learning,
            self.result,
        ):
            self.addWidget(page)
        self._worker = Worker(self, session.tell)
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(lambda: self.setCurrentWidget(self.result))
        self.welcome.agreed.connect(self._on_agreed)
        self.welcome.resumed.connect(self.resume)
        self.choice.chosen.connect(self._on_chosen)
        self.choice.backed.connect(self.cancel)
        self.check.passed.connect(lambda: self._on_ready())
        self.check.backed.connect(self.cancel)
        self.recorder.finished.connect(self._train)
        self.result.tried.connect(self._finish)
        self.result.practised.connect(lambda words: self._record(2 * len(words), focus=words))
        self.result.firmed.connect(lambda: self.firm_up(self.speaker, self.result.model))
        self.result.redone.connect(self._redo_misread)
        session.training.progressed.connect(self._on_progress)
        session.training.trained.connect(self._on_trained)
        session.training.failed.connect(self._on_failure)
        session.training.cancelled.connect(self._on_failure)
        session.speakers.chosen.connect(self._on_speaker)
        session.speaker_forgotten.connect(self._on_forgotten)
        shortcut(self, "Esc", self.cancel)
        Worker(self, session.tell).start(warm_up_training, background=True)

    def resume(self, speaker: Speaker) -> None:
        """Finish an enrolment that was cut short, or add to a whole one."""
        self.speaker, missing = speaker, speaker.profile.goal - len(speaker.take_ids())
        self._check_camera(
            lambda: self._record(missing if missing > 0 else MORE_TAKES, practice=PRACTICE)
        )

    def tune_up(self, speaker: Speaker) -> None:
        self.speaker = speaker
        self._record(TUNE_UP)

    def firm_up(self, speaker: Speaker | None, model: Model | None) -> None:
        self.speaker = speaker
        if model:
            self._sit(firming_prompts(model))

    def change_vocabulary(self, speaker: Speaker) -> None:
        self.speaker, self._changing = speaker, True
        self.choice.start_from(speaker.refresh().vocabulary)
        self.setCurrentWidget(self.choice)

    def cancel(self) -> None:
        """Back to the start. The takes are saved, so the first page offers to carry on."""
        if self.currentWidget() is self._learning:
            self._session.training.cancel()
        self._worker.cancel()
        self._linger.stop()
        self.recorder.begin(None)
        self.training.clear()
        self.welcome.name.clear()
        self.setCurrentWidget(self.welcome)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.pause_reading(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.pause_reading(False)

    def _on_agreed(self, name: str, is_guest: bool) -> None:
        self._name, self._is_guest, self._changing = name, is_guest, False
        self.choice.start_from(None)
        self.setCurrentWidget(self.choice)

    def _on_chosen(self, vocabulary: Vocabulary, count: int) -> None:
        if self._changing and self.speaker:
            going = lost(self.speaker.refresh().vocabulary, vocabulary)
            question = (
                f"These will go: {some_of(going)}.\n\nTheir takes are kept, "
                "and Undo in the Talk page's phrase book brings them back."
            )
            if not going or confirmed(self, question, "Replace"):
                self.speaker.update(vocabulary=vocabulary)
                self._train()
            return

        def begin() -> None:
            # Only now, so that turning back before this point erases no one.
            profile = Profile(self._name, vocabulary, count)
            if self._is_guest:
                self.speaker = Speaker.guest(profile)
            else:
                self._session.forget_speaker(self._name)
                self.speaker = self._session.store.create(profile, replace=True)
            self._session.speakers.note_list()
            self._record(count, practice=PRACTICE)

        self.speaker = None
        self._check_camera(begin)

    def _check_camera(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._session.sources.need_camera()
        self.setCurrentWidget(self.check)

    def _record(self, count: int, *, practice: int = 0, focus: Collection[str] = ()) -> None:
        if speaker := self.speaker:
            count = min(count, MAX_TAKES - len(speaker.take_ids()))
            if count <= 0:
                self._session.tell(f"A speaker can have {MAX_TAKES:,} takes at most.")
                return
            self._worker.start(
                lambda _: prompts_for(speaker, count, focus),
                lambda prompts: self._sit(prompts, practice),
            )

    def _redo_misread(self) -> None:
        if (speaker := self.speaker) and (model := self.result.model):
            misread = {r.id: r.transcript for r in speaker.recordings() if r.id in model.misread}
            self._sit(list(misread.values()), replacing=list(misread))

    def _sit(
        self, prompts: Sequence[Transcript], practice: int = 0, replacing: Sequence[str] = ()
    ) -> None:
        if self.speaker:
            self._session.sources.need_camera()
            self.setCurrentWidget(self._recording)
            self.recorder.begin(
                Sitting(self.speaker, prompts, practice=practice, replacing=replacing)
            )

    def _train(self) -> None:
        if not (speaker := self.speaker):
            return
        done, vocabulary = len(speaker.take_ids()), speaker.profile.vocabulary
        try:
            check_count(done, vocabulary)
        except InputError as error:
            self._session.tell(str(error))
            if done < takes_needed(vocabulary):
                self._record(max(speaker.profile.goal, takes_needed(vocabulary)) - done)
            return
        self.recorder.begin(None)
        speaker.update(goal=0)
        self.training.clear()
        self._session.train(speaker)
        self.setCurrentWidget(self._learning)

    def _on_progress(self, progress: Progress) -> None:
        if self.currentWidget() is self._learning and not self._linger.isActive():
            self.training.show_progress(progress)

    def _on_trained(self, model: Model) -> None:
        if self.currentWidget() in (self._learning, self.result):
            self.result.show_model(model)
        if self.currentWidget() is self._learning and not self._linger.isActive():
            self._linger.start()

    def _on_failure(self) -> None:
        if self.currentWidget() is self._learning:
            self.cancel()

    def _on_speaker(self) -> None:
        is_theirs = self.currentWidget() in (self._learning, self.result)
        if is_theirs and self._session.speakers.current is not self.speaker:
            self.cancel()

    def _on_forgotten(self, name: str) -> None:
        if self.speaker and self.speaker.name == name and not self.speaker.is_guest:
            self.speaker = None
            self.cancel()

    def _finish(self) -> None:
        self.cancel()
        self.finished.emit()
