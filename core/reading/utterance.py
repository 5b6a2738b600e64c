"""What the reader gives out."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lipwise.core.hmm.viterbi import Path
from lipwise.core.language.phonemes import SILENCE
from lipwise.core.recognition.cross_validation import LABELS, phoneme_segments
from lipwise.core.recognition.decoding import Decoding
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.units import Bools, Floats, Seconds
from lipwise.core.visemes.homophenes import look_alikes
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vision.features import RATE

DOUBTFUL = 0.75
_RUNNERS_UP = 4


@dataclass(frozen=True, eq=False)
class Stretch:
    """The frames around some lip movement, long stillness left out."""

    times: Floats
    frames: Floats
    speech: Bools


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
    ties: tuple[str, ...]  # the words that a plain map cannot tell from this one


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
    accepted: bool
    decided_at: Seconds
    stretch: Stretch = field(compare=False, repr=False)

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

    def under(self, recogniser: Recogniser, viseme_map: VisemeMap) -> "Utterance":
        """The same frames as a map's plain HMMs read them."""
        decoding = recogniser.decode_plain(self.stretch.frames, viseme_map)
        if decoding is None:
            return replace(self, accepted=False)
        return utterance_of(
            decoding, self.stretch, recogniser, viseme_map, self.accepted, self.decided_at
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "start": round(self.start, 2),
            "end": round(self.end, 2),
            "decided_at": round(self.decided_at, 2),
            "accepted": self.accepted,
            "text": self.text,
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


def utterance_of(
    decoding: Decoding,
    stretch: Stretch,
    recogniser: Recogniser,
    plain_map: VisemeMap | None,
    accepted: bool,
    decided_at: Seconds,
) -> Utterance:
    model, doubts = recogniser.model, decoding.doubts
    words: list[ReadWord] = []
    for span, (posterior, rivals) in zip(decoding.spans, doubts, strict=True):
        word = decoding.graph.words[span.word]
        alike = look_alikes(word.phonemes, model.vocabulary.lexicon, plain_map) if plain_map else ()
        # A word that ties is a guess, unless the grammar rules the others out there.
        ties = tuple(other for other in alike if _fits(decoding, len(words), other, recogniser))
        calibration = model.calibration if plain_map else recogniser.calibration
        words.append(
            ReadWord(
                word.spelling,
                *_timed(stretch.times, span.start, span.end),
                confidence=min(calibration.confidence(posterior), 1 / (1 + len(ties))),
                runners_up=tuple(decoding.graph.words[rival.word].spelling for rival in rivals),
                ties=ties,
            )
        )
    rivals = sorted((r for _, rivals in doubts for r in rivals), key=lambda r: -r.probability)
    others = dict.fromkeys(decoding.text_with(rival) for rival in rivals[: _RUNNERS_UP + 1])
    return Utterance(
        tuple(words),
        visemes_of(decoding.path, stretch.times, recogniser, plain_map or model.best_map),
        tuple(" ".join(text) for text in others if text and text != decoding.text)[:_RUNNERS_UP],
        accepted,
        decided_at,
        stretch,
    )


def _fits(decoding: Decoding, place: int, other: str, recogniser: Recogniser) -> bool:
    text = decoding.text
    swapped = (*text[:place], other, *text[place + 1 :])
    vocabulary = recogniser.model.vocabulary
    return other != text[place] and (vocabulary.free_order or vocabulary.grammar.accepts(swapped))


def _timed(times: Floats, start: int, end: int) -> tuple[Seconds, Seconds]:
    return float(times[start]), float(times[end - 1] + np.float64(1 / RATE))
