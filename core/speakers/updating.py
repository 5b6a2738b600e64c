"""Keeping a speaker's model in step with their takes, for the window and the commands alike."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore, part
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.training.continuation import can_continue, continued, extended
from lipwise.core.training.recording import Recording, fingerprint_in
from lipwise.core.training.trainer import check_count, refinements, train
from lipwise.core.vocabulary.vocabulary import Vocabulary

_ATTEMPTS = 4


class Stage(NamedTuple):
    latest: Model
    best: Model  # to read with meanwhile


@dataclass(frozen=True)
class Change:
    vocabulary: Vocabulary | None = None
    recordings: Sequence[Recording] = ()  # each in place of any take of the same video


def retraining(
    speaker: Speaker,
    report: Report = ignore,
    change: Change | None = None,
    *,
    in_use: Model | None = None,
) -> Iterator[Stage]:
    """Better and better models of all the takes. The quick one and the last are stored.

    A few new takes continue from the stored model, and then there is no quick one.
    A `change` is stored only with the refined model. Training holds no lock, so if another program
    has changed the speaker by then, it starts again from what they have become. Where the
    model `in_use` lacks a phrase that has takes, a stopgap with it comes first, and is not stored.
    """
    speaker.check_writable()
    new = change or Change()
    videos = {recording.fingerprint for recording in new.recordings}
    for _ in range(_ATTEMPTS):
        basis = vocabulary, take_ids = _contents(speaker)
        recordings, replaced, damaged = [], [], []
        for take_id in take_ids:
            report(Progress("Opening the takes", 0.0))
            if fingerprint_in(take_id) in videos:
                replaced.append(take_id)
            elif recording := speaker.recording(take_id):
                recordings.append(recording)
            else:
                damaged.append(take_id)
        recordings = sorted([*recordings, *new.recordings], key=lambda each: each.id)
        wanted = new.vocabulary or vocabulary
        model = yield from _trained(speaker, recordings, damaged, wanted, report, change, in_use)
        report(Progress("Saving", 1.0))
        if change is None:
            yield Stage(model, _kept(speaker, model))
            return
        with speaker.folder.locked():
            if _contents(speaker) != basis:
                continue
            speaker.update(
                add=new.recordings, discard=replaced, model=model, vocabulary=model.vocabulary
            )
        yield Stage(model, model)
        return
    raise InputError(f"Another program keeps changing {speaker.name}. Try again once it is done.")


def _trained(
    speaker: Speaker,
    recordings: Sequence[Recording],
    damaged: Sequence[str],
    vocabulary: Vocabulary,
    report: Report,
    change: Change | None,
    in_use: Model | None,
) -> Generator[Stage, None, Model]:
    """The best model, after any that can be used meanwhile."""
    stored, grown = speaker.stored_model(), None
    if stored and can_continue(stored, [each.id for each in recordings], vocabulary):
        check_count(len(recordings), vocabulary)
        grown = extended(stored, recordings, vocabulary, part(report, 0.0, 0.3))
    said = {spellings(each.transcript) for each in recordings}.intersection(vocabulary.phrases)
    if in_use and not said <= in_use.recorded_phrases():
        # It names no takes, so that it is never taken to be up to date.
        stopgap = replace((grown or extended(in_use, recordings, vocabulary)).model, takes=())
        yield Stage(stopgap, stopgap)
    if stored and grown and (model := continued(stored, grown, part(report, 0.3, 0.7))):
        return replace(model, misread=(*model.misread, *damaged))

    trained = train(recordings, vocabulary, report)
    quick = replace(trained.model, misread=(*trained.model.misread, *damaged))
    meanwhile = _kept(speaker, quick) if change is None else None
    if meanwhile:
        yield Stage(quick, meanwhile)
    stages = refinements(replace(trained, model=quick), report)
    early = next(stages)
    if meanwhile and not meanwhile.refinement:
        yield Stage(quick, _as_edited(speaker, early))
    return next(stages)


def retrain(speaker: Speaker, report: Report = ignore, change: Change | None = None) -> Model:
    *_, last = retraining(speaker, report, change)
    return last.best


def is_outdated(speaker: Speaker, model: Model | None) -> bool:
    """Whether training would give a better model than this one, or the first."""
    if model is None or speaker.read_only:
        return model is None
    seen = model.vocabulary, sorted(model.takes + model.misread)
    return not model.refinement or seen != (speaker.refresh().vocabulary, speaker.take_ids())


def model_of(speaker: Speaker, report: Report, note: Callable[[str], None]) -> Model:
    """The stored model, trained first if it is missing, damaged, unrefined or behind the takes."""
    model = speaker.stored_model()
    if model and not is_outdated(speaker, model):
        return model
    if model:
        note(f"The model of {speaker.name} is out of date, so it is trained first.")
    try:
        return retrain(speaker, report)
    except InputError as error:
        if model is None or model.vocabulary != speaker.profile.vocabulary:
            raise InputError(f"The speaker {speaker.name!r} has no model yet. {error}") from None
        note(f"{error} Until then, the stored model is used.")
        return model


def _contents(speaker: Speaker) -> tuple[Vocabulary, list[str]]:
    with speaker.folder.locked():
        return speaker.refresh().vocabulary, speaker.take_ids()


def _kept(speaker: Speaker, model: Model) -> Model:
    """Store a model unless the stored one is better, and give the better."""
    with speaker.folder.locked():
        stored, vocabulary = speaker.stored_model(), speaker.refresh().vocabulary
        # A refined model still beats a quick one, unless it reads other words or lacks a phrase.
        is_refined = stored and stored.refinement and stored.vocabulary == vocabulary
        is_refined = is_refined and stored and model.recorded_phrases() <= stored.recorded_phrases()
        if stored and is_refined and not (model.refinement and is_outdated(speaker, stored)):
            return stored
        if model.vocabulary == vocabulary:
            speaker.update(model=model)
        return _as_edited(speaker, model)


def _as_edited(speaker: Speaker, model: Model) -> Model:
    """A phrase that was removed during the training must not come back with it."""
    return replace(model, vocabulary=speaker.refresh().vocabulary)
