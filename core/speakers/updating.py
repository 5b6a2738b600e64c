"""Keeping a speaker's model in step with their takes, for the window and the commands alike."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.training.trainer import refine, train


class Stage(NamedTuple):
    latest: Model
    best: Model  # to read with meanwhile


def retraining(speaker: Speaker, report: Report = ignore) -> Iterator[Stage]:
    """A quick model of all the takes and then its refinement, each stored before it is given."""
    recordings = []
    for recording in speaker.recordings():
        report(Progress("Opening the takes", 0.0))
        recordings.append(recording)
    trained = train(recordings, speaker.profile.vocabulary, report)
    quick = replace(trained.model, misread=(*trained.model.misread, *speaker.damaged))
    best = speaker.stored_model()
    # A refined model still beats a quick one, unless it reads other words.
    if not (best and best.refinement and best.vocabulary == quick.vocabulary):
        speaker.save_model(best := quick)
    yield Stage(quick, best)
    speaker.save_model(model := refine(replace(trained, model=quick), report))
    yield Stage(model, model)


def is_current(speaker: Speaker, model: Model) -> bool:
    """Whether the model has seen the speaker's vocabulary and takes as they now are."""
    known, stored = {*model.takes, *model.misread}, set(speaker.take_ids())
    return speaker.read_only or (model.vocabulary == speaker.profile.vocabulary and known == stored)


def model_of(speaker: Speaker, report: Report = ignore) -> Model:
    """The stored model or, where that is missing, damaged or outdated, a new one."""
    if (model := speaker.stored_model()) is None:
        try:
            *_, (model, _) = retraining(speaker, report)
        except InputError as error:
            raise InputError(f"The speaker {speaker.name!r} has no model yet. {error}") from None
    return model
