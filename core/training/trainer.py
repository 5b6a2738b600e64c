"""From takes to a model: a quick one in seconds, and then its refinement."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.errors import InputError
from lipwise.core.face.take import Take
from lipwise.core.lips.alteration import altered
from lipwise.core.lips.features import Track
from lipwise.core.lips.identity import Identity
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.lips.portrait import Portrait
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report, ignore, part
from lipwise.core.recognition.ensemble import Ensemble
from lipwise.core.recognition.gaussian_model import GaussianScorer
from lipwise.core.recognition.graphs import WordGraph
from lipwise.core.recognition.model import Model, Refinement
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.recognition.scoring import word_errors
from lipwise.core.recognition.units import spellings
from lipwise.core.training.alignment import Alignment, Example, align, examples_of
from lipwise.core.training.copies import altered_copies
from lipwise.core.training.estimate import estimate
from lipwise.core.training.exemplars import redrawn, templates_of
from lipwise.core.training.folds import Fold, blind_folds, folds_of, phoneme_confusions
from lipwise.core.training.forcing import forced
from lipwise.core.training.recipe import Recipe
from lipwise.core.training.recording import Recording
from lipwise.core.training.refinement import EnsembleLearner, hardened, joined
from lipwise.core.training.thresholds import calibrate
from lipwise.core.training.tokens import Spoken
from lipwise.core.training.trials import Scorer, Trial, misread, trials_of
from lipwise.core.training.tune_up import TuneUp
from lipwise.core.visemes.bear import bear_maps
from lipwise.core.visemes.personal import MINE, personal_map
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

MIN_TAKES, MAX_TAKES = 8, 3000
# Another map must beat the personal one by this many standard errors, since five have a try.
_CLEARLY = 2.5
# Altered copies, which show what may change on one face.
_COPIES, _HASTY_COPIES, _SMILES = 96, 24, 0.6
# With no more than this share of the takes left out, the trials of the rest still stand.
_FEW = 0.03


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

    @property
    def takes(self) -> list[Take]:
        """Only as much of each as its example has, which is all that is worth altering."""
        pairs = zip(self.recordings, self.alignment.examples, strict=True)
        return [each.take.spanning(*example.times[[0, -1]]) for each, example in pairs]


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

    check_count(len(used), vocabulary, least)

    def copy(number: int) -> tuple[int, Floats]:
        rng, index = np.random.default_rng(number), used[number * len(used) // n_copies]
        take = takes[index].spanning(*examples[index].times[[0, -1]])
        changed = altered(take, rng, compressed=number % 3 == 1, smiles=_SMILES)
        return index, lips.project(changed).at(examples[index].times)

    copies = list(in_parallel(copy, range(n_copies)))
    best, tried = MINE if hasty else "", dict[int, Trial]()
    for start, screening in ((0.3, not hasty), (0.65, False)):
        check_count(len(used), vocabulary, least)
        alignment = aligned([examples[i] for i in used], vocabulary, part(report, start, 0.15))
        report(Progress("Testing on held-out takes", start + 0.15))
        folds = blind_folds(alignment, folds_of(alignment.transcripts))
        confusions = phoneme_confusions(alignment, folds)
        report(Progress("Gathering phonemes into visemes", start + 0.22, confusions))
        graph = vocabulary_graph(vocabulary, alignment.model.units)
        spoken = Spoken.of(alignment)
        personal = personal_map(spoken.tokens)
        maps = {MINE: personal.viseme_map} | bear_maps(confusions)
        # A few takes fewer do not change which map is best.
        best = best or _best_map(alignment, folds, graph, maps)
        report(Progress("Checking each take", start + 0.28, maps[best]))
        templates = templates_of(alignment, [(used.index(i), c) for i, c in copies if i in used])
        if not tried:
            scorers = [fold.scorer(maps[best]) for fold in folds]
            tried = trials_of(alignment, folds, scorers, templates, graph)
        calibration = calibrate(trials := list(tried.values()), vocabulary)
        if not screening or not (poor := misread(alignment, tried, calibration.misfit_limit)):
            break
        used = np.delete(used, poor).tolist()
        is_few = len(poor) <= _FEW * len(used)
        tried = {index: trial for index, trial in tried.items() if is_few and index not in poor}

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
        best,
        calibration,
        estimate(trials, calibration, vocabulary),
        takes=tuple(recording.id for recording in kept),
        misread=tuple(recordings[i].id for i in np.setdiff1d(np.arange(len(recordings)), used)),
        n_afresh=len(recordings),
    )
    report(Progress("Ready", 1.0))
    return Trained(model, kept, alignment)


def refine(trained: Trained, report: Report = ignore) -> Model:
    """The same model, with networks to score its states."""
    *_, model = refinements(trained, report)
    return model


def refinements(trained: Trained, report: Report = ignore) -> Iterator[Model]:
    """An early model, whose networks were tested on takes that they had not seen, and the best."""
    model, alignment = trained.model, trained.alignment
    recipe, takes = Recipe.for_alignment(alignment, model.vocabulary), trained.takes
    tune_up = TuneUp.of(trained.recordings, model.lips, alignment, report)
    weights = tune_up.weights() if tune_up else np.ones(len(takes))
    learner = EnsembleLearner(alignment, model.best_map, recipe)

    def copies(numbers: range, report: Report) -> list[list[Track]]:
        every = [numbers] * len(takes)
        return altered_copies(takes, every, model.lips, tune_up, recipe.smiles, report)

    early_copies, early_steps = max(2, recipe.copies // 3), round(recipe.blind_share * recipe.steps)
    tracks = copies(range(early_copies), part(report, 0.0, 0.1))
    held_out = folds_of(alignment.transcripts, recipe.members)
    is_held = np.array([np.isin(np.arange(len(takes)), fold) for fold in held_out])
    blind = learner.learn(tracks, weights * ~is_held, early_steps, part(report, 0.1, 0.3))
    folds = blind_folds(alignment, held_out)
    scorers = [_mixed(n, f.scorer(model.best_map)) for n, f in zip(blind, folds, strict=True)]
    graph = vocabulary_graph(model.vocabulary, alignment.model.units)
    trials = list(trials_of(alignment, folds, scorers, model.templates, graph).values())
    calibration = calibrate(trials, model.vocabulary)
    if tune_up:
        model = replace(model, templates=redrawn(model.templates, alignment, tune_up.tracks))
    refinement = Refinement(joined(blind), hardened(alignment, tracks), calibration)
    model = replace(model, estimate=estimate(trials, calibration, model.vocabulary))
    yield replace(model, refinement=refinement)

    more = copies(range(early_copies, recipe.copies), part(report, 0.45, 0.1))
    tracks = [some + others for some, others in zip(tracks, more, strict=True)]
    odds, steps = weights * (1 + recipe.make_up * is_held), recipe.steps - early_steps
    ensemble = joined(learner.learn(tracks, odds, steps, part(report, 0.55, 0.44)))
    yield replace(model, refinement=replace(refinement, ensemble=ensemble))


def _mixed(ensemble: Ensemble, gaussians: GaussianScorer) -> Scorer:
    return lambda frames, speech: ensemble.score(frames, speech, gaussians(frames))


def aligned(examples: Sequence[Example], vocabulary: Vocabulary, report: Report) -> Alignment:
    alignment = align(examples, report=report)
    return _repronounced(alignment, vocabulary) if vocabulary.variants else alignment


def _repronounced(alignment: Alignment, vocabulary: Vocabulary) -> Alignment:
    """Aligned again, if some word was said in another of its ways."""
    model = alignment.model
    score, examples = GaussianScorer(model, model.phonemes()), []
    for example in alignment.examples:
        found = forced(example.transcript, vocabulary, model.units, score(example.frames))
        examples.append(replace(example, transcript=found.transcript) if found else example)
    pairs = zip(examples, alignment.examples, strict=True)
    return align(examples) if any(a.transcript != b.transcript for a, b in pairs) else alignment


def _best_map(
    alignment: Alignment, folds: Sequence[Fold], graph: WordGraph, maps: Mapping[str, VisemeMap]
) -> str:
    """The first, unless held-out takes clearly prefer another."""

    def errors(viseme_map: VisemeMap) -> list[float]:
        counts = []
        for fold in folds:
            paths = fold.decode(fold.model.in_context(viseme_map), graph)
            for index, path in zip(fold.held_out, paths, strict=True):
                said = spellings(alignment.examples[index].transcript)
                counts.append(word_errors(said, graph.text(path)).word_error_rate)
        return counts

    rates = np.array(list(in_parallel(errors, maps.values())))
    gains = rates[0] - rates
    margins = gains.sum(1) - _CLEARLY * np.linalg.norm(gains, axis=1)
    return list(maps)[int(margins.argmax())]
