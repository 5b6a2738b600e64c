"""Changing a vocabulary a phrase at a time. Nothing else about it changes."""

from collections.abc import Sequence
from dataclasses import replace

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.building import build
from lipwise.core.vocabulary.patterns import format_pattern
from lipwise.core.vocabulary.phrase import Phrase
from lipwise.core.vocabulary.vocabulary import Vocabulary
from lipwise.core.vocabulary.vocabulary_file import VocabularyFile
from lipwise.core.vocabulary.words import tokenise

_SHOWN = 20


def lines_like(vocabulary: Vocabulary, text: str) -> list[str]:
    """Those that are typed so, whatever the case and punctuation."""
    words = tokenise(Phrase.parse(text, "The phrase").written)
    return [line for line in vocabulary.lines if tokenise(line) == words]


def line_of(vocabulary: Vocabulary, text: str) -> str:
    if not (found := lines_like(vocabulary, text)):
        raise InputError(f"There is no phrase {text[:60]!r}. List them, and copy it from there.")
    return next((line for line in found if vocabulary.phrase(line).typed == text), found[0])


def place_of(vocabulary: Vocabulary, line: str) -> int:
    if line not in vocabulary.lines:
        raise InputError(f"{line[:60]!r} has just been removed. Choose another phrase.")
    return vocabulary.lines.index(line)


def added(vocabulary: Vocabulary, text: str, in_place_of: str | None = None) -> Vocabulary:
    """With a phrase at the end, or in the place of a line."""
    new = VocabularyFile()
    new.add(text, repr(text[:40]))
    if not new.patterns:
        raise InputError(f"{text[:40]!r} has no words. Type something that can be mouthed.")
    line, lines = format_pattern(new.patterns[0]), list(vocabulary.lines)
    if line in lines and line != in_place_of:
        raise InputError(f"{vocabulary.phrase(line).typed[:60]!r} is there already. Reword it.")
    place = place_of(vocabulary, in_place_of) if in_place_of else len(lines)
    lines[place : place + 1] = [line]
    return only(vocabulary, lines, new)


def removed(vocabulary: Vocabulary, line: str) -> Vocabulary:
    if set(vocabulary.lines) == {line}:
        raise InputError("That is the only phrase. Add another before removing it.")
    return only(vocabulary, [each for each in vocabulary.lines if each != line])


def moved(vocabulary: Vocabulary, line: str, place: int) -> Vocabulary:
    lines = [each for each in vocabulary.lines if each != line]
    lines.insert(max(place, 0), line)
    return only(vocabulary, lines)


def lost(before: Vocabulary, after: Vocabulary) -> list[str]:
    """What could be said before and cannot after, as it was typed."""
    kept = {(line, after.phrase(line).message) for line in after.lines}
    phrases = {line: before.phrase(line) for line in before.lines}
    return [each.typed for line, each in phrases.items() if (line, each.message) not in kept]


def some_of(phrases: Sequence[str]) -> str:
    more = f" and {len(phrases) - _SHOWN:,} more" * (len(phrases) > _SHOWN)
    return ", ".join(f"“{phrase[:60]}”" for phrase in phrases[:_SHOWN]) + more


def only(
    vocabulary: Vocabulary, lines: Sequence[str], new: VocabularyFile | None = None
) -> Vocabulary:
    """With just these lines, each its own or `new`."""
    new = new or VocabularyFile()
    patterns = dict(zip(vocabulary.lines, vocabulary.source, strict=True))
    patterns |= {format_pattern(pattern): pattern for pattern in new.patterns}
    if vocabulary.free_order and any(len(slot) > 1 for each in new.patterns for slot in each):
        raise InputError("This vocabulary has free word order. Write the phrase with no brackets.")
    parsed = VocabularyFile(
        vocabulary.free_order,
        vocabulary.title,
        language=vocabulary.language,
        patterns=[patterns[line] for line in lines],
        typed={line: new.typed.get(line) or vocabulary.phrase(line) for line in lines},
    )
    made = build(vocabulary.name, parsed, vocabulary.title, earlier=vocabulary)
    is_same = set(made.lines) == set(vocabulary.lines)
    return replace(made, description=vocabulary.description) if is_same else made
