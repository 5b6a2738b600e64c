"""Measure the figures of docs/figures.md: `python -m tests.benchmarks [PART or MEASURE ...]`."""

import importlib
import sys

import lipwise.core  # noqa: F401  It sets BLAS up, and so must come before NumPy.
from lipwise.app.cli.terminal import hide_native_logs
from tests import grid

PARTS = (
    "people",
    "accuracy",
    "enrolling",
    "rejection",
    "personal",
    "studies",
    "speed",
    "continuing",
    "window",
    "open_day",
    "talk",
    "corpora",
    "scaling",
    "endurance",
)


def main(wanted):
    hide_native_logs()
    if not grid.GRID.is_dir():
        sys.exit(f"This {grid.ABSENT}.")
    parts = {part: importlib.import_module(f"tests.benchmarks.{part}").MEASURES for part in PARTS}
    names = [*parts, *(measure.__name__ for measures in parts.values() for measure in measures)]
    if not set(wanted) <= set(names):
        sys.exit(f"Choose among: {' '.join(names)}")
    for part, measures in parts.items():
        for measure in measures:
            if not wanted or {part, measure.__name__} & set(wanted):
                print(f"\n{part}: {measure.__name__}", flush=True)
                for what, figure in measure(grid.rows("s1-test")):
                    print(f"| {what} | {figure} |", flush=True)


main(sys.argv[1:])
