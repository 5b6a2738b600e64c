"""The streaming reader: lip parameters in, partial and final utterances out, in constant memory.

The Gaussians follow every frame, which gives the words so far and the silences. At a silence the
best model reads the stretch again, and says whether the sentence is over and can be trusted. One
that may only have paused is held until the lips either finish it, begin another, or stay still.
"""

import itertools
import math
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numba
import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints, Seconds
from lipwise.core.face.take import Mouth
from lipwise.core.hmm.viterbi import Path, Viterbi
from lipwise.core.lips.features import RATE, Track, n_frames
from lipwise.core.lips.lip_model import N_PARAMETERS
from lipwise.core.lips.movement import MARGIN, near
from lipwise.core.reading.candidate import Candidate
from lipwise.core.reading.resampler import Resampler
from lipwise.core.reading.utterance import Partial, Stretch, Utterance, visemes_of
from lipwise.core.recognition.gaussian_model import LOOKAHEAD
from lipwise.core.recognition.graphs import UNENDED
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.verdict import (
    CHECKS,
    GIVE_UP,
    MAX_GAP,
    MAX_UTTERANCE,
    Ending,
    Verdict,
    has_ended,
    may_have_ended,
)
from lipwise.core.visemes.viseme_map import VisemeMap

_MEMORY = n_frames(MAX_UTTERANCE + GIVE_UP)
# Less movement than this for each phoneme is a twitch, and not worth reporting as rejected.
_TWITCH: Seconds = 0.04
# The lips come to rest this long after a sentence.
_SETTLING: Seconds = 0.2
# Lips that have been still for this long are between utterances.
_BETWEEN: Seconds = 0.8
# Until the lips move there is nothing to show, so frames wait this long to share a search.
_IDLE_STEP: Seconds = 0.1

Sample = tuple[Seconds, Floats | None]


