import gc
import itertools
import os
import shutil
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from lipwise.app.widgets.theme import is_dark
from lipwise.app.window.log import log_path, start_log
from lipwise.app.window.shell import PAGES
from lipwise.app.window.work import Worker
from lipwise.core.reading.feed import ENDED
from lipwise.core.recognition.units import spellings
from lipwise.core.video import camera
from lipwise.core.video.played import PAUSED, PlayedVideo
from lipwise.core.video.stream import NO_STREAM
from tests import grid
from tests.stand_in import Scripted, Unplugged, judged
from tests.stream import Stream


def test_a_video_is_read_into_the_caption(
    open_window, wait, s1_home, home, s1_recogniser, held_out
):
    shutil.copytree(s1_home, home)
    row = next(
        r
        for r, t in zip(*held_out, strict=True)
        if grid.read_take(s1_recogniser, t)[0].text == r.text
    )
    page = open_window("s1", PlayedVideo(row.video)).read_page
    wait(page.transcript.toPlainText)
    # A slow machine drops frames, which may cost the letter.
    assert grid.word_errors(row.text.split(), page.caption.text().split()).accuracy > 0.8
    page._copy()
    assert QApplication.clipboard().text() == page.caption.text()


def test_memory_and_results_hold_steady_through_the_window(open_window, wait, clips):
    pictures, used, frames = grid.images(clips.rows("s1-test")[0].video), [], itertools.count(1)

    def weigh(sight):
        """On the UI thread, so that no picture is half painted."""
        if next(frames) % len(pictures) == 0:
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])

    window = open_window("demo", Unplugged())
    window.session.live.sighted.connect(weigh)
    tracemalloc.start()
    window.session.sources.use(Scripted(window.session.live, pictures * 14))
    wait(lambda: window.read_page.camera.fault == ENDED, 200)
    tracemalloc.stop()
    lines = window.read_page.transcript.toPlainText().splitlines()
    assert (len(lines), lines[-2:]) == (14, lines[2:4])
    assert used[-1] < 1.05 * used[9], "by then the last 25 s of mouths are held"


def test_with_no_camera_the_demo_is_replayed_and_says_so(open_window, wait, demo):
    window = open_window()
    wait(window.read_page.transcript.toPlainText)
    said = spellings(demo.tracks.unseen[0].transcript)
    assert window.read_page.note.text().startswith("Replay")
    assert window.read_page.note.text().endswith(" ".join(said))
    assert grid.word_errors(said, window.read_page.caption.text().split()).accuracy > 0.6


def test_a_stranger_is_tracked_and_offered_enrolment(open_window, wait, clips):
    with Stream(grid.images(clips.rows("s31")[0].video)) as stream:
        window = open_window(source=camera.Camera(stream.url))
        feed = window.session.live.feed
        wait(lambda: feed.picture and feed.picture[1].mouth)
        assert feed.reader is None
        assert window.read_page._offer_text.isVisible()
    wait(lambda: window.read_page.camera.fault == NO_STREAM)


def test_one_click_corrects_a_result_and_nothing_else_is_stored(qtbot, misheard, pip):
    window, sight = misheard
    for _ in range(2):
        window.session.live.sighted.emit(sight)
    assert len(pip.take_ids()) == 8
    qtbot.mouseClick(window.read_page.corrections[0], Qt.MouseButton.LeftButton)
    assert window.read_page.transcript.toPlainText() == "red hat\nbig mouse"
    assert [spellings(each.transcript) for each in pip.recordings()][8:] == [("big", "mouse")]


def test_only_sure_results_are_spoken_and_only_when_asked(misheard, spoken):
    window, sight = misheard
    for window_speaks, chance in ((False, 1.0), (True, 0.0), (True, 0.2), (True, 1.0)):
        window.read_page.speak.setChecked(window_speaks)
        window.session.live.sighted.emit(judged(sight, in_vocabulary=chance))
    assert spoken == ["red hat"]
    assert window.read_page.transcript.toPlainText() == "red hat\nred hat"


def test_an_unsure_result_waits_to_be_chosen(qtbot, misheard, pip, spoken):
    window, sight = misheard
    page = window.read_page
    page.speak.setChecked(True)
    window.session.live.sighted.emit(judged(sight, in_vocabulary=0.2))
    shown = [each.accessibleName() for each in page.choices.buttons if each.isVisible()]
    assert shown == ["red hat?", "big mouse?"]
    assert (page.transcript.toPlainText(), spoken, len(pip.take_ids())) == ("", [], 8)
    qtbot.mouseClick(page.choices.buttons[1], Qt.MouseButton.LeftButton)
    assert (page.transcript.toPlainText(), spoken) == ("big mouse", ["big mouse"])
    assert [spellings(each.transcript) for each in pip.recordings()][8:] == [("big", "mouse")]


