"""The lines of a vocabulary file, as docs/vocabularies.md describes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.patterns import Pattern, parse_pattern, phrase_pattern
from lipwise.core.vocabulary.phonemes import parse_phonemes
from lipwise.core.vocabulary.words import tokenise

MAX_CHARACTERS = 500_000
MAX_PATTERN_CHARACTERS = 10_000

_LIST_NUMBER = re.compile(r"^\d{1,4}[.)]\s+(?=\D)")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")


@dataclass
class VocabularyFile:
    """What the lines say, before any word is looked up."""

    free_order: bool = False
    title: str = ""
    description: str = ""
    patterns: list[Pattern] = field(default_factory=list)
    corrections: dict[str, tuple[str, ...]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)


def parse_lines(lines: Iterable[str], origin: str, *, free_order: bool = False) -> VocabularyFile:
    """Sort lines into settings and sentences. `origin` names them in errors."""
    parsed = VocabularyFile(free_order)
    sentences = []
    size = 0
    for number, raw in enumerate(lines, 1):
        size += len(raw) + 1
        if size > MAX_CHARACTERS:
            raise InputError(f"{origin}: over {MAX_CHARACTERS:,} characters. Shorten it.")
        line, where = _unwrapped(raw), f"{origin}, line {number}"
        if line.startswith("@"):
            _apply_setting(parsed, line, where)
        elif not line.startswith("#"):
            sentences.append((_LIST_NUMBER.sub("", line), where))

    for line, where in sentences:
        if parsed.free_order:
            patterns = [phrase_pattern(tokenise(part)) for part in _SENTENCE_END.split(line)]
        elif len(line) > MAX_PATTERN_CHARACTERS:
            raise InputError(
                f"{where}: over {MAX_PATTERN_CHARACTERS:,} characters. Put one phrase on a line."
            )
        else:
            patterns = [parse_pattern(line, where)]
        parsed.patterns += filter(None, patterns)
    return parsed


def _unwrapped(line: str) -> str:
    """A line without the empty cells and the quotes that a spreadsheet puts around it."""
    line = line.strip().strip(",; \t")
    if line.startswith('"') and line.endswith('"'):
        return line[1:-1].replace('""', '"').strip()
    return line


def _apply_setting(parsed: VocabularyFile, line: str, where: str) -> None:
    keyword, _, value = " ".join(line.split()).partition(" ")
    left, _, right = value.partition("=")
    words, right = tokenise(left), right.strip()
    match keyword.lower().rstrip(":"):
        case "@title":
            parsed.title = value
        case "@description":
            parsed.description = value
        case "@free-order" if not value:
            parsed.free_order = True
        case "@say" if len(words) == 1 and right:
            parsed.corrections[words[0]] = parse_phonemes(right, where)
        case "@picture" if words and right:
            parsed.pictures[" ".join(words)] = right
        case _:
            raise InputError(
                f"{where}: {line[:40]!r} is not a setting. Write @title TEXT, @description TEXT, "
                "@free-order, @say WORD = PHONEMES or @picture PHRASE = EMOJI."
            )
