"""What the reader gives out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lipwise.core.aliases import Bools, Floats, Seconds
from lipwise.core.hmm.viterbi import Path
from lipwise.core.lips.features import RATE
from lipwise.core.recognition.decoding import Decoding
from lipwise.core.recognition.ranking import Ranking
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.segments import LABELS, phoneme_segments
from lipwise.core.recognition.verdict import CHOICES, Evidence, Verdict, verdict_of
from lipwise.core.visemes.homophenes import look_alikes
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import SILENCE
from lipwise.core.vocabulary.vocabulary import Vocabulary

_RUNNERS_UP = 4


@dataclass(frozen=True, eq=False)
class Stretch:
    """The frames around some lip movement, long stillness left out."""

    times: Floats  # (T,)
    frames: Floats  # (T, N_PARAMETERS)
    speech: Bools  # (T,)


@dataclass(frozen=True)
class ReadViseme:
    label: str
    phoneme: str
    start: Seconds
    end: Seconds


@dataclass(frozen=True)
class ReadWord:
    word: str
    start: Seconds
    end: Seconds
    confidence: float
    runners_up: tuple[str, ...]
    ties: tuple[str, ...] = ()  # the words that a plain map cannot tell from this one


@dataclass(frozen=True)
class Partial:
    """The words so far. They may yet change."""

    words: tuple[str, ...] = ()
    visemes: tuple[ReadViseme, ...] = ()


@dataclass(frozen=True)
class Utterance:
    words: tuple[ReadWord, ...]
    visemes: tuple[ReadViseme, ...]
    runners_up: tuple[str, ...]  # whole sentences, the likeliest first
    evidence: Evidence
    decided_at: Seconds
    stretch: Stretch = field(compare=False, repr=False)
    recogniser: Recogniser = field(compare=False, repr=False)  # whose lip model the frames are in

    @classmethod
    def of(
        cls,
        ranking: Ranking,
        evidence: Evidence,
        stretch: Stretch,
        recogniser: Recogniser,
        decided_at: Seconds,
    ) -> Utterance:
        best, shown = ranking.best, recogniser.model.personal.viseme_map
        words = _words_of(best, stretch, [evidence.in_vocabulary * each for each in evidence.words])
        others = [each.text for each in ranking.decodings[1:]]
        return cls(
            words,
            visemes_of(best.path, stretch.times, recogniser, shown),
            _runners_up(best, others, by_word=not evidence.is_phrase),
            evidence,
            decided_at,
            stretch,
            recogniser,
        )

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.evidence)

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.SURE

    @property
    def fits_vocabulary(self) -> bool:
        """Sure but for which of some look-alikes it was, which is what maps are raced on."""
        return (
            verdict_of(replace(self.evidence, words=(1.0,) * len(self.evidence.words)))
            is Verdict.SURE
        )

    @property
    def choices(self) -> tuple[str, ...]:
        """What to offer: candidates when unsure, corrections when sure, and otherwise nothing."""
        offered = self.runners_up if self.accepted else (self.text, *self.runners_up)
        return () if self.verdict is Verdict.NO else offered[:CHOICES]

    @property
    def start(self) -> Seconds:
        return self.words[0].start

    @property
    def end(self) -> Seconds:
        return self.words[-1].end

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(word.word for word in self.words)

    @property
    def text(self) -> str:
        return " ".join(self.spellings)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.recogniser.model.vocabulary

    @property
    def written(self) -> str:
        """As its owner typed it."""
        return self.vocabulary.phrase(self.text).written

    @property
    def message(self) -> str:
        """What to say aloud: the same, unless it is a cue for more."""
        return self.vocabulary.phrase(self.text).spoken

    def under(self, viseme_map: VisemeMap) -> Utterance:
        """The same frames as a map's plain HMMs read them."""
        recogniser = self.recogniser
        decoding = recogniser.decode_plain(self.stretch.frames, viseme_map)
        if decoding is None:
            return replace(self, evidence=replace(self.evidence, is_broken=True))
        model, words = recogniser.model, []
        chances = [model.calibration.confidence(own) for own, _ in decoding.word_posteriors]
        for place, word in enumerate(_words_of(decoding, self.stretch, chances)):
            alike = look_alikes(
                model.vocabulary.lexicon[word.word], model.vocabulary.lexicon, viseme_map
            )
            # A word that ties is a guess, unless the grammar rules the others out there.
            ties = tuple(other for other in alike if _fits(decoding, place, other, recogniser))
            chance = self.evidence.in_vocabulary * min(word.confidence, 1 / (1 + len(ties)))
            words.append(replace(word, confidence=chance, ties=ties))
        return replace(
            self,
            words=tuple(words),
            evidence=replace(self.evidence, unrecorded=decoding.unrecorded),
            visemes=visemes_of(decoding.path, self.stretch.times, recogniser, viseme_map),
            runners_up=_runners_up(decoding, (), by_word=True),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "start": round(self.start, 2),
            "end": round(self.end, 2),
            "decided_at": round(self.decided_at, 2),
            "accepted": self.accepted,
            "verdict": self.verdict.value,
            "stranger": self.evidence.is_stranger,
            "text": self.text,
            "written": self.written,
            "message": self.message,
            "visemes": [viseme.label for viseme in self.visemes],
            "words": [
                {
                    "word": word.word,
                    "start": round(word.start, 2),
                    "end": round(word.end, 2),
                    "confidence": round(word.confidence, 3),
                    "runners_up": word.runners_up,
                    "ties": word.ties,
                }
                for word in self.words
            ],
            "runners_up": self.runners_up,
        }


def visemes_of(
    path: Path, times: Floats, recogniser: Recogniser, viseme_map: VisemeMap
) -> tuple[ReadViseme, ...]:
    segments = phoneme_segments(recogniser.graph.emissions(path), recogniser.model.gaussians.units)
    return tuple(
        ReadViseme(viseme_map.viseme_of(LABELS[label]), LABELS[label], *_timed(times, start, end))
        for label, start, end in segments
        if LABELS[label] != SILENCE
    )


def _words_of(
    decoding: Decoding, stretch: Stretch, chances: Sequence[float]
) -> tuple[ReadWord, ...]:
    words = decoding.graph.words
    return tuple(
        ReadWord(
            words[span.word].spelling,
            *_timed(stretch.times, span.start, span.end),
            confidence=chance,
            runners_up=tuple(words[rival.word].spelling for rival in rivals),
        )
        for span, (_, rivals), chance in zip(
            decoding.spans, decoding.word_posteriors, chances, strict=True
        )
    )


def _runners_up(
    best: Decoding, others: Sequence[tuple[str, ...]], *, by_word: bool
) -> tuple[str, ...]:
    """With `by_word`, the sentences through the likeliest rival words come before `others`."""
    rivals = [rival for _, rivals in best.word_posteriors for rival in rivals] if by_word else []
    rivals = sorted(rivals, key=lambda rival: -rival.probability)[: _RUNNERS_UP + 1]
    texts = dict.fromkeys([*map(best.text_with, rivals), *others])
    return tuple(" ".join(text) for text in texts if text and text != best.text)[:_RUNNERS_UP]


def _fits(decoding: Decoding, place: int, other: str, recogniser: Recogniser) -> bool:
    text = decoding.text
    swapped = (*text[:place], other, *text[place + 1 :])
    vocabulary = recogniser.model.vocabulary
    return other != text[place] and (vocabulary.free_order or vocabulary.grammar.accepts(swapped))


def _timed(times: Floats, start: int, end: int) -> tuple[Seconds, Seconds]:
    return float(times[start]), float(times[end - 1] + np.float64(1 / RATE))
