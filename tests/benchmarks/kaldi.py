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


def run(size, test):
    if not (shutil.which("gmm-est") and SCRIPT.exists()):
        return None
    model, times = cache.model(size), np.arange(75) / 25
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / name for name in ("train.npz", "test.npz")]
        for file, rows in zip(files, (grid.rows(f"s1-enrol-{size}"), test), strict=True):
            tracks = (
                model.lips.project(take).at(times)[:, model.gaussians.columns]
                for take in cache.takes(rows)
            )
            np.savez(file, **dict(zip((row.video.stem for row in rows), tracks, strict=True)))
        return json.loads(subprocess.check_output([sys.executable, SCRIPT, *files]))
