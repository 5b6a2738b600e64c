import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt

from lipwise.app.widgets.map_saving import write_picture
from lipwise.app.widgets.notation import reworded
from lipwise.core.recognition.units import spellings
from lipwise.core.visemes.published import pairing
from tests.stand_in import Unplugged


@pytest.fixture
def shown(open_window):
    def show(tab, *launch):
        window = open_window(*launch)
        window.show_page("Maps")
        window.maps_page.setCurrentWidget(getattr(window.maps_page, tab))
        return window.maps_page.currentWidget()

    return show


def test_six_lanes_read_a_replay_and_keep_score(shown, wait):
    lanes = shown("race").lanes
    wait(lambda: lanes.lanes[0].tally.words >= 6)
    assert (len(lanes.lanes), lanes.lanes[0].viseme_map.name) == (6, "mine")
    assert len({lane.tally.words for lane in lanes.lanes}) == 1
    assert len({tuple(v.label for v in lane.reading.visemes) for lane in lanes.lanes}) > 3
    assert not lanes.grab().isNull()


def test_two_speakers_maps_are_joined_phoneme_by_phoneme(shown, pip):
    tab = shown("compare")
    tab.speakers[1].setCurrentText("Pip")
    tab.speakers[1].activated.emit(0)
    top, bottom = ({p for tile in tiles for p in tile.phonemes} for tiles in tab.ribbons.rows)
    assert top == bottom >= {"m", "v"}
    assert "th as in thin" in tab.separates.text()
    assert any(set(tile.phonemes) == {"p", "b", "m"} and tile.mouth for tile in tab.ribbons.rows[1])
    assert not tab.grab().isNull()


def test_pat_looks_like_bat_and_mat(shown, wait):
    rows = shown("look_alikes").rows
    wait(lambda: rows.found)
    found = {viseme_map.name: words for viseme_map, words in rows.found}
    assert {"bat", "mat"} <= set(found["lee+lee"])
    assert found["phonemes"] == []


def test_the_steps_end_in_the_speakers_maps(shown):
    tab = shown("making")
    maps = tab.session.speakers.model.maps
    strict = [step for step in tab.steps if not step.relaxed]
    assert strict[-1].classes == tuple(maps["B2"].visemes.values())
    tab.go(999)
    assert tab.steps[-1].classes == tuple(maps["B4"].visemes.values())
    assert tab.reason.text() == reworded(tab.steps[-1].reason)
    assert not tab.grab().isNull()


def test_dragging_a_phoneme_changes_the_accuracy_and_the_map_is_kept(qtbot, shown, wait, store):
    tab = shown("editor", "demo", Unplugged())
    wait(lambda: "%" in tab.figure.text())
    before, board = tab.figure.text(), tab.board
    qtbot.mousePress(board, Qt.MouseButton.LeftButton, pos=board.places()["b"].center().toPoint())
    qtbot.mouseRelease(board, Qt.MouseButton.LeftButton, pos=board.places()["s"].center().toPoint())
    wait(lambda: "points" in tab.detail.text())
    assert tab.viseme_map.viseme_of("b") == tab.viseme_map.viseme_of("s")
    assert tab.figure.text() != before
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Space):
        qtbot.keyClick(board, key)
    assert ("b",) in tab.viseme_map.visemes.values(), "left of the first tile is the new one"
    tab.save()
    assert (
        store.demo().own_maps()["My map"].visemes
        == tab.viseme_map.visemes
        != pairing("lee", "lee").visemes
    )
    assert tab.window().read_page.map_picker.findData("My map") > 0


def test_the_study_can_be_cancelled_and_run_again(shown, wait, pip, brief_refinement):
    tab = shown("study", "Pip", Unplugged())
    tab.toggle.click()
    assert tab.summary.text().startswith("Cancelled")
    tab.toggle.click()
    wait(lambda: "best published" in tab.summary.text() and tab.view.picture.image)
    assert len(tab.view.charts) == 6
    assert "study.npz" in pip.folder.names()


def test_consonant_clusters_become_a_map(shown, wait):
    tab = shown("consonants", "demo", Unplugged())
    wait(tab.use.isVisible)
    tab.use.click()
    assert "75% clusters" in tab.session.speakers.maps()


def test_a_tile_plays_when_pointed_at_or_reached_by_key(qtbot, shown, wait):
    board = shown("tiles", "demo", Unplugged()).board
    assert board.tiles[0].phonemes == ("p", "b", "m")
    assert {tile.is_tentative for tile in board.tiles[:-1]} == {True, False}
    assert (board.tiles[-1].label, "zh" in board.tiles[-1].phonemes) == ("unseen", True)
    still = board.grab().toImage()
    qtbot.mouseMove(board, board.boxes()[2].center().toPoint())
    wait(lambda: board.playing == 2 and board.grab().toImage() != still, 5)
    qtbot.keyClick(board, Qt.Key.Key_Right)
    assert board.toolTip() == "r as in red"


def test_the_notation_is_chosen_and_remembered(shown):
    tab = shown("tiles", "demo", Unplugged())
    chosen = tab.window().maps_page.notation
    for name, first in (("ipa", "/p/, /b/, /m/; /f/"), ("plain", "p as in pat, b as in bat")):
        chosen.setCurrentIndex(chosen.findData(name))
        chosen.activated.emit(0)
        assert tab.board.accessibleName().startswith(first)
        assert tab.session.settings.value("notation") == name


def test_a_map_is_saved_as_a_picture(qtbot, demo, tmp_path):
    write_picture(pairing("lee", "lee"), demo.stored_model(), tmp_path / "lee.png")
    picture = cv2.imread(str(tmp_path / "lee.png"))
    assert picture.shape == (1200, 1920, 3)
    assert len(np.unique(picture[::4, ::4].reshape(-1, 3), axis=0)) > 5000, "real mouths"


def test_islands_morph_and_the_dot_travels(shown, wait):
    tab = shown("landscape")
    islands = tab.islands
    wait(lambda: islands.phonemes and islands.morph.currentValue() == 1)
    link = islands.phonemes.index("w"), islands.phonemes.index("r")
    assert islands.coast.widths[link] == 0
    tab.chosen.setCurrentIndex(tab.chosen.findData("lee+lee"))
    tab.chosen.activated.emit(0)
    assert "2002" in tab.story.text()
    widths, places = [], []
    for share in (0, 0.5, 1):
        islands.morph.setCurrentTime(round(share * islands.morph.duration()))
        widths.append(islands.coast.widths[link])
    assert 0 == widths[0] < widths[1] < widths[2]
    wait(lambda: places.extend(tab.dot.getData()[0]) or (places and np.ptp(places) > 5), 20)
    assert not tab.grab().isNull()


def test_the_offered_prompts_are_recorded(shown, pip):
    tab = shown("tiles", "Pip", Unplugged())
    tab.session.training.cancel()
    tab.firm_up.click()
    sitting = tab.window().wizard.recorder.sitting
    assert sitting.total == 6
    assert " ".join(spellings(sitting.prompt)) in tab.prompts.text()
