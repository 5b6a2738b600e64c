"""The main window: its pages, its pickers and its status line."""

import statistics
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from lipwise.app.pages.read import ReadPage
from lipwise.app.widgets.controls import (
    asked_text,
    button,
    column,
    file_to_open,
    holder,
    label,
    picker,
    refill,
    row,
    shortcut,
)
from lipwise.app.widgets.notation import use_notation
from lipwise.app.widgets.notice import Notice
from lipwise.app.widgets.theme import apply_theme, is_dark
from lipwise.app.window.session import Session
from lipwise.app.window.transport import Transport
from lipwise.app.window.work import Worker
from lipwise.core.corpus.lists import VIDEO_SUFFIXES
from lipwise.core.errors import InputError
from lipwise.core.progress import Progress
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.replay import Replay
from lipwise.core.video.camera import Camera, parse_camera
from lipwise.core.video.frames import Source
from lipwise.core.video.played import PlayedVideo

if TYPE_CHECKING:
    from lipwise.app.pages.maps.page import MapsPage
    from lipwise.app.pages.open_day.screen import OpenDay
    from lipwise.app.pages.speakers import SpeakersPage
    from lipwise.app.pages.talk.page import TalkPage
    from lipwise.app.pages.wizard.wizard import Wizard

PAGES = ("Read", "Enrol", "Maps", "Speakers", "Talk")
_FAILING = "Lipwise keeps failing to understand."
_VIDEOS = f"Videos ({' '.join(f'*{suffix}' for suffix in VIDEO_SUFFIXES)})"


