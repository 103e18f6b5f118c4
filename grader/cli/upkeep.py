"""The commands that make and examine a course: init, release, audit and doctor."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.printing import Panels

Assignments = Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="Default: all.")]


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course folder with this course in it."""
    from grader.course.release import release
    from grader.course.template import create_course

    course = create_course(folder)
    for assignment in course.assignments():
        release(course, assignment)
    print(f"{course.root} is a course folder. The student notebooks are in {course.release('.')}.")


def release(
    assignments: Assignments = None,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Also offer it in the Assignment List.")
    ] = False,
) -> None:
    """Make the student notebooks from the solutions."""
    from grader.course.exchange import prepare_exchange, publish
    from grader.course.folder import open_course
    from grader.course.release import release

    course = open_course()
    prepare_exchange(course)
    for assignment in course.chosen(assignments):
        print(f"Released {release(course, assignment)}")
        if exchange:
            publish(course, assignment)
            print(f"Students can fetch {assignment} from the exchange.")


def audit(assignments: Assignments = None) -> None:
    """Prove the course sound: solutions full, blanks zero, mistakes named, nothing leaked."""
    from grader.audit.course import audit_course
    from grader.course.folder import open_course

    course = open_course()
    sound = True
    for findings in audit_course(course, course.chosen(assignments)):
        print(f"{'✗' if findings.faults else '✓'} {findings.assignment}: {findings.examined}")
        for fault in findings.faults:
            sound = False
            print(f"  {fault}")
    raise typer.Exit(int(not sound))


def doctor() -> None:
    """Check the installation, and print the cure for each fault."""
    from grader.workflows.doctor import examine

    healthy = True
    for finding in examine():
        print(f"{'✓' if not finding.cure else '✗' if finding.essential else '!'} {finding.text}")
        if finding.cure:
            healthy &= not finding.essential
            print(f"    {finding.cure}")
    raise typer.Exit(int(not healthy))


COMMANDS: Panels = {"Set up": (init, audit, doctor), "Hand out": (release,)}
