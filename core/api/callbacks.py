"""How a long job speaks to its caller, and what happens if they are not listening."""

import logging
from collections.abc import Callable

from lipwise.core.errors import InputError

Warn = Callable[[InputError], None]
Note = Callable[[str], None]


def refuse(error: InputError) -> None:
    """So that one bad video among many is never skipped in silence."""
    raise error


def log(message: str) -> None:
    logging.getLogger("lipwise").warning("%s", message)
