"""The Read page."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QCheckBox, QStackedWidget, QWidget

from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.choices import Choices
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
from lipwise.app.widgets.words import Toned, Words, marked, toned
from lipwise.app.window.session import Session
from lipwise.core.aliases import Seconds
from lipwise.core.errors import InputError
from lipwise.core.face.patch import patch_to_bgr
from lipwise.core.face.take import Take
from lipwise.core.files import write_file
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.verdict import CHOICES, Verdict
from lipwise.core.vocabulary.vocabulary import Vocabulary

_REJECTIONS_BEFORE_HINT = 3
_MAX_LINES = 10_000
# People smile or swallow once they have spoken, and that must not wipe what they said.
_AFTERWARDS: Seconds = 2.0


class ReadPage(QWidget):
    enrolment_wanted = Signal()
    rejections_mounted = Signal()
    rejections_ended = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._last: tuple[Utterance, Take] | None = None
        self._chosen = ""
        self._offered: tuple[str, ...] = ()
        self._settled: list[Toned] = []  # the caption, while no sentence is under way
        self._rejections, self._is_blank = 0, True
        self._truth: tuple[str, ...] | None = None
        self.camera, self.caption = CameraView(session.live), Words()
        self._mouth, self._mouth_title = MouthView(), label("What the model sees", "heading")
        self._traces = Traces(session.live)
        self._sayable, self.transcript = (
            text_box(name) for name in ("What can be said", "Transcript")
        )
        self.transcript.setMaximumBlockCount(_MAX_LINES)
        self.note = label(wrap=False)
        self.corrections = [button("", partial(self._choose, i)) for i in range(CHOICES)]
        self.choices, self.learn = Choices(self._choose), button("", self._keep)
        self._result = QStackedWidget()
        self._result.addWidget(self.caption)
        self._result.addWidget(self.choices)
        self.map_picker = picker("Viseme map", self._on_map, 14)
        self.speak = QCheckBox("Speak aloud")
        self.speak.setChecked(bool(session.settings.value("speak", False, bool)))
        self.speak.toggled.connect(partial(session.settings.setValue, "speak"))
        self.speak.setToolTip("Say each result aloud, in the voice that the Talk page sets.")
        self._offer_text = label(role="lead")
        self._offer_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(
            None,
            button("Teach it my lips", self.enrolment_wanted.emit, "main"),
            button("Watch the replay", session.replay),
            None,
        )
        below = holder(row(None, self.note, *self.corrections, self.learn, None, spacing=6))
        below.setFixedHeight(38)
        self._bottom = QStackedWidget()
        self._bottom.addWidget(card((self._result, 1), below, margin=8, spacing=0))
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
        for index in range(CHOICES):
            shortcut(self, f"Alt+{index + 1}", partial(self._choose, index))
        self._offer(None)
        session.live.sighted.connect(self._on_sight)
        session.speakers.model_changed.connect(self._on_model)
        session.speakers.chosen.connect(self._start_afresh)
        session.sources.chosen.connect(self._start_afresh)
        session.sources.chosen.connect(self._traces.clear)
        session.speakers.maps_changed.connect(self._on_maps)

    def _on_model(self) -> None:
        session = self._session
        speaker, model = session.speakers.current, session.speakers.model
        self._bottom.setCurrentIndex(0 if session.is_reading or session.training.is_busy else 1)
        stranger = "Everyone's lips move differently, so Lipwise must learn yours first."
        unfinished = f"{speaker.name} has no model yet. Record some more, and it will be made."
        self._offer_text.setText(stranger if speaker.read_only else unfinished)
        self._sayable.setPlainText(sayable(model.vocabulary) if model else "")
        if self._is_blank:
            waiting = "Say something" if model else "Training…"
            self._show(toned("" if session.sources.is_replay else waiting, "quiet"))

    def _start_afresh(self) -> None:
        self._last, self._rejections, self._is_blank = None, 0, True
        self._offer(None)
        self.note.clear()
        self._on_model()
        self.rejections_ended.emit()

    def _on_maps(self) -> None:
        chosen = self._session.speakers.viseme_map
        refill_maps(
            self.map_picker,
            self._session.speakers.maps(),
            chosen.name if chosen else "",
            "My best model",
        )

    def _on_map(self) -> None:
        name = self.map_picker.currentData()
        self._session.choose_map(self._session.speakers.find_map(name) if name else None)

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible():
            return
        self._show_mouth(sight)
        if sight.truth != self._truth:
            self._truth = sight.truth
            self._show([])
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
        else:
            self.caption.show_words(self._settled)

    def _show(self, words: list[Toned]) -> None:
        self._settled = words
        self.caption.show_words(words)

    def _show_mouth(self, sight: Sight) -> None:
        if (reader := self._session.live.feed.reader) and sight.parameters is not None:
            drawn = reader.recogniser.model.portrait.draw(sight.parameters, zoom=3)
            self._mouth.show_picture(drawn[:, ::-1] if sight.mouth else drawn)
        elif sight.truth is None:
            self._mouth.show_picture(
                patch_to_bgr(sight.mouth.patch)[:, ::-1] if sight.mouth else None
            )

    def _settle(self, utterance: Utterance, take: Take | None) -> None:
        earlier = self._last[0] if self._last and utterance.verdict is Verdict.NO else None
        is_soon = earlier and 0 < utterance.start - earlier.end < _AFTERWARDS
        if earlier and is_soon and earlier.verdict is not Verdict.NO:
            self._show(self._settled)
            return
        self._last, self._is_blank = (utterance, take) if take else None, False
        self._rejections = 0 if utterance.accepted else self._rejections + 1
        self._offer(utterance if take else None)
        if utterance.accepted:
            is_plain = utterance.written == utterance.text
            self._show(marked(utterance, self._truth) if is_plain else toned(utterance.written))
            self._say(utterance.text, utterance.vocabulary)
            self.rejections_ended.emit()
        else:
            unsure = utterance.verdict is Verdict.UNSURE
            self._show(toned("Not sure" if unsure else "Not understood", "quiet"))
        if self._truth is None:
            self.note.setText(self._note_on(utterance))
            if self._rejections == _REJECTIONS_BEFORE_HINT:
                self.rejections_mounted.emit()

    def _note_on(self, utterance: Utterance) -> str:
        if utterance.evidence.is_stranger:
            name = self._session.speakers.current.name
            return f"This is {name}'s model, and the face looks different."
        if utterance.verdict is Verdict.UNSURE and self._offered:
            return "Choose what you said, or say it again."
        ties = ["/".join([word.word, *word.ties]) for word in utterance.words if word.ties]
        if ties and utterance.accepted:
            return f"Alike under this map: {', '.join(ties)[:60]}"
        return "Did you say" if self._offered else ""

    def _offer(self, utterance: Utterance | None) -> None:
        """Candidates in the caption's place, or as many corrections below it as will fit."""
        self._offered = utterance.choices if utterance else ()
        written = [utterance.vocabulary.phrase(t).written for t in self._offered if utterance]
        corrections = written if utterance and utterance.accepted else []
        self.choices.offer([] if corrections else [f"{text.rstrip('?')}?" for text in written])
        self._result.setCurrentIndex(bool(self._offered) and not corrections)
        self.learn.hide()
        room = self.width() - 200
        for index, choice in enumerate(self.corrections):
            retitle(choice, corrections[index] if index < len(corrections) else "")
            room -= choice.sizeHint().width() + 6
            choice.setVisible(
                index < len(corrections) and room > 300 * bool(self._session.speakers.viseme_map)
            )

    def _choose(self, index: int) -> None:
        if index >= len(self._offered) or not self._last:
            return
        utterance = self._last[0]
        text = self._chosen = self._offered[index]
        speaker = self._session.speakers.current
        if utterance.accepted:
            last_line = QTextCursor(self.transcript.document().lastBlock())
            last_line.select(QTextCursor.SelectionType.BlockUnderCursor)
            last_line.removeSelectedText()
        self._offer(None)
        self._show(toned(utterance.vocabulary.phrase(text).written))
        self._say(text, utterance.vocabulary)
        if speaker.read_only:
            self.note.clear()
        elif utterance.evidence.is_stranger:
            self.note.setText(f"Not kept, since this may not be {speaker.name}.")
            retitle(self.learn, f"I am {speaker.name}: learn from it")
            self.learn.show()
        else:
            self._keep()

    def _keep(self) -> None:
        if self._last and self._session.learn_from(self._chosen, self._last[1]):
            self.learn.hide()
            self.note.setText("Kept as a take to learn from.")

    def _say(self, line: str, vocabulary: Vocabulary) -> None:
        text = vocabulary.phrase(line).spoken
        self.transcript.appendPlainText(text)
        self.transcript.moveCursor(QTextCursor.MoveOperation.End)
        if self.speak.isChecked():
            self._session.voice.say(text, vocabulary.language)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.transcript.toPlainText())

    def _save(self) -> None:
        if path := file_to_save(self, "Save the transcript", "transcript.txt", "Text (*.txt)"):
            try:
                write_file(path, self.transcript.toPlainText() + "\n")
            except InputError as error:
                self._session.tell(str(error))
