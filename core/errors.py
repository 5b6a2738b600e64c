"""The one error that users are meant to see."""


class InputError(Exception):
    """Bad input. The message is one line that names the file, the cause and the remedy."""
