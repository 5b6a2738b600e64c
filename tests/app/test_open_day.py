import gc

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from lipwise.app.pages.open_day.attract import AGREE, CONSENT, INVITATION
from lipwise.app.pages.open_day.race import why
from lipwise.app.pages.open_day.set_up import SetUp
from lipwise.app.pages.open_day.settings import Settings
from lipwise.app.pages.open_day.stage import SKIP
from lipwise.app.pages.open_day.visit import PASS, PICK, RIGHT, SORRY
from lipwise.core.errors import InputError
from lipwise.core.face.film import Film
from lipwise.core.face.take import Mouth
from lipwise.core.open_day.deck import Deck, usual_entries
from lipwise.core.open_day.heat import Finish, winner
from lipwise.core.open_day.visitor import Visitor
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map
from tests import grid
from tests.stand_in import Puppeteer, Scripted, Unplugged
from tests.visiting import GRID_CARDS, Actor

ENTER = Qt.Key.Key_Return
NOD, SHAKE = 0, 1


@pytest.fixture
def screen(open_window, brief_refinement):
    screen = open_window(source=Unplugged(), open_day=True).open_day
    screen.warming.cancel()
    return screen


@pytest.fixture
def child(qtbot, screen, wait):
    """The drawn speaker, who does as the slides say. Time passes only when they let it."""
    screen.clock.stop()

    class Child(Puppeteer):
        def sit_down(self):
            self.say([], until=lambda: AGREE in screen.stage.slide.buttons, after=6)
            assert screen.stage.slide.line == CONSENT
            qtbot.keyClick(screen, ENTER)

        def mouth(self, card=None):
            slide, deck = screen.stage.slide, screen.settings.deck
            card = card or next(c for c in (*deck.cards, *deck.pair) if c.text == slide.aloud)
            self.say(card.phonemes, until=lambda: screen.stage.slide is not slide)

        def teach(self):
            while PASS in screen.stage.slide.buttons:
                self.mouth()
            while (slide := screen.stage.slide).work:
                wait(lambda: screen.tick(9) or screen.stage.slide is not slide)

    return Child(screen.live)


def headline(screen):
    return screen.stage.slide.headline


def test_a_whole_visit_with_a_real_face(screen, wait, clips, tmp_path, monkeypatch):
    # Otherwise the barely trained networks of `brief_refinement` race to take over in mid-trick.
    monkeypatch.setattr("lipwise.app.pages.open_day.visit.refine", lambda first, _: first.model)
    said = grid.phrase_clips(clips.rows("s1-enrol-650"), dict(GRID_CARDS), 3)
    secrets = [(text, said[text][2]) for text, _ in GRID_CARDS[:3]]
    screen.settings, actor = Settings(entries=GRID_CARDS), Actor(screen, said, secrets)
    films = []

    def watch():
        if headline(screen).startswith("Your lip map") and not films:
            films.extend(each.film.at(0).shape for each in screen.visit.visitor.shown)
        if not screen.stage.slide.until:
            assert not screen.grab().isNull()
        actor.play_along()
        return screen.day.visitors and not screen.visit

    screen.live.feed.play(actor)
    wait(watch, 240)
    story = "\n".join(text for text, _ in actor.slides)
    for part in ("I read 3 out of 3!", "Spot the difference", "Finish!", "Machine ✓", "lip map"):
        assert part in story, story
    assert (screen.day.visitors, screen.day.machine >= 2, len(films)) == (1, True, 16)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_stall_does_not_use_up_the_next_slide(screen):
    screen._ticked -= 60
    screen.answer(None)
    slide = screen.stage.slide
    screen.clock.timeout.emit()
    assert screen.stage.slide is slide


def test_a_visit_needs_no_hands_after_consent(screen, child):
    cards = screen.settings.deck.cards
    child.sit_down()
    child.teach()
    for card, gesture in zip(cards, (NOD, SHAKE), strict=False):
        child.mouth(card)
        assert (headline(screen).lower(), screen.stage.choice()) == (f"{card.text.lower()}!", RIGHT)
        screen.tick(1)
        child.gesture(gesture)
        child.say([], after=1)
    assert screen.stage.slide.line == "My score: ✓ ✗"
    seen = []
    while screen.visit:
        child.teach()
        seen.append(headline(screen))
        if screen.stage.slide.line.startswith("Which map"):
            child.mouth(screen.settings.deck.pair[0])
        screen.tick(60)
    assert {"Spot the difference", "Only you know who won!", "Your lip map. Take a photo!"} < {
        *seen
    }
    assert (screen.day.visitors, screen.day.people, screen.day.wins) == (1, 0, {})


