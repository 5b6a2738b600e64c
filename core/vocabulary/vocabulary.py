"""What can be said: the words, their pronunciations and their order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from lipwise.core.errors import InputError
from lipwise.core.vocabulary.espeak import LANGUAGE_CODE
from lipwise.core.vocabulary.grammar import Grammar, bigram_grammar, loop_grammar, pattern_grammar
from lipwise.core.vocabulary.lexicon import Dictionary, Lexicon
from lipwise.core.vocabulary.patterns import (
    Pattern,
    expand,
    format_pattern,
    parse_pattern,
    phrase_pattern,
    words_in,
)
from lipwise.core.vocabulary.phonemes import parse_phonemes
from lipwise.core.vocabulary.phrase import Phrase, Sounds
from lipwise.core.vocabulary.vocabulary_file import MAX_CHARACTERS
from lipwise.core.vocabulary.words import split_digits, tokenise

FORMAT = 2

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
    # By line, the phrases that were typed otherwise than that.
    typed: Mapping[str, Phrase] = field(default_factory=dict, repr=False, hash=False)
    # A word's further pronunciations.
    variants: Dictionary = field(default_factory=dict, repr=False, hash=False)
    language: str = ""  # eSpeak's code, for any but British English

    def __post_init__(self) -> None:
        for word, phonemes in ((w, s) for w in self.lexicon for s in self.pronunciations_of(w)):
            if not 0 < len(phonemes) <= MAX_WORD_PHONEMES:
                raise InputError(
                    f"{self.name}: {word!r} has {len(phonemes)} phonemes, not 1 to "
                    f"{MAX_WORD_PHONEMES}. Spell it as it sounds, or give its pronunciation."
                )

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """The sentence patterns to show: none for free word order."""
        return () if self.free_order else self.source

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """The source in plain words. Each phrase goes by its line."""
        return tuple(map(format_pattern, self.source))

    def phrase(self, line: str) -> Phrase:
        """How a line, or any other sentence, is written and spoken."""
        return self.typed.get(line) or Phrase(line)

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
            return pattern_grammar(self._sentences)
        sentences = [words_in(pattern) for pattern in self.source]
        # A bare list of words says nothing about their order.
        if all(len(sentence) == 1 for sentence in sentences):
            return loop_grammar(word for (word,) in sentences)
        return bigram_grammar(sentences)

    @property
    def _sentences(self) -> Sequence[Pattern]:
        return list(map(phrase_pattern, self.phrases)) or self.source

    def as_said(self) -> tuple[Grammar, dict[str, tuple[tuple[str, Sounds], ...]]]:
        """The grammar, and for each of its labels the spellings and sounds that it stands for.

        A word that sounds otherwise in some phrase has a label of its own there.
        """
        said = {w: tuple((w, sounds) for sounds in self.pronunciations_of(w)) for w in self.lexicon}
        if self.free_order or not any(phrase.sounds for phrase in self.typed.values()):
            return self.grammar, said
        patterns = []
        for pattern in self._sentences:
            if sounds := self.phrase(format_pattern(pattern)).sounds:
                words = list(zip(words_in(pattern), sounds, strict=True))
                labels = ["/".join([word, *own]) for word, own in words]
                said |= {label: (word,) for label, word in zip(labels, words, strict=True)}
                pattern = phrase_pattern(labels)
            patterns.append(pattern)
        return pattern_grammar(patterns), said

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

    def pronunciations_of(self, word: str) -> tuple[Sounds, ...]:
        return self.lexicon[word], *self.variants.get(word, ())

    def sounds_of(self, words: Sequence[str]) -> tuple[Sounds, ...]:
        """Each word's usual phonemes in this sentence."""
        return self.phrase(" ".join(words)).sounds or tuple(self.lexicon[word] for word in words)

    def phonemes_of(self, words: Iterable[str]) -> Sounds:
        return tuple(phoneme for sounds in self.sounds_of(list(words)) for phoneme in sounds)

    def with_pronunciation(self, word: str, phonemes: str | Sequence[str]) -> Vocabulary:
        """A copy in which `word` is said as `phonemes`: a list, or text with spaces between."""
        words = self.words_of(word)
        if len(words) != 1:
            raise InputError(f"{word!r} is not one word. Correct one word at a time.")
        said = parse_phonemes(phonemes, f"The pronunciation of {words[0]!r}")
        return self.with_pronunciations({words[0]: (said,)})

    def with_pronunciations(self, given: Dictionary) -> Vocabulary:
        """A copy in which some of its words are said in just these ways, wherever they stand."""

        def corrected(line: str, phrase: Phrase) -> Phrase:
            pairs = zip(line.split(), phrase.sounds, strict=False)
            return replace(phrase, sounds=tuple(given.get(word, [own])[0] for word, own in pairs))

        variants = {**self.variants, **{word: sounds[1:] for word, sounds in given.items()}}
        return replace(
            self,
            lexicon={**self.lexicon, **{word: sounds[0] for word, sounds in given.items()}},
            variants={word: sounds for word, sounds in variants.items() if sounds},
            typed={line: corrected(line, phrase) for line, phrase in self.typed.items()},
        )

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
            "typed": {
                line: [phrase.written, phrase.message, *map(" ".join, phrase.sounds)]
                for line, phrase in self.typed.items()
            },
            "variants": {word: list(map(" ".join, more)) for word, more in self.variants.items()},
            "language": self.language,
        }

    @classmethod
    def from_json(cls, data: object) -> Vocabulary:
        """The inverse of `to_json`, for data from anywhere."""
        origin = "The stored vocabulary"
        damaged = InputError(f"{origin} is damaged. Restore the speaker from an export.")
        match data:
            case {"format": int(version)} if version > FORMAT:
                raise InputError(f"{origin} is from a newer Lipwise. Upgrade to open it.")
            case {"format": 1, **rest}:
                added = {"format": 2, "typed": {}, "variants": {}, "language": ""}
                return cls.from_json(rest | added)
            case {
                "format": 2,
                "name": str(name),
                "title": str(title),
                "description": str(description),
                "free_order": bool(free_order),
                "lines": list(lines),
                "lexicon": dict(entries),
                "pictures": dict(pictures),
                "typed": dict(forms),
                "variants": dict(more),
                "language": str(language),
            } if all(isinstance(each, list) for each in (*forms.values(), *more.values())):
                texts = [*lines, *entries, *entries.values(), *pictures, *pictures.values()]
                texts += chain(*forms.values(), *more.values())
            case _:
                raise damaged
        if not all(isinstance(text, str) for text in texts):
            raise damaged
        # Stored lines have their digits spelt out, and so may be longer than the typed ones.
        if sum(map(len, [*texts, name, title, description])) > 10 * MAX_CHARACTERS:
            raise damaged
        # Stored words are taken as they are, so that a change to `tokenise` cannot alter them.
        source = tuple(parse_pattern(line, origin, split=str.split) for line in lines)
        words = checked_words(source, free_order, origin)
        if not all(source) or set(words) != set(entries):
            raise damaged
        lexicon = {word: parse_phonemes(entries[word], origin) for word in words}
        is_sound = set(forms) <= set(lines) and all(
            len(form) in (2, 2 + len(line.split())) and all(map(str.strip, form[2:]))
            for line, form in forms.items()
        )
        if not (is_sound and set(more) <= set(words) and LANGUAGE_CODE.fullmatch(language or "en")):
            raise damaged

        def sounds(spelt: list[str]) -> tuple[Sounds, ...]:
            return tuple(parse_phonemes(each, origin) for each in spelt)

        typed = {line: Phrase(form[0], form[1], sounds(form[2:])) for line, form in forms.items()}
        variants = {word: sounds(spelt) for word, spelt in more.items()}
        return cls(
            name,
            title,
            description,
            source,
            lexicon,
            free_order,
            pictures,
            typed,
            variants,
            language,
        )


def checked_words(source: Sequence[Pattern], free_order: bool, origin: str) -> list[str]:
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
