"""The `grader` command."""

import errno
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from grader.cli import desk, grading, handout, learner, marks, record, review, upkeep
from grader.messages import tr

_PANELS = ("Set up", "Hand out", "Class", "Grade", "Return")
_CURES = {
    **dict.fromkeys(
        (errno.ENOSPC, errno.EDQUOT, errno.EFBIG), tr("Free some space, and run the command again.")
    ),
    **dict.fromkeys(
        (errno.EROFS, errno.EACCES, errno.EPERM),
        tr("Make it yours to read and write, or work in a copy of the folder."),
    ),
}
_MODULES = (upkeep, handout, grading, desk, review, marks, record)


def main() -> None:
    app = typer.Typer(
        help="A course on linear neural networks, and its autograder.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    learner.add_commands(app, "Learn")
    for panel in _PANELS:
        for module in _MODULES:
            for command in module.COMMANDS.get(panel, ()):
                app.command(rich_help_panel=panel)(command)
    logging.getLogger("grader").addHandler(logging.StreamHandler())
    try:
        learner.run(app)
    except OSError as error:
        if error.errno not in _CURES:
            raise
        place = f"{error.filename}: " if error.filename else ""
        print(
            f"error: {place}{error.strerror}.",
            _CURES[error.errno],
            tr("What was recorded before is safe."),
            file=sys.stderr,
        )
        sys.exit(2)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"grader {version('linear-nets-course')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass
