"""What can be said: the words, their pronunciations and their order."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from lipwise.core.errors import InputError
from lipwise.core.tables import read_text
from lipwise.core.vocabulary.grammar import Grammar, bigram_grammar, loop_grammar, pattern_grammar
from lipwise.core.vocabulary.lexicon import Lexicon, pronunciations
from lipwise.core.vocabulary.patterns import (
    Pattern,
    expand,
    format_pattern,
    parse_pattern,
    phrase_pattern,
    words_in,
)
from lipwise.core.vocabulary.phonemes import parse_phonemes
from lipwise.core.vocabulary.vocabulary_file import MAX_CHARACTERS, VocabularyFile, parse_lines
from lipwise.core.vocabulary.words import split_digits
from lipwise.core.vocabulary.words import tokenise as tokenise

BUNDLED = ("grid", "alphabet", "digits", "everyday", "party", "sounds")
FORMAT = 1

MAX_WORDS = 1000
MAX_WORD_LETTERS = 40
MAX_WORD_PHONEMES = 60
MAX_PATTERNS = 1000
MAX_PATTERN_SLOTS = 40
# Patterns are never multiplied out, so the decoder's work follows the words as they are written.
MAX_WRITTEN_WORDS = 10_000
MAX_TEXT_WORDS = 100_000


@dataclass(frozen=True)
class Vocabulary:
    """`source` holds the patterns or, with `free_order`, the sentences that teach the order."""

    name: str
    title: str
    description: str
    source: tuple[Pattern, ...] = field(repr=False)
    lexicon: Lexicon = field(repr=False, hash=False)
    free_order: bool = False
    pictures: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        for word, phonemes in self.lexicon.items():
            if not 0 < len(phonemes) <= MAX_WORD_PHONEMES:
                raise InputError(
                    f"{self.name}: {word!r} has {len(phonemes)} phonemes, not 1 to "
                    f"{MAX_WORD_PHONEMES}. Spell it as it sounds, or give its pronunciation."
                )

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """The sentence patterns to show: none for free word order."""
        return () if self.free_order else self.source

    @property
    def lines(self) -> tuple[str, ...]:
        """The source as a person would type it."""
        return tuple(map(format_pattern, self.source))

    @cached_property
    def phrases(self) -> tuple[tuple[str, ...], ...]:
        """All that can be said, if that is a plain list. With slots or free order, nothing."""
        if any(len(pattern) > 1 < max(map(len, pattern)) for pattern in self.patterns):
            return ()
        found = (
            phrase for pattern in self.patterns for phrase in expand(pattern, MAX_WRITTEN_WORDS)
        )
        return tuple(dict.fromkeys(found))

    @cached_property
    def grammar(self) -> Grammar:
        if not self.free_order:
            return pattern_grammar(list(map(phrase_pattern, self.phrases)) or self.source)
        sentences = [words_in(pattern) for pattern in self.source]
        # A bare list of words says nothing about their order.
        if all(len(sentence) == 1 for sentence in sentences):
            return loop_grammar(word for (word,) in sentences)
        return bigram_grammar(sentences)

    def words_of(self, text: str) -> tuple[str, ...]:
        """The words of a typed text, all of which must be in the vocabulary."""
        words: list[str] = []
        for word in tokenise(text):
            parts = (word,) if word in self.lexicon else split_digits(word)
            if not all(part in self.lexicon for part in parts):
                raise InputError(
                    f"{word[:MAX_WORD_LETTERS]!r} is not in the vocabulary {self.name!r}. "
                    "Correct the text, or choose a vocabulary that has the word."
                )
            words += parts
        return tuple(words)

    def phonemes_of(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(phoneme for word in words for phoneme in self.lexicon[word])

    def with_pronunciation(self, word: str, phonemes: str | Sequence[str]) -> Vocabulary:
        """A copy in which `word` is said as `phonemes`: a list, or text with spaces between."""
        words = self.words_of(word)
        if len(words) != 1:
            raise InputError(f"{word!r} is not one word. Correct one word at a time.")
        said = parse_phonemes(phonemes, f"The pronunciation of {words[0]!r}")
        return replace(self, lexicon={**self.lexicon, words[0]: said})

    def to_json(self) -> dict[str, Any]:
        """The stored form. It needs neither eSpeak nor any bundled file to be read again."""
        return {
            "format": FORMAT,
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "free_order": self.free_order,
            "lines": list(self.lines),
            "lexicon": {word: " ".join(phonemes) for word, phonemes in self.lexicon.items()},
            "pictures": dict(self.pictures),
        }

    @classmethod
    def from_json(cls, data: object) -> Vocabulary:
        """The inverse of `to_json`, for data from anywhere."""
        origin = "The stored vocabulary"
        damaged = InputError(f"{origin} is damaged. Restore the speaker from an export.")
        match data:
            case {"format": int(version)} if version > FORMAT:
                raise InputError(f"{origin} is from a newer Lipwise. Upgrade to open it.")
            case {
                "format": 1,
                "name": str(name),
                "title": str(title),
                "description": str(description),
                "free_order": bool(free_order),
                "lines": list(lines),
                "lexicon": dict(entries),
                "pictures": dict(pictures),
            }:
                texts = [*lines, *entries, *entries.values(), *pictures, *pictures.values()]
            case _:
                raise damaged
        if not all(isinstance(text, str) for text in texts):
            raise damaged
        # Stored lines have their digits spelt out, and so may be longer than the typed ones.
        if sum(map(len, [*texts, name, title, description])) > 10 * MAX_CHARACTERS:
            raise damaged
        # Stored words are taken as they are, so that a change to `tokenise` cannot alter them.
        source = tuple(parse_pattern(line, origin, split=str.split) for line in lines)
        words = _checked_words(source, free_order, origin)
        if not all(source) or set(words) != set(entries):
            raise damaged
        lexicon = {word: parse_phonemes(entries[word], origin) for word in words}
        return cls(name, title, description, source, lexicon, free_order, dict(pictures))


def bundled_vocabularies() -> list[Vocabulary]:
    return [_bundled(name) for name in BUNDLED]


def load_vocabulary(name_or_file: str | Path) -> Vocabulary:
    """A bundled vocabulary, named in any letter case, or a file of the user's."""
    if isinstance(name_or_file, str) and name_or_file.lower() in BUNDLED:
        return _bundled(name_or_file.lower())
    path = Path(name_or_file)
    if not path.suffix and len(path.parts) <= 1 and not os.path.lexists(path):
        raise InputError(
            f"{path}: no such vocabulary. Name a file, or one of {', '.join(BUNDLED)}."
        )
    lines = read_text(path, limit=MAX_CHARACTERS).split("\n")
    return _build(path.stem, parse_lines(lines, str(path)), str(path))


