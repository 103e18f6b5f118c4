"""The `grader` command."""

import logging
import sys

import typer

import grader.quick_imports  # noqa: F401
from grader.cli import grading, upkeep
from grader.errors import UsageError

app = typer.Typer(
    help="A course on linear neural networks, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, commands in {
    "Teach": (
        upkeep.init,
        grading.demo,
        upkeep.release,
        grading.grade,
    ),
    "Look after the course": (upkeep.audit, upkeep.doctor),
}.items():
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
