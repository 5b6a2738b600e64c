import gc
import tracemalloc

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox

from lipwise.app.pages.open_day.attract import INVITATION
from lipwise.app.pages.open_day.screen import SORRY
from lipwise.app.pages.open_day.visit import CONSENT
from lipwise.core.face.take import Mouth
from lipwise.core.training.recording import Recording
from tests import grid
from tests.stand_in import Puppeteer, Scripted, Unplugged

ENTER = Qt.Key.Key_Return


@pytest.fixture
def screen(open_window):
    screen = open_window(source=Unplugged(), open_day=True).open_day
    screen.learn._linger.setInterval(0)
    return screen


def sit_down(qtbot, screen, visitor):
    visitor.say([], until=lambda: screen.scene is screen.hello, after=4)
    qtbot.keyClick(screen, ENTER)
    assert screen.hello.line.text() == CONSENT
    qtbot.keyClick(screen, ENTER)
    assert screen.scene is screen.enrol


def test_twenty_visitors_leave_nothing_behind(qtbot, screen, wait, tmp_path, brief_refinement):
    visitor, used = Puppeteer(screen.live), {}
    for number in range(20):
        sit_down(qtbot, screen, visitor)
        visitor.answer(screen.enrol.recorder)
        wait(lambda: screen.scene is screen.race)
        visitor.say(screen.race.model.vocabulary.phonemes_of(screen.race.prompts[0]), after=1)
        wait(lambda: screen.race.lanes.lanes[0].tally.words, 10)
        qtbot.keyClick(screen, ENTER)
        assert screen.card.board.tiles
        if number % 3 == 0:
            qtbot.keyClick(screen, "n")
        elif number % 3 == 1:
            visitor.leave(9)
        visitor.change_face()
        visitor.say([], until=lambda: screen.scene is screen.attract)
        assert (screen.scene, screen.race.model, screen.card.board.tiles) == (
            screen.attract,
            None,
            [],
        )
        if number == 15:
            tracemalloc.start()
        if number in (16, 19):
            gc.collect()
            used[number] = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used[19] - used[16] < 1_000_000, "one visitor's takes alone are 6 MB"
    assert not [
        each
        for each in gc.get_objects()
        if type(each) is Mouth and 0 < visitor.now - each.time < 99
    ]
    assert not [
        each
        for each in gc.get_objects()
        if type(each) is Recording and each.sitting > 10**9 and "choo" in dict(each.transcript)
    ]
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_failed_enrolment_ends_kindly(qtbot, screen):
    visitor = Puppeteer(screen.live)
    sit_down(qtbot, screen, visitor)
    visitor.say([], until=lambda: screen.scene is not screen.enrol, after=90)
    assert (screen.scene, screen.attract.headline.text()) == (screen.attract, SORRY)


def test_a_step_restarts_and_a_look_away_is_forgiven(qtbot, screen):
    visitor, recorder = Puppeteer(screen.live), screen.enrol.recorder
    sit_down(qtbot, screen, visitor)
    visitor.say([p for word in recorder.sitting.prompt for p in word.phonemes])
    visitor.leave(5)
    visitor.say([], after=1)
    assert (screen.scene, recorder.sitting.passed) == (screen.enrol, 1)
    qtbot.keyClick(screen, "r")
    assert recorder.sitting.passed == 0


def test_the_attract_loop_and_the_game_need_no_camera(qtbot, screen, wait):
    assert "chosen" in screen.attract.line.text()
    wait(lambda: screen.attract.lanes.lanes[0].reading)
    assert len({lane.reading.text for lane in screen.attract.lanes.lanes}) > 1
    qtbot.keyClick(screen, "b")
    for _ in range(2):
        qtbot.keyClick(screen, str(screen.game.round.answer + 1))
    assert screen.game.score[0] == 1
    qtbot.keyClick(screen, ENTER)
    assert screen.attract.headline.text() == INVITATION


def test_only_the_chord_leaves(qtbot, open_window, wait, pip):
    window = open_window(source=Unplugged(), open_day=True)
    screen = window.open_day
    assert not [
        w
        for kind in (QAbstractButton, QComboBox)
        for w in screen.findChildren(kind)
        if w.isVisibleTo(screen)
    ]
    qtbot.keyClick(screen, Qt.Key.Key_Escape)
    for key in "q14":
        qtbot.keyClick(screen, key, Qt.KeyboardModifier.ControlModifier)
    assert (screen.isFullScreen(), window.isVisible(), window.session.speakers.model) == (
        True,
        False,
        None,
    )
    qtbot.keyClick(
        screen, "q", Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    assert (screen.isVisible(), window.isVisible()) == (False, True)
    wait(lambda: window.session.speakers.current.name == "Pip")


def test_real_faces_lean_in_look_away_and_change_seats(screen, wait, clips):
    first, second, onlooker = (
        grid.images(clips.rows(name)[0].video) for name in ("s2", "s33", "s31")
    )
    scenes = []

    def room(sitter, behind):
        image = np.full((576, 1080, 3), 110, np.uint8)
        image[150:438, :360] = 110 if sitter is None else sitter
        image[:, 360:] = 110 if behind is None else behind.repeat(2, 0).repeat(2, 1)
        return image

    def pictures():
        for sitter, behind in (
            (first, None),
            (first[::-1], onlooker),
            ([None] * 125, onlooker * 2),
            (first, onlooker),
            (second, None),
        ):
            yield from map(room, sitter, behind or [None] * 125, strict=False)
            scenes.append(list(visits))

    visits = []
    screen._stack.currentChanged.connect(lambda: visits.append(screen.scene))
    screen.live.feed.play(Scripted(screen.live, pictures()))
    wait(lambda: len(scenes) == 5)
    assert scenes[3] == [screen.hello]
    assert scenes[4] == [screen.hello, screen.attract, screen.hello]
