"""Sentence patterns, such as `turn (on|off) the (light|radio)`. A phrase is one with no choices."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Sequence

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.words import tokenise

# An alternative is its words with spaces between. The empty one makes its slot optional.
Slot = tuple[str, ...]
Pattern = tuple[Slot, ...]


def parse_pattern(
    line: str, where: str, *, split: Callable[[str], Sequence[str]] = tokenise
) -> Pattern:
    """The slots of a line: none if it has no words. `(please)` is short for `(please|)`."""
    slots: list[Slot] = []
    for index, part in enumerate(re.split(r"\(([^()]*)\)", line)):
        if index % 2:
            choices = part.split("|") if "|" in part else [part, ""]
            slot = tuple(dict.fromkeys(" ".join(split(choice)) for choice in choices))
            slots += [slot] if len(slot) > 1 else phrase_pattern(slot[0].split())
        elif re.search(r"[()|]", part):
            raise InputError(
                f"{where}: a bracket or | is out of place. "
                "Write each choice in one pair of brackets, as in: turn (on|off) the light"
            )
        else:
            slots += phrase_pattern(split(part))
    if slots and all("" in slot for slot in slots):
        raise InputError(f"{where}: every word is optional. Put one outside the brackets.")
    return tuple(slots)


def format_pattern(pattern: Pattern) -> str:
    return " ".join(f"({'|'.join(slot)})" if len(slot) > 1 else slot[0] for slot in pattern)


def phrase_pattern(words: Iterable[str]) -> Pattern:
    return tuple((word,) for word in words)


def words_in(pattern: Iterable[Slot]) -> list[str]:
    """Every word of every alternative, in order."""
    return [word for slot in pattern for choice in slot for word in choice.split()]


def expand(pattern: Pattern, limit: int) -> list[tuple[str, ...]]:
    """Every sentence or, past `limit` of them, the first and those that differ in one slot."""
    chosen: Iterable[Sequence[str]] = itertools.product(*pattern)
    if math.prod(map(len, pattern)) > limit:
        first = [slot[0] for slot in pattern]
        chosen = (
            [*first[:index], choice, *first[index + 1 :]]
            for index, slot in enumerate(pattern)
            for choice in slot
        )
    return list(dict.fromkeys(tuple(" ".join(choices).split()) for choices in chosen))
