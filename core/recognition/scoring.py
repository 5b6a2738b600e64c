"""Word errors, correctness and accuracy (Bear & Harvey 2017, equations 5 and 6)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest

from rapidfuzz.distance import Levenshtein


@dataclass(frozen=True)
class WordErrors:
    """Counts that add up over sentences. `words` is the length of the references."""

    words: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    def __add__(self, other: WordErrors) -> WordErrors:
        return WordErrors(
            self.words + other.words,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
        )

    @property
    def correctness(self) -> float:
        """Equation 5, which ignores insertions."""
        return self._rate(self.words - self.deletions - self.substitutions)

    @property
    def accuracy(self) -> float:
        """Equation 6. Many insertions make it negative."""
        return self._rate(self.words - self.deletions - self.substitutions - self.insertions)

    @property
    def word_error_rate(self) -> float:
        return self._rate(self.deletions + self.substitutions + self.insertions)

    def to_json(self) -> dict[str, float]:
        return asdict(self) | {
            "correctness": self.correctness,
            "accuracy": self.accuracy,
            "word_error_rate": self.word_error_rate,
        }

    def _rate(self, count: int) -> float:
        # JSON has no NaN to stand for a rate over no words.
        return count / max(self.words, 1)


def edit_pairs(
    reference: Sequence[str], hypothesis: Sequence[str]
) -> list[tuple[str | None, str | None]]:
    """Pairs of (said, recognised) with the fewest edits. None marks an insertion or a deletion."""
    pairs: list[tuple[str | None, str | None]] = []
    for block in Levenshtein.opcodes(reference, hypothesis):
        said = reference[block.src_start : block.src_end]
        recognised = hypothesis[block.dest_start : block.dest_end]
        pairs += zip_longest(said, recognised)
    return pairs


def word_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> WordErrors:
    edits = Counter(edit.tag for edit in Levenshtein.editops(reference, hypothesis))
    return WordErrors(len(reference), edits["replace"], edits["delete"], edits["insert"])
