"""Kaldi's GMM-HMM, on the parameters that `lipwise features` writes."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests import grid
from tests.benchmarks import cache

SCRIPT = Path(
    os.environ.get("LIPWISE_KALDI_SCRIPT") or grid.GRID.parent / "peers/kaldi_baseline.py"
)
ABSENT = "not run: needs Kaldi on the PATH, and LIPWISE_KALDI_SCRIPT"


def run(size, test, repeats=1):
    """With `repeats` of the test clips, its start-up is too small a part of the time to count."""
    if not (shutil.which("gmm-est") and SCRIPT.exists()):
        return None
    model, times = cache.model(size), np.arange(75) / 25
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / name for name in ("train.npz", "test.npz")]
        for file, rows in zip(files, (grid.rows(f"s1-enrol-{size}"), test * repeats), strict=True):
            tracks = (
                model.lips.project(take).at(times)[:, model.gaussians.columns]
                for take in cache.takes(rows)
            )
            # The first six letters of a name are its sentence.
            names = (f"{row.video.stem}{number}" for number, row in enumerate(rows))
            np.savez(file, **dict(zip(names, tracks, strict=True)))
        return json.loads(subprocess.check_output([sys.executable, SCRIPT, *files]))
