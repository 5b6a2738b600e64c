import pytest
from PySide6.QtCore import Qt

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
    assert len(lanes.lanes) == 6
    assert len({lane.tally.words for lane in lanes.lanes}) == 1
    assert len({tuple(v.label for v in lane.reading.visemes) for lane in lanes.lanes}) > 3
    assert not lanes.grab().isNull()


def test_two_speakers_maps_are_joined_phoneme_by_phoneme(shown, pip):
    tab = shown("compare")
    tab.speakers[1].setCurrentText("Pip")
    tab.speakers[1].activated.emit(0)
    top, bottom = ({p for tile in tiles for p in tile.phonemes} for tiles in tab.ribbons.rows)
    assert top == bottom >= {"m", "v"}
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
    assert tab.reason.text() == tab.steps[-1].reason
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
