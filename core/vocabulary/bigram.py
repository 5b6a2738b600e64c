"""A back-off bigram model over any tokens: words, phonemes or visemes."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Bigram[Token: Hashable]:
    """Log probabilities. `None` is the start of a sequence as a history, and its end as a token."""

    unigram: Mapping[Token | None, float]
    seen: Mapping[Token | None, Mapping[Token | None, float]]
    back_off: Mapping[Token | None, float]

    def log_prob(self, previous: Token | None, token: Token | None) -> float:
        followers = self.seen.get(previous, {})
        if token in followers:
            return followers[token]
        return self.back_off.get(previous, 0.0) + self.unigram.get(token, -math.inf)

    def score(self, sequence: Sequence[Token]) -> float:
        """The log probability of a whole sequence, its end included."""
        return sum(self.log_prob(*pair) for pair in pairwise([None, *sequence, None]))


def estimate_bigram[Token: Hashable](
    sequences: Iterable[Sequence[Token]], *, tokens: Iterable[Token] = ()
) -> Bigram[Token]:
    """Witten–Bell smoothing over an add-one unigram. `tokens` are possible though never seen."""
    counts = Counter[Token | None](dict.fromkeys([*tokens, None], 0))
    followers: defaultdict[Token | None, Counter[Token | None]] = defaultdict(Counter)
    for sequence in filter(len, sequences):
        for previous, token in pairwise([None, *sequence, None]):
            followers[previous][token] += 1
            counts[token] += 1

    total = counts.total() + len(counts)
    unigram = {token: (count + 1) / total for token, count in counts.items()}
    seen, back_off = {}, {}
    for previous, after in followers.items():
        kinds, mass = len(after), after.total() + len(after)
        back_off[previous] = math.log(kinds / mass)
        seen[previous] = {t: math.log((n + kinds * unigram[t]) / mass) for t, n in after.items()}
    return Bigram({token: math.log(prob) for token, prob in unigram.items()}, seen, back_off)
