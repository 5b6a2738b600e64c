"""The Talk page itself: the last thing said, the phrases, and a line to type in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from lipwise.app.pages.talk.voice_panel import VoicePanel
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.choices import Choices, worded
from lipwise.app.widgets.controls import button, card, column, holder, label, retitle, row, shortcut
from lipwise.app.widgets.words import Toned, Words
from lipwise.app.window.session import Session
from lipwise.core.errors import InputError
from lipwise.core.face.gestures import Gestures
from lipwise.core.reading.conversation import Conversation, Said
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.verdict import CHOICES, Verdict
from lipwise.core.vocabulary.phrase import MAX_MESSAGE
from lipwise.core.vocabulary.vocabulary import Vocabulary

TAKEN_BACK = "Sorry, I did not mean that."
_COLUMNS, _MOST_TILES = 5, 200
# Making a tile is slow, so the page shows once it has this many, and the rest follow.
_TILES_AT_ONCE = 40


class Board(QWidget):
    book_wanted = Signal()
    full_screen_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._gestures = session, Gestures()
        self.conversation = talk = Conversation(self._on_said, self._on_taken_back)
        talk.is_listening = bool(session.settings.value("listening", True, bool))
        self.last, self._learnt, self._state = "", "", object()
        self.caption, self.hint = Words(share=0.5), label(role="lead", wrap=False)
        self.choices = Choices(partial(self._act, talk.choose), CHOICES + 1)
        self._result = QStackedWidget()
        self._result.addWidget(self.caption)
        self._result.addWidget(self.choices)
        self.listening = button("", self._toggle, "switch")
        self.listening.setCheckable(True)
        self.listening.setToolTip("F2")
        self.take_back = button("Take it back", partial(self._act, talk.take_back))
        self.unlearn = button("Do not learn from that", self._unlearn)
        self.typed = QLineEdit(placeholderText="Type anything else", maxLength=MAX_MESSAGE)
        self.typed.setProperty("role", "lead")
        self.typed.setAccessibleName("Type anything else")
        self.typed.returnPressed.connect(self._say_typed)
        self._lines: list[str] = []  # of the tiles
        self._made: list[tuple[QPushButton, Words]] = []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._no_tiles = Words(
            "Enrol with your own phrases, and they show here.", "quiet", share=0.1
        )
        self._tiles = QScrollArea(widgetResizable=True)
        self._tiles.setWidget(holder(column(self._grid, self._no_tiles, spacing=6)))
        self._tiles.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.again = button("Say it again", lambda: self._speak(self.last))

        below = holder(row((self.hint, 1), self.unlearn, self.take_back))
        below.setFixedHeight(38)
        side = column((CameraView(session.live), 1), self.listening)
        foot = row(
            (self.typed, 1),
            self.again,
            button("Phrases…", self.book_wanted.emit),
            button("Voice…", self._choose_voice),
            button("Full screen", self.full_screen_wanted.emit),
        )
        top = row((card((self._result, 1), below), 4), (side, 1))
        self.setLayout(column((top, 1), (self._tiles, 1), foot))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        keyed: list[tuple[str, Callable[[], object]]] = [
            ("Space", partial(self._act, talk.press)),
            ("F2", self._toggle),
            ("F3", self.again.click),
            ("F11", self.full_screen_wanted.emit),
            *((f"Alt+{n + 1}", partial(self._act, talk.choose, n)) for n in range(CHOICES + 1)),
        ]
        for keys, action in keyed:
            shortcut(self, keys, action)
        session.live.sighted.connect(self._on_sight)
        session.speakers.model_changed.connect(self._on_phrases)
        session.speakers.chosen.connect(self._start_afresh)

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._session.speakers.current.profile.vocabulary

    @property
    def tiles(self) -> list[QPushButton]:
        return [tile for tile, _ in self._made]

    def showEvent(self, event: QShowEvent) -> None:
        self._session.choose_map(None)
        self._on_phrases()
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.conversation.offered = ()

    def _start_afresh(self) -> None:
        self.conversation.offered, self.last, self._learnt = (), "", ""
        self.caption.say("")

    def _on_phrases(self) -> None:
        vocabulary, wake = self._vocabulary, self._session.speakers.current.profile.wake
        self.conversation.wake = wake if wake in vocabulary.lines else ""
        if self.isVisible():
            lines = [line for line in map(" ".join, vocabulary.phrases) if line != wake]
            self._lines = lines[:_MOST_TILES]
            self._lay_tiles()
        self._show()

    def _lay_tiles(self) -> None:
        vocabulary, made = self._vocabulary, self._made
        while len(made) > len(self._lines):
            self._grid.removeWidget(spare := made.pop()[0])
            spare.deleteLater()
        for index in range(len(made), len(self._lines))[:_TILES_AT_ONCE]:
            tile, words = worded(partial(self._say_tile, index), "tile")
            tile.setMinimumHeight(58)
            self._grid.addWidget(tile, *divmod(index, _COLUMNS))
            made.append((tile, words))
        for line, (tile, words) in zip(self._lines, made, strict=False):
            words.say(f"{vocabulary.pictures.get(line, '')} {vocabulary.phrase(line).written}")
            tile.setAccessibleName(words.text())
        self._no_tiles.setVisible(not made)
        if len(made) < len(self._lines):
            QTimer.singleShot(10, self, self._lay_tiles)

    def _say_tile(self, index: int) -> None:
        self._act(self.conversation.speak, Said(self._lines[index]))

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible() or sight.truth:
            return
        talk = self.conversation
        talk.advance(sight.time)
        if gesture := self._gestures.push(sight.time, sight.mouth):
            talk.see(gesture)
        if sight.utterance:
            talk.hear(sight.utterance, sight.take)
        self._show(sight.utterance is not None and sight.utterance.verdict is Verdict.NO)

    def _act(self, action: Callable[..., None], *arguments: object) -> None:
        action(*arguments)
        self._show()

    def _toggle(self) -> None:
        self._act(self.conversation.listen, not self.conversation.is_listening)

    def _say_typed(self) -> None:
        if text := self.typed.text().strip():
            self.typed.clear()
            self.setFocus()
            self._act(self.conversation.speak, Said(text, is_typed=True))

    def _on_said(self, said: Said) -> None:
        self._learnt = ""
        self._speak(said.text if said.is_typed else self._vocabulary.phrase(said.text).spoken)
        if said.utterance and said.take and not said.utterance.evidence.is_stranger:
            self._learnt = self._session.learn_from(said.text, said.take)

    def _speak(self, text: str) -> None:
        self.last = text
        self.caption.say(text)
        self._session.voice.say(text, self._vocabulary.language)

    def _on_taken_back(self) -> None:
        self._session.voice.stop()
        self._session.voice.say(TAKEN_BACK)
        self.caption.show_words(Toned(word, "bad") for word in self.last.split())
        self.last = ""
        self._unlearn()

    def _unlearn(self) -> None:
        try:
            if self._learnt:
                self._session.speakers.current.update(discard=[self._learnt])
        except InputError as error:
            self._session.tell(str(error))
        self._learnt = ""
        self._show()

    def _choose_voice(self) -> None:
        vocabulary = self._vocabulary
        sample = self.last or vocabulary.phrase(vocabulary.lines[0]).spoken[:80]
        VoicePanel(self, self._session.voice, vocabulary.language, sample).open()

    def _show(self, was_missed: bool = False) -> None:
        talk, vocabulary, reading = self.conversation, self._vocabulary, self._session.is_reading
        lit = talk.highlight() if talk.offered else None
        state = talk.is_listening, talk.offered, lit, talk.can_take_back, self._learnt, self.last
        if (state, reading, talk.wake) == self._state and not was_missed:
            return
        self._state = state, reading, talk.wake
        if talk.is_listening != self._session.settings.value("listening", True, bool):
            self._session.settings.setValue("listening", talk.is_listening)
        self.listening.setChecked(talk.is_listening)
        retitle(self.listening, "● Listening" if talk.is_listening else "Not listening")
        offered = [f"{vocabulary.phrase(text).written.rstrip('?')}?" for text in talk.offered]
        self.choices.offer([*offered, "None of these"] if offered else [], lit)
        self._result.setCurrentIndex(bool(offered))
        self.take_back.setVisible(bool(self.last) and talk.can_take_back)
        self.unlearn.setVisible(bool(self._learnt))
        self.again.setEnabled(bool(self.last))
        if not reading or self._session.sources.is_replay:
            hint = "Enrol, and choose a camera, to talk with your lips."
        elif offered:
            hint = "Nod, or press Space, when yours lights up. Shake for none."
        elif not talk.is_listening:
            wake = (
                f"Mouth “{vocabulary.phrase(talk.wake).written}”, or press"
                if talk.wake
                else "Press"
            )
            hint = f"{wake} Space, to start listening."
        elif talk.can_take_back:
            hint = "Shake your head to take it back."
        else:
            hint = "Not understood." if was_missed else "Mouth a phrase, or press one."
        self.hint.setText(hint)
