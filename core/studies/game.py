"""A round of "beat the machine": one sentence among near misses, for a visitor and the model."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.recognition.decoding import decode
from lipwise.core.recognition.graphs import transcript_graph
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.recognition.units import spellings, transcript_of

CHOICES = 3
_CHANGED_WORDS = 2


@dataclass(frozen=True, eq=False)
class Round:
    take: TrackedTake
    choices: list[tuple[str, ...]]
    answer: int
    machine: int


def deal(take: TrackedTake, recogniser: Recogniser, rng: np.random.Generator) -> Round:
    """The machine picks among the same choices, by the scores of its best model."""
    vocabulary, said = recogniser.model.vocabulary, spellings(take.transcript)
    choices, places = {said}, rng.permutation(len(said))[:_CHANGED_WORDS].tolist()
    while len(choices) < CHOICES:
        other = vocabulary.grammar.sample(rng)
        choices.add(tuple(other[i] if i in places else word for i, word in enumerate(said)))
    ordered, frames = sorted(choices), take.track.frames()
    heard = recogniser.decode_plain(frames, recogniser.model.best_map)
    speech = recogniser.graph.tags(heard.path) >= 0 if heard else np.ones(len(frames), bool)
    scores = recogniser.scores(frames, speech)

    def fit(words: tuple[str, ...]) -> float:
        graph = transcript_graph(transcript_of(words, vocabulary), recogniser.model.gaussians.units)
        found = decode(graph, scores)
        return found.path.log_prob if found else -np.inf

    return Round(take, ordered, ordered.index(said), int(np.argmax(list(map(fit, ordered)))))
