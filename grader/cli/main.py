"""The `grader` command."""

import logging
import sys
from collections.abc import Callable

import typer

import grader.quick_imports  # noqa: F401
from grader.cli import grading, handout, learner, marks, review, upkeep
from grader.errors import UsageError

app = typer.Typer(
    help="A course on linear neural networks, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Learn": [learner.lab, learner.validate, learner.submit],
    "Set up": [grading.demo, upkeep.init, upkeep.audit, upkeep.doctor],
    "Hand out": [upkeep.release, handout.bundle, handout.site],
    "Grade": [marks.roster, grading.grade, review.formgrader, marks.feedback, marks.export, review.report],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")
    logging.getLogger("grader").addHandler(logging.StreamHandler())
    try:
        app()
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
