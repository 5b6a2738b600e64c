"""Everything that training makes for one speaker and one vocabulary."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lipwise.core.face.clip import Clip
from lipwise.core.lips.identity import Identity
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.lips.portrait import Portrait
from lipwise.core.recognition.calibration import Calibration
from lipwise.core.recognition.ensemble import Ensemble
from lipwise.core.recognition.gaussian_model import GaussianModel
from lipwise.core.recognition.scoring import WordErrors
from lipwise.core.recognition.templates import Templates
from lipwise.core.recognition.units import spellings
from lipwise.core.visemes.bear import bear_maps
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.visemes.personal import MINE, PersonalMap
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary


@dataclass(frozen=True)
class PhraseScore:
    """What became of one phrase's held-out takes."""

    line: str
    takes: int
    sure: int  # and right
    rival: str  # the sentence that they were most often taken for, if any


@dataclass(frozen=True)
class Estimate:
    """Whatever is not read as sure counts as wrong."""

    unit: str  # "phrases" for a plain list, and otherwise "words"
    errors: WordErrors  # with each phrase counted as one word
    low: float  # the share of them that will be right
    high: float
    weakest: tuple[str, ...]  # words
    phrases: tuple[PhraseScore, ...] = ()

    def describe(self) -> str:
        return f"{100 * self.low:.0f} to {self.high:.0%} of {self.unit} right"


@dataclass(frozen=True, eq=False)
class Refinement:
    ensemble: Ensemble
    gaussians: GaussianModel  # hardened against poor pictures
    calibration: Calibration


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Vocabulary
    lips: LipModel
    portrait: Portrait
    frames_per_phoneme: float
    gaussians: GaussianModel
    templates: Templates
    identity: Identity
    confusions: Confusions
    personal: PersonalMap
    clips: tuple[Clip, ...]  # of each phoneme of `personal`
    best_map_name: str  # whose visemes tie the states
    calibration: Calibration  # of the Gaussians alone
    estimate: Estimate  # of the refined model, where there is one
    takes: tuple[str, ...]  # the ids of those that it was trained on
    misread: tuple[str, ...]  # and of those left out for not fitting their prompts
    n_afresh: int = 0  # how many of both there were when it was last trained from nothing
    refinement: Refinement | None = None

    @cached_property
    def maps(self) -> dict[str, VisemeMap]:
        """The speaker's personal map and their Bear maps, by name."""
        return {MINE: self.personal.viseme_map} | bear_maps(self.confusions)

    @property
    def best_map(self) -> VisemeMap:
        return self.maps[self.best_map_name]

    def clip_of(self, phonemes: Iterable[str]) -> Clip | None:
        """The most typical mouth of some phonemes, or None if none was recorded."""
        place = self.personal.most_typical(phonemes)
        return None if place is None else self.clips[place]

    def recorded_phrases(self) -> set[tuple[str, ...]]:
        said = {spellings(template.transcript) for template in self.templates.templates}
        return said.intersection(self.vocabulary.phrases)

    def unrecorded_words(self) -> list[str]:
        """Words that are built from visemes, those that would gain most from recording first."""
        recorded = {word.spelling for word in self.gaussians.units.words}
        seen = set(self.gaussians.recorded_phonemes())
        lexicon = self.vocabulary.lexicon
        words = [word for word in lexicon if word not in recorded]
        return sorted(words, key=lambda word: -len(set(lexicon[word]) - seen) / len(lexicon[word]))
