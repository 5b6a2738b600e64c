from tests import grid
from tests.stand_in import Unplugged


def answer(monkeypatch, **replies):
    for name, reply in replies.items():
        monkeypatch.setattr(f"lipwise.app.pages.speakers.{name}", lambda *_, reply=reply: reply)


def test_rename_export_erase_and_import(
    open_window, wait, store, pip, tmp_path, monkeypatch, brief_refinement
):
    window, file = open_window("Pip", Unplugged()), tmp_path / "p.lipwise"
    window.show_page("Speakers")
    page = window.speakers_page
    answer(monkeypatch, asked_text="<b>Pippa", file_to_save=file, file_to_open=file, confirmed=True)
    wait(page.speakers.count)
    page.actions_by_name["Rename…"].click()
    wait(lambda: page.speakers.currentItem().text().startswith("<b>Pippa"))
    page.actions_by_name["Export…"].click()
    wait(lambda: "Exported" in window.notice.message.text())
    page.actions_by_name["Erase…"].click()
    assert (store.names(), window.session.speakers.current.name) == ([], "demo")
    page._import()
    wait(
        lambda: window.session.speakers.current.name == "<b>Pippa" and window.session.speakers.model
    )
    assert len(window.session.speakers.model.takes) == 8


def test_enrolling_from_a_list(open_window, wait, clips, tmp_path, monkeypatch, brief_refinement):
    window = open_window(source=Unplugged())
    window.show_page("Speakers")
    answer(
        monkeypatch,
        asked_text="Three",
        file_to_open=grid.write_list(tmp_path / "l.csv", clips.rows("s3")[:8]),
    )
    window.speakers_page._enrol()
    wait(lambda: window.session.speakers.current.name == "Three")
    assert len(window.session.speakers.model.takes) == 8
