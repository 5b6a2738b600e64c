"""The log of unexpected errors. It holds no pictures and no results."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from lipwise.core.errors import without_secrets
from lipwise.core.speakers.store import home


def log_path() -> Path:
    return home() / "lipwise.log"


class _Log(RotatingFileHandler):
    """Its file and folder are made by the first error, and a full disk is not a second one."""

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))

    def emit(self, record: logging.LogRecord) -> None:
        try:
            log_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            log_path().touch(mode=0o600)
        except OSError:
            return
        super().emit(record)


def start_log() -> None:
    handler = _Log(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("lipwise").handlers = [handler]
