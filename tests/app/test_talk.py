import sys
from dataclasses import replace
from itertools import product

import pytest
from PySide6.QtCore import Qt

from lipwise.app.pages.talk.board import TAKEN_BACK
from lipwise.app.pages.talk.voice_panel import VoicePanel
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.phrases import revise
from lipwise.core.vocabulary import espeak, phrase_book
from lipwise.core.vocabulary.building import vocabulary_from_lines
from tests import grid, puppet
from tests.stand_in import Puppeteer, Unplugged, judged

NOD, SHAKE = 0, 1
MESSAGE = "May I have an ice cream, Dr. Patel?"


@pytest.fixture
def window(open_window, pip, brief_refinement, monkeypatch):
    revise(pip, lambda old: phrase_book.added(old, f"Ice cream => {MESSAGE}", "ice cream"))
    # Otherwise the barely trained networks of `brief_refinement` race to replace Pip's model.
    with monkeypatch.context() as opening:
        opening.setattr("lipwise.app.window.speakers.is_outdated", lambda *_: False)
        window = open_window("Pip", Unplugged())
    window.show_page("Talk")
    return window


@pytest.fixture
def person(window):
    class Person(Puppeteer):
        def mouth(self, text, after=1.2):
            vocabulary = window.session.speakers.current.profile.vocabulary
            self.say(vocabulary.phonemes_of(text.split()), after=after)

        def mumble(self):
            """“Red hat”, or perhaps “big mouse”."""
            self.say([], after=0.2)
            (found,) = grid.read_take(
                window.session.speakers.recogniser, take := puppet.take("red hat")
            )
            sight = Sight(self.now, utterance=replace(found, runners_up=("big mouse",)), take=take)
            window.session.live.sighted.emit(judged(sight, words=(0.5, 0.5)))

    return Person(window.session.live)


def test_a_cue_is_spoken_in_full_and_a_shake_takes_it_back(window, person, spoken):
    board = window.talk_page.board
    person.mouth("ice cream")
    assert spoken == [MESSAGE] == [board.caption.text()]
    board.again.click()
    person.gesture(SHAKE)
    assert spoken == [MESSAGE, MESSAGE, TAKEN_BACK]
    assert {tone for _, tone in board.caption.words} == {"bad"}
    person.gesture(SHAKE)
    person.mouth("red hat", after=7)
    person.gesture(SHAKE)
    assert spoken[3:] == ["red hat"], "too late to take back"


def test_a_nod_takes_the_lit_candidate_which_is_learnt_until_undone(window, person, spoken, pip):
    board, before = window.talk_page.board, pip.take_ids()
    person.mumble()
    assert (spoken, board.choices.buttons[0].isChecked()) == ([], True)
    person.say([], until=board.choices.buttons[1].isChecked)
    person.gesture(NOD)
    (new,) = set(pip.take_ids()) - set(before)
    assert (spoken, spellings(pip.recording(new).transcript)) == (["big mouse"], ("big", "mouse"))
    board.unlearn.click()
    assert pip.take_ids() == before


def test_a_shake_or_time_dismisses_the_candidates(window, person, spoken):
    for dismiss in (lambda: person.gesture(SHAKE), lambda: person.say([], after=13)):
        person.mumble()
        assert window.talk_page.board.conversation.offered
        dismiss()
        assert (window.talk_page.board.conversation.offered, spoken) == ((), [])


def test_one_switch_chooses_takes_back_and_rests(qtbot, window, person, spoken, pip):
    board, before = window.talk_page.board, pip.take_ids()
    person.mumble()
    for pause in (0.2, 0.2, 6):
        qtbot.keyClick(board, Qt.Key.Key_Space)
        person.say([], after=pause)
    assert spoken == ["red hat", TAKEN_BACK, "big mouse"]
    assert len(pip.take_ids()) == len(before) + 1
    qtbot.keyClick(board, Qt.Key.Key_Space)
    assert board.listening.text() == "Not listening"


def test_asleep_nothing_is_read_but_the_wake_phrase(window, person, spoken, monkeypatch):
    # Closing the phrase book would start the same race as opening the window.
    monkeypatch.setattr("lipwise.app.window.speakers.is_outdated", lambda *_: False)
    page = window.talk_page
    page.board.book_wanted.emit()
    page.book.phrases.setCurrentRow(1)
    page.book.wake.click()
    page.book.closed.emit()
    assert len(page.board.tiles) == 3
    for text in ("blue train", "red hat", "ice cream"):
        person.mouth(text)
    person.mumble()
    person.gesture(NOD)
    assert (spoken, page.board.listening.isChecked()) == ([], False)
    assert window.read_page.transcript.toPlainText() == ""
    person.say([], after=1)
    for text in ("blue train", "red hat"):
        person.mouth(text)
    assert spoken == ["red hat"]


def test_tiles_and_typing_speak_and_the_page_fills_the_screen(qtbot, window, spoken):
    board = window.talk_page.board
    board.tiles[3].click()
    board.typed.setFocus()
    qtbot.keyClicks(board.typed, "ice cream")
    qtbot.keyClick(board.typed, Qt.Key.Key_Return)
    assert spoken == [MESSAGE, "ice cream"]
    board.full_screen_wanted.emit()
    assert (window.isFullScreen(), window.speaker_picker.isVisible()) == (True, False)
    window.show_page("Read")
    assert (window.isFullScreen(), window.speaker_picker.isVisible()) == (False, True)


