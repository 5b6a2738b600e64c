"""Whatever happens during a change, every speaker is afterwards wholly old or wholly new."""

import errno
import itertools
import os
import random
import shutil
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lipwise.core.errors import InputError
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import spellings, transcript_of
from lipwise.core.speakers import speaker as speakers
from lipwise.core.speakers import updating
from lipwise.core.speakers.exchange import export_speaker, import_speaker
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.updating import Change, retrain
from lipwise.core.training.recording import Recording
from lipwise.core.training.trainer import Trained
from lipwise.core.vocabulary.building import vocabulary_from_lines
from tests import grid, puppet, splices

NAMES = ("Ann", "Bo")
VOCABULARIES = {name: vocabulary_from_lines(name, puppet.PHRASES) for name in "xyz"}
DISK_CALLS = ("mkdir", "rename", "replace", "unlink", "rmdir", "fsync")


@pytest.fixture
def instant_training(monkeypatch):
    """A model is only a record of what it was trained on."""

    def train(recordings, vocabulary, report):
        fields = dict.fromkeys(Model.__annotations__)
        takes = tuple(each.id for each in recordings)
        model = Model(**fields | {"vocabulary": vocabulary, "takes": takes, "misread": ()})
        return Trained(model, recordings, None)

    def pack(model, version):
        return " ".join([model.vocabulary.name, *model.takes]).encode()

    monkeypatch.setattr(updating, "train", train)
    monkeypatch.setattr(updating, "refinements", lambda trained, _: iter([trained.model] * 2))
    monkeypatch.setattr(speakers, "pack", pack)


def observed(store):
    """For each speaker, their vocabulary and the text of each video."""
    state = {}
    for name in store.names():
        speaker = store.open(name)
        vocabulary, model = speaker.profile.vocabulary.name, speaker.folder.read("model.npz")
        # An import has no model until it is first read.
        assert model is None or model.decode().split() == [vocabulary, *speaker.take_ids()]
        texts = {each.fingerprint: spellings(each.transcript) for each in speaker.recordings()}
        assert len(texts) == len(speaker.take_ids())
        state[name] = vocabulary, texts
    return state


def random_change(rng, store, takes, exported):
    """What to do, and what a state becomes if that is done. A KeyError means that it cannot be."""
    (name, other), words = rng.sample(NAMES, 2), rng.choice(puppet.PHRASES).split()
    chosen, transcript = rng.choice("xyz"), transcript_of(words, puppet.VOCABULARY)
    new = [Recording.of(transcript, take, 1) for take in rng.sample(takes, 2)]
    texts, vocabulary = {each.fingerprint: tuple(words) for each in new}, VOCABULARIES[chosen]

    def enrol():
        with store.creating(Profile(name, vocabulary), replace=True) as speaker:
            retrain(speaker, change=Change(recordings=new))

    def without(state):
        return {key: value for key, value in state.items() if key != name}

    def vacant(state):
        return {other: state[name]} if other not in state else state[None]

    return rng.choice(
        [
            *[(enrol, lambda s: s | {name: (chosen, texts)})] * 2,
            *[
                (
                    lambda: retrain(store.open(name), change=Change(recordings=new)),
                    lambda s: s | {name: (s[name][0], s[name][1] | texts)},
                ),
                (
                    lambda: retrain(store.open(name), change=Change(vocabulary)),
                    lambda s: s | {name: (chosen, s[name][1])},
                ),
            ]
            * 3,
            (lambda: store.rename(name, other), lambda s: without(s) | vacant(s)),
            (lambda: store.remove(name), lambda s: s[name] and without(s)),
            (
                lambda: import_speaker(store, exported.path, name=name, overwrite=True),
                lambda s: s | {name: exported.state},
            ),
            (
                lambda: export_speaker(store, name, exported.path.with_name("out"), grid.fail),
                lambda s: s[name] and s,
            ),
        ]
    )


