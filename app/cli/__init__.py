"""The `lipwise` command."""

import io
import sys
from pathlib import Path

import click

from lipwise.app.cli import language, maps, reading, setup, speakers, studies
from lipwise.app.cli.options import fps_option
from lipwise.app.cli.terminal import complain, hide_native_logs
from lipwise.core.errors import InputError


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--speaker", metavar="NAME", help="Whose lips to read.")
@click.option("--camera", metavar="N|URL", help="A camera's number, or a stream's address.")
@click.option("--video", type=Path, metavar="FILE", help="Play a video in the camera's place.")
@fps_option
@click.option("--open-day", is_flag=True, help="Full screen, for visitors.")
@click.version_option(package_name="lipwise")
@click.pass_context
def lipwise(
    context: click.Context,
    speaker: str | None,
    camera: str | None,
    video: Path | None,
    fps: float | None,
    open_day: bool,
) -> None:
    """Read lips live. With no command, open the window."""
    if context.invoked_subcommand:
        if speaker or camera or video or open_day:
            raise click.UsageError("Those options are the window's. Put a command's after it.")
        return
    if camera and video:
        raise click.UsageError("Give --camera or --video, not both.")
    from lipwise.app.window.launch import has_display, run_window
    from lipwise.core.speakers.store import Store
    from lipwise.core.video.camera import Camera, parse_camera
    from lipwise.core.video.played import PlayedVideo

    # Bad options are refused in the terminal, before any window opens.
    source = PlayedVideo(video, fps) if video else Camera(parse_camera(camera)) if camera else None
    name = Store().open(speaker).name if speaker else None
    if has_display():
        run_window(name, source, open_day, complain)
    elif speaker or camera or video or open_day:
        raise InputError("There is no display for the window. Use `lipwise read` or `demo` here.")
    else:
        click.echo("There is no display, so here is the demo in the terminal.", err=True)
        context.invoke(reading.demo)


for _module in (reading, speakers, maps, studies, language, setup):
    for _command in _module.COMMANDS:
        lipwise.add_command(_command)


def main() -> None:
    hide_native_logs()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(lipwise(standalone_mode=False, prog_name="lipwise"))
    except InputError as error:
        complain(error)
        sys.exit(2)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        complain(f"{error.format_message()} See --help.")
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