class Reader:
    """With a `viseme_map`, its plain HMMs give the words; the best model still finds the ends."""

    def __init__(self, recogniser: Recogniser, viseme_map: VisemeMap | None = None) -> None:
        self.recogniser, self.viseme_map = recogniser, viseme_map
        self.successor = recogniser  # may be set from any thread
        self._search = Viterbi(recogniser.graph.states, memory=_MEMORY)
        self._frames = Resampler(_MEMORY + LOOKAHEAD)
        self._decided: deque[Utterance] = deque()
        self._now = 0.0
        # After a face is lost in mid-sentence, what follows at once is only the rest of it.
        self._broken = False
        self._stirred = self._searched = -math.inf
        self.reset()

    def parameters_of(self, mouth: Mouth | None) -> Floats | None:
        """`(N_PARAMETERS,)`"""
        if mouth is None:
            return None
        return np.asarray(self.recogniser.model.lips.project(mouth.alone()).parameters[0])

    def push(self, time: Seconds, parameters: Floats | None) -> Utterance | None:
        """One video frame's lip parameters, or None where it shows no face."""
        self._now = time
        if (last := self._frames.time) is not None and not 0 <= time - last <= MAX_GAP:
            self._decided.extend(self.interrupt())
        if parameters is not None:
            self._frames.push(time, parameters)
            is_idle = self._path is not None and self._stirred < self._searched
            if time - self._searched >= _IDLE_STEP * is_idle and self._advance(LOOKAHEAD):
                self._searched = time
                self._decide()
        return self._decided.popleft() if self._decided else None

    def hand_over(self, time: Seconds, mouths: Iterable[Mouth]) -> None:
        """Between utterances, change to `successor`. Call this before projecting a new frame.

        The new lip model sees the latest `mouths` again, in case speech has just begun in them.
        """
        successor = self.successor
        if successor is self.recogniser or time - self._stirred < _BETWEEN or self._decided:
            return
        self.recogniser, self._search = successor, Viterbi(successor.graph.states, memory=_MEMORY)
        self.reset()
        for mouth in mouths:
            if (
                time - mouth.time < _BETWEEN
                and (parameters := self.parameters_of(mouth)) is not None
            ):
                self._frames.push(mouth.time, parameters)

    def interrupt(self) -> list[Utterance]:
        """The face is gone, perhaps in mid-sentence."""
        was_speaking = self._path is not None and bool(self._active(self._path).any())
        ended = self.flush(cut_short=True)
        self._broken |= was_speaking and not (ended and ended[-1].accepted)
        return ended

    def flush(self, *, cut_short: bool = False) -> list[Utterance]:
        """End the stream, and decide on whatever is under way.

        If it was `cut_short`, a last word that runs up to the cut may be invented.
        """
        self._advance(0)
        self._conclude(Ending(stillness=GIVE_UP), cut_short=cut_short)
        if self._advance(0):
            self._conclude(Ending(stillness=GIVE_UP), cut_short=cut_short)
        self.reset()
        return [self._decided.popleft() for _ in range(len(self._decided))]

    def read(self, samples: Iterable[Sample]) -> Iterator[Utterance]:
        """A whole stream, each utterance as soon as it is decided."""
        yield from filter(None, itertools.starmap(self.push, samples))
        yield from self.flush()
        self._broken = False

    def warm_up(self) -> None:
        """Load or compile every kernel now, so that the first sentence is not kept waiting."""
        self.parameters_of(Mouth.blank())
        times = np.arange(0, 2, 1 / RATE)
        stretch = Stretch(times, np.zeros((len(times), N_PARAMETERS), np.float32), times >= 0)
        if ranking := self.recogniser.rank(stretch.frames, stretch.speech):
            self.recogniser.calibration.evidence(ranking, self.recogniser.model.vocabulary)

    def partial(self) -> Partial:
        graph, path = self.recogniser.graph, self._path
        if path is None or graph.tags(path).max() < 0:
            return Partial()
        times = self._frames.times(len(path.states) + self._frames.count - self._scored)
        if self.viseme_map:
            stretch = self._stretch(self._active(path))
            path = self.recogniser.plain_so_far(stretch.frames, self.viseme_map) or path
            times = stretch.times
        shown = self.viseme_map or self.recogniser.model.personal.viseme_map
        return Partial(graph.text(path), visemes_of(path, times, self.recogniser, shown))

    def reset(self, *, broken: bool = False) -> None:
        """Forget whatever is under way. If that was `broken` off, the rest of it is refused too."""
        self._broken |= broken
        self._stirred = self._searched = -math.inf
        self._frames.reset()
        self._scored = 0
        self._listen()

    def _listen(self) -> None:
        self._search.reset()
        self._path: Path | None = None
        self._checked = 0
        self._held: Candidate | None = None

    def _advance(self, held_back: int) -> bool:
        """Search on, through all but the last frames. Whether there were any to search."""
        ready = self._frames.count - held_back - self._scored
        if ready <= 0:
            return False
        window = self._frames.latest(LOOKAHEAD + ready + held_back)
        end = len(window) - held_back
        self._search.push(self.recogniser.quick_scores(window, np.arange(end - ready, end)))
        self._scored += ready
        self._path = self._search.best(complete=False)
        return True

    def _active(self, path: Path) -> Bools:
        return np.asarray(self.recogniser.graph.activity[path.states] > 0)

    def _decide(self) -> None:
        activity = self.recogniser.graph.activity
        length, stillness, silence = _ages(activity, self._path.states) if self._path else (-1,) * 3
        if length < 0:
            self._checked = 0
            return
        self._stirred = self._now
        passed = bisect(CHECKS, stillness) + bisect(CHECKS, silence)
        before, self._checked = self._checked, passed
        if passed > before or length >= MAX_UTTERANCE:
            self._conclude(Ending(stillness=stillness, length=length))

    def _stretch(self, active: Bools) -> Stretch:
        speech = np.pad(active, (0, self._frames.count - self._scored))
        kept = near(speech, MARGIN)
        first = int(kept.argmax())
        times, frames = (
            self._frames.times(len(kept) - first),
            self._frames.latest(len(kept) - first),
        )
        return Stretch(times[kept[first:]], frames[kept[first:]], speech[kept])

    def _conclude(self, now: Ending, *, cut_short: bool = False) -> None:
        found, held = self._candidate(cut_short=cut_short), self._held
        if found:
            now = now._replace(
                # The words may run on into the frames that the first pass has yet to score.
                silence=max(0.0, self._frames.origin + self._scored / RATE - found.end),
                duration=found.ranking.duration,
                is_sure=found.verdict is Verdict.SURE,
                is_final=self.recogniser.calibration.is_final(found.ranking.best),
                fixed_end=self.recogniser.model.vocabulary.grammar.fixed_end,
            )
        is_over = has_ended(now)
        if held and held.stands(found, is_over=is_over, cut_short=cut_short):
            found = held
        elif not is_over:
            self._held = found if found and may_have_ended(now) else held
            return
        self._listen()
        if found:
            self._give(found)
        if found and held:
            # Another sentence may have begun meanwhile, so the search goes back for it.
            after = n_frames(found.end + _SETTLING - self._frames.origin)
            self._scored = int(
                np.clip(after, self._frames.count - n_frames(MAX_UTTERANCE), self._scored)
            )

    def _candidate(self, *, cut_short: bool) -> Candidate | None:
        if self._path is None or not (active := self._active(self._path)).any():
            return None
        stretch, model = self._stretch(active), self.recogniser.model
        if (ranking := self.recogniser.rank(stretch.frames, stretch.speech)) is None:
            return None
        calibration = self.recogniser.calibration
        evidence = calibration.evidence(ranking, model.vocabulary)
        found = Candidate(ranking, stretch, evidence)
        lost_its_start = self._broken and found.start - self._frames.origin < MARGIN
        lost_its_end = cut_short and not calibration.is_final(ranking.best)
        evidence = replace(
            evidence,
            is_stranger=model.identity.is_stranger(stretch.frames),
            is_broken=evidence.is_broken or lost_its_start or lost_its_end,
        )
        return replace(found, evidence=evidence)

    def _give(self, found: Candidate) -> None:
        self._broken = False
        recogniser, shown = self.recogniser, self.viseme_map
        said = recogniser.model.vocabulary.phonemes_of(found.ranking.best.text)
        is_twitch = found.stretch.speech.sum() < n_frames(_TWITCH * len(said))
        if found.verdict is Verdict.SURE or not is_twitch:
            best = Utterance.of(found.ranking, found.evidence, found.stretch, recogniser, self._now)
            self._decided.append(best.under(shown) if shown else best)


@numba.njit(cache=True, nogil=True)
def _ages(activity: Ints, states: Ints) -> tuple[Seconds, Seconds, Seconds]:
    """Since a path's first movement (negative with none), its last, and its last before the end."""
    first, last, unended = len(states), -1, len(states) - 1
    for frame, state in enumerate(states):
        if activity[state]:
            first, last = min(first, frame), frame
            unended = frame if activity[state] == UNENDED else unended
    now = len(states) - 1
    return (now - first) / RATE, (now - last) / RATE, (now - unended) / RATE


def samples_of(track: Track) -> Iterator[Sample]:
    return zip(track.times.tolist(), track.parameters, strict=True)
