import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lipwise import core
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.updating import is_outdated
from tests import grid, puppet

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def python(code, folder):
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def test_the_first_example_runs_anywhere(tmp_path):
    *sentences, figure = python(EXAMPLES[0], tmp_path).splitlines()
    assert [len(line.split()) for line in sentences] == [13] * 3
    assert float(figure.split("%")[0]) < 12


def test_every_example_runs(clips, tmp_path, monkeypatch, store, brief_refinement):
    rows, names = clips.rows("s1-enrol-50")[:10], {}
    monkeypatch.chdir(tmp_path)
    grid.write_list(tmp_path / "takes.csv", rows)
    shutil.copy(rows[0].video, "clip.mp4")
    Path("confusions.csv").write_text(",p,b,k\np,3,1,0\nb,2,3,0\nk,1,0,0\n")
    for example in EXAMPLES:
        exec(example, names)
    assert [each.text for each in names["found"]] == [rows[0].text]
    assert names["found"] == list(names["ann"].read("clip.mp4")), "pushed or read, it is the same"
    assert (names["clustering"].garbage, len(names["correctness"])) == (("k",), 127)
    assert (store.names(), Path("ann.lipwise").exists()) == ([], True)


def test_all_that_is_exported_is_documented():
    for name in core.__all__:
        assert getattr(core, name).__name__ == name
        assert name in PAGE


def test_help_loads_no_large_library(tmp_path):
    loaded = python("import sys, lipwise.app.cli; print(*sys.modules)", tmp_path).split()
    assert "lipwise.core" in loaded
    assert {"numpy", "cv2", "numba", "PySide6"}.isdisjoint(loaded)


def test_a_bad_picture_or_video_is_an_error(clips):
    demo = core.open_speaker("demo")
    with demo.stream() as stream, pytest.raises(core.InputError, match=r"\(9, 9\)"):
        stream.push(np.zeros((9, 9), np.uint8), 0.0)
    with pytest.raises(core.InputError, match="gone"):
        list(demo.read_all([clips.rows("s2")[0].video, "gone.mp4"]))


def test_a_model_that_is_behind_its_takes_is_trained_before_reading(pip, brief_refinement):
    pip.update(add=puppet.recordings(["red hat"], seed=70))
    notes = []
    assert len(core.open_speaker("Pip", note=notes.append).model.takes) == 9
    assert not is_outdated(pip, core.open_speaker("Pip", note=notes.append).model)
    assert ["out of date" in each for each in notes] == [True]


def test_adding_a_known_video_corrects_its_text(clips, store, tmp_path, brief_refinement):
    rows, notes = clips.rows("s2")[:8], []
    wrong = [replace(rows[0], text=rows[1].text)]
    core.enrol("Two", grid.write_list(tmp_path / "l.csv", [*wrong, *rows[1:]]))
    with pytest.raises(core.InputError, match="lines 2 and 3"):
        core.enrol("Two", grid.write_list(tmp_path / "l.csv", [*wrong, rows[0]]), add=True)
    listing = grid.write_list(tmp_path / "l.csv", rows[:2])
    two = core.enrol("Two", listing, add=True, note=notes.append)
    texts = [" ".join(spellings(each.transcript)) for each in store.open("Two").recordings()]
    assert texts == [row.text for row in (*rows[1:], rows[0])]
    assert not is_outdated(two.speaker, two.speaker.stored_model())
    assert "enrolled already" in notes[0]
    assert f"corrected from {rows[1].text!r} to {rows[0].text!r}" in notes[1]
