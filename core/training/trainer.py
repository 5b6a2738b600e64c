"""From takes to a model: a quick one in seconds, and then its refinement."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lipwise.core.aliases import Bools, Floats
from lipwise.core.errors import InputError
from lipwise.core.face.take import Take
from lipwise.core.lips.alteration import altered
from lipwise.core.lips.features import Track
from lipwise.core.lips.identity import Identity
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.lips.portrait import Portrait
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.calibration import Calibration
from lipwise.core.recognition.gaussian_model import GaussianScorer
from lipwise.core.recognition.graphs import WordGraph
from lipwise.core.recognition.model import Model, Refinement
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.recognition.scoring import word_errors
from lipwise.core.recognition.templates import Templates
from lipwise.core.recognition.units import N_SILENT, spellings
from lipwise.core.training.alignment import Alignment, align, examples_of
from lipwise.core.training.estimate import estimate
from lipwise.core.training.exemplars import chosen_templates, redrawn, templates_of
from lipwise.core.training.folds import FOLDS, Fold, folds_of, phoneme_confusions
from lipwise.core.training.forcing import forced
from lipwise.core.training.recording import Recording
from lipwise.core.training.refinement import Recipe, hardened, train_ensemble
from lipwise.core.training.thresholds import calibrate
from lipwise.core.training.tokens import Spoken
from lipwise.core.training.trials import Examiner, Scorer, Trial
from lipwise.core.training.tune_up import TuneUp
from lipwise.core.visemes.bear import bear_maps
from lipwise.core.visemes.personal import personal_map
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

MIN_TAKES, MAX_TAKES = 8, 3000
# A take is misread if some other sentence beats its prompt by this share of the misfit limit.
_MISREAD = 0.6
_MAX_MISREAD = 0.25
# A model of fewer takes is too poor a judge.
_LEAST_TO_SCREEN = 30
# Another map must beat the personal one by this many standard errors, since five have a try.
_CLEARLY = 2.5
# Altered copies, which show what may change on one face.
_COPIES, _HASTY_COPIES, _SMILES = 96, 24, 0.6


def takes_needed(vocabulary: Vocabulary) -> int:
    """Two takes of each phrase are always enough."""
    patterns = vocabulary.patterns
    only_phrases = patterns and all(len(slot) == 1 for pattern in patterns for slot in pattern)
    return min(MIN_TAKES, 2 * len(patterns)) if only_phrases else MIN_TAKES


def check_count(count: int, vocabulary: Vocabulary, least: int | None = None) -> None:
    if (more := (least or takes_needed(vocabulary)) - count) > 0:
        raise InputError(
            f"Too few usable takes: {count} of the {count + more} needed. Record {more} more."
        )
    if count > MAX_TAKES:
        raise InputError(f"{count:,} takes, and the limit is {MAX_TAKES:,}. Use fewer.")


@dataclass(frozen=True, eq=False)
class Trained:
    """A model that can be used at once, with what its refinement will need."""

    model: Model
    recordings: Sequence[Recording]
    alignment: Alignment


def train(
    recordings: Sequence[Recording],
    vocabulary: Vocabulary,
    report: Report = ignore,
    *,
    hasty: bool = False,
) -> Trained:
    """The lip model, phoneme HMMs, confusions, maps and a cross-validated estimate.

    A `hasty` model is for someone who is waiting. It makes do with any two takes, draws fewer
    altered copies, screens no take, and tries no map but the personal one.
    """
    least, n_copies = (2, _HASTY_COPIES) if hasty else (None, _COPIES)
    check_count(len(recordings), vocabulary, least)
    report(Progress("Learning the lips", 0.0))
    takes = [recording.take for recording in recordings]
    lips = LipModel.fit(takes)
    portrait = Portrait.fit(lips, takes)
    report(Progress("Finding the sounds", 0.25, portrait))
    tracks = list(in_parallel(lips.project, takes))
    examples = examples_of([recording.transcript for recording in recordings], tracks)
    used = [i for i, example in enumerate(examples) if example.is_long_enough()]

    def copy(number: int) -> tuple[int, Floats]:
        rng, index = np.random.default_rng(number), used[place := number * len(used) // n_copies]
        changed = altered(takes[index], rng, compressed=number % 3 == 1, smiles=_SMILES)
        return place, lips.project(changed).at(examples[index].times)

    for start, screening in ((0.3, not hasty), (0.65, False)):
        check_count(len(used), vocabulary, least)
        alignment = align(
            [examples[i] for i in used],
            report=lambda step, at=start: report(Progress(step.stage, at + 0.15 * step.fraction)),  # type: ignore[misc]
        )
        if vocabulary.variants:
            alignment = _repronounced(alignment, vocabulary)
        report(Progress("Testing on held-out takes", start + 0.15))
        folds = _folds(alignment, FOLDS)
        confusions = phoneme_confusions(alignment, folds)
        report(Progress("Gathering phonemes into visemes", start + 0.22, confusions))
        graph = vocabulary_graph(vocabulary, alignment.model.units)
        spoken = Spoken.of(alignment)
        personal = personal_map(spoken.tokens)
        best = personal.viseme_map
        if not hasty:
            best = _best_map(alignment, folds, graph, [best, *bear_maps(confusions).values()])
        report(Progress("Checking each take", start + 0.28, best))
        scorers = [GaussianScorer(fold.model, fold.model.in_context(best)) for fold in folds]
        copies = list(in_parallel(copy, range(n_copies)))
        templates = templates_of(alignment, copies)
        trials = _trials(alignment, folds, scorers, templates, graph)
        calibration = calibrate(trials, vocabulary)
        if not screening or not (misread := _misread(alignment, trials, calibration)):
            break
        used = np.delete(used, misread).tolist()

    kept = [recordings[i] for i in used]
    model = Model(
        vocabulary,
        lips,
        portrait,
        float(np.sum(spoken.frame_tokens >= 0) / len(spoken.tokens.phonemes)),
        alignment.model,
        templates,
        Identity.fit([example.frames for example in alignment.examples], [c for _, c in copies]),
        confusions,
        personal,
        spoken.clips([recording.take for recording in kept]),
        best.name,
        calibration,
        estimate(trials, calibration, vocabulary),
        takes=tuple(recording.id for recording in kept),
        misread=tuple(recordings[i].id for i in np.setdiff1d(np.arange(len(recordings)), used)),
    )
    report(Progress("Ready", 1.0))
    return Trained(model, kept, alignment)


def extended(model: Model, recordings: Sequence[Recording], vocabulary: Vocabulary) -> Model:
    """A stopgap that reads newly recorded phrases at once, with all that it can kept from `model`.

    It names no takes, so that it is never taken to be up to date.
    """
    tracks = list(in_parallel(model.lips.project, [each.take for each in recordings]))
    examples = examples_of([each.transcript for each in recordings], tracks)
    alignment = align([example for example in examples if example.is_long_enough()])
    return replace(
        model,
        vocabulary=vocabulary,
        gaussians=alignment.model,
        templates=chosen_templates(alignment, model.templates.steady),
        takes=(),
        refinement=None,
    )


def refine(trained: Trained, report: Report = ignore) -> Model:
    """The same model, with networks to score its states."""
    model, alignment = trained.model, trained.alignment
    recipe = Recipe.for_alignment(alignment, model.vocabulary)
    folds = _folds(alignment, recipe.members)
    tune_up = TuneUp.of(trained.recordings, model.lips, alignment, report)

    def copies(index: int) -> list[Track]:
        report(Progress("Refining", 0.05 * index / len(trained.recordings)))
        rng, take = np.random.default_rng(index), trained.recordings[index].take
        kinds = [number % 3 for number in range(recipe.copies)]

        def copy(source: Take, kind: int) -> Track:
            changed = altered(source, rng, compressed=kind == 1, smiles=recipe.smiles)
            return model.lips.project(changed)

        if tune_up is None or tune_up.latest[index]:
            return [copy(take, kind) for kind in kinds]
        today, unaltered = tune_up.look.applied(take), tune_up.tracks[index]
        # The compressed ones keep their look, in case the old seat comes back.
        return [
            copy(take, kind)
            if kind == 1
            else tune_up.noisy(copy(today, kind) if kind else unaltered, rng)
            for kind in kinds
        ]

    tracks = list(in_parallel(copies, range(len(trained.recordings))))
    ensemble, members = train_ensemble(
        alignment,
        tracks,
        [fold.held_out for fold in folds],
        tune_up.weights() if tune_up else np.ones(len(tracks)),
        model.best_map,
        recipe,
        lambda step: report(Progress(step.stage, 0.05 + 0.94 * step.fraction)),
    )

    def scorer(index: int) -> Scorer:
        blind, member = folds[index].model, members[index]
        gaussians = GaussianScorer(blind, blind.in_context(model.best_map))

        def score(frames: Floats, speech: Bools) -> Floats:
            return member.score(frames, speech, gaussians(frames))

        return score

    graph = vocabulary_graph(model.vocabulary, alignment.model.units)
    scorers = [scorer(index) for index in range(len(folds))]
    trials = _trials(alignment, folds, scorers, model.templates, graph)
    calibration = calibrate(trials, model.vocabulary)
    if tune_up:
        model = replace(model, templates=redrawn(model.templates, alignment, tune_up.tracks))
    return replace(
        model,
        refinement=Refinement(ensemble, hardened(alignment, tracks), calibration),
        estimate=estimate(trials, calibration, model.vocabulary),
    )


def _repronounced(alignment: Alignment, vocabulary: Vocabulary) -> Alignment:
    """Aligned again, if some word was said in another of its ways."""
    model = alignment.model
    score, examples = GaussianScorer(model, model.phonemes()), []
    for example in alignment.examples:
        found = forced(example.transcript, vocabulary, model.units, score(example.frames))
        examples.append(replace(example, transcript=found.transcript) if found else example)
    pairs = zip(examples, alignment.examples, strict=True)
    return align(examples) if any(a.transcript != b.transcript for a, b in pairs) else alignment


def _folds(alignment: Alignment, count: int) -> list[Fold]:
    held_out = folds_of([example.transcript for example in alignment.examples], count)
    return list(in_parallel(lambda fold: Fold.of(alignment, fold), held_out))


def _best_map(
    alignment: Alignment, folds: Sequence[Fold], graph: WordGraph, maps: Sequence[VisemeMap]
) -> VisemeMap:
    """The first, unless held-out takes clearly prefer another."""

    def errors(viseme_map: VisemeMap) -> list[float]:
        counts = []
        for fold in folds:
            paths = fold.decode(fold.model.in_context(viseme_map), graph)
            for index, path in zip(fold.held_out, paths, strict=True):
                said = spellings(alignment.examples[index].transcript)
                counts.append(word_errors(said, graph.text(path)).word_error_rate)
        return counts

    rates = np.array(list(in_parallel(errors, maps)))
    gains = rates[0] - rates
    margins = gains.sum(1) - _CLEARLY * np.linalg.norm(gains, axis=1)
    return maps[int(margins.argmax())]


def _trials(
    alignment: Alignment,
    folds: Sequence[Fold],
    scorers: Sequence[Scorer],
    templates: Templates,
    graph: WordGraph,
) -> list[Trial]:
    """One for each example."""
    examiners: dict[int, Examiner] = {}
    for fold, score in zip(folds, scorers, strict=True):
        examiner = Examiner(score, templates.without(fold.held_out), graph, alignment.model.units)
        examiners |= dict.fromkeys(fold.held_out, examiner)

    def trial(index: int) -> Trial:
        speech = alignment.states[index] >= N_SILENT
        return examiners[index].trial(alignment.examples[index], speech)

    return list(in_parallel(trial, range(len(examiners))))


def _misread(alignment: Alignment, trials: Sequence[Trial], calibration: Calibration) -> list[int]:
    """The takes that do not fit their prompts, the worst first."""
    if len(trials) < _LEAST_TO_SCREEN:
        return []
    counts = Counter(word for example in alignment.examples for word in example.transcript)
    limit = _MISREAD * calibration.misfit_limit
    # With few other takes of its words to go by, a poor fit says little.
    judged = (
        index
        for index, example in enumerate(alignment.examples)
        if np.median([counts[word] for word in example.transcript]) > 2
    )
    worst = sorted((i for i in judged if trials[i].loss > limit), key=lambda i: -trials[i].loss)
    return worst[: int(_MAX_MISREAD * len(trials))]
