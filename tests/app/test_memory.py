import subprocess
import sys

import pytest

# In a process of its own, since other tests load everything.
_READING = """
import os, sys
import lipwise.core, lipwise.app.window.shell
from lipwise.app.window.memory import save_memory
from lipwise.core.face.tracker import Tracker
import numba

before = dict(os.environ)
save_memory()
assert os.environ == before
Tracker().close()
assert numba.njit(lambda x: x + 1)(1) == 2
"""


def after_starting(code):
    return subprocess.check_output([sys.executable, "-c", _READING + code], text=True)


def test_libraries_wait_until_they_are_used():
    loaded = after_starting("""
print(*sys.modules)
import numpy as np
from lipwise.app.widgets.traces import pyqtgraph
assert pyqtgraph.ViewBox
assert numba.njit(lambda x: np.correlate(x, x)[0] + x @ x)(np.ones(3)) == 6
assert (sys.get_lazy_imports(), sys.get_lazy_imports_filter()) == ("normal", None)
""").split()
    assert "mediapipe" in loaded
    assert not {"matplotlib", "pyqtgraph", "scipy.linalg", "sklearn"}.intersection(loaded)


def test_the_libraries_sources_are_not_kept():
    assert "numba" not in after_starting("import linecache; print(*linecache.cache)")


@pytest.mark.skipif(sys.platform != "linux", reason="only there does MediaPipe start one")
def test_no_graphics_driver_is_started():
    mapped = after_starting("print(open('/proc/self/maps').read())")
    assert "libEGL.so" in mapped
    assert "libEGL_" not in mapped
