"""The `grader` command."""

import logging

import typer

from grader.cli import grading, handout, learner, marks, review, upkeep

_PANELS = ("Set up", "Hand out", "Class", "Grade", "Return")
_MODULES = (upkeep, handout, grading, review, marks)


def main() -> None:
    app = typer.Typer(
        help="A course on linear neural networks, and its autograder.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    learner.add_commands(app, "Learn")
    for panel in _PANELS:
        for module in _MODULES:
            for command in module.COMMANDS.get(panel, ()):
                app.command(rich_help_panel=panel)(command)
    logging.getLogger("grader").addHandler(logging.StreamHandler())
    learner.run(app)
