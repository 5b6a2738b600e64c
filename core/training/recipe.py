"""How large the networks are, and how long they train, from the amount of speech."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.hmm.network import Design
from lipwise.core.lips.features import RATE
from lipwise.core.recognition.units import N_SILENT, spellings
from lipwise.core.training.alignment import Alignment
from lipwise.core.training.splicing import Variation
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Of appearance, crop and edges, as the speech grows.
_PICTURE_MODES = (12, 20, 24, 28), (16, 32, 40, 48), (16, 32, 40, 40)


@dataclass(frozen=True)
class Recipe:
    members: int  # each is blind to one fold, so there are no more than takes
    copies: int  # altered copies of each take
    streams: tuple[int, ...]
    gaussian_weight: float
    steps: int
    design: Design
    variation: Variation
    smiles: float  # the share of the copies that have an expression
    tilt: float
    blind_share: float  # of the steps, in which each network is blind to a fold
    make_up: float  # how much more often it then learns from that fold

    @classmethod
    def for_alignment(cls, alignment: Alignment, vocabulary: Vocabulary) -> Recipe:
        """More speech supports larger networks, and needs less noise."""
        speech = sum(int((states >= N_SILENT).sum()) for states in alignment.states) / RATE

        # Splicing teaches sentences that were never recorded, and blurs those that were.
        recorded = {spellings(example.transcript) for example in alignment.examples}
        new = np.mean([phrase not in recorded for phrase in vocabulary.phrases] or 1)

        def sized(*values: float) -> float:
            return float(np.interp(np.log(speech), np.log([10, 70, 280, 900]), values))

        return cls(
            members=min(4, len(alignment.examples)),
            copies=3 * round(sized(5, 3, 2, 2)),
            streams=(10, *(round(sized(*modes)) for modes in _PICTURE_MODES)),
            gaussian_weight=sized(0.4, 0.4, 0.25, 0.15),
            steps=round(sized(500, 900, 1900, 6000)),
            design=Design(
                rate=sized(4e-3, 4e-3, 6e-3, 6e-3),
                width=16 * round(sized(4, 5, 5, 12)),
                decay=sized(0.6, 0.6, 0.12, 0.12),
                dropout=sized(0.1, 0.1, 0.03, 0.03),
            ),
            variation=Variation(
                splice=0.7 * float(new),
                altered=sized(0.8, 0.75, 0.7, 0.7),
                offset=sized(0.8, 0.6, 0.2, 0.15),
                noise=sized(0.4, 0.3, 0.07, 0.05),
            ),
            smiles=sized(0.6, 0.3, 0.15, 0.1),
            tilt=sized(0.5, 0.3, 0.3, 0.3),
            blind_share=sized(0.55, 0.45, 0.3, 0.3),
            make_up=sized(1, 0.5, 0, 0),
        )
