import pytest
from PySide6.QtCore import Qt, QTimer

from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.units import spellings, transcript_of
from lipwise.core.speakers.sitting import Sitting
from lipwise.core.speakers.speaker import Profile
from lipwise.core.vocabulary import espeak
from tests import grid, puppet
from tests.stand_in import Puppeteer, Scripted, Sitter, Unplugged

ENTER = Qt.Key.Key_Return


def begin(qtbot, window, name, vocabulary_row, *, guest=False):
    """By keyboard, as far as the camera check."""
    window.show_page("Enrol")
    wizard = window.wizard
    wizard.welcome.guest.setChecked(guest)
    qtbot.keyClicks(window.focusWidget(), name)
    qtbot.keyClick(window.focusWidget(), ENTER)
    wizard.choice.vocabularies.setCurrentRow(vocabulary_row)
    qtbot.keyClick(window.focusWidget(), ENTER)
    assert wizard.currentWidget() is wizard.check
    return wizard


def test_from_the_first_page_to_live_reading(
    qtbot, open_window, wait, store, s1_recogniser, held_out, monkeypatch
):
    rows, refusals = grid.rows("s1-enrol-50"), []
    # The stand-in can say only the sentences that were filmed.
    filmed = [transcript_of(row.text.split(), grid.VOCABULARY) for row in rows]
    monkeypatch.setattr(
        "lipwise.app.pages.wizard.wizard.prompts_for", lambda speaker, count, focus: filmed[:count]
    )
    window, sitter = open_window(source=Unplugged()), Sitter(rows)
    session = window.session
    wizard = begin(qtbot, window, "Sam", 0)
    wizard.recorder.prompted.connect(sitter.prompt)

    def judge(sitting, outcome, judge=Sitting.judge):
        judge(sitting, outcome)
        if outcome.refusal:
            refusals.append(outcome.refusal)
            QTimer.singleShot(0, wizard.recorder.keep_button.click)

    monkeypatch.setattr(Sitting, "judge", judge)
    session.sources.use(Scripted(session.live, sitter))
    wait(lambda: "Good distance" in wizard.check.lines[0].text())
    qtbot.keyClick(window.focusWidget(), ENTER)
    wait(lambda: wizard.currentWidget() is wizard.result, 400)
    assert len(refusals) <= 2
    assert len(store.open("Sam").take_ids()) == 50
    shown = wizard.result.model.estimate.errors.word_error_rate

    qtbot.keyClick(window.focusWidget(), ENTER)
    sitter.prompt(filmed[1])
    wait(window.read_page.transcript.toPlainText)
    read = window.read_page.transcript.toPlainText().split()
    assert grid.word_errors(rows[1].text.split(), read).accuracy > 0.6
    session.live.feed.play(None)
    wait(lambda: session.speakers.model.refinement, 300)
    texts = [row.text for row in held_out[0]]
    ours, theirs = (
        grid.error_rate(r, texts, held_out[1])
        for r in (Recogniser(session.speakers.model), s1_recogniser)
    )
    print(f"wizard {ours:.3f}, enrol {theirs:.3f}, shown {shown:.3f}, refused {len(refusals)}")
    assert ours <= theirs + 0.02
    assert shown == pytest.approx(ours, abs=0.08)


def test_a_guest_leaves_nothing_on_disk(qtbot, open_window, wait, home, brief_refinement):
    window = open_window(source=Unplugged())
    wizard = begin(qtbot, window, "Secret", 4, guest=True)
    wizard.check.next.click()
    wait(lambda: wizard.recorder.sitting)
    Puppeteer(window.session.live).answer(wizard.recorder)
    wait(
        lambda: (
            window.session.speakers.model
            and window.session.speakers.model.refinement
            and window.session.speakers.current.is_guest
        )
    )
    window.shut_down()
    assert len(window.session.speakers.current.take_ids()) == 20
    assert wizard.result.model.personal.unseen
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_cancelled_enrolment_resumes_where_it_stopped(
    qtbot, open_window, wait, store, brief_refinement
):
    speaker = store.create(Profile("Pip", puppet.VOCABULARY, goal=8))
    speaker.update(add=puppet.recordings()[:5])
    window = open_window(source=Unplugged())
    window.show_page("Enrol")
    wizard, puppeteer = window.wizard, Puppeteer(window.session.live)
    assert "5 of 8" in wizard.welcome.resume.text()
    wizard.welcome.resume.click()
    wizard.check.next.click()
    wait(lambda: wizard.recorder.sitting)
    assert wizard.recorder.sitting.total == 3

    # Unplugged in mid-take, the same prompt waits.
    prompt, frames = wizard.recorder.sitting.prompt, iter(range(20))
    puppeteer.say(
        puppet.VOCABULARY.phonemes_of(spellings(prompt)), until=lambda: next(frames, None) is None
    )
    window.session.live.sighted.emit(Sight(puppeteer.now, fault="Unplugged"))
    assert wizard.recorder.sitting.prompt == prompt
    qtbot.keyClick(wizard.recorder, "p")
    puppeteer.say(["p", "aa"] * 3)
    assert wizard.recorder.sitting.is_practice
    qtbot.keyClick(wizard.recorder, "p")

    puppeteer.answer(wizard.recorder)
    wait(lambda: wizard.currentWidget() is wizard.result)
    assert sorted(" ".join(spellings(r.transcript)) for r in speaker.recordings()) == sorted(
        puppet.PHRASES * 2
    )


def test_an_existing_speaker_is_erased_only_when_asked(qtbot, open_window, pip, monkeypatch):
    window, answers = open_window("demo", Unplugged()), [False, True]
    monkeypatch.setattr("lipwise.app.pages.wizard.welcome.confirmed", lambda *_: answers.pop(0))
    window.show_page("Enrol")
    wizard = window.wizard
    wizard.welcome.name.setText("pip")
    wizard.welcome.agree.click()
    assert wizard.currentWidget() is wizard.welcome
    wizard.welcome.agree.click()
    wizard.choice.next.click()
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    assert (wizard.currentWidget(), len(pip.take_ids())) == (wizard.welcome, 8)


@pytest.mark.skipif(not espeak.is_installed(), reason="needs espeak-ng")
def test_own_words_need_no_new_recording(
    open_window, wait, store, pip, brief_refinement, monkeypatch
):
    asked = []
    monkeypatch.setattr(
        "lipwise.app.pages.wizard.wizard.confirmed",
        lambda _, question, action: asked.append(question) or True,
    )
    window = open_window("Pip", Unplugged())
    window._in_wizard(lambda wizard: wizard.change_vocabulary(window.session.speakers.current))
    choice = window.wizard.choice
    choice.own.text.setPlainText("turn (on|off")
    wait(lambda: "bracket" in choice.warning.text())
    assert not choice.next.isEnabled()
    choice.own.text.setPlainText("Siobhan\npat\nbat\nred hat")
    wait(choice.next.isEnabled)
    assert "“pat” and “bat”" in choice.warning.text()
    choice.own.sounds.item(0, 1).setText("sh ih v ao n")
    choice.next.click()
    wait(lambda: window.wizard.currentWidget() is window.wizard.result)
    assert store.open("Pip").stored_model().vocabulary.lexicon["siobhan"] == (
        "sh",
        "ih",
        "v",
        "ao",
        "n",
    )
    assert "siobhan" in window.wizard.result._unrecorded.text()
    assert "These will go" in asked[0]
