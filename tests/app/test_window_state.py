"""What the window must not lose, or leave standing."""

import threading

import pytest
from PySide6.QtCore import Qt

from lipwise.core.reading.feed import ENDED, Sight
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.utterance import Partial
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers import updating
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.updating import is_outdated
from lipwise.core.video.played import PlayedVideo
from tests import grid, puppet
from tests.stand_in import Puppeteer, Scripted, Unplugged, judged


def watch(window, wait, pictures):
    """Play some pictures through the whole window, and give the utterances."""
    sights = []
    window.session.live.sighted.connect(sights.append)
    window.session.sources.use(Scripted(window.session.live, pictures))
    wait(lambda: sights and sights[-1].fault == ENDED)
    return [sight.utterance for sight in sights if sight.utterance]


@pytest.fixture(scope="module")
def twice(clips):
    """A sentence, a second and a half of stillness, and the sentence again."""
    row = clips.rows("s1-enrol-50")[0]
    pictures = grid.images(row.video)
    return row.text, [*pictures, *[pictures[-1]] * 12, *[pictures[0]] * 25, *pictures]


@pytest.mark.parametrize("frame", [22, 45, 125])
def test_a_new_model_takes_over_between_utterances(open_window, wait, twice, frame):
    (text, pictures), window, seen = twice, open_window("demo", Unplugged()), []
    speakers = window.session.speakers
    better = Recogniser(speakers.model)

    def on_sight(sight):
        seen.append(sight)
        if len(seen) == frame:
            window.session.training.trained.emit(better.model, better)

    window.session.live.sighted.connect(on_sight)
    found = watch(window, wait, pictures)
    assert window.read_page.transcript.toPlainText().splitlines() == [text, text]
    assert frame > 100 or found[1].recogniser is better


def test_a_new_model_leaves_the_caption_and_its_corrections(misheard, pip):
    window, sight = misheard
    page, model = window.read_page, window.session.speakers.model
    window.session.live.sighted.emit(sight)
    window.session.training.trained.emit(model, Recogniser(model))
    assert (page.caption.text(), page.corrections[0].isVisible()) == ("red hat", True)
    page.corrections[0].click()
    assert (page.transcript.toPlainText(), len(pip.take_ids())) == ("big mouse", 9)


def test_an_error_in_reading_costs_one_sentence(open_window, wait, twice, monkeypatch):
    (text, pictures), window, push, errors = (
        twice,
        open_window("demo", Unplugged()),
        Reader.push,
        [],
    )
    outcomes = iter([1] * 40 + [0] * 3)
    monkeypatch.setattr(Reader, "push", lambda *given: 1 / next(outcomes, 1) and push(*given))
    window.session.noticed.connect(errors.append)
    watch(window, wait, pictures)
    assert window.read_page.transcript.toPlainText() == text
    assert ["ZeroDivisionError" in each for each in errors] == [True]


def test_a_guest_and_a_stored_speaker_may_share_a_name(misheard, wait, pip, puppet_trained):
    window, sight = misheard
    guest, picker = Speaker.guest(Profile("Pip", puppet.VOCABULARY)), window.speaker_picker
    guest.update(model=puppet_trained.model)
    window.session.speakers.adopt(guest, window.session.speakers.recogniser)
    assert picker.currentText() == "Pip (guest)"
    for title, counts in (("Pip", (9, 0)), ("Pip (guest)", (9, 1))):
        picker.setCurrentText(title)
        picker.activated.emit(picker.currentIndex())
        wait(lambda: not window.session.speakers.loader.is_busy)
        window.session.training.cancel()
        window.session.live.sighted.emit(sight)
        window.read_page.corrections[0].click()
        assert (len(pip.take_ids()), len(guest.take_ids())) == counts


@pytest.fixture
def refining(open_window, wait, pip, monkeypatch, brief_refinement):
    """The wizard, in a training whose refinement waits for the event."""
    go, refine = threading.Event(), updating.refinements
    monkeypatch.setattr(updating, "refinements", lambda *given: go.wait() and refine(*given))
    window = open_window("Pip", Unplugged())
    window.show_page("Enrol")
    window.wizard.speaker = window.session.speakers.current
    window.wizard.recorder.finished.emit()
    yield window, window.wizard, go
    window.session.training.cancel()
    go.set()


def test_leaving_a_practice_does_not_abandon_refinement(qtbot, refining, wait, pip):
    window, wizard, go = refining
    wait(lambda: wizard.currentWidget() is wizard.result)
    wizard.result.practised.emit(("red", "hat"))
    wait(lambda: wizard.recorder.sitting)
    Puppeteer(window.session.live).say(
        [phoneme for word in wizard.recorder.sitting.prompt for phoneme in word.phonemes]
    )
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    go.set()
    wait(lambda: window.session.speakers.model.refinement and not window.session.training.is_busy)
    window.show_page("Read")
    wait(lambda: not is_outdated(pip, window.session.speakers.model))
    assert len(pip.stored_model().takes) == 9


@pytest.mark.parametrize("page", ["_learning", "result"])
def test_changing_speaker_during_training_frees_the_wizard(refining, wait, page):
    window, wizard, _ = refining
    wait(lambda: wizard.currentWidget() is getattr(wizard, page))
    window.session.choose_speaker("demo")
    wait(lambda: window.session.speakers.current.name == "demo")
    assert wizard.currentWidget() is wizard.welcome


def test_a_good_reading_withdraws_the_offer_of_help(misheard):
    window, sight = misheard
    for _ in range(3):
        window.session.live.sighted.emit(judged(sight, in_vocabulary=0.0))
    assert window.notice.isVisible()
    window.session.live.sighted.emit(sight)
    assert not window.notice.isVisible()
    window.session.tell("The disk is full.")
    window.session.live.sighted.emit(sight)
    assert window.notice.isVisible()


def test_the_race_knows_that_the_video_has_ended(open_window, wait, clips):
    window = open_window("demo", PlayedVideo(clips.rows("s1-test")[0].video))
    wait(lambda: window.read_page.camera.fault == ENDED)
    window.show_page("Maps")
    views = window.maps_page.findChildren(type(window.read_page.camera))
    assert {view.fault for view in views} == {ENDED}


def test_words_that_come_to_nothing_leave_the_caption(misheard):
    window, _ = misheard
    for sight, caption in (
        (Sight(1, partial=Partial(("red",))), "red"),
        (Sight(2), "Say something"),
    ):
        window.session.live.sighted.emit(sight)
        assert window.read_page.caption.text() == caption


def test_a_correction_leaves_the_transcript_at_its_end(misheard):
    window, sight = misheard
    for _ in range(40):
        window.session.live.sighted.emit(sight)
    window.read_page.corrections[0].click()
    transcript = window.read_page.transcript
    assert transcript.toPlainText().splitlines() == ["red hat"] * 39 + ["big mouse"]
    assert transcript.verticalScrollBar().value() == transcript.verticalScrollBar().maximum() > 0


def test_speaking_aloud_is_remembered(open_window):
    first = open_window(source=Unplugged())
    first.read_page.speak.setChecked(True)
    first.shut_down()
    assert open_window(source=Unplugged()).read_page.speak.isChecked()
