"""One speaker: their takes, vocabulary, model and maps. docs/formats.md gives the files."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from lipwise.core.errors import InputError
from lipwise.core.face.clip import Clip
from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.speakers.archive import pack, unpack
from lipwise.core.speakers.folder import DiskFolder, Folder, MemoryFolder
from lipwise.core.speakers.take_file import decoded, encoded
from lipwise.core.training.recording import Recording
from lipwise.core.training.trainer import MAX_TAKES
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

FORMAT = 2
# Raised whenever features or training change, so that older models are rebuilt from their takes.
MODEL_VERSION = 5
PROFILE, MODEL, TRACKS = "speaker.json", "model.npz", "tracks.npz"
DEMO = "demo"
MAX_NAME = 60
MAX_MAPS = 200
# How a map that the user saved as "mine" is listed, beside the one that Lipwise makes.
_SAVED_MINE = f"{MINE} (saved)"


def checked_name(name: str, what: str = "name") -> str:
    """A name without stray spaces. It is only ever text, never part of a path."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"{name[:MAX_NAME]!r} cannot be a {what}. Use 1 to {MAX_NAME} characters.")
    return name


@dataclass(frozen=True)
class Profile:
    name: str
    vocabulary: Vocabulary
    goal: int = 0  # the number of takes that the wizard is working towards
    wake: str = ""  # the line that turns listening on and off
    previous: Vocabulary | None = None  # before its last change, which can thus be undone

    def to_bytes(self) -> bytes:
        fields = {"name": self.name, "vocabulary": self.vocabulary.to_json(), "goal": self.goal}
        fields |= {"wake": self.wake, "previous": self.previous and self.previous.to_json()}
        return json.dumps({"format": FORMAT, **fields}, indent=1).encode()

    @classmethod
    def from_bytes(cls, data: bytes | None, origin: object) -> Profile:
        match fields := parsed_json(data):
            case {"format": int(version)} if version > FORMAT:
                raise InputError(f"{origin} is from a newer Lipwise. Upgrade to open it.")
            case {"format": 1 | 2, "name": str(name), "vocabulary": vocabulary, "goal": int(goal)}:
                previous = fields.get("previous")
                return cls(
                    checked_name(name),
                    Vocabulary.from_json(vocabulary),
                    min(max(goal, 0), MAX_TAKES),
                    str(fields.get("wake", "")),
                    Vocabulary.from_json(previous) if previous else None,
                )
        raise InputError(f"{origin}: its {PROFILE} is damaged. Restore the speaker from an export.")


def parsed_json(data: bytes | None) -> Any:
    try:
        return json.loads(data or b"")
    except ValueError, RecursionError:
        return None


