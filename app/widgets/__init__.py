"""Parts that several pages share."""

import importlib

import PySide6.QtCore  # noqa: F401  It provides the module below.

# PySide reads the source of every module that is imported after it, and Python then keeps those
# 25 MB. That only serves `from __feature__ import`, which Lipwise does not use.
vars(importlib.import_module("shibokensupport.feature"))["_mod_uses_pyside"] = lambda module: False
