import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import lipwise.core  # noqa: F401  It sets BLAS up, and so must come before NumPy.
from lipwise.app.window.launch import forget_opencv_qt
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.training.recipe import Recipe
from lipwise.core.training.trainer import train
from tests import grid, puppet

forget_opencv_qt()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs all the tests that share the slow fixtures, so that they are made once.

    They go first, and the other files are dealt out around them.
    """
    for item in items:
        slow = {"s1_home", "held_out"} & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("s1" if slow else item.path.stem))
    items.sort(key=lambda item: item.get_closest_marker("xdist_group").args != ("s1",))


def run_lipwise(*arguments, home=None, **options):
    """The real command, with no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {"LIPWISE_HOME": str(home)} if home else {}
    command = [
        sys.executable,
        "-c",
        "from lipwise.app.cli import main; main()",
        *map(str, arguments),
    ]
    return subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        **options,
    )


@pytest.fixture(scope="session")
def command():
    return run_lipwise


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LIPWISE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store(home):
    return Store()


@pytest.fixture
def brief_refinement(monkeypatch):
    """For tests of what happens around training, and not of what it learns."""
    usual = Recipe.for_alignment
    monkeypatch.setattr("lipwise.core.training.trainer._COPIES", 16)
    monkeypatch.setattr(
        Recipe, "for_alignment", lambda *a: replace(usual(*a), steps=120, members=2, copies=2)
    )


@pytest.fixture(scope="session")
def clips():
    if not grid.GRID.is_dir():
        pytest.skip(grid.ABSENT)
    return grid


@pytest.fixture(scope="session")
def ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("needs the ffmpeg program, to make videos")
    return lambda *arguments: subprocess.run(
        ["ffmpeg", "-v", "error", *map(str, arguments)], check=True
    )


@pytest.fixture(scope="session")
def s1_home(clips, tmp_path_factory):
    """A home in which `lipwise enrol` has enrolled s1 from 50 clips."""
    folder = tmp_path_factory.mktemp("s1")
    done = run_lipwise("enrol", "s1", clips.GRID / "s1-enrol-50.csv", home=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="session")
def s1(s1_home):
    return Store(s1_home).open("s1")


@pytest.fixture(scope="session")
def s1_recogniser(s1):
    return Recogniser(s1.stored_model())


@pytest.fixture(scope="session")
def held_out(clips):
    """The rows of s1's test list, and their takes."""
    rows = clips.rows("s1-test")
    return rows, clips.track(rows)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("demo")).demo()


@pytest.fixture(scope="session")
def demo_recogniser(demo):
    return Recogniser(demo.stored_model())


@pytest.fixture(scope="session")
def puppet_trained():
    return train(puppet.recordings(), puppet.VOCABULARY)


@pytest.fixture
def pip(store, puppet_trained):
    """The drawn speaker, stored with a quick model."""
    speaker = store.create(Profile("Pip", puppet.VOCABULARY))
    speaker.update(add=puppet_trained.recordings, model=puppet_trained.model)
    return speaker
