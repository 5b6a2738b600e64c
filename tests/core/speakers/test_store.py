import errno
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lipwise.core.errors import InputError
from lipwise.core.progress import ignore
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers import exchange
from lipwise.core.speakers.archive import read_arrays, write_arrays
from lipwise.core.speakers.exchange import export_speaker, import_speaker
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.summary import summaries
from lipwise.core.speakers.take_file import decoded, encoded
from lipwise.core.speakers.updating import is_outdated, model_of, retraining
from lipwise.core.visemes.viseme_map import VisemeMap
from tests import grid, puppet

FIXTURES = Path(__file__).parents[2] / "fixtures"
MINE = VisemeMap.from_classes("<b>mine", [["p", "b"], ["f"]])


def snapshot(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != ".lock"
    }


def test_a_speaker_opens_as_stored(store, pip, puppet_trained):
    pip.save_map(MINE)
    again, take = store.open("  pIP "), puppet.take("red hat", 50)
    for stored, made in zip(again.recordings(), puppet_trained.recordings, strict=True):
        assert stored.transcript == made.transcript
        assert all(
            (a == b).all()
            for a, b in zip(vars(stored.take).values(), vars(made.take).values(), strict=True)
        )
    first, second = (
        grid.read_take(Recogniser(m), take) for m in (again.stored_model(), puppet_trained.model)
    )
    assert first == second != []
    assert again.own_maps() == {MINE.name: MINE}
    assert again.stored_model().takes == tuple(again.take_ids())


@pytest.mark.parametrize("fixture", ["format-1", "format-1-with-old-model"])
def test_format_1_opens_whole(home, brief_refinement, fixture):
    shutil.copytree(FIXTURES / fixture, home)
    store = Store()
    imported = import_speaker(store, FIXTURES / "format-1.lipwise", name="Twin")
    for speaker in (store.open("Zoë 李"), imported):
        assert [" ".join(spellings(r.transcript)) for r in speaker.recordings()] == [
            "red hat",
            "big mouse",
        ] * 2
        assert speaker.own_maps()["mine (saved)"].visemes == {"v01": ("p", "b"), "v02": ("f",)}
        assert (speaker.profile.goal, speaker.profile.vocabulary.lexicon["red"]) == (
            6,
            ("r", "eh", "d"),
        )
        found = grid.read_take(
            Recogniser(model_of(speaker, ignore, grid.fail)), next(speaker.recordings()).take
        )
        assert [utterance.text for utterance in found] == ["red hat"]


def test_format_2_opens_whole(store):
    speaker = import_speaker(store, FIXTURES / "format-2.lipwise")
    profile, vocabulary = speaker.profile, speaker.profile.vocabulary
    assert [vocabulary.phrase(line).typed for line in vocabulary.lines] == [
        "Thé => Un thé, s'il vous plaît.",
        "À 3 h",
    ]
    assert vocabulary.phonemes_of(["à", "three", "h"])[:4] == ("ae", "t", "r", "w")
    assert vocabulary.pronunciations_of("thé") == (("t", "eh"), ("t", "ey"))
    assert (vocabulary.language, profile.wake, profile.previous.lines) == ("fr", "thé", ("thé",))
    assert [spellings(each.transcript) for each in speaker.recordings()] == [("thé",)]


@pytest.mark.parametrize("name", ["../x", "<b>", "=1+1", "-v", "CON", "Zoë 李", "a/b\\c"])
def test_a_name_is_only_text(store, home, name):
    store.create(Profile(name, puppet.VOCABULARY))
    assert store.names() == [name]
    (path,) = snapshot(home.parent)
    assert path.parent.parent == home / "speakers"
    store.remove(name)
    assert not snapshot(home.parent)


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_only_the_owner_can_read(store, pip, home, tmp_path):
    pip.update(goal=3)
    export_speaker(store, "Pip", tmp_path / "pip.lipwise", grid.fail)
    assert not any(
        path.stat().st_mode & 0o077 for path in (home, *home.rglob("*"), tmp_path / "pip.lipwise")
    )


def test_no_one_is_overwritten_unasked(store, pip):
    other = store.create(Profile("Other", puppet.VOCABULARY))
    for clash in (
        lambda: store.create(Profile("PIP", puppet.VOCABULARY)),
        lambda: store.rename("Other", "pip"),
    ):
        with pytest.raises(InputError, match="exists"):
            clash()
    with pytest.raises(InputError, match="bundled"):
        store.create(replace(other.profile, name="Demo"), replace=True)
    with pytest.raises(ValueError, match="midway"), store.creating(pip.profile, replace=True):
        raise ValueError("midway")
    store.rename("Pip", "PIP")
    assert (store.names(), len(store.open("pip").take_ids())) == (["Other", "PIP"], 8)


def test_a_damaged_take_and_model_leave_the_rest(store, pip, brief_refinement):
    pip.update(add=[extra := puppet.recordings(["red hat"], seed=70)[0]])
    for name in (f"take-{extra.id}.npz", "model.npz"):
        (pip.folder.path / name).write_bytes(pip.folder.read(name)[:2000])
    assert pip.stored_model() is None
    model = model_of(pip, ignore, grid.fail)
    assert (len(model.takes), model.misread, pip.damaged_takes()) == (8, (extra.id,), [extra.id])
    assert not is_outdated(pip, pip.stored_model())


