"""A reading that is not yet given out, since the sentence may only have paused."""

from dataclasses import dataclass

from lipwise.core.aliases import Seconds
from lipwise.core.lips.features import n_frames
from lipwise.core.lips.movement import MARGIN
from lipwise.core.reading.utterance import Stretch
from lipwise.core.recognition.ranking import Ranking
from lipwise.core.recognition.verdict import Evidence, Verdict, verdict_of

_LEAST_WORD: Seconds = 0.2


@dataclass(frozen=True, eq=False)
class Candidate:
    ranking: Ranking
    stretch: Stretch
    evidence: Evidence

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.evidence)

    @property
    def start(self) -> Seconds:
        return float(self.stretch.times[self.ranking.best.spans[0].start])

    @property
    def end(self) -> Seconds:
        return float(self.stretch.times[self.ranking.best.spans[-1].end - 1])

    def stands(self, later: Candidate | None, *, is_over: bool, cut_short: bool) -> bool:
        """Whether this was the whole sentence, now that more frames have been read with it."""
        if later is None or later.start > self.end:
            return True
        if cut_short or self.verdict is not Verdict.SURE:
            return False
        since, is_sure = later.stretch.times > self.end + MARGIN, later.verdict is Verdict.SURE
        if later.stretch.speech[since].sum() >= n_frames(_LEAST_WORD):
            return not (is_sure and later.end > self.end + MARGIN)
        return is_over and not is_sure
