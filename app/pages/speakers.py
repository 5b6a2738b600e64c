"""The Speakers page."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.controls import (
    Bar,
    asked_text,
    button,
    card,
    column,
    confirmed,
    file_to_open,
    file_to_save,
    holder,
    label,
    listing,
    row,
)
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.corpus.lists import rows_of
from lipwise.core.progress import Progress, Report
from lipwise.core.speakers.exchange import SUFFIX, export_speaker, exported_name, import_speaker
from lipwise.core.speakers.listed import enrol_from_list
from lipwise.core.speakers.speaker import DEMO, Speaker
from lipwise.core.speakers.summary import Summary, summaries

if TYPE_CHECKING:
    from lipwise.app.pages.wizard.wizard import Wizard

_EXPORTS = f"Lipwise speakers (*{SUFFIX})"


class SpeakersPage(QWidget):
    def __init__(
        self, session: Session, in_wizard: Callable[[Callable[[Wizard], None]], None]
    ) -> None:
        super().__init__()
        self._session, self._store = session, session.store
        self._summaries: list[Summary] = []
        self.speakers = listing("Speakers")
        self._lister, self._worker = Worker(self, session.tell), Worker(self, self._on_end)
        self._use = button("Read this speaker", lambda: session.choose_speaker(self._name()))
        self.actions_by_name = {
            text: button(text, action)
            for text, action in (
                (
                    "Add more takes",
                    lambda: in_wizard(lambda wizard: wizard.resume(self._speaker())),
                ),
                (
                    "Tune up with five prompts",
                    lambda: in_wizard(lambda wizard: wizard.tune_up(self._speaker())),
                ),
                (
                    "Change vocabulary…",
                    lambda: in_wizard(lambda wizard: wizard.change_vocabulary(self._speaker())),
                ),
                ("Rename…", self._rename),
                ("Export…", self._export),
                ("Erase…", self._erase),
            )
        }
        self._stage, self._bar = label(wrap=False), Bar()
        self._busy = holder(row(self._stage, (self._bar, 1), button("Cancel", self._cancel)))
        self._busy.hide()
        self._side = card(
            label("This speaker", "heading"),
            self._use,
            *self.actions_by_name.values(),
            None,
            label("Someone new", "heading"),
            button("Import…", self._import),
            button("Enrol from a list of videos…", self._enrol),
            spacing=8,
        )
        where = label(f"Kept in {self._store.root}, where only you can read them.", "quiet")
        self.setLayout(
            column(
                label("Speakers", "title"),
                (row((self.speakers, 3), (self._side, 1)), 1),
                self._busy,
                where,
            )
        )
        self.speakers.currentRowChanged.connect(self._enable)
        session.speakers.list_changed.connect(self._refresh)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            # A summary opens every take, so the names do not wait for it.
            known = {each.name: each for each in self._summaries}
            self._show([known.get(name, Summary(name)) for name in (*self._store.names(), DEMO)])
            self._lister.start(lambda _: summaries(self._store), self._show)

    def _show(self, found: list[Summary]) -> None:
        chosen = self._name() or self._session.speakers.current.name
        names = [each.name for each in found]
        self.speakers.clear()
        self._summaries = found
        for each in found:
            about = "…" if each == Summary(each.name) else each.describe()
            self.speakers.addItem(f"{each.name}\n{about}")
        self.speakers.setCurrentRow(names.index(chosen) if chosen in names else 0)

    def _chosen(self) -> Summary:
        index = self.speakers.currentRow()
        return (
            self._summaries[index]
            if 0 <= index < len(self._summaries)
            else Summary("", fault="none")
        )

    def _name(self) -> str:
        return self._chosen().name

    def _speaker(self) -> Speaker:
        speakers = self._session.speakers
        return speakers.current if speakers.key == self._name() else self._store.open(self._name())

    def _enable(self) -> None:
        chosen = self._chosen()
        self._use.setEnabled(not chosen.fault)
        for text, action in self.actions_by_name.items():
            action.setEnabled(
                chosen.name not in ("", DEMO) and (not chosen.fault or text == "Erase…")
            )

    def _rename(self) -> None:
        old, was_current = self._name(), self._name() == self._session.speakers.key
        if new := asked_text(self, "The new name:", old):
            self._store.rename(old, new)
            self._session.forget_speaker(old)
            if was_current:
                self._session.choose_speaker(new)
            self._session.speakers.note_list()

    def _erase(self) -> None:
        name = self._name()
        if confirmed(self, f"Erase {name} and all their takes? This cannot be undone.", "Erase"):
            self._session.forget_speaker(name)
            self._store.remove(name)
            self._session.speakers.note_list()

    def _export(self) -> None:
        name = self._name()
        if path := file_to_save(self, "Export the speaker", f"speaker{SUFFIX}", _EXPORTS):
            notes: list[object] = [f"Exported to {path}."]
            self._run(lambda _: export_speaker(self._store, name, path, notes.append), notes)

    def _import(self) -> None:
        if not (path := file_to_open(self, "Import a speaker", _EXPORTS)):
            return
        name: str | None = exported_name(path)
        if name and self._store.has(name):
            name = asked_text(self, "That name is taken. Import them as:", name)
        if name:
            self._run(
                lambda report: import_speaker(self._store, path, name=name, report=report),
                [f"{name} is imported."],
                name,
            )

    def _enrol(self) -> None:
        path = file_to_open(
            self,
            "A list with the columns video and text",
            "Lists (*.csv *.tsv *.txt *.mlf *.srt *.vtt)",
        )
        if not path or not (name := asked_text(self, "Whose lips are they?")):
            return
        add = self._store.has(name)
        if add and not confirmed(
            self, f"{name} is enrolled already. Add these takes to theirs?", "Add them"
        ):
            return
        notes: list[object] = [f"{name} is enrolled."]
        self._run(
            lambda report: enrol_from_list(
                self._store,
                name,
                path,
                rows_of(path, name),
                add=add,
                warn=notes.append,
                note=notes.append,
                report=report,
            ),
            notes,
            name,
        )

    def _run(
        self, work: Callable[[Report], object], notes: list[object], then_use: str = ""
    ) -> None:
        def on_done(result: object) -> None:
            self._on_end(" ".join(map(str, notes)))
            if then_use:
                self._session.choose_speaker(then_use)

        self._side.setEnabled(False)
        self._busy.show()
        self._on_progress(Progress("Working", 0.0))
        self._worker.start(work, on_done, self._on_progress, background=True)

    def _on_progress(self, progress: Progress) -> None:
        self._stage.setText(f"{progress.stage}…")
        self._bar.show_share(progress.fraction)

    def _cancel(self) -> None:
        self._worker.cancel()
        self._on_end("")

    def _on_end(self, message: str) -> None:
        self._busy.hide()
        self._side.setEnabled(True)
        self._session.speakers.note_list()
        if message:
            self._session.tell(message)
