"""Whether a map must be one's own: each speaker read with everyone's, and with the rest's."""

from collections.abc import Sequence

import numpy as np

from lipwise.core.recognition.model import Model
from lipwise.core.recognition.segments import LABELS
from lipwise.core.visemes.bear import bear_maps
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.visemes.personal import MINE, pooled_map
from lipwise.core.visemes.viseme_map import VisemeMap

KINDS = (MINE, "B2")
POOLED = "the rest, pooled"


def borrowed_name(kind: str, owner: str) -> str:
    return f"{kind} of {owner}"


def borrowed_maps(others: Sequence[tuple[str, Model]]) -> list[VisemeMap]:
    if not others:
        return []
    owned = {name: model.maps for name, model in others}
    owned[POOLED] = bear_maps(_summed([model.confusions for _, model in others]))
    owned[POOLED][MINE] = pooled_map([model.personal for _, model in others])
    return [
        VisemeMap(borrowed_name(kind, owner), maps[kind].visemes)
        for kind in KINDS
        for owner, maps in owned.items()
    ]


def _summed(matrices: Sequence[Confusions]) -> Confusions:
    counts = np.zeros((len(LABELS), len(LABELS)), np.int64)
    for each in matrices:
        places = list(map(LABELS.index, each.labels))
        counts[np.ix_(places, places)] += each.counts
    return Confusions(LABELS, counts)
