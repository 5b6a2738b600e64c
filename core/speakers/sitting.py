"""A run of prompts: which comes next, and what becomes of each take."""

from collections.abc import Collection, Sequence

from lipwise.core.aliases import Seconds
from lipwise.core.face.take import Take
from lipwise.core.recognition.units import Transcript, spellings, transcript_of
from lipwise.core.speakers.prompts import balanced_prompts
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.speakers.take_detector import Outcome, take_time
from lipwise.core.training.recording import Recording, new_sitting
from lipwise.core.training.trainer import takes_needed
from lipwise.core.vocabulary.vocabulary import Vocabulary

PRACTICE = 2
TUNE_UP = 5
_REFUSALS_BEFORE_CHOICE = 2


def prompts_for(speaker: Speaker, count: int, focus: Collection[str] = ()) -> list[Transcript]:
    """The prompts that add most to what the speaker has recorded."""
    vocabulary = speaker.profile.vocabulary
    recorded = [spellings(r.transcript) for r in speaker.recordings()]
    found = balanced_prompts(vocabulary, count, recorded=recorded, focus=focus, seed=len(recorded))
    return [transcript_of(words, vocabulary) for words in found]


def lengths_for(vocabulary: Vocabulary) -> list[tuple[int, Seconds]]:
    """A quick, a good and a thorough enrolment, each as its takes and its expected time."""
    widest = sum(max(map(len, pattern)) for pattern in vocabulary.patterns)
    # Enough for every phrase, or every word, to be said twice.
    twice = 2 * (widest or -(-len(vocabulary.lexicon) // 4))
    least = min(max(twice, takes_needed(vocabulary), 20 * vocabulary.free_order), 200)
    sample = [transcript_of(words, vocabulary) for words in balanced_prompts(vocabulary, 10)]
    each = sum(map(take_time, sample)) / len(sample)
    return [(count, count * each) for count in (least, 2 * least, 4 * least)]


class Sitting:
    """The first `practice` prompts are not kept. Every other take is saved as it ends.

    `replacing` gives, for each prompt, the take whose place the new one takes.
    """

    def __init__(
        self,
        speaker: Speaker,
        prompts: Sequence[Transcript],
        *,
        practice: int = 0,
        replacing: Sequence[str] = (),
        sitting: int | None = None,
    ) -> None:
        self.speaker, self._replacing = speaker, replacing
        self._prompts = [*prompts[::-1][:practice], *prompts]
        self._practice, self.total = len(self._prompts) - len(prompts), len(prompts)
        self._id = new_sitting() if sitting is None else sitting
        self._kept: list[str | None] = []  # for each prompt passed, its take
        self._refusals = 0
        self._doubted: Take | None = None

    @property
    def prompt(self) -> Transcript | None:
        return self._prompts[len(self._kept)] if len(self._kept) < len(self._prompts) else None

    @property
    def is_practice(self) -> bool:
        return len(self._kept) < self._practice

    @property
    def passed(self) -> int:
        return max(0, len(self._kept) - self._practice)

    @property
    def may_keep_anyway(self) -> bool:
        return self._refusals >= _REFUSALS_BEFORE_CHOICE and self._doubted is not None

    def judge(self, outcome: Outcome) -> None:
        if outcome.refusal:
            self._refusals += 1
            self._doubted = outcome.take if len(outcome.take) > 1 else None
        else:
            self._keep(outcome.take)

    def keep_anyway(self) -> None:
        if self.may_keep_anyway and self._doubted:
            self._keep(self._doubted)

    def skip(self) -> None:
        self._pass(None)

    def redo(self) -> None:
        """Go back one prompt, and drop its take."""
        if self._kept and (take_id := self._kept.pop()):
            self.speaker.update(discard=[take_id])
        self._refusals, self._doubted = 0, None

    def _keep(self, take: Take) -> None:
        if self.prompt is None or self.is_practice:
            self._pass(None)
            return
        # If the disk is full, the take waits to be kept anyway once there is room.
        self._refusals, self._doubted = _REFUSALS_BEFORE_CHOICE, take
        recording = Recording.of(self.prompt, take, self._id)
        self.speaker.update(add=[recording], discard=self._replacing[self.passed :][:1])
        self._pass(recording.id)

    def _pass(self, take_id: str | None) -> None:
        self._kept.append(take_id)
        self._refusals, self._doubted = 0, None
