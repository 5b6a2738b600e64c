"""Arrays and records as `.npz` bytes. Nothing is pickled, so no file can run code."""

import dataclasses
import io
import json
import types
import typing
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lipwise.core.errors import InputError
from lipwise.core.recognition.units import Units, Word
from lipwise.core.vocabulary.vocabulary import Vocabulary

# What zipfile raises for an archive that is cut short, altered or encrypted.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_MAX_RECORD_BYTES = 1_000_000_000


def write_arrays(arrays: Mapping[str, Any], *, effort: int = 1) -> bytes:
    out = io.BytesIO()
    # Not `savez`, whose own arguments would clash with a video called "file".
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=effort) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return out.getvalue()


def read_arrays(data: bytes, *, limit: int) -> dict[str, Any]:
    """Raises ValueError for damage, or for more than `limit` bytes once unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > limit or not is_plain(archive):
                raise ValueError("too large")
            files = {m.filename.removesuffix(".npy"): io.BytesIO(archive.read(m)) for m in members}
        return {name: np.asarray(np.load(file)) for name, file in files.items()}
    except (*ZIP_FAULTS, MemoryError, OverflowError, SyntaxError) as error:
        raise ValueError(f"damaged arrays: {error}") from error


def is_plain(archive: zipfile.ZipFile) -> bool:
    """Other methods of compression are unpacked without regard to the stated size."""
    return all(
        m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.infolist()
    )


def pack(record: object, version: int, *, effort: int = 1) -> bytes:
    """A tree of dataclasses, tuples and arrays."""
    arrays: dict[str, Any] = {}

    def flat(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[key := str(len(arrays))] = _narrowed(value)
            return key
        if isinstance(value, Vocabulary):
            return value.to_json()
        if isinstance(value, Units):
            return value.words
        if dataclasses.is_dataclass(value):
            return {f.name: flat(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return list(map(flat, value)) if isinstance(value, tuple) else value

    tree = json.dumps({"version": version, "record": flat(record)})
    return write_arrays({"tree": np.frombuffer(tree.encode(), np.uint8), **arrays}, effort=effort)


def _narrowed(array: Any) -> Any:
    """In half precision, where that is exact."""
    with np.errstate(over="ignore"):
        half = array.astype("f2") if array.dtype == "f4" else array
    return half if np.array_equal(half, array) else array


def unpack[T](data: bytes | None, kind: type[T], version: int) -> T | None:
    """The inverse of `pack`. Derived data that is missing, damaged or outdated is None."""

    def built(hint: Any, value: Any) -> Any:
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin is NDArray:
            return arrays[value].astype("f4") if arrays[value].dtype == "f2" else arrays[value]
        if origin is types.UnionType:
            return None if value is None else built(parts[0], value)
        if origin is tuple:
            return tuple(built(parts[0], item) for item in value)
        if hint is Word:
            return Word(value[0], tuple(value[1]))
        if hint is Units:
            return Units(built(Word, word) for word in value)
        if hint is Vocabulary:
            return Vocabulary.from_json(value)
        if dataclasses.is_dataclass(hint) and isinstance(hint, type):
            hints = typing.get_type_hints(hint)
            return hint(**{name: built(hints[name], item) for name, item in value.items()})
        return value

    try:
        arrays = read_arrays(data or b"", limit=_MAX_RECORD_BYTES)
        tree = json.loads(arrays["tree"].tobytes())
        return built(kind, tree["record"]) if tree["version"] == version else None
    except ValueError, KeyError, TypeError, InputError:
        return None
