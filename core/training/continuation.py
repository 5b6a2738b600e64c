"""Adding a few takes to a model without starting again: a correction, a phrase or a tune-up.

The lip model, the maps and the calibration stay as they were, which suits only a small addition.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.lips.identity import Identity
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Report, ignore, part
from lipwise.core.recognition.model import Model, PhraseScore, Refinement
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.training.alignment import examples_of
from lipwise.core.training.copies import KINDS, altered_copies
from lipwise.core.training.estimate import estimate
from lipwise.core.training.exemplars import chosen_templates, redrawn
from lipwise.core.training.folds import blind_folds, folds_of
from lipwise.core.training.recipe import Recipe
from lipwise.core.training.recording import Recording
from lipwise.core.training.refinement import EnsembleLearner, hardened, joined
from lipwise.core.training.trainer import Trained, aligned
from lipwise.core.training.trials import misread, trials_of
from lipwise.core.training.tune_up import TuneUp
from lipwise.core.vocabulary.vocabulary import Vocabulary

# With fewer takes, or a larger share of new ones, the lip model gains from starting again.
_LEAST_TAKES, _MOST_GROWTH = 40, 0.25
_STEPS, _RATE, _NEW_WEIGHT = 0.1, 0.3, 2.0
_LEAST_STEPS, _FOLDS = 130, 3


def can_continue(model: Model, take_ids: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Never once a take has been deleted, since the networks would go on remembering it."""
    has_more = {*model.takes, *model.misread} < set(take_ids)
    is_small = model.n_afresh >= max(_LEAST_TAKES, len(take_ids) / (1 + _MOST_GROWTH))
    return bool(model.refinement) and model.vocabulary == vocabulary and has_more and is_small


def extended(
    model: Model, recordings: Sequence[Recording], vocabulary: Vocabulary, report: Report = ignore
) -> Trained:
    """Gaussians and templates that know every take, with all else kept from `model`."""
    given = [each for each in recordings if each.id not in model.misread]
    tracks = list(in_parallel(model.lips.project, [each.take for each in given]))
    examples = examples_of([each.transcript for each in given], tracks)
    used = [i for i, example in enumerate(examples) if example.is_long_enough()]
    alignment = aligned([examples[i] for i in used], vocabulary, report)
    takes = tuple(given[i].id for i in used)
    model = replace(
        model,
        vocabulary=vocabulary,
        gaussians=alignment.model,
        templates=chosen_templates(alignment, model.templates.steady),
        takes=takes,
        misread=tuple(sorted({each.id for each in recordings}.difference(takes))),
        refinement=None,
    )
    return Trained(model, [given[i] for i in used], alignment)


def continued(earlier: Model, trained: Trained, report: Report = ignore) -> Model | None:
    """The `extended` model, with the networks of `earlier` taught its new takes.

    None if one of those does not seem to say its text, which only training afresh can settle.
    """
    alignment, is_new = trained.alignment, ~np.isin(trained.model.takes, earlier.takes)
    if earlier.refinement is None or (model := _tried(trained, np.flatnonzero(is_new))) is None:
        return None
    recipe = Recipe.for_alignment(alignment, model.vocabulary)
    recipe = replace(recipe, design=replace(recipe.design, rate=_RATE * recipe.design.rate))
    tune_up = TuneUp.of(trained.recordings, model.lips, alignment, report)

    # The networks have seen many copies of the earlier takes, and only need reminding.
    numbers = [
        range(recipe.copies) if new else [0] * bool(tune_up) + [recipe.copies + index % KINDS]
        for index, new in enumerate(is_new)
    ]
    tracks = altered_copies(
        trained.takes, numbers, model.lips, tune_up, recipe.smiles, part(report, 0.0, 0.4)
    )
    start = earlier.refinement.ensemble, earlier.gaussians.units
    learner = EnsembleLearner(alignment, model.best_map, recipe, start)
    weights = np.maximum(tune_up.weights() if tune_up else 1, _NEW_WEIGHT * is_new)
    steps = max(_LEAST_STEPS, round(_STEPS * recipe.steps))
    members = learner.learn(tracks, weights, steps, part(report, 0.4, 0.6))

    if tune_up:
        model = replace(model, templates=redrawn(model.templates, alignment, tune_up.tracks))
    frames = [example.frames for example in alignment.examples]
    gaussians = hardened(alignment, tracks)
    return replace(
        model,
        identity=Identity.fit(frames, [copies[-1].parameters for copies in tracks]),
        refinement=Refinement(joined(members), gaussians, earlier.refinement.calibration),
    )


def _tried(trained: Trained, new: Ints) -> Model | None:
    """With held-out trials of the new takes in their phrases' scores. None if one is misread."""
    model, alignment = trained.model, trained.alignment
    dealt = folds_of([alignment.examples[i].transcript for i in new], _FOLDS)
    folds = blind_folds(alignment, [new[fold].tolist() for fold in dealt])
    scorers = [fold.scorer(model.best_map) for fold in folds]
    graph = vocabulary_graph(model.vocabulary, alignment.model.units)
    trials = trials_of(alignment, folds, scorers, model.templates, graph)
    if misread(alignment, trials, model.calibration.misfit_limit):
        return None
    scores = {each.line: each for each in model.estimate.phrases}
    for each in estimate(list(trials.values()), model.calibration, model.vocabulary).phrases:
        old = scores.get(each.line, PhraseScore(each.line, 0, 0, ""))
        takes, sure = old.takes + each.takes, old.sure + each.sure
        scores[each.line] = PhraseScore(each.line, takes, sure, each.rival or old.rival)
    return replace(model, estimate=replace(model.estimate, phrases=tuple(scores.values())))
