"""Keeping the libraries from taking memory that reading has no use for."""

import ctypes
import importlib
import os
import platform
import sys

from numba.np import linalg

_EGL_DRIVERS, _EGL_EXTENSIONS = "__EGL_VENDOR_LIBRARY_FILENAMES", 0x3055
_M_ARENA_MAX = -8


def save_memory() -> None:
    """Before Qt starts, or any thread."""
    _forgo_graphics_drivers()
    _share_heaps()
    _put_off_scipy()


def _forgo_graphics_drivers() -> None:
    """Nothing here uses the GPU, but on Linux MediaPipe starts any driver that it finds: 60 MB.

    EGL lists its drivers once, so it is asked while there are none. The setting does not stay, or
    the programs that Lipwise starts would inherit it.
    """
    if sys.platform == "linux" and _EGL_DRIVERS not in os.environ:
        os.environ[_EGL_DRIVERS] = ""
        ctypes.CDLL("libEGL.so.1").eglQueryString(None, _EGL_EXTENSIONS)
        del os.environ[_EGL_DRIVERS]


def _share_heaps() -> None:
    """glibc gives each thread a heap, and each heap keeps room to spare: 20 MB in all."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def _put_off_scipy() -> None:
    """Numba loads SciPy's linear algebra, at 16 MB, only to learn that it is installed."""
    ensure_blas, linalg.ensure_blas = linalg.ensure_blas, lambda: None
    importlib.import_module("numba.np.arraymath")
    linalg.ensure_blas = ensure_blas