def test_an_added_phrase_is_recorded_and_then_read(qtbot, window, person, spoken, pip, wait):
    page, before = window.talk_page, pip.take_ids()
    page.board.book_wanted.emit()
    page.book.text.setText("Happy birthday!")
    page.book.add()
    wait(lambda: page.recorder.sitting)
    assert page.recorder.prompt.text() == "Happy birthday!"
    models = []
    window.session.training.trained.connect(lambda latest, _: models.append(latest))
    person.answer(page.recorder)
    assert window.session.live.feed.reader is not None
    wait(lambda: models)
    assert (models[0].takes, models[0].lips) == ((), window.session.speakers.model.lips)
    page.book.closed.emit()
    person.say([], after=1)
    for text in ("happy birthday", "red hat"):
        person.mouth(text)
    assert spoken == ["Happy birthday!", "red hat"]
    assert (pip.take_ids()[:8], len(pip.take_ids())) == (before, 13)
    wait(lambda: not window.session.training.is_busy)
    page.board.book_wanted.emit()
    wait(lambda: "5 of 5" in page.book.phrases.item(4).text())


def test_a_removed_phrase_goes_at_once_and_can_come_back(window, person, spoken, pip, wait):
    page = window.talk_page
    page.board.book_wanted.emit()
    page.book.move_by(1)
    wait(lambda: page.book.phrases.currentRow() == 1)
    assert pip.refresh().vocabulary.lines[:2] == ("blue train", "red hat")
    page.book.remove()
    wait(lambda: page.book.phrases.count() == 3)
    page.book.closed.emit()
    person.say([], after=1)
    person.say(puppet.VOCABULARY.phonemes_of(["red", "hat"]))
    assert "red hat" not in (*spoken, *page.board.conversation.offered)
    page.book.undo.click()
    wait(lambda: len(page.board.tiles) == 4)
    assert (len(pip.refresh().vocabulary.lines), len(pip.take_ids())) == (4, 8)


def test_hasty_changes_are_made_in_turn(window, pip, spoken, wait):
    window.talk_page.board.book_wanted.emit()
    book = window.talk_page.book
    for _ in range(2):
        book.move_by(1)
    wait(lambda: book.phrases.currentRow() == 2)
    assert pip.refresh().vocabulary.lines == ("blue train", "big mouse", "red hat", "ice cream")
    book.remove()
    book.move_by(-1)
    wait(lambda: "has just been removed" in book.fault.text())
    book.closed.emit()
    for tile in window.talk_page.board.tiles:
        tile.click()
    assert spoken == ["blue train", "big mouse", MESSAGE]


def test_a_long_list_gets_all_its_tiles(window, pip, spoken, wait):
    many = vocabulary_from_lines("many", [" ".join(words) for words in product(*["bcdef"] * 3)])
    window.session.use_model(revise(pip, lambda old: many))
    wait(lambda: len(window.talk_page.board.tiles) == 125)
    window.talk_page.board.tiles[-1].click()
    assert spoken == ["f f f"]


def test_takes_are_watched_relabelled_and_deleted(window, pip, wait, monkeypatch):
    monkeypatch.setattr("lipwise.app.pages.talk.takes.confirmed", lambda *_: True)
    window.talk_page.board.book_wanted.emit()
    book = window.talk_page.book
    wait(lambda: book.takes.playing)
    assert book.advice.text() == "Record 3 more."
    book.takes.says.setCurrentIndex(1)
    book.takes.says.activated.emit(1)
    wait(lambda: book.takes.chosen.count() == 1)
    book.takes.delete()
    wait(lambda: book.standing.text() == "Not recorded.")
    said = [" ".join(spellings(each.transcript)) for each in pip.recordings()]
    assert (said.count("red hat"), said.count("blue train"), len(said)) == (0, 3, 7)


def test_own_words_open_with_the_phrases_and_name_what_will_go(window, pip, wait, monkeypatch):
    asked = []
    monkeypatch.setattr("lipwise.app.pages.wizard.wizard.confirmed", lambda *a: asked.append(a[1]))
    window.show_page("Enrol")
    window.wizard.change_vocabulary(pip)
    choice = window.wizard.choice
    assert choice.own.text.toPlainText().splitlines()[2:] == [
        "big mouse",
        f"Ice cream => {MESSAGE}",
    ]
    choice.own.text.setPlainText("red hat\nwet cat")
    wait(choice.next.isEnabled)
    choice.next.click()
    assert "“blue train”, “big mouse”" in asked[0]
    assert len(pip.refresh().vocabulary.lines) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="stands a shell script in for eSpeak NG")
def test_the_voice_is_remembered_and_can_be_cut_short(window, wait, tmp_path, monkeypatch):
    log = tmp_path / "log"
    (tmp_path / "espeak-ng").write_text(
        f'#!/bin/sh\nread t; echo "$* $t" >>{log}; exec /bin/sleep 60'
    )
    (tmp_path / "espeak-ng").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    voice = window.session.voice
    monkeypatch.setitem(vars(voice), "_system", None)
    panel = VoicePanel(window, voice, "fr", "")
    panel.voices.setCurrentIndex(1)
    panel.voices.activated.emit(1)
    panel.sliders["speed"].setValue(50)
    panel.sliders["volume"].setValue(40)
    for text in ("-w Salut", "never said"):
        voice.say(text, "fr")
    wait(log.exists, 10)
    voice.stop()
    voice.say("Pardon")
    wait(lambda: "Pardon" in log.read_text(), 10)
    voice.stop()
    assert log.read_text().splitlines() == [
        "-b 1 -v fr+f3 -s 82 -a 40 -w Salut",
        f"-b 1 -v {espeak.VOICE}+f3 -s 82 -a 40 Pardon",
    ]
