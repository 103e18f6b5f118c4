"""The `grader` command."""

import logging
from collections.abc import Callable

import typer

from grader.cli import grading, handout, learner, marks, review, upkeep

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Set up": [grading.demo, upkeep.init, upkeep.audit, upkeep.doctor],
    "Hand out": [upkeep.release, handout.bundle, handout.site],
    "Grade": [marks.roster, grading.grade, review.formgrader, marks.feedback, marks.export, review.report],
}


def main() -> None:
    app = typer.Typer(
        help="A course on linear neural networks, and its autograder.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    learner.add_commands(app, "Learn")
    for panel, commands in _PANELS.items():
        for command in commands:
            app.command(rich_help_panel=panel)(command)
    logging.getLogger("grader").addHandler(logging.StreamHandler())
    learner.run(app)
