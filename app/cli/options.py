"""What several commands share."""

from pathlib import Path

import click

from lipwise import core
from lipwise.app.cli.terminal import complain, progress_bar, say

speaker_option = click.option(
    "--speaker", required=True, metavar="NAME", help="Whose model to use."
)
map_option = click.option(
    "--map", "map_name", metavar="MAP", help="Use this map's plain viseme HMMs, as the paper does."
)
fps_option = click.option(
    "--fps", type=float, metavar="N", help="The rate of a folder of pictures."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
list_argument = click.argument("listing", metavar="LIST", type=Path)
folder_option = click.option(
    "--out", required=True, type=Path, metavar="DIR", help="Where to write."
)


def opened(name: str) -> core.Lipreader:
    with progress_bar() as report:
        return core.open_speaker(name, note=say, report=report)


class Faults:
    """Names each bad video of many, and gives the exit status."""

    status = 0

    def __call__(self, error: core.InputError) -> None:
        complain(error)
        self.status = 1
