"""The Race tab."""

from PySide6.QtWidgets import QCheckBox

from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import button, card, column, label, picker, row
from lipwise.app.widgets.lanes import Lanes
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.words import Words
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.model import Model
from lipwise.core.studies.race import MAX_LANES, USUAL_LANES, telling_sentences
from lipwise.core.visemes.catalogue import find_map

_SUGGESTIONS = 12


class RaceTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lanes, self.prompt, self._lead = Lanes(), Words(share=0.2), label(role="heading")
        self.pickers = [picker(f"Map of lane {n + 1}", self._on_maps, 10) for n in range(MAX_LANES)]
        self._suggestions: list[tuple[str, ...]] = []
        self._truth: tuple[str, ...] | None = None
        self._worker = Worker(self, session.tell)
        self._another = button("Another", self._suggest)
        self.scored = QCheckBox("I will say this: keep score")
        said = card(self._lead, (self.prompt, 1), self.scored, self._another)
        left = column((CameraView(session.live), 1), (said, 1))
        right = column(row(*((each, 1) for each in self.pickers), spacing=6), (self.lanes, 1))
        self.setLayout(row((left, 1), (right, 3)))
        session.live.sighted.connect(self._on_sight)
        session.sources.chosen.connect(self._on_change)

    def refresh(self, model: Model) -> None:
        own = self.session.speakers.maps()
        for each, usual in zip(self.pickers, USUAL_LANES, strict=True):
            refill_maps(each, own, each.currentData() if each.count() else usual, "(no lane)")
        for part in (self.scored, self._another):
            part.setVisible(not self.session.sources.is_replay)
        self._on_maps()

    def _on_maps(self) -> None:
        names = filter(None, (each.currentData() for each in self.pickers))
        own = self.session.speakers.maps()
        maps = [find_map(name, own) for name in names]
        self.lanes.set_maps(maps)
        if model := self.session.speakers.model:
            self._worker.start(
                lambda _: telling_sentences(model.vocabulary, maps, _SUGGESTIONS), self._on_found
            )

    def _on_found(self, suggestions: list[tuple[str, ...]]) -> None:
        self._suggestions, self._truth = suggestions, None
        self._suggest()

    def _suggest(self) -> None:
        self._suggestions = (
            self._suggestions[-1:] + self._suggestions[:-1]
            if self.prompt.text()
            else self._suggestions
        )
        reading = self.session.is_reading
        self._lead.setText("These maps disagree on" if reading else "Nothing is being read")
        advice = "Enrol, or choose the replay"
        self.prompt.say(
            " ".join(self._suggestions[0])
            if self._suggestions and reading
            else ""
            if reading
            else advice
        )

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible():
            return
        if sight.truth and sight.truth != self._truth:
            self._truth = sight.truth
            self._lead.setText("Really said")
            self.prompt.say(" ".join(sight.truth))
            self.lanes.wipe()
        if sight.utterance and sight.utterance.fits_vocabulary:
            promised = (
                self._suggestions[0] if self.scored.isChecked() and self._suggestions else None
            )
            self.lanes.race(sight.utterance, sight.truth or promised)
