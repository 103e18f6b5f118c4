"""What the teacher's commands share.

Each command imports its job when it runs: nbgrader and torch take seconds, and `doctor` must do without them.
"""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from grader.course.folder import Course

Assignment = Annotated[str, typer.Argument(help="Its name, or the start of it.")]
Encoding = Annotated[str | None, typer.Option(help="Of a CSV file that is not Unicode, such as cp1251.")]


def this_course() -> "Course":
    """The course in the working directory."""
    from grader.course.folder import open_course

    return open_course()


def print_line(text: str) -> None:
    """Students choose file names and error messages, and a terminal obeys control characters."""
    print("".join(character if character.isprintable() else " " for character in text))
