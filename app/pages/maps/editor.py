"""The Make a map tab."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from lipwise.app.pages.maps.editable_board import EditableBoard
from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.controls import (
    Bar,
    button,
    card,
    confirmed,
    file_to_open,
    label,
    picker,
    row,
)
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.map_saving import MAP_FILES, save_file
from lipwise.app.widgets.viseme_board import Tile, tiles_of
from lipwise.app.widgets.words import Words
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.speaker import MAX_NAME
from lipwise.core.studies.map_bench import BenchFold, bench_folds, cross_validated
from lipwise.core.training.folds import FOLDS
from lipwise.core.visemes.stories import title_of
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap, phoneme_map, read_map
from lipwise.core.vocabulary.phonemes import PHONEMES


class EditorTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.viseme_map = self._start = phoneme_map()
        self._folds: list[BenchFold] = []
        self._prepared_for: object = None
        self.board = EditableBoard()
        self.figure = Words(share=0.42)
        self.detail = label()
        self._bar = Bar()
        self.start_picker = picker("Start from", self._on_start, 16)
        self.name = QLineEdit("My map", maxLength=MAX_NAME)
        self.name.setAccessibleName("The map's name")
        self._preparer = Worker(self, self._on_failure)
        self._scorer = Worker(self, self._on_failure)
        side = card(
            label("Start from", "heading"),
            self.start_picker,
            label(
                "Drag a sound to another tile. Or use the arrow keys, with Space to lift and drop.",
                "quiet",
            ),
            (self.figure, 1),
            self._bar,
            self.detail,
            None,
            row((self.name, 1), button("Save", self.save)),
            row(button("Import…", self._import), button("Export…", self._export)),
            spacing=8,
        )
        self.setLayout(row((card((self.board, 1)), 3), (side, 1)))
        self.board.moved.connect(
            lambda phoneme, to: self._show(self.viseme_map.moved(phoneme, to or None))
        )

    def refresh(self, model: Model) -> None:
        speaker, first = self.session.speakers.current, not self.start_picker.count()
        refill_maps(
            self.start_picker,
            self.session.speakers.maps(),
            self.start_picker.currentData() or "lee+lee",
        )
        if (key := (speaker.name, model.takes, model.vocabulary)) != self._prepared_for:
            self._prepared_for, self._folds = key, []
            self._scorer.cancel()

            def prepare(report: Report) -> list[BenchFold]:
                folds = []
                for fold in bench_folds(speaker.tracked_takes(model), model.vocabulary):
                    folds.append(fold)
                    report(Progress("Preparing", len(folds) / FOLDS))
                return folds

            self._bar.show()
            self._preparer.start(
                prepare,
                self._on_prepared,
                lambda p: self._bar.show_share(p.fraction),
                background=True,
            )
        self._on_start() if first else self._show(self.viseme_map)

    def save(self) -> None:
        speaker = self.session.speakers.current
        named = replace(self.viseme_map, name=self.name.text().strip())
        taken = any(
            name.casefold() == named.name.casefold() != self._start.name.casefold()
            for name in speaker.own_maps()
        )
        if not taken or confirmed(self, f"Replace your map called {named.name}?", "Replace"):
            self._start = named = replace(named, name=self.session.speakers.save_map(named))
            self._show(named)
            self.start_picker.setCurrentIndex(max(0, self.start_picker.findData(named.name)))
            self.session.tell(f"{named.name} is saved, and is now in every list of maps.")

    def _on_prepared(self, folds: list[BenchFold]) -> None:
        self._folds = folds
        self._bar.hide()
        self._show(self.viseme_map)

    def _on_failure(self, message: str) -> None:
        self._bar.hide()
        self.figure.say("")
        self.detail.setText(message)

    def _on_start(self) -> None:
        self._start = self.session.speakers.find_map(self.start_picker.currentData())
        self._show(self._start)

    def _show(self, viseme_map: VisemeMap) -> None:
        self.viseme_map, folds, start = viseme_map, self._folds, self._start
        if model := self.session.speakers.model:
            tiles = tiles_of(replace(viseme_map, name=""), model, PHONEMES)
            spare = [] if tiles[-1].label == GARBAGE else [Tile(GARBAGE, ())]
            self.board.show_tiles([*tiles, *spare, Tile("", ())])
        self.figure.say("Measuring…" if folds or self._preparer.is_busy else "", "quiet")
        if folds:
            self._scorer.start(
                lambda _: [cross_validated(folds, m).accuracy for m in (viseme_map, start)],
                self._on_scored,
            )

    def _on_scored(self, accuracies: list[float]) -> None:
        now, before = accuracies
        self.figure.say(f"{now:.1%}", "accent")
        change = f"{100 * (now - before):+.1f} points against {title_of(self._start.name)}. "
        self.detail.setText(
            "of words right, by ten-fold cross-validation. "
            + change * (self.viseme_map.visemes != self._start.visemes)
        )

    def _import(self) -> None:
        if path := file_to_open(self, "Import a map", MAP_FILES):
            self._show(found := read_map(path))
            self.name.setText(found.name)

    def _export(self) -> None:
        save_file(self, replace(self.viseme_map, name=self.name.text()))