def test_a_newer_speaker_is_refused_and_untouched(store, pip, home):
    pip.folder.write({"speaker.json": json.dumps({"format": 3, "name": "Pip"}).encode()})
    before = snapshot(home)
    for attempt in (
        lambda: store.open("Pip"),
        lambda: store.rename("Pip", "P"),
        lambda: pip.update(goal=1),
    ):
        with pytest.raises(InputError, match="newer Lipwise"):
            attempt()
    assert "newer" in summaries(store)[0].describe()
    assert snapshot(home) == before


@pytest.mark.parametrize(
    ("call", "number"), [("os.fsync", errno.ENOSPC), ("os.mkdir", errno.EROFS)]
)
def test_a_full_or_read_only_disk_loses_nothing(
    pip, home, puppet_trained, monkeypatch, call, number
):
    before = snapshot(home)
    monkeypatch.setattr(call, lambda *_, **__: grid.fail(OSError(number, os.strerror(number))))
    for attempt in (lambda: pip.update(model=puppet_trained.model), lambda: pip.update(goal=2)):
        with pytest.raises(InputError, match=os.strerror(number)):
            attempt()
    assert snapshot(home) == before


def test_two_programs_can_share_a_speaker(pip):
    def work(seed):
        own = Store().open("Pip")
        for recording in puppet.recordings(seed=100 * seed):
            own.update(add=[recording])
            own.update(**{"goal": 77} if seed == 1 else {"name": "PIP"})
        next(retraining(own))

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, (1, 2)))
    again = Store().open("Pip")
    assert (len(list(again.recordings())), again.name, again.profile.goal) == (24, "PIP", 77)
    assert again.stored_model() is not None


KILLED_AT_EACH_STEP = """
import os, shutil, signal, sys
from pathlib import Path
from lipwise.core.speakers.store import Store

home, step = Path(sys.argv[1]), 0
while True:
    copy = shutil.copytree(home, home.with_name(f"killed-{step}"))
    if not os.fork():
        store = Store(copy)
        speaker, left = store.open("Pip"), iter(range(step))
        model, recordings = speaker.stored_model(), list(speaker.recordings())
        def count(event, arguments):
            if event in ("open", "os.rename", "os.remove", "os.mkdir") and next(left, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(count)
        speaker.update(add=recordings[:1], model=model, goal=9)
        with store.creating(speaker.profile, replace=True) as new:
            new.update(add=recordings, model=model)
        os._exit(0)
    if os.wait()[1] == 0:
        break
    step += 1
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_point_of_saving_loses_nothing(pip, home):
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STEP, home], check=True, timeout=200)
    copies = list(home.parent.glob("killed-*"))
    assert len(copies) > 40
    for store in map(Store, copies):
        speaker = store.open("Pip")
        assert (store.names(), len(list(speaker.recordings()))) == (["Pip"], 8)
        assert speaker.stored_model() is not None
        store.remove("Pip")
        assert not snapshot(store.root)


@pytest.fixture
def exported(store, pip, tmp_path):
    pip.save_map(MINE)
    export_speaker(store, "Pip", tmp_path / "pip.lipwise", grid.fail)
    return tmp_path / "pip.lipwise"


def test_export_and_import_keep_everything(store, pip, exported):
    with pytest.raises(InputError, match="exists"):
        import_speaker(store, exported)
    twin = import_speaker(store, exported, name="Twin")
    assert (twin.take_ids(), twin.own_maps()) == (pip.take_ids(), pip.own_maps())
    assert twin.profile == replace(pip.profile, name="Twin")


def pickled_take():
    out = io.BytesIO()
    np.savez(out, about=np.array([{"an": "object"}]))
    return out.getvalue()


@pytest.mark.parametrize(
    ("member", "data"),
    [
        ("../outside.json", b"{}"),
        ("model.npz", b""),
        (f"take-{'0' * 20}-{'a' * 12}.npz", pickled_take()),
        (
            f"take-{'0' * 20}-{'a' * 12}.npz",
            write_arrays({"patches": np.zeros(101_000_000, np.uint8)}),
        ),
        (f"map-{'a' * 16}.json", b"[" * 100_000),
    ],
    ids=["path", "model", "pickle", "expands", "nested"],
)
def test_a_bad_import_changes_nothing(store, exported, tmp_path, member, data):
    with zipfile.ZipFile(exported, "a") as archive:
        archive.writestr(member, data)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=r"pip\.lipwise"):
        import_speaker(store, exported, overwrite=True)
    assert snapshot(tmp_path) == before


def test_an_import_over_the_limit_is_refused(store, exported, monkeypatch):
    monkeypatch.setattr(exchange, "MAX_IMPORT_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        import_speaker(store, exported, name="Twin")


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_mangled_take_is_sound_or_refused(puppet_trained, data):
    arrays = read_arrays(encoded(puppet_trained.recordings[0]), limit=10**7)
    key = data.draw(st.sampled_from(sorted(arrays)))
    mangled = [
        arrays[key][1:],
        arrays[key][::-1],
        arrays[key] * np.nan,
        arrays[key] * 0,
        np.array(3),
        np.array(["x"]),
    ]
    arrays[key] = data.draw(
        st.sampled_from([*mangled, np.frombuffer(data.draw(st.binary(max_size=30)), np.uint8)])
    )
    try:
        recording = decoded("id", write_arrays(arrays))
    except ValueError:
        return
    assert np.isfinite(puppet_trained.model.lips.project(recording.take).frames()).all()
