"""Finding each phoneme in the takes from their transcripts alone (Bear & Harvey §3.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.hmm.gaussians import Gaussians, moments, pool
from lipwise.core.hmm.training import force_align, reestimate
from lipwise.core.lips.features import Track, delta
from lipwise.core.lips.lip_model import leading
from lipwise.core.lips.movement import MARGIN, moving_frames, near
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.gaussian_model import (
    SCALE,
    GaussianModel,
    Size,
    Sums,
    deltas,
    tied_gaussians,
)
from lipwise.core.recognition.graphs import Span, WordGraph, transcript_graph
from lipwise.core.recognition.units import (
    LEAD_IN,
    LEAD_OUT,
    N_PLAIN,
    N_SILENT,
    STATES,
    STILL,
    Transcript,
    Units,
)
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map

_FLAT_COLUMNS = leading(5, 8, 4)
# Eight passes, from soft posteriors to sharp. The first five share Gaussians within Lee's
# visemes, which halves the takes that a flat start needs to find the words.
_FLAT_SCALES = np.geomspace(0.04, SCALE, 8)
_COARSE_PASSES = 5
_FLAT_VARIANCE_WEIGHT = 3000.0
# A flat start gains nothing from more takes than this.
_FLAT_TAKES = 100
# What a frame of STILL, LEAD_IN, LEAD_OUT, FILLER or a word costs, with the lips still and moving.
_COSTS = [(0.0, 1.2), (0.2, 0.8), (0.2, 0.8), (0.8, 1.0), (0.3, 0.0)]


@dataclass(frozen=True, eq=False)
class Example:
    """A take, ready for training: the frames in and around its movement."""

    transcript: Transcript
    times: Floats
    frames: Floats
    moving: Bools

    def is_long_enough(self) -> bool:
        return len(self.frames) >= STATES * sum(len(word.phonemes) for word in self.transcript)


def examples_of(transcripts: Sequence[Transcript], tracks: Sequence[Track]) -> list[Example]:
    frames = [track.frames() for track in tracks]
    examples = []
    for transcript, track, rows, moving in zip(
        transcripts, tracks, frames, moving_frames(frames), strict=True
    ):
        kept = near(moving, MARGIN)
        example = Example(transcript, track.frame_times()[kept], rows[kept], moving[kept])
        whole = Example(transcript, track.frame_times(), rows, moving)
        examples.append(example if example.is_long_enough() else whole)
    return examples


@dataclass(frozen=True, eq=False)
class Alignment:
    """Examples with a state for every frame, and the model that follows from them."""

    examples: Sequence[Example]
    states: Sequence[Ints]
    spans: Sequence[Sequence[Span]]
    rows: Sequence[Floats]  # each example's `deltas`
    size: Size
    sums: Sums
    model: GaussianModel

    @property
    def transcripts(self) -> list[Transcript]:
        return [example.transcript for example in self.examples]

    def without(self, held_out: Sequence[int]) -> GaussianModel:
        """The transform and the Gaussians, fitted again on the other examples."""
        units, kept = self.model.units, np.setdiff1d(np.arange(len(self.rows)), held_out)
        rows, states = [self.rows[i] for i in held_out], [self.states[i] for i in held_out]
        sums = self.sums - Sums.of(np.vstack(rows), np.concatenate(states), units)
        rows, states = [self.rows[i] for i in kept], [self.states[i] for i in kept]
        return GaussianModel.fit(units, self.size, sums, rows, states)


def align(
    examples: Sequence[Example], *, viseme_map: VisemeMap | None = None, report: Report = ignore
) -> Alignment:
    """A flat start, eight re-estimations, a forced alignment, and three more passes.

    Every example must be long enough. The HMMs are the phonemes', or those of `viseme_map`.
    """
    units = Units(word for example in examples for word in example.transcript)
    tying = units.tying(viseme_map or phoneme_map())
    graphs = [transcript_graph(example.transcript, units) for example in examples]
    coarse = units.tying(viseme_map or pairing("lee", "lee"))
    biases = [_movement_bias(*pair) for pair in zip(examples, graphs, strict=True)]
    gaussians, sequences = _flat_start(examples, graphs, biases, coarse, tying, report)
    states, spans = _force(gaussians, graphs, sequences, biases)

    size = Size.for_speech(sum(int((take >= N_SILENT).sum()) for take in states))
    stacked = np.vstack([deltas(example.frames, size.columns) for example in examples])
    bounds = np.cumsum([len(take) for take in states])[:-1]
    rows = np.split(stacked, bounds)
    sums = Sums.of(stacked, np.concatenate(states), units)
    for last in (False, False, True):
        report(Progress("Finding the sounds", 0.8))
        if last and viseme_map is None:
            model = GaussianModel.fit(units, size, sums, rows, states)
            gaussians = model.in_context(phoneme_map())
            features = moments(stacked @ model.transform)
        else:
            features = moments(stacked @ sums.transform(tying, size.dimensions))
            statistics = pool(features, np.concatenate(states), len(units))
            gaussians = tied_gaussians(statistics, tying, aligning=True)
        states, spans = _force(gaussians, graphs, np.split(features, bounds), biases)
        sums = Sums.of(stacked, np.concatenate(states), units, sums.scatter)
    model = GaussianModel.fit(units, size, sums, rows, states)
    return Alignment(examples, states, spans, rows, size, sums, model)


def _movement_bias(example: Example, graph: WordGraph) -> Floats:
    """Words belong where the lips move. With few takes, nothing else would hold them there."""
    costs = np.array(_COSTS, np.float32)[np.minimum(graph.states.emissions, N_SILENT)]
    return np.asarray(-costs.T[example.moving.astype(int)])


def _flat_start(
    examples: Sequence[Example],
    graphs: Sequence[WordGraph],
    biases: Sequence[Floats],
    coarse: Ints,
    tying: Ints,
    report: Report,
) -> tuple[Gaussians, list[Floats]]:
    sequences = []
    for example in examples:
        frames = example.frames[:, _FLAT_COLUMNS]
        # Mood changes both where the lips rest and how far they move.
        moving = frames[example.moving] if example.moving.any() else frames
        frames = (frames - moving.mean(0)) / (np.sqrt(moving.var(0).mean()) + np.float32(1e-6))
        speed = delta(frames)
        sequences.append(moments(np.hstack([frames, speed, delta(speed)])))
    some = np.linspace(0, len(examples) - 1, min(len(examples), _FLAT_TAKES)).astype(int)
    still, moving = pool(
        np.vstack([sequences[i] for i in some]),
        np.concatenate([examples[i].moving for i in some]).astype(int),
        2,
    )
    statistics = np.tile(moving + 1e-3 * still, (N_PLAIN, 1))
    statistics[STILL], statistics[[LEAD_IN, LEAD_OUT]] = still, still + 0.3 * moving
    gaussians = Gaussians.estimate(statistics, variance_weight=1.0)
    used = [graphs[i].states for i in some], [sequences[i] for i in some]
    for step, scale in enumerate(_FLAT_SCALES):
        report(Progress("Finding the sounds", 0.8 * step / len(_FLAT_SCALES)))
        statistics, _ = reestimate(
            gaussians, tying, *used, scale=scale, biases=[biases[i] for i in some]
        )
        shared = coarse if step < _COARSE_PASSES else tying
        gaussians = tied_gaussians(
            statistics, shared[:N_PLAIN], _FLAT_VARIANCE_WEIGHT, aligning=True
        )
    return gaussians[tying], sequences


def _force(
    gaussians: Gaussians,
    graphs: Sequence[WordGraph],
    sequences: Sequence[Floats],
    biases: Sequence[Floats],
) -> tuple[list[Ints], list[list[Span]]]:
    untied = np.arange(len(gaussians.means))
    paths = force_align(
        gaussians, untied, [g.states for g in graphs], sequences, scale=SCALE, biases=biases
    )
    found = [(graph, path) for graph, path in zip(graphs, paths, strict=True) if path]
    if len(found) < len(graphs):
        raise ValueError("An example is too short for its transcript.")
    return [g.emissions(path) for g, path in found], [g.spans(path) for g, path in found]
