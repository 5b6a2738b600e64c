"""Making a vocabulary: from a bundled name, a file, some lines, or a list's own texts."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.vocabulary import espeak
from lipwise.core.vocabulary.dictionary import read_dictionary
from lipwise.core.vocabulary.lexicon import needs_reading, pronunciations, shared_out, sounds_of_a
from lipwise.core.vocabulary.patterns import Pattern, format_pattern
from lipwise.core.vocabulary.phrase import Phrase
from lipwise.core.vocabulary.vocabulary import Vocabulary, checked_words
from lipwise.core.vocabulary.vocabulary_file import VocabularyFile, parse_lines, read_lines
from lipwise.core.vocabulary.words import split_digits

BUNDLED = ("grid", "alphabet", "digits", "everyday", "party", "sounds")


def bundled_vocabularies() -> list[Vocabulary]:
    return [_bundled(name) for name in BUNDLED]


def load_vocabulary(name_or_file: str | Path, dictionary: Path | None = None) -> Vocabulary:
    """A bundled vocabulary, named in any letter case, or a file of the user's."""
    if isinstance(name_or_file, str) and name_or_file.lower() in BUNDLED:
        return with_dictionary(_bundled(name_or_file.lower()), dictionary)
    path = Path(name_or_file)
    if not path.suffix and len(path.parts) <= 1 and not os.path.lexists(path):
        raise InputError(
            f"{path}: no such vocabulary. Name a file, or one of {', '.join(BUNDLED)}."
        )
    return build(path.stem, parse_lines(read_lines(path), str(path)), str(path), dictionary)


def vocabulary_from_lines(
    name: str, lines: Iterable[str], *, free_order: bool = False, earlier: Vocabulary | None = None
) -> Vocabulary:
    """A vocabulary from phrases, slot patterns and settings, one a line."""
    return build(name, parse_lines(lines, name, free_order=free_order), name, earlier=earlier)


def vocabulary_for(texts: Iterable[str], dictionary: Path | None = None) -> Vocabulary:
    """`grid` if every text is a GRID sentence, and otherwise the texts' own phrases."""
    own, grid = VocabularyFile(title="Own phrases"), _bundled("grid")
    for text in texts:
        own.add_plain(text)
    spelt = ([part for word in line.split() for part in split_digits(word)] for line in own.typed)
    if all(map(grid.grammar.accepts, spelt)):
        return with_dictionary(grid, dictionary)
    return build("own", own, "The texts", dictionary)


def with_dictionary(vocabulary: Vocabulary, dictionary: Path | None) -> Vocabulary:
    if dictionary is None:
        return vocabulary
    return vocabulary.with_pronunciations(read_dictionary(dictionary, vocabulary.lexicon))


def build(
    name: str,
    parsed: VocabularyFile,
    origin: str,
    dictionary: Path | None = None,
    *,
    earlier: Vocabulary | None = None,
) -> Vocabulary:
    """Words and phrases that an `earlier` vocabulary has keep their sounds and pictures."""
    # How often a sentence occurs matters only to the bigram.
    source = tuple(parsed.patterns if parsed.free_order else dict.fromkeys(parsed.patterns))
    words = checked_words(source, parsed.free_order, origin)
    used = set(words)
    for word in parsed.corrections:
        if word not in used:
            raise InputError(f"{origin}: @say names {word!r}, which no phrase has. Check it.")
    language = espeak.language_named(parsed.language, origin)
    earlier = earlier if earlier and earlier.language == language else None
    given = {
        **(read_dictionary(dictionary, used) if dictionary else {}),
        **parsed.corrections,
    }
    known = {} if language else {"a": sounds_of_a(source)}
    known |= {word: earlier.pronunciations_of(word) for word in earlier.lexicon} if earlier else {}
    known = {word: sounds for word, sounds in (known | given).items() if word in used}
    for word in () if language else words:
        if word not in known and not _is_latin(word):
            raise InputError(
                f"{origin}: {word!r} is not in English letters. "
                "Name its language in a vocabulary's first line, as in: @language ru"
            )
    lexicon = pronunciations(words, {word: sounds[0] for word, sounds in known.items()}, language)

    had = set(earlier.lines if earlier else ())
    kept = {
        line: replace(phrase, sounds=earlier.phrase(line).sounds)
        for line, phrase in parsed.typed.items()
        if earlier and line in had and earlier.phrase(line).written == phrase.written
    }
    unread = {
        line: phrase
        for line, phrase in parsed.typed.items()
        if line not in kept and "(" not in line and (language or needs_reading(phrase.written))
    }
    wholes = espeak.pronounce((phrase.written for phrase in unread.values()), language)
    for line, phrase in unread.items():
        sounds = shared_out(wholes[phrase.written], [lexicon[word] for word in line.split()])
        kept[line] = replace(phrase, sounds=sounds)
    lines = set(map(format_pattern, source))
    pictures = {k: v for k, v in earlier.pictures.items() if k in lines} if earlier else {}
    return Vocabulary(
        name=name,
        title=parsed.title or name,
        description=parsed.description or _describe(source, len(words), parsed.free_order),
        source=source,
        lexicon=lexicon,
        free_order=parsed.free_order,
        pictures=pictures | parsed.pictures,
        typed={line: p for line, p in (parsed.typed | kept).items() if p != Phrase(line)},
        variants={word: sounds[1:] for word, sounds in known.items() if len(sounds) > 1},
        language=language,
    ).with_pronunciations(given)


def _is_latin(word: str) -> bool:
    return all(not c.isalpha() or "LATIN" in unicodedata.name(c, "") for c in word)


@cache
def _bundled(name: str) -> Vocabulary:
    text = (files("lipwise.resources") / "vocabularies" / f"{name}.txt").read_text("utf-8")
    return vocabulary_from_lines(name, text.splitlines())


def _describe(source: Sequence[Pattern], n_words: int, free_order: bool) -> str:
    if free_order:
        return f"Any of {n_words:,} words, in any order."
    more = f", or {len(source) - 1:,} more" if len(source) > 1 else ""
    return f"Say “{format_pattern(source[0])}”{more}."