def vocabulary_from_lines(
    name: str, lines: Iterable[str], *, free_order: bool = False
) -> Vocabulary:
    """A vocabulary from phrases, slot patterns and settings, one a line."""
    return _build(name, parse_lines(lines, name, free_order=free_order), name)


def vocabulary_for(texts: Iterable[str]) -> Vocabulary:
    """`grid` if every text is a GRID sentence, and otherwise the texts' own phrases."""
    phrases = [words for words in map(tokenise, texts) if words]
    grid = _bundled("grid")
    if all(
        grid.grammar.accepts(p for word in words for p in split_digits(word)) for words in phrases
    ):
        return grid
    own = VocabularyFile(title="Own phrases", patterns=list(map(phrase_pattern, phrases)))
    return _build("own", own, "The texts")


@cache
def _bundled(name: str) -> Vocabulary:
    text = (files("lipwise.resources") / "vocabularies" / f"{name}.txt").read_text("utf-8")
    return vocabulary_from_lines(name, text.splitlines())


def _build(name: str, parsed: VocabularyFile, origin: str) -> Vocabulary:
    # How often a sentence occurs matters only to the bigram.
    source = tuple(parsed.patterns if parsed.free_order else dict.fromkeys(parsed.patterns))
    words = _checked_words(source, parsed.free_order, origin)
    for word in parsed.corrections:
        if word not in words:
            raise InputError(f"{origin}: @say names {word!r}, which no phrase has. Check it.")
    return Vocabulary(
        name=name,
        title=parsed.title or name,
        description=parsed.description or _describe(source, len(words), parsed.free_order),
        source=source,
        lexicon=pronunciations(words, parsed.corrections),
        free_order=parsed.free_order,
        pictures=parsed.pictures,
    )


def _describe(source: Sequence[Pattern], n_words: int, free_order: bool) -> str:
    if free_order:
        return f"Any of {n_words:,} words, in any order."
    more = f", or {len(source) - 1:,} more" if len(source) > 1 else ""
    return f"Say “{format_pattern(source[0])}”{more}."


def _checked_words(source: Sequence[Pattern], free_order: bool, origin: str) -> list[str]:
    """The distinct words, in order, of a source that keeps to the limits."""
    written = [word for pattern in source for word in words_in(pattern)]
    if not written:
        raise InputError(f"{origin}: has no words. Write one phrase on each line.")
    words = list(dict.fromkeys(written))
    sizes = [
        (len(words), MAX_WORDS, "different words"),
        (max(map(len, words)), MAX_WORD_LETTERS, "letters in one word"),
        (len(written), MAX_TEXT_WORDS if free_order else MAX_WRITTEN_WORDS, "words in all"),
    ]
    if not free_order:
        sizes.append((len(source), MAX_PATTERNS, "phrases"))
        sizes.append((max(map(len, source)), MAX_PATTERN_SLOTS, "words in one phrase"))
    for size, limit, what in sizes:
        if size > limit:
            raise InputError(f"{origin}: {size:,} {what}, and the limit is {limit:,}. Use fewer.")
    return words
