"""`grader bundle` and `grader site`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.learner import writing
from grader.cli.printing import Panels
from grader.errors import UsageError


class Audience(StrEnum):
    students = "students"
    gradescope = "gradescope"


def bundle(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")],
    audience: Annotated[
        Audience, typer.Option("--for", case_sensitive=False, help="Who gets it.")
    ] = Audience.students,
    assignments: Annotated[
        list[str] | None, typer.Option("--assignment", help="Only this one; may be repeated. Default: all.")
    ] = None,
) -> None:
    """Make the zip to hand out to students, or to upload to Gradescope."""
    from grader.course.folder import open_course
    from grader.workflows.bundle import student_bundle, write_zip
    from grader.workflows.gradescope import advice, gradescope_bundle

    course = open_course()
    chosen = course.chosen(assignments)
    if to.is_dir() or to.suffix.lower() != ".zip":
        raise UsageError(f"--to takes the name of a zip file, such as {audience}.zip, which {to} is not.")
    files = (student_bundle if audience is Audience.students else gradescope_bundle)(course, chosen)
    with writing(to):
        write_zip(to, files)
    print(f"Wrote {to} ({to.stat().st_size / 1e6:.1f} MB) with {', '.join(chosen)}.")
    if audience is Audience.gradescope:
        print(*advice(course, chosen), sep="\n")


def site(
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path("site"),
) -> None:
    """Write the student edition as web pages, with its figures, to read without installing anything."""
    from grader.course.folder import open_course
    from grader.workflows.site import write_site

    course = open_course()
    with writing(to):
        index = write_site(course, to, lambda page: print(f"Wrote {page}", flush=True))
    print(f"Open {index}")


COMMANDS: Panels = {"Hand out": (bundle, site)}