def test_a_strangers_choice_is_kept_only_if_they_ask(qtbot, misheard, pip):
    window, sight = misheard
    page = window.read_page
    window.session.live.sighted.emit(judged(sight, in_vocabulary=0.9, is_stranger=True))
    assert "Pip's model" in page.note.text()
    qtbot.mouseClick(page.choices.buttons[0], Qt.MouseButton.LeftButton)
    assert (page.transcript.toPlainText(), len(pip.take_ids())) == ("red hat", 8)
    qtbot.mouseClick(page.learn, Qt.MouseButton.LeftButton)
    assert [spellings(each.transcript) for each in pip.recordings()][8:] == [("red", "hat")]


@pytest.mark.parametrize(("delay", "caption"), [(0.5, "red hat"), (5.0, "Not understood")])
def test_a_grimace_straight_after_a_result_leaves_it(misheard, delay, caption):
    window, sight = misheard
    found = judged(sight, in_vocabulary=0.0).utterance
    words = tuple(replace(word, start=found.end + delay) for word in found.words)
    for each in (sight, replace(sight, utterance=replace(found, words=words))):
        window.session.live.sighted.emit(each)
    assert window.read_page.caption.text() == caption


def test_repeated_rejections_offer_a_tune_up(misheard, wait):
    window, sight = misheard
    for _ in range(3):
        assert not window.notice.isVisible()
        window.session.live.sighted.emit(judged(sight, in_vocabulary=0.0))
    window.notice.offer.click()
    wait(lambda: window.wizard.recorder.sitting)
    assert window.wizard.recorder.sitting.total == 5


def test_a_damaged_model_is_rebuilt_and_refined(open_window, wait, pip, brief_refinement):
    pip.folder.write({"model.npz": b"damaged"})
    session = open_window("Pip", Unplugged()).session
    wait(lambda: session.speakers.model and session.speakers.model.refinement)
    wait(lambda: not session.training.is_busy)
    assert pip.stored_model().refinement is not None


def test_a_workers_error_is_a_message_and_a_log(open_window, wait):
    start_log()
    window = open_window()
    Worker(window, window.notice.tell).start(lambda report: 1 / 0)
    wait(window.notice.isVisible)
    assert str(log_path()) in window.notice.message.text()
    assert "ZeroDivisionError" in log_path().read_text("utf-8")


def test_every_page_fits_720p_and_is_reached_by_keyboard(open_window, qtbot):
    window = open_window()
    for number, name in enumerate(PAGES, 1):
        qtbot.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert window._tabs[name].isChecked()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 660, "leaving room for a title bar and a panel"


def test_the_speaker_and_theme_are_remembered(open_window, wait, store, pip):
    store.create(replace(pip.profile, name="Abe"))
    first = open_window(source=Unplugged())
    first.session.choose_speaker("Pip")
    first._switch_theme()
    dark = is_dark()
    first.close()
    first.shut_down()
    assert (open_window(source=Unplugged()).session.speakers.current.name, is_dark()) == (
        "Pip",
        dark,
    )


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_the_program_ends_cleanly_in_the_middle_of_training(pip, home):
    """The quick model is stored, so the window starts refining it at once."""
    script = (
        "from lipwise.app.window.session import Session; from lipwise.app.cli import main\n"
        "start = Session.start\n"
        "def watched(self, *given):\n"
        "    self.training.progressed.connect(lambda now: print(now.stage, flush=True))\n"
        "    start(self, *given)\n"
        "Session.start = watched; main()"
    )
    command = [sys.executable, "-c", script, "--speaker", "Pip"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as program:
        assert "Refining\n" in program.stdout
        program.send_signal(signal.SIGTERM)
        assert (program.communicate(timeout=30)[1], program.returncode) == ("", 0)
    assert pip.stored_model() is not None


def test_a_video_is_paused_scrubbed_and_replayed(open_window, clips, wait):
    row = clips.rows("s1-enrol-50")[0]
    window = open_window("demo", video := PlayedVideo(row.video))
    bar, camera = window.transport, window.read_page.camera
    wait(lambda: video.position > 0)
    bar.pause.click()
    wait(lambda: camera.fault == PAUSED)
    bar.slider.triggerAction(bar.slider.SliderAction.SliderToMaximum)
    wait(lambda: camera.fault == PAUSED and bar.slider.value() == 74)
    assert (bar.pause.text(), video.position) == ("Play", pytest.approx(2.96))
    bar.replay.click()
    wait(lambda: row.text in window.read_page.transcript.toPlainText())
