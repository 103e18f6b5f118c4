"""`grader bundle` and `grader site`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.learner import writing
from grader.cli.printing import Panels
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.course.folder import Course


class Audience(StrEnum):
    students = "students"
    gradescope = "gradescope"


def bundle(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")],
    audience: Annotated[
        Audience, typer.Option("--for", case_sensitive=False, help="Who gets it.")
    ] = Audience.students,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--assignment", help="May be repeated. Default: all released."),
    ] = None,
) -> None:
    """Make the zip to hand out to students, or to upload to Gradescope."""
    from grader.course.folder import open_course
    from grader.course.handout import note_handed_out
    from grader.jobs.bundle import student_bundle
    from grader.jobs.gradescope import advice, gradescope_bundle
    from grader.jobs.packing import write_zip

    course = open_course()
    chosen = course.chosen(assignments)
    if to.is_dir() or to.suffix.lower() != ".zip":
        raise UsageError(f"--to takes the name of a zip file, such as {audience}.zip, which {to} is not.")
    if audience is Audience.students and not assignments:
        chosen = _released(course, chosen)
    files = (student_bundle if audience is Audience.students else gradescope_bundle)(course, chosen)
    with writing(to):
        write_zip(to, files)
    print(f"Wrote {to} ({to.stat().st_size / 1e6:.1f} MB) with {', '.join(chosen)}.")
    if audience is Audience.gradescope:
        print(*advice(course, chosen), sep="\n")
    else:
        for assignment in chosen:
            note_handed_out(course, assignment)


def _released(course: "Course", assignments: list[str]) -> list[str]:
    """A course that has released nothing hands out everything."""
    released = [each for each in assignments if course.release(each).is_dir()] or assignments
    for each in (each for each in assignments if each not in released):
        print(f"{each} is left out, as it has not been released.")
    return released


def site(
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path("site"),
) -> None:
    """Write the student edition as web pages, with its figures, to read without installing anything."""
    from grader.course.folder import open_course
    from grader.jobs.site import write_site

    course = open_course()
    with writing(to):
        index = write_site(course, to, lambda page: print(f"Wrote {page}", flush=True))
    print(f"Open {index}")


COMMANDS: Panels = {"Hand out": (bundle, site)}