def done(action):
    try:
        action()
    except InputError:
        return False
    return True


def in_any_order(state, effects):
    for order in itertools.permutations(effects):
        try:
            after = state
            for effect in order:
                after = effect(after)
        except KeyError:
            continue
        yield after


def done_with(action, step, event, calls=DISK_CALLS):
    """`event` happens just before the action's `step`th call to the disk."""
    count, thread = itertools.count(), threading.current_thread()

    def counted(call):
        def wrapped(*arguments, **options):
            if threading.current_thread() is thread and next(count) == step:
                event()
            return call(*arguments, **options)

        return wrapped

    with pytest.MonkeyPatch.context() as patch:
        for name in calls:
            patch.setattr(os, name, counted(getattr(os, name)))
        return done(action)


def killed(action, step, disk):
    """The disk is left as it stood at that moment, and no handler has run."""
    image = disk.with_name("image")
    done_with(action, step, lambda: shutil.copytree(disk, image))
    if image.exists():
        shutil.rmtree(disk)
        image.rename(disk)
        return True
    return False


def together(first, second, step):
    """Whether each was done, when the second began in the middle of the first."""
    results = []
    other = threading.Thread(target=lambda: results.append(done(second)))
    was_done = done_with(first, step, lambda: (other.start(), other.join(0.05)))
    if other.ident is None:
        other.start()
    other.join()
    return was_done, results[0]


@pytest.mark.parametrize("seed", range(3))
def test_kills_full_disks_and_other_programs(tmp_path, instant_training, seed):
    rng, disk = random.Random(seed), tmp_path / "disk"
    store, kills = Store(disk / "home"), 0
    takes = [splices.picked(puppet.take("red hat", each), range(15, 18)) for each in range(6)]
    first = Recording.of(transcript_of(["red", "hat"], puppet.VOCABULARY), takes[0], 1)
    store.create(Profile("Ann", VOCABULARIES["x"])).update(add=[first])
    export_speaker(store, "Ann", disk / "in", grid.fail)
    exported = SimpleNamespace(path=disk / "in", state=observed(store)["Ann"])

    for _ in range(150):
        old, step = observed(store), rng.randrange(rng.choice((12, 40)))
        action, effect = random_change(rng, store, takes, exported)
        new = list(in_any_order(old, [effect]))
        match rng.choice(("kill", "kill", "full", "together", "together", "alone")):
            case "alone":
                assert done(action) == bool(new)
                allowed = new or [old]
            case "kill":
                kills += killed(action, step, disk)
                allowed = [old, *new]
            case "full":
                full = OSError(errno.ENOSPC, "No space left on device")
                was_done = done_with(action, step % 5, lambda e=full: grid.fail(e), ["fsync"])
                allowed = new if was_done else [old]
            case _:
                rival, its_effect = random_change(rng, store, takes, exported)
                results = together(action, rival, step % 12)
                allowed = in_any_order(old, itertools.compress((effect, its_effect), results))
        assert observed(store) in list(allowed)

    assert kills > 10
    for name in NAMES:
        done(lambda name=name: store.remove(name))
    left = {path.name for path in disk.rglob("*") if path.is_file()}
    assert left <= {"in", "out", ".lock"}


def test_a_change_made_during_training_is_kept(store, instant_training):
    first, second = puppet.recordings(puppet.PHRASES[:2])
    store.create(Profile("Ann", VOCABULARIES["x"]))
    rivals = [Change(VOCABULARIES["y"]), Change(recordings=[first])]

    def meanwhile(progress):
        if progress.stage == "Saving" and rivals:
            retrain(store.open("Ann"), change=rivals.pop())

    retrain(
        store.open("Ann"), meanwhile, Change(recordings=[replace(second, id="9" + second.id[1:])])
    )
    vocabulary, texts = observed(store)["Ann"]
    assert (vocabulary, sorted(texts.values())) == ("y", [("blue", "train"), ("red", "hat")])