class Window(QMainWindow):
    def __init__(self, speaker: str | None = None, source: Source | None = None) -> None:
        super().__init__()
        self.setWindowTitle("Lipwise")
        self._speaker, self._source = speaker, source  # as the command line gave them
        self.session = session = Session(self)
        self.open_day: OpenDay | None = None
        by_system = QGuiApplication.styleHints().colorScheme() != Qt.ColorScheme.Light
        apply_theme(dark=bool(session.settings.value("dark", by_system, bool)))
        use_notation(str(session.settings.value("notation")))
        self.notice, self.read_page, self._pages = Notice(), ReadPage(session), QStackedWidget()
        self._pages.addWidget(self.read_page)
        self._tabs = {name: button(name, partial(self.show_page, name), "tab") for name in PAGES}
        for number, (name, tab) in enumerate(self._tabs.items(), 1):
            tab.setCheckable(True)
            tab.setToolTip(f"Ctrl+{number}")
            shortcut(self, f"Ctrl+{number}", partial(self.show_page, name))
        shortcut(self, "Ctrl+Q", self.close)
        self.source_picker = picker("Camera or video", self._on_source, 17)
        self.speaker_picker = picker("Speaker", self._on_speaker, 10)
        self.status = label(role="quiet", wrap=False)
        self._training = label(role="quiet", wrap=False)
        self._rate = 0.0
        theme = button("◐", self._switch_theme)
        theme.setAccessibleName("Light or dark")
        theme.setToolTip("Light or dark")
        header = row(
            label("Lipwise", "brand"),
            row(*self._tabs.values(), spacing=2),
            None,
            self.source_picker,
            label("Speaker", "quiet", wrap=False),
            self.speaker_picker,
            button("Open day", self.set_up_open_day),
            theme,
        )
        self._surround = top, foot = holder(header), holder(row(self.status, None, self._training))
        self.transport = Transport(session)
        body = column(top, self.notice, (self._pages, 1), self.transport, foot, spacing=8)
        body.setContentsMargins(14, 10, 14, 6)
        self.setCentralWidget(holder(body))
        self.resize(1280, 720)
        if isinstance(geometry := session.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        session.noticed.connect(self.notice.tell)
        session.sources.chosen.connect(self._list_sources)
        session.sources.cameras_changed.connect(self._list_sources)
        session.speakers.list_changed.connect(self._list_speakers)
        session.training.progressed.connect(self._on_training)
        session.training.ended.connect(self._training.clear)
        session.live.sighted.connect(self._on_sight)
        self.read_page.enrolment_wanted.connect(partial(self.show_page, "Enrol"))
        self.read_page.rejections_mounted.connect(self._offer_help)
        self.read_page.rejections_ended.connect(partial(self.notice.withdraw, _FAILING))
        # This also lets Python see Ctrl+C while nothing else is happening.
        ticker = QTimer(self, interval=500)
        ticker.timeout.connect(self._show_status)
        ticker.start()
        self.show_page("Read")

    # The other pages are made when first wanted, which keeps the start quick.
    @cached_property
    def wizard(self) -> Wizard:
        from lipwise.app.pages.wizard.wizard import Wizard

        wizard = Wizard(self.session)
        wizard.finished.connect(partial(self.show_page, "Read"))
        return wizard

    @cached_property
    def maps_page(self) -> MapsPage:
        from lipwise.app.pages.maps.page import MapsPage

        page, speakers = MapsPage(self.session), self.session.speakers
        page.tiles.firming_wanted.connect(
            lambda: self._in_wizard(lambda wizard: wizard.firm_up(speakers.current, speakers.model))
        )
        return page

    @cached_property
    def speakers_page(self) -> SpeakersPage:
        from lipwise.app.pages.speakers import SpeakersPage

        return SpeakersPage(self.session, self._in_wizard)

    @cached_property
    def talk_page(self) -> TalkPage:
        from lipwise.app.pages.talk.page import TalkPage

        page = TalkPage(self.session)
        page.board.full_screen_wanted.connect(lambda: self._fill_screen(not self.isFullScreen()))
        shortcut(page, "Esc", partial(self._fill_screen, False))
        return page

    def begin(self, *, open_day: bool = False) -> None:
        if open_day:
            self.enter_open_day()
        else:
            self.show()
            self.session.start(self._speaker, self._source)
            # Someone who talks with it should not have to find the page each morning.
            if self.session.settings.value("talking", False, bool):
                self.show_page("Talk")

    def show_page(self, name: str) -> None:
        attributes = dict(
            zip(
                PAGES,
                ("read_page", "wizard", "maps_page", "speakers_page", "talk_page"),
                strict=True,
            )
        )
        page: QWidget = getattr(self, attributes[name])
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        for other, tab in self._tabs.items():
            tab.setChecked(other == name)
        self._tabs[name].setFocus()
        self._pages.setCurrentWidget(page)
        if name != "Talk":
            self._fill_screen(False)

    def _fill_screen(self, is_full: bool) -> None:
        for part in self._surround:
            part.setHidden(is_full)
        if is_full != self.isFullScreen():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def set_up_open_day(self) -> None:
        from lipwise.app.pages.open_day.set_up import SetUp
        from lipwise.app.pages.open_day.settings import Settings

        def start() -> None:
            panel.settings.save(self.session.settings)
            self.enter_open_day()

        owner = self if self.isVisible() or not self.open_day else self.open_day
        panel = SetUp(owner, Settings.load(self.session.settings))
        panel.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        panel.accepted.connect(start)
        panel.open()

    def enter_open_day(self) -> None:
        from lipwise.app.pages.open_day.screen import OpenDay
        from lipwise.app.pages.open_day.settings import Settings

        chosen = self.session.sources.current or self._source
        source = (
            self.session.sources.usual_camera()
            if chosen is None or isinstance(chosen, Replay)
            else chosen
        )
        self.session.suspend()
        if self.open_day is None:
            self.open_day = OpenDay(self.session.store.demo(), self.session.voice)
            self.open_day.left.connect(self._leave_open_day)
            self.open_day.set_up_wanted.connect(self.set_up_open_day)
        self.open_day.begin(source, Settings.load(self.session.settings))
        self.hide()

    def shut_down(self) -> None:
        self.session.suspend()
        self.session.voice.stop()
        for part in filter(None, (self, self.open_day)):
            for worker in part.findChildren(Worker):
                worker.cancel()
        if self.open_day:
            self.open_day.shut_down()
        self.session.live.feed.close(patience=0.5)
        self.session.settings.sync()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._fill_screen(False)
        self.session.settings.setValue("geometry", self.saveGeometry())
        self.session.settings.setValue("talking", self._tabs["Talk"].isChecked())
        event.accept()

    def _leave_open_day(self) -> None:
        self.show()
        source = self.session.sources.current
        self.session.start(
            self._speaker, self._source if isinstance(source, Replay | None) else source
        )

    def _in_wizard(self, action: Callable[[Wizard], None]) -> None:
        self.show_page("Enrol")
        action(self.wizard)

    def _offer_help(self) -> None:
        speaker, lead = self.session.speakers.current, _FAILING
        if speaker.read_only:
            why = "This model is of someone else's lips."
            self.notice.tell(f"{lead} {why}", "Enrol", partial(self.show_page, "Enrol"))
        else:
            why = f"If you are {speaker.name}, five prompts will tune it to today. If not, enrol."
            self.notice.tell(
                f"{lead} {why}", "Tune up", partial(self._in_wizard, lambda w: w.tune_up(speaker))
            )

    def _list_sources(self) -> None:
        source, cameras = self.session.sources.current, self.session.sources.cameras
        choices: list[tuple[str, object]] = [(each.name, each.index) for each in cameras]
        chosen: object = "replay"
        if isinstance(source, PlayedVideo):
            choices.append((source.video.path.name, chosen := "again"))
        elif isinstance(source, Camera) and source.device in [each.index for each in cameras]:
            chosen = source.device
        elif source and not self.session.sources.is_replay:
            stream = isinstance(source, Camera) and isinstance(source.device, str)
            choices.insert(0, ("Stream" if stream else "Any camera", chosen := "again"))
        others = [
            ("Replay of the demo", "replay"),
            ("Video file…", "video"),
            ("Stream address…", "stream"),
        ]
        refill(self.source_picker, choices + others, chosen)

    def _on_source(self) -> None:
        session, choice = self.session, self.source_picker.currentData()
        try:
            if choice == "replay":
                session.replay()
            elif (
                choice == "again"
                and session.sources.current
                and not isinstance(session.sources.current, Replay)
            ):
                session.sources.use(session.sources.current)
            elif choice == "video" and (path := file_to_open(self, "Play a video", _VIDEOS)):
                session.sources.use(PlayedVideo(path))
            elif choice == "stream" and (address := asked_text(self, "The stream's address:")):
                session.sources.use(Camera(parse_camera(address.strip())))
            elif isinstance(choice, int):
                session.sources.use(Camera(choice))
        except InputError as error:
            self.notice.tell(str(error))
        self._list_sources()

    def _list_speakers(self) -> None:
        speakers = self.session.speakers
        refill(self.speaker_picker, speakers.choices(), speakers.key)

    def _on_speaker(self) -> None:
        self.session.choose_speaker(self.speaker_picker.currentData())

    def _on_sight(self, sight: Sight) -> None:
        self._rate = sight.frame_rate

    def _on_training(self, progress: Progress) -> None:
        self._training.setText(f"{progress.stage}… {progress.fraction:.0%}")

    def _show_status(self) -> None:
        delays, parts = self.read_page.camera.delays, []
        if self.session.sources.is_replay:
            parts.append(
                "Replay of GRID corpus speaker 1, on sentences that the model was not trained on"
            )
        elif self._rate:
            parts.append(f"{self._rate:.0f} frames a second")
            parts += [f"{1000 * statistics.median(delays):.0f} ms delay"] if delays else []
        self.status.setText("  ·  ".join([*parts, "Nothing leaves this computer"]))

    def _switch_theme(self) -> None:
        self.session.settings.setValue("dark", not is_dark())
        apply_theme(dark=not is_dark())
