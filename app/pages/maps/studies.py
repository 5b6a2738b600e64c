"""The Study and Consonants tabs."""

from collections.abc import Sequence

from lipwise.app.figures import consonants, map_study
from lipwise.app.figures.chart import Chart
from lipwise.app.pages.maps.chart_view import ChartView
from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.controls import Bar, button, column, label, row
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.studies.consonants import ConsonantStudy, study_consonants
from lipwise.core.studies.map_study import MapStudy, study_of


class _StudyTab(Tab):
    """Runs when first shown, fills in as results come, and can be cancelled."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view, self.summary, self._bar = ChartView(), label(), Bar()
        self.toggle = button("", self._on_toggle)
        self._worker = Worker(self, self._on_failure)
        self._key: object = None
        self.header = row((self.summary, 1), self._bar, self.toggle)
        self._bar.setFixedWidth(160)
        self.setLayout(column(self.header, (self.view, 1)))

    def study(self, speaker: Speaker, model: Model, report: Report) -> object:
        raise NotImplementedError

    def present(self, study: object) -> tuple[str, Sequence[Chart]]:
        raise NotImplementedError

    def key(self, model: Model) -> object:
        return self.session.speakers.current.name, model.takes, model.vocabulary

    def refresh(self, model: Model) -> None:
        if self.key(model) != self._key:
            self._key, speaker = self.key(model), self.session.speakers.current
            self.view.show_charts(())
            self._worker.start(
                lambda report: self.study(speaker, model, report),
                self._on_done,
                self._on_progress,
                background=True,
            )
            self._on_progress(Progress("Starting", 0.0))

    def _on_toggle(self) -> None:
        if self._worker.is_busy:
            self._worker.cancel()
            self._on_failure("Cancelled. Any figure below is from the folds that had finished.")
        else:
            self._key = None
            self._on_change()

    def _on_progress(self, progress: Progress) -> None:
        self.summary.setText(f"{progress.stage}…")
        self._bar.show_share(progress.fraction)
        self._show_controls("Cancel")
        if progress.result:
            self.view.show_charts(self.present(progress.result)[1])

    def _on_done(self, study: object) -> None:
        text, charts = self.present(study)
        self.summary.setText(text)
        self.view.show_charts(charts)
        self._show_controls("")

    def _on_failure(self, message: str) -> None:
        self.summary.setText(message)
        self._show_controls("Run again")

    def _show_controls(self, action: str) -> None:
        self._bar.setVisible(self._worker.is_busy)
        self.toggle.setText(action)
        self.toggle.setVisible(bool(action))


class MapStudyTab(_StudyTab):
    def key(self, model: Model) -> object:
        return super().key(model), self.session.speakers.current.own_maps()

    def study(self, speaker: Speaker, model: Model, report: Report) -> MapStudy:
        return study_of(speaker, model, report)

    def present(self, study: object) -> tuple[str, Sequence[Chart]]:
        assert isinstance(study, MapStudy)
        return map_study.headline(study), map_study.charts([study])


class ConsonantsTab(_StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: ConsonantStudy | None = None
        self.use = button("Use the clusters as a map", self._save)
        self.header.addWidget(self.use)

    def study(self, speaker: Speaker, model: Model, report: Report) -> ConsonantStudy:
        return study_consonants(speaker.name, speaker.tracked_takes(model), report)

    def present(self, study: object) -> tuple[str, Sequence[Chart]]:
        assert isinstance(study, ConsonantStudy)
        self._found = study
        notes = [*consonants.findings(study), "Depth is estimated, not measured."]
        return " ".join(notes), consonants.charts(study)

    def _show_controls(self, action: str) -> None:
        super()._show_controls(action)
        self.use.setVisible(not action)

    def _save(self) -> None:
        if self._found:
            self.session.speakers.save_map(found := self._found.as_map())
            self.session.tell(f"“{found.name}”, with Lee's vowels, is now in every list of maps.")
