"""`grader bundle` and `grader site`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import this_course
from grader.cli.learner import writing
from grader.errors import UsageError
from grader.files import write_zip
from grader.messages import known_language, language, tr

if TYPE_CHECKING:
    from grader.course.folder import Course


Language = Annotated[str, typer.Option("--language", parser=known_language, metavar="en|zh")]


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
    code: Language = "en",
) -> None:
    """Make the zip to hand out to students, or to upload to Gradescope."""
    from grader.course.handout import note_handed_out
    from grader.jobs.bundle import student_bundle
    from grader.jobs.gradescope import advice, gradescope_bundle

    course = this_course()
    chosen = course.chosen(assignments)
    if to.is_dir() or to.suffix.lower() != ".zip":
        raise UsageError(tr("--to takes the name of a zip file, which {file} is not.", file=to))
    if audience is Audience.students and not assignments:
        chosen = _released(course, chosen)
    with language(code):
        files = (student_bundle if audience is Audience.students else gradescope_bundle)(course, chosen)
    with writing(to):
        write_zip(to, files)
    size = to.stat().st_size / 1e6
    print(tr("Wrote {file} ({size:.1f} MB) with {names}.", file=to, size=size, names=", ".join(chosen)))
    if audience is Audience.gradescope:
        print(*advice(course, chosen), sep="\n")
    else:
        for assignment in chosen:
            note_handed_out(course, assignment)


def _released(course: "Course", assignments: list[str]) -> list[str]:
    """A course that has released nothing hands out everything."""
    released = [name for name in assignments if course.release(name).is_dir()] or assignments
    for name in assignments:
        if name not in released:
            print(tr("{assignment} is left out, as it has not been released.", assignment=name))
    return released


def site(
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path("site"),
    code: Language = "en",
) -> None:
    """Write the student edition as web pages, with its figures, to read without installing anything."""
    from grader.jobs.site import write_site

    course = this_course()
    with writing(to), language(code):
        index = write_site(course, to, lambda page: print(tr("Wrote {file}", file=page), flush=True))
    print(tr("Open {file}", file=index))
