"""What several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lipwise.app.cli.terminal import complain, progress_bar
from lipwise.core.errors import InputError

if TYPE_CHECKING:
    from lipwise.core.recognition.model import Model
    from lipwise.core.speakers.speaker import Speaker
    from lipwise.core.visemes.viseme_map import VisemeMap

speaker_option = click.option(
    "--speaker", required=True, metavar="NAME", help="Whose model to use."
)
map_option = click.option(
    "--map", "map_name", metavar="MAP", help="Use this map's plain viseme HMMs, as the paper does."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
list_argument = click.argument("listing", metavar="LIST", type=Path)
folder_option = click.option(
    "--out", required=True, type=Path, metavar="DIR", help="Where to write."
)


def opened(name: str) -> tuple["Speaker", "Model"]:
    from lipwise.core.speakers.store import Store
    from lipwise.core.speakers.updating import model_of

    speaker = Store().open(name)
    with progress_bar() as report:
        return speaker, model_of(speaker, report)


def chosen_map(name: str | None, speaker: "Speaker", model: "Model") -> "VisemeMap | None":
    from lipwise.core.visemes.catalogue import find_map

    return None if name is None else find_map(name, speaker.maps(model))


class Faults:
    """Names each bad video of many, and gives the exit status."""

    status = 0

    def __call__(self, error: InputError) -> None:
        complain(error)
        self.status = 1