class Speaker:
    read_only = False

    def __init__(self, folder: Folder, origin: object = "The speaker") -> None:
        self.folder = folder
        self.profile = Profile.from_bytes(folder.read(PROFILE), origin)

    @classmethod
    def guest(cls, profile: Profile) -> Speaker:
        folder = MemoryFolder()
        folder.write({PROFILE: profile.to_bytes()})
        return cls(folder)

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def is_guest(self) -> bool:
        return isinstance(self.folder, MemoryFolder)

    def refresh(self) -> Profile:
        """The profile as it is now, since another program may have changed it."""
        if not self.read_only:
            if (data := self.folder.read(PROFILE)) is None:
                raise InputError(f"{self.name} has just been erased or replaced. Open them again.")
            self.profile = Profile.from_bytes(data, self.name)
        return self.profile

    def update(
        self,
        *,
        add: Iterable[Recording] = (),
        discard: Iterable[str] = (),
        model: Model | None = None,
        **fields: Any,
    ) -> None:
        """Change takes, the model and fields of the profile, as one transaction."""
        self.check_writable()
        files = dict.fromkeys(map(take_file, discard), b"")
        files |= {take_file(recording.id): encoded(recording) for recording in add}
        files |= {MODEL: pack(model, MODEL_VERSION)} if model else {}
        with self.folder.locked():
            profile = replace(before := self.refresh(), **fields)
            if profile.vocabulary != before.vocabulary:
                profile = replace(profile, previous=before.vocabulary)
            self.folder.write(files | ({PROFILE: profile.to_bytes()} if fields else {}))
        self.profile = profile

    def take_ids(self) -> list[str]:
        return [name[5:-4] for name in self.folder.names() if name.startswith("take-")]

    def recording(self, take_id: str) -> Recording | None:
        """None if it is damaged."""
        try:
            return decoded(take_id, self.folder.read(take_file(take_id)) or b"")
        except ValueError:
            return None

    def recordings(self) -> Iterator[Recording]:
        """Every sound take, the oldest first."""
        return filter(None, map(self.recording, self.take_ids()))

    def damaged_takes(self) -> list[str]:
        found = in_parallel(lambda each: "" if self.recording(each) else each, self.take_ids())
        return list(filter(None, found))

    def tracked_takes(self, model: Model) -> list[TrackedTake]:
        """The takes as the model's lips see them, without those that it left out."""
        return [r.tracked(model.lips) for r in self.recordings() if r.id not in model.misread]

    def stored_model(self) -> Model | None:
        return unpack(self.folder.read(MODEL), Model, MODEL_VERSION)

    def maps(self, model: Model | None) -> dict[str, VisemeMap]:
        """The personal map, Bear's, and then the user's."""
        return (model.maps if model else {}) | self.own_maps()

    def own_maps(self) -> dict[str, VisemeMap]:
        """The maps that the user made, by name."""
        maps = {}
        for file in self.folder.names():
            if file.startswith("map-") and (data := parsed_json(self.folder.read(file))):
                try:
                    found = VisemeMap.from_json(data)
                except InputError:
                    continue
                name = _SAVED_MINE if found.name.casefold() == MINE else found.name
                maps[name] = VisemeMap(name, found.visemes)
        return dict(sorted(maps.items()))

    def save_map(self, viseme_map: VisemeMap) -> str:
        """Gives the name that it is listed under."""
        name = checked_name(viseme_map.name, "map's name")
        name = MINE if name.casefold() == _SAVED_MINE else name
        if name.casefold() in map(str.casefold, (*BEAR_NAMES, "phonemes")) or "+" in name:
            raise InputError(f"{name!r} is kept for the standard maps. Choose another name.")
        if len({*self.own_maps(), name}) > MAX_MAPS:
            raise InputError(f"{self.name} has {MAX_MAPS} maps, the limit. Replace one.")
        digest = hashlib.sha256(name.casefold().encode()).hexdigest()[:16]
        data = json.dumps(VisemeMap(name, viseme_map.visemes).to_json()).encode()
        self.folder.write({f"map-{digest}.json": data})
        return _SAVED_MINE if name.casefold() == MINE else name

    def check_writable(self) -> None:
        if self.read_only:
            raise InputError(f"The speaker {DEMO!r} cannot be changed. Choose another name.")


def take_file(take_id: str) -> str:
    return f"take-{take_id}.npz"


@dataclass(frozen=True, eq=False)
class DemoTracks:
    trained: tuple[TrackedTake, ...]
    unseen: tuple[TrackedTake, ...]
    clips: tuple[Clip, ...]  # of the unseen ones

    def replays(self) -> list[tuple[TrackedTake, Clip]]:
        return list(zip(self.unseen, self.clips, strict=True))


class DemoSpeaker(Speaker):
    """The bundled speaker. The user's maps and studies of it go in `folder`."""

    read_only = True
    bundle = DiskFolder(Path(str(files("lipwise.models") / DEMO)))

    def __init__(self, folder: Folder) -> None:
        super().__init__(self.bundle)
        self.folder = folder

    @cached_property
    def tracks(self) -> DemoTracks:
        tracks = unpack(self.bundle.read(TRACKS), DemoTracks, MODEL_VERSION)
        if tracks is None:
            raise InputError(f"{self.bundle.path} is damaged. Install Lipwise again.")
        return tracks

    def stored_model(self) -> Model:
        model = unpack(self.bundle.read(MODEL), Model, MODEL_VERSION)
        if model is None:
            raise InputError(f"{self.bundle.path} is damaged. Install Lipwise again.")
        return model

    def tracked_takes(self, model: Model) -> list[TrackedTake]:
        return list(self.tracks.trained)
