"""The one error that users are meant to see."""

import re

# A stream's address may hold a password before its host, or anywhere after it.
_ADDRESS = re.compile(
    r"\b((?:https?|rtsps?|rtmps?):[/\\]+)(?:\S*@)?([\w.:\[\]-]*)\S*?(?=['\"):,.]*(?:\s|$))",
    re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    """Of each address, only the scheme, the host and the port."""
    return _ADDRESS.sub(r"\1\2", text)


class InputError(Exception):
    """Bad input. The message is one line that names the file, the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))
