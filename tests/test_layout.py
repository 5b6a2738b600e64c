"""Which part may import which."""

import ast
import itertools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
_BASE = {"vision", "language", "visemes", "hmm"}
ALLOWED = {
    "vision": set(),
    "language": set(),
    "visemes": {"language"},
    "hmm": set(),
    "recognition": _BASE,
    "reading": {*_BASE, "recognition"},
    "speakers": {*_BASE, "recognition", "reading"},
    "studies": {*_BASE, "recognition", "reading", "speakers"},
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield path.relative_to(ROOT).as_posix(), (prefix + alias.name).split(".")


@pytest.mark.parametrize("part", ALLOWED)
def test_each_part_of_the_engine_imports_only_those_below_it(part):
    used = {name[2] for _, name in imports(f"core/{part}") if name[:2] == ["lipwise", "core"]}
    assert used & set(ALLOWED) <= {part, *ALLOWED[part]}


def test_every_part_has_a_rule():
    assert {path.parent.name for path in ROOT.glob("core/*/__init__.py")} == set(ALLOWED)


def test_the_engine_knows_nothing_of_the_app():
    for path, name in imports("core"):
        assert name[0] not in ("PySide6", "pyqtgraph", "click", "rich", "matplotlib"), path
        assert name[:2] != ["lipwise", "app"], path


def test_one_module_touches_mediapipe():
    users = {
        path for top in ("core", "app") for path, name in imports(top) if name[0] == "mediapipe"
    }
    assert users == {"core/vision/face_mesh.py"}


def test_nothing_is_pickled_or_sent():
    for path, name in (*imports("core"), *imports("app")):
        assert name[0] not in ("pickle", "joblib", "socket", "urllib", "http", "requests"), path


def test_the_demo_speaker_is_small():
    assert 0 < sum(path.stat().st_size for path in ROOT.glob("models/demo/*")) < 10_000_000


def test_large_libraries_are_imported_by_one_thread_at_a_time():
    large = re.compile(r"(from|import) (mediapipe|sklearn|scipy|hmmlearn|matplotlib)\b")
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("app/**/*.py")):
        lines = map(str.strip, path.read_text("utf-8").splitlines())
        for before, line in itertools.pairwise(lines):
            if large.match(line) and not large.match(before):
                assert before in ("with IMPORTING:", "if TYPE_CHECKING:"), (path, line)
