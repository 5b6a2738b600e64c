from dataclasses import replace

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from lipwise.app.window.shell import Window
from lipwise.core.reading.feed import Sight
from tests import grid, puppet
from tests.stand_in import Unplugged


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


@pytest.fixture
def misheard(open_window, pip):
    """The window, and a result with a runner-up."""
    window, take = open_window("Pip", Unplugged()), puppet.take("red hat", 40)
    window.session.training.cancel()
    (found,) = grid.read_take(window.session.speakers.recogniser, take)
    return window, Sight(9.0, utterance=replace(found, runners_up=("big mouse",)), take=take)


@pytest.fixture
def spoken(monkeypatch):
    """What would have been said aloud."""
    said = []
    monkeypatch.setattr("lipwise.app.window.voice.Voice.say", lambda _, text, *a: said.append(text))
    return said
