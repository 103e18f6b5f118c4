"""The `grader` command."""

import errno
import logging
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from grader.cli import desk, export, feedback, grading, handout, learner, people, record, review, upkeep
from grader.layout import DISTRIBUTION
from grader.messages import tr

# By their heading in `grader --help`, below the learner's.
COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Set up": [
        *(upkeep.init, upkeep.new, upkeep.audit, upkeep.seeds, upkeep.upgrade, upkeep.copy, upkeep.doctor),
        *(grading.demo, record.rename, record.accept_restore),
    ],
    "Hand out": [upkeep.release, handout.bundle, handout.site, desk.serve, desk.invite],
    "Class": [
        *(people.roster, people.groups),
        *(record.due, record.extend, record.accommodate, record.excuse, record.drop, record.erase),
    ],
    "Grade": [
        *(grading.grade, desk.mark, review.report, review.similar),
        *(record.show, record.settle, record.scores, record.undo),
    ],
    "Return": [feedback.feedback, export.export],
}


def teachers_app() -> typer.Typer:
    app = learner.new_app("A course on linear neural networks, and its autograder.", "Learn")
    app.callback()(_options)
    for panel, commands in COMMANDS.items():
        for command in commands:
            app.command(rich_help_panel=panel)(command)
    return app


def main() -> None:
    logging.getLogger("grader").addHandler(logging.StreamHandler())
    try:
        learner.run(teachers_app())
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            cure = tr("Free some space, and run the command again.")
        elif error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
            cure = tr("Make it yours to read and write, or work in a copy of the folder.")
        else:
            raise
        place = f"{error.filename}: " if error.filename else ""
        safe = tr("What was recorded before is safe.")
        print(f"error: {place}{error.strerror}.", cure, safe, file=sys.stderr)
        sys.exit(2)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"grader {version(DISTRIBUTION)}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass
