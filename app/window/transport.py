"""Pausing, scrubbing and replaying a video."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from lipwise.app.widgets.controls import button, label, row
from lipwise.app.window.session import Session
from lipwise.core.aliases import Seconds
from lipwise.core.reading.feed import ENDED, Sight
from lipwise.core.video.played import PlayedVideo

_STEPS = 25  # a second


class Transport(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._has_ended = session, False
        self.pause = button("Pause", self._toggle)
        self.replay = button("Replay", lambda: self._play(0.0, is_paused=False))
        self.slider, self._clock = (
            QSlider(Qt.Orientation.Horizontal),
            label(role="quiet", wrap=False),
        )
        self.slider.setAccessibleName("Place in the video")
        self.slider.setSingleStep(_STEPS // 5)
        self.slider.setPageStep(3 * _STEPS)
        self.slider.actionTriggered.connect(self._scrub)
        self.setLayout(row(self.pause, self.replay, (self.slider, 1), self._clock))
        session.sources.chosen.connect(self._on_source)
        session.live.sighted.connect(self._on_sight)
        self.hide()

    @property
    def _video(self) -> PlayedVideo | None:
        source = self._session.sources.current
        return source if isinstance(source, PlayedVideo) else None

    def _toggle(self) -> None:
        if video := self._video:
            is_playing = not (video.is_paused or self._has_ended)
            self._play(0.0 if self._has_ended else video.position, is_paused=is_playing)

    def _scrub(self) -> None:
        if video := self._video:
            self._play(self.slider.sliderPosition() / _STEPS, is_paused=video.is_paused)

    def _play(self, start: Seconds, *, is_paused: bool) -> None:
        if video := self._video:
            video.start, video.position, video.is_paused = start, start, is_paused
            self._session.live.feed.play(video)

    def _on_source(self) -> None:
        self.setVisible(self._video is not None)
        if video := self._video:
            self.slider.setMaximum(max(0, int(video.video.duration * _STEPS) - 1))

    def _on_sight(self, sight: Sight) -> None:
        if video := self._video:
            self._has_ended = sight.fault == ENDED
            self.pause.setText("Play" if video.is_paused or self._has_ended else "Pause")
            self._clock.setText(f"{video.position:.1f} s")
            if not self.slider.isSliderDown():
                place = round(video.position * _STEPS)
                self.slider.setMaximum(max(self.slider.maximum(), place))
                self.slider.setValue(place)
