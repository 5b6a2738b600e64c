"""From the command line to the window, and out again."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lipwise.core.video.frames import Source

_QT_PATHS = ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))


def forget_opencv_qt() -> None:
    """Importing OpenCV points Qt at OpenCV's own, older, plugins."""
    import cv2

    for name in _QT_PATHS:
        if os.environ.get(name, "").startswith(str(Path(cv2.__file__).parent)):
            del os.environ[name]


def run_window(
    speaker: str | None, source: Source | None, open_day: bool, complain: Callable[[str], None]
) -> None:
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from lipwise.app.widgets.theme import STYLE
    from lipwise.app.window.log import start_log
    from lipwise.app.window.memory import save_memory
    from lipwise.app.window.shell import Window
    from lipwise.app.window.work import message_for

    def on_message(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            complain(f"The window cannot open. Check the display and Qt's libraries. {text}")
            os._exit(2)

    forget_opencv_qt()
    save_memory()
    start_log()
    qInstallMessageHandler(on_message)
    application = QApplication(["lipwise"])
    application.setStyle("Fusion")
    application.setApplicationName("Lipwise")
    application.setDesktopFileName("lipwise")
    application.setWindowIcon(QIcon(str(STYLE / "icon.svg")))
    window = Window(speaker, source)
    sys.excepthook = lambda kind, error, trace: window.notice.tell(message_for(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    window.begin(open_day=open_day)
    application.exec()
    window.shut_down()
    # Every write is atomic, so nothing is gained by waiting for training or a stuck camera.
    os._exit(0)
