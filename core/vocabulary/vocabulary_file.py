"""The lines of a vocabulary file, as docs/vocabularies.md describes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.tables import read_records, read_text, usual_name
from lipwise.core.vocabulary.dictionary import is_dictionary
from lipwise.core.vocabulary.patterns import Pattern, format_pattern, parse_pattern, phrase_pattern
from lipwise.core.vocabulary.phonemes import parse_phonemes
from lipwise.core.vocabulary.phrase import Phrase, Sounds
from lipwise.core.vocabulary.words import tokenise

MAX_CHARACTERS = 500_000
MAX_PATTERN_CHARACTERS = 10_000

_LIST_MARK = re.compile(r"^(\d{1,4}[.)]\s+(?=\D)|[-*•–]\s+)")
_NUMBER_CELL = re.compile(r'^\s*"?\d{1,4}"?[,;\t]\s*(?=\D)')
_SEPARATOR_NOTE = re.compile(r'"?sep=.?"?', re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")


@dataclass
class VocabularyFile:
    """What the lines say, before any word is looked up."""

    free_order: bool = False
    title: str = ""
    description: str = ""
    language: str = ""
    patterns: list[Pattern] = field(default_factory=list)
    typed: dict[str, Phrase] = field(default_factory=dict)  # by each pattern's line
    corrections: dict[str, tuple[Sounds, ...]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)

    def add(self, text: str, where: str) -> None:
        """A phrase, a cue with its message, or a pattern."""
        if len(text) > MAX_PATTERN_CHARACTERS:
            raise InputError(
                f"{where}: over {MAX_PATTERN_CHARACTERS:,} characters. Put one phrase on a line."
            )
        phrase = Phrase.parse(text, where)
        if pattern := parse_pattern(phrase.written, where):
            first = self.typed.setdefault(format_pattern(pattern), phrase)
            if first.message != phrase.message:
                raise InputError(f"{where}: {phrase.written[:40]!r} has two meanings. Reword one.")
            self.patterns.append(pattern)

    def add_plain(self, text: str) -> None:
        """A phrase in which every sign is only punctuation."""
        if words := tokenise(text):
            self.typed.setdefault(" ".join(words), Phrase(" ".join(text.split())))
            self.patterns.append(phrase_pattern(words))


def read_lines(path: Path) -> list[str]:
    """Of a table, the column of phrases, each on the line that it came from."""
    lines = read_text(path, limit=MAX_CHARACTERS).split("\n")
    if is_dictionary(lines):
        raise InputError(
            f"{path}: this is a pronouncing dictionary. "
            "Give it to `lipwise enrol` as --dictionary, and list phrases in the vocabulary."
        )
    is_table = path.suffix.lower() in (".csv", ".tsv")
    for records in read_records(path, lenient=True):
        for index, (_, cells, _) in enumerate(records[:4]):
            heads = list(map(usual_name, cells))
            if "text" in heads and (is_table or sum(map(bool, cells)) > 1):
                column = heads.index("text")
                lines = [line if line.startswith("@") else "" for line in lines]
                for number, row, _ in records[index + 1 :]:
                    # A phrase in the last column may have been typed with a comma.
                    end = None if column == len(cells) - 1 else column + 1
                    lines[number - 1] = lines[number - 1] or ", ".join(
                        filter(None, row[column:end])
                    )
                return lines
    phrases = [line for line in map(_unwrapped, lines) if line[:1] not in "#@"]
    phrases = [line for line in phrases if not _SEPARATOR_NOTE.fullmatch(line)]
    if (is_table or len(phrases) > 1) and all(map(_NUMBER_CELL.match, phrases)):
        return [_NUMBER_CELL.sub("", line) for line in lines]
    if is_table and phrases and all(re.search(r"[^\d\s][,;\t]\S", line) for line in phrases):
        raise InputError(f"{path}: it has several columns. Head the one to read with: phrase")
    return lines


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
        elif not line.startswith("#") and not _SEPARATOR_NOTE.fullmatch(line):
            sentences.append((_LIST_MARK.sub("", line), where))

    for line, where in sentences:
        if parsed.free_order:
            patterns = (phrase_pattern(tokenise(part)) for part in _SENTENCE_END.split(line))
            parsed.patterns += filter(None, patterns)
        else:
            parsed.add(line, where)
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
        case "@language" if value:
            parsed.language = value
        case "@free-order" if not value:
            parsed.free_order = True
        case "@say" if len(words) == 1 and right:
            said = *parsed.corrections.get(words[0], ()), parse_phonemes(right, where)
            parsed.corrections[words[0]] = tuple(dict.fromkeys(said))
        case "@picture" if words and right:
            parsed.pictures[" ".join(words)] = right
        case _:
            raise InputError(
                f"{where}: {line[:40]!r} is not a setting. Write @title TEXT, @description TEXT, "
                "@language CODE, @free-order, @say WORD = PHONEMES or @picture PHRASE = EMOJI."
            )
