"""The lipreading engine. It never imports Qt. docs/python.md describes what it exports."""

import os

from lipwise.core.errors import InputError

# The libraries take a second to load, so they wait until something is used.
lazy from lipwise.core.api.lipreader import Lipreader
lazy from lipwise.core.api.maps import (
    cluster,
    compare,
    find_map,
    published_maps,
    save_map,
    standard_maps,
)
lazy from lipwise.core.api.speakers import (
    change_phrases,
    change_vocabulary,
    enrol,
    enrol_all,
    export_speaker,
    import_speaker,
    list_speakers,
    open_speaker,
    phrases,
    remove_speaker,
    rename_speaker,
)

# The arrays here are small, and work is spread over the cores by thread. A library with threads of
# its own would spin on every core for each frame. This only acts before NumPy is first imported.
for _variable in (
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
):
    os.environ.setdefault(_variable, "1")

__all__ = [
    "InputError",
    "Lipreader",
    "change_phrases",
    "change_vocabulary",
    "cluster",
    "compare",
    "enrol",
    "enrol_all",
    "export_speaker",
    "find_map",
    "import_speaker",
    "list_speakers",
    "open_speaker",
    "phrases",
    "published_maps",
    "remove_speaker",
    "rename_speaker",
    "save_map",
    "standard_maps",
]
