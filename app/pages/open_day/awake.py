"""Keeping the screen awake, in each system's own way."""

import contextlib
import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator

_WHY = "Open-day mode"


@contextlib.contextmanager
def awake() -> Iterator[None]:
    if sys.platform == "win32":
        continuous, display, system = 0x80000000, 2, 1
        ctypes.windll.kernel32.SetThreadExecutionState(continuous | display | system)
        yield
        ctypes.windll.kernel32.SetThreadExecutionState(continuous)
    elif sys.platform == "darwin":
        with subprocess.Popen(["caffeinate", "-d", "-w", str(os.getpid())]) as caffeinate:
            yield
            caffeinate.terminate()
    else:
        from PySide6.QtDBus import QDBusConnection, QDBusMessage

        # The desktop lifts the request when its connection closes, also after a crash.
        bus = QDBusConnection.connectToBus(QDBusConnection.BusType.SessionBus, _WHY)
        name = "org.freedesktop.ScreenSaver"
        request = QDBusMessage.createMethodCall(
            name, "/org/freedesktop/ScreenSaver", name, "Inhibit"
        )
        request.setArguments(["Lipwise", _WHY])
        bus.send(request)
        del bus
        yield
        QDBusConnection.disconnectFromBus(_WHY)
