"""Which part may import which."""

import ast
import graphlib
import itertools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
_BASE = {"video", "face", "lips", "vocabulary", "visemes", "hmm", "corpus"}
ALLOWED = {
    "video": set(),
    "face": {"video"},
    "lips": {"face"},
    "vocabulary": set(),
    "visemes": {"vocabulary"},
    "hmm": set(),
    "corpus": {"video", "vocabulary"},
    "recognition": _BASE,
    "training": {*_BASE, "recognition"},
    "reading": {*_BASE, "recognition"},
    "speakers": {*_BASE, "recognition", "training"},
    "studies": {*_BASE, "recognition", "training", "reading", "speakers"},
    "open_day": {*_BASE, "recognition", "training"},
    "api": {*_BASE, "recognition", "training", "reading", "speakers", "studies"},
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


def test_no_modules_import_each_other():
    graph = {}
    for path, name in (*imports("core"), *imports("app")):
        if name[0] == "lipwise" and path != "core/__init__.py":
            modules = ("/".join(name[1:end]) + ".py" for end in (len(name), -1))
            graph.setdefault(path, set()).update(each for each in modules if (ROOT / each).exists())
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 150


@pytest.mark.parametrize("module", ["reading", "speakers", "maps", "options"])
def test_commands_reach_the_engine_through_its_exports(module):
    tree = ast.parse((ROOT / "app" / "cli" / f"{module}.py").read_text("utf-8"))
    types_only = [node for node in tree.body if isinstance(node, ast.If)]
    run = (node for top in tree.body if top not in types_only for node in ast.walk(top))
    sources = {node.module for node in run if isinstance(node, ast.ImportFrom)}
    assert not [each for each in sources if each.startswith("lipwise.core")]


def test_one_module_touches_mediapipe():
    users = {
        path for top in ("core", "app") for path, name in imports(top) if name[0] == "mediapipe"
    }
    assert users == {"core/face/face_mesh.py"}


def test_nothing_is_pickled_or_sent():
    for path, name in (*imports("core"), *imports("app")):
        assert name[0] not in ("pickle", "joblib", "socket", "urllib", "http", "requests"), path


def test_the_demo_speaker_is_small():
    assert 0 < sum(path.stat().st_size for path in ROOT.glob("models/demo/*")) < 25_000_000


def test_large_libraries_are_imported_by_one_thread_at_a_time():
    large = re.compile(r"(from|import) (mediapipe|sklearn|scipy|hmmlearn|matplotlib)\b")
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("app/**/*.py")):
        lines = map(str.strip, path.read_text("utf-8").splitlines())
        for before, line in itertools.pairwise(lines):
            if large.match(line) and not large.match(before):
                assert before in ("with IMPORTING:", "if TYPE_CHECKING:"), (path, line)