def test_visitors_leave_nothing_behind(qtbot, screen, child, tmp_path):
    screen.settings = Settings(entries=usual_entries()[:2])
    for leave in (lambda: qtbot.keyClick(screen, "n"), lambda: child.leave(9), lambda: None):
        child.sit_down()
        child.teach()
        assert headline(screen) == PICK
        leave()
        child.change_face()
        child.say([], until=lambda: not screen.visit)
        assert (headline(screen), screen.visit) == (INVITATION, None)

    def is_gone():
        gc.collect()
        kept = [each for each in gc.get_objects() if type(each) in (Visitor, Film, Mouth)]
        return not [m for m in kept if type(m) is not Mouth or 0.1 < child.now - m.time < 99]

    qtbot.waitUntil(is_gone, timeout=20_000)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_card_is_passed_over_and_an_odd_one_is_asked_for_again(qtbot, screen, child):
    cards = screen.settings.deck.cards
    child.sit_down()
    child.mouth(screen.settings.deck.pair[0])
    qtbot.keyClick(screen, Qt.Key.Key_PageDown)
    child.leave(5)
    child.teach()
    assert headline(screen) == f"Once more: {cards[0].text}"
    odd = screen.visit.visitor.shown[0]
    child.teach()
    visitor = screen.visit.visitor
    assert [len(visitor.of(card)) for card in cards] == [2, 0, 2, 2, 2, 2]
    assert (headline(screen), odd in visitor.shown) == (PICK, False)


def test_every_step_can_be_skipped_by_a_click(qtbot, screen, child):
    def click(target):
        spot = screen.stage.targets()[target].center().toPoint()
        qtbot.mouseClick(screen.stage, Qt.MouseButton.LeftButton, pos=spot)

    child.sit_down()
    for _ in range(3):
        child.mouth()
    click(SKIP)
    child.teach()
    seen = []
    while screen.visit:
        seen.append(headline(screen))
        click(SKIP)
    assert seen == [PICK, "Now try to fool me!", "Your lip map. Take a photo!"]
    screen.tick(60)
    click(AGREE)
    click(SKIP)
    assert (headline(screen), screen.day.visitors) == (SORRY, 1)


def test_a_child_who_will_not_speak_is_let_go_kindly(screen, child):
    screen.settings = Settings(entries=usual_entries()[:2])
    child.sit_down()
    for again in (False, True) * 2:
        assert headline(screen).startswith("Again") == again
        screen.tick(9)
    assert headline(screen) == SORRY


def test_with_no_one_there_the_mirror_and_a_puzzle_take_turns(screen):
    seen = []
    for _ in range(4):
        seen.append(headline(screen))
        picture = screen.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        assert np.std(np.frombuffer(picture.constBits(), np.uint8)) > 20, "an empty screen"
        screen.tick(60)
    assert seen[:2] == [INVITATION, "B or P?"]
    assert (seen[2].endswith("They look the same!"), seen[3]) == (True, INVITATION)


def test_the_reason_given_is_true_of_the_maps():
    mouth, mouse = pair = Deck.of(usual_entries()).pair
    mine = VisemeMap("mine", phoneme_map().visemes)
    finishes = [Finish(mine, (mouth,), 3.0), Finish(pairing("lee", "lee"), pair, 0.0)]
    assert why(finishes, pair, mine) == (
        "Lee's map thinks that “th” and “s” look the same. Yours does not."
    )
    assert why(finishes, pair, pairing("lee", "lee")).endswith("So does yours.")
    assert (winner(finishes, mouth), winner(finishes, mouse)) == (finishes[0], None)


@pytest.mark.parametrize("texts", [["ice"], ["ice", "Ice!"], ["ice", "?"], ["ice", "no " * 11]])
def test_cards_that_cannot_be_played_are_refused(texts):
    with pytest.raises(InputError, match="Give"):
        Deck.of([(text, "") for text in texts])


def test_the_set_up_is_checked_and_remembered(qtbot, open_window):
    window = open_window(source=Unplugged())
    window.set_up_open_day()
    panel = window.findChild(SetUp)
    panel.entries[0][0].setText("ice cream")
    panel.start.click()
    assert "different phrase" in panel.fault.text()
    panel.entries[0][0].setText("<b>Good night")
    panel.length.setCurrentIndex(1)
    panel.start.click()
    kept = Settings.load(window.session.settings)
    assert (kept.is_full, kept.deck.cards[0].text) == (False, "<b>Good night")
    assert window.open_day.settings.deck == kept.deck
    window.session.settings.setValue("open-day", "{")
    assert Settings.load(window.session.settings) == Settings()


def test_only_the_chord_leaves(qtbot, open_window, wait, pip):
    window = open_window(source=Unplugged(), open_day=True)
    screen = window.open_day
    qtbot.keyClick(screen, Qt.Key.Key_Escape)
    for key in "q14":
        qtbot.keyClick(screen, key, Qt.KeyboardModifier.ControlModifier)
    assert (screen.isFullScreen(), window.isVisible()) == (True, False)
    assert window.session.speakers.model is None
    qtbot.keyClick(
        screen, "q", Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    assert (screen.isVisible(), window.isVisible()) == (False, True)
    wait(lambda: window.session.speakers.current.name == "Pip")


def test_real_faces_lean_in_look_away_and_change_seats(screen, wait, clips):
    first, second, onlooker = (
        grid.images(clips.rows(name)[0].video) for name in ("s2", "s33", "s31")
    )
    visiting = []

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
            visiting.append(screen.visit is not None)

    screen.live.sighted.connect(
        lambda _: visiting or AGREE not in screen.stage.slide.buttons or screen.answer(AGREE)
    )
    screen.live.feed.play(Scripted(screen.live, pictures()))
    wait(lambda: len(visiting) == 5)
    assert visiting == [True, True, True, True, False]
