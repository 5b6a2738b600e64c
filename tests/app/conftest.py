import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from lipwise.app.window.shell import Window


@pytest.fixture
def wait(qtbot):
    return lambda condition, seconds=90: qtbot.waitUntil(
        lambda: bool(condition()), timeout=1000 * seconds
    )


@pytest.fixture
def open_window(qtbot, wait, monkeypatch):
    """The real window, on a machine with no camera."""
    monkeypatch.setattr("lipwise.app.window.sources.devices", list)
    windows = []

    def opened(speaker=None, source=None, open_day=False):
        windows.append(window := Window(speaker, source))
        window.begin(open_day=open_day)
        shown = window.open_day or window
        with qtbot.waitActive(shown):
            shown.activateWindow()
        wait(lambda: open_day or window.session.speakers.model or window.speaker_picker.count())
        return window

    yield opened
    for window in windows:
        window.shut_down()
        for part in filter(None, (window.open_day, window)):
            part.hide()
            part.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
