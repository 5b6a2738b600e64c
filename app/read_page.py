"""The Read page."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QStackedWidget, QWidget

from lipwise.app.session import Session
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import (
    button,
    card,
    column,
    file_to_save,
    holder,
    label,
    picker,
    retitle,
    row,
    shortcut,
    text_box,
)
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.mouth_view import MouthView
from lipwise.app.widgets.sayable import sayable
from lipwise.app.widgets.traces import Traces
from lipwise.app.widgets.words import Words, marked
from lipwise.core.errors import InputError
from lipwise.core.language import espeak
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers.recording import NO_SITTING, Recording
from lipwise.core.tables import write_text
from lipwise.core.vision.patch import patch_to_bgr
from lipwise.core.vision.take import Take

_REJECTIONS_BEFORE_HINT = 3
_CORRECTIONS = 4
_MAX_LINES = 10_000


class ReadPage(QWidget):
    enrolment_wanted = Signal()
    rejections_mounted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._last: tuple[Utterance, Take] | None = None
        self._offered: tuple[str, ...] = ()
        self._rejections = 0
        self._truth: tuple[str, ...] | None = None
        self.camera, self.caption = CameraView(session.live), Words()
        self._mouth, self._mouth_title = MouthView(), label("What the model sees", "heading")
        self._traces = Traces(session.live)
        self._sayable, self.transcript = (
            text_box(name) for name in ("What can be said", "Transcript")
        )
        self.transcript.setMaximumBlockCount(_MAX_LINES)
        self.note = label(wrap=False)
        self.corrections = [button("", partial(self._correct, i)) for i in range(_CORRECTIONS)]
        self.map_picker = picker("Viseme map", self._on_map, 14)
        self.speak = QCheckBox("Speak aloud")
        self.speak.setEnabled(espeak.is_installed())
        self.speak.setToolTip("Say each result aloud. This needs eSpeak NG.")
        self._offer_text = label(role="lead")
        self._offer_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(
            None,
            button("Teach it my lips", self.enrolment_wanted.emit, "main"),
            button("Watch the replay", session.replay),
            None,
        )
        below = holder(row(None, self.note, *self.corrections, None, spacing=6))
        below.setFixedHeight(38)
        self._bottom = QStackedWidget()
        self._bottom.addWidget(card((self.caption, 1), below, margin=8, spacing=0))
        self._bottom.addWidget(card((self._offer_text, 1), choices))

        mouth = card(
            self._mouth_title,
            (self._mouth, 1),
            row(label("Map", "quiet", wrap=False), (self.map_picker, 1)),
        )
        saved = row(
            label("Transcript", "heading"),
            None,
            button("Copy", self._copy),
            button("Save…", self._save),
            spacing=6,
        )
        lower = row((mouth, 1), (card(saved, (self.transcript, 1), self.speak), 1))
        right = column(
            (card(label("What can be said", "heading"), (self._sayable, 1)), 2), (lower, 3)
        )
        left = column((self.camera, 8), (self._traces, 3))
        self.setLayout(column((row((left, 1), (right, 1)), 10), (self._bottom, 3)))
        for index in range(_CORRECTIONS):
            shortcut(self, f"Alt+{index + 1}", partial(self._correct, index))
        self._offer(())
        session.live.sighted.connect(self._on_sight)
        session.model_changed.connect(self._on_model)
        session.source_changed.connect(self._on_model)
        session.source_changed.connect(self._traces.clear)
        session.maps_changed.connect(self._on_maps)

    def _on_model(self) -> None:
        session, model = self._session, self._session.model
        self._bottom.setCurrentIndex(0 if session.is_reading or session.is_training else 1)
        stranger = "Everyone's lips move differently, so Lipwise must learn yours first."
        unfinished = (
            f"{session.speaker.name} has no model yet. Record some more, and it will be made."
        )
        self._offer_text.setText(stranger if session.speaker.read_only else unfinished)
        self._sayable.setPlainText(sayable(model.vocabulary) if model else "")
        self._last, self._rejections = None, 0
        self.caption.say(
            "" if session.is_replay else "Say something" if model else "Training…", "quiet"
        )
        self._offer(())
        self.note.clear()

    def _on_maps(self) -> None:
        chosen = self._session.viseme_map
        refill_maps(
            self.map_picker, self._session.maps(), chosen.name if chosen else "", "My best model"
        )

    def _on_map(self) -> None:
        name = self.map_picker.currentData()
        self._session.choose_map(self._session.find_map(name) if name else None)

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible():
            return
        self._show_mouth(sight)
        if sight.truth != self._truth:
            self._truth = sight.truth
            self.caption.say("")
            self.note.setText(
                f"Replay of a recording. Really said: {' '.join(sight.truth)}"
                if sight.truth
                else ""
            )
        if sight.utterance:
            self._settle(sight.utterance, sight.take)
        # A twitch after a result must not wipe it.
        elif len(words := sight.partial.words) > (self._last is not None):
            self.caption.say(" ".join(words), "quiet")

    def _show_mouth(self, sight: Sight) -> None:
        model = self._session.model
        if model and sight.parameters is not None:
            if sight.mouth:
                self._mouth.show_picture(model.portrait.draw(sight.parameters, zoom=3)[:, ::-1])
            else:
                self._mouth.show_lips(model.portrait.lips(sight.parameters))
        elif sight.truth is None:
            self._mouth.show_picture(
                patch_to_bgr(sight.mouth.patch)[:, ::-1] if sight.mouth else None
            )

    def _settle(self, utterance: Utterance, take: Take | None) -> None:
        self._last = (utterance, take) if take else None
        if utterance.accepted:
            self._rejections = 0
            self.caption.show_words(marked(utterance, self._truth))
            self.transcript.appendPlainText(utterance.text)
            if self.speak.isChecked():
                espeak.speak(utterance.text)
        else:
            self._rejections += 1
            self.caption.say("Not understood", "quiet")
            if self._rejections == _REJECTIONS_BEFORE_HINT and self._truth is None:
                self.rejections_mounted.emit()
        if self._truth is None:
            others = (
                utterance.runners_up
                if utterance.accepted
                else (utterance.text, *utterance.runners_up)
            )
            self._offer(others[:_CORRECTIONS] if take else ())
            ties = ["/".join([word.word, *word.ties]) for word in utterance.words if word.ties]
            tied = f"Alike under this map: {', '.join(ties)[:60]}" if ties else ""
            self.note.setText(tied or ("Did you say" if self._offered else ""))

    def _offer(self, sentences: tuple[str, ...]) -> None:
        """As many as there is room for."""
        room = self.width() - 200
        self._offered = sentences
        for index, choice in enumerate(self.corrections):
            retitle(choice, sentences[index] if index < len(sentences) else "")
            room -= choice.sizeHint().width() + 6
            choice.setVisible(
                index < len(sentences) and room > 300 * bool(self._session.viseme_map)
            )

    def _correct(self, index: int) -> None:
        """The one thing seen live that is ever stored."""
        speaker, model = self._session.speaker, self._session.model
        if index >= len(self._offered) or not self._last or not model:
            return
        (utterance, take), text = self._last, self._offered[index]
        if not speaker.read_only:
            try:
                speaker.add(
                    Recording.of(transcript_of(text.split(), model.vocabulary), take, NO_SITTING)
                )
            except InputError as error:
                self._session.noticed.emit(str(error))
                return
            self._session.train_later()
        lines = self.transcript.toPlainText().splitlines()
        self.transcript.setPlainText("\n".join(lines[:-1] if utterance.accepted else lines))
        self.transcript.appendPlainText(text)
        self.caption.say(text)
        self.note.setText(
            "Corrected." if speaker.read_only else "Corrected, and kept as a take to learn from."
        )
        self._offer(())
        if self.speak.isChecked():
            espeak.speak(text)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.transcript.toPlainText())

    def _save(self) -> None:
        if path := file_to_save(self, "Save the transcript", "transcript.txt", "Text (*.txt)"):
            try:
                write_text(path, self.transcript.toPlainText() + "\n")
            except InputError as error:
                self._session.noticed.emit(str(error))
