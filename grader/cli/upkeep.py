"""The commands that make, change and examine a course."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import this_course
from grader.errors import UsageError
from grader.messages import tr

if TYPE_CHECKING:
    from grader.course.folder import Course

Assignments = Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="Default: all.")]


def _release_all(course: "Course", assignments: Iterable[str]) -> None:
    from grader.jobs.ci_files import write_ci_files
    from grader.jobs.release import release

    write_ci_files(course)
    for assignment in assignments:
        release(course, assignment)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course folder with this course in it, ready for git and CI."""
    from grader.course.template import create_course

    course = create_course(folder)
    _release_all(course, course.assignments())
    print(
        tr(
            "{folder} is a course folder. The student notebooks are in {release}.",
            folder=course.root,
            release=course.release("."),
        )
    )


def new(assignment: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Start an assignment of your own, with one question of each usual kind."""
    from grader.course.scaffold import scaffold
    from grader.jobs.release import release

    course = this_course()
    source = scaffold(course, assignment)
    release(course, assignment)
    print(
        tr(
            "Made {folder}. Edit the notebook, course_checks.py and private/course_checks.py there. Then:",
            folder=source,
        )
    )
    print(f"  grader release {assignment}\n  grader audit {assignment}")


def copy(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy this course for next year, without its students, grades and due dates."""
    from grader.course.template import copy_course, shares_exchange

    original = this_course()
    course, left = copy_course(original, folder)
    _release_all(course, course.assignments())
    print(tr("{folder} is a copy of this course, without students.", folder=course.root))
    if left:
        print(tr("These were not copied, as they may name students: {names}", names=", ".join(left)))
    if shares_exchange(original, course):
        print(
            tr("It has the same exchange. Give it another c.CourseDirectory.course_id before you use that.")
        )


def upgrade(
    assignments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ASSIGNMENT]...", help="Change these too, although they are handed out."),
    ] = None,
) -> None:
    """Bring in the installed version's chapters, and keep your edits."""
    from grader.course.upgrade import CONFLICTS_FILE, unreleased_folder, upgrade
    from grader.files import remove

    course = this_course()
    plan, backup = upgrade(course, [course.assignment(name) for name in assignments or ()])
    for conflict in plan.conflicts:
        print(f"{conflict}\n")
    for assignment in plan.assignments:
        print(tr("Upgraded {assignment}.", assignment=assignment))
    for assignment in sorted(plan.held):
        print(
            tr(
                "Left {assignment} as it is: it is handed out. "
                "To change it, run: grader upgrade {assignment}",
                assignment=assignment,
            )
        )
    if backup:
        print(tr("The files as they were are in {backup}.", backup=backup))
    if plan.conflicts:
        print(
            tr(
                "Your text stands at each conflict above. They are also listed in {file}.",
                file=CONFLICTS_FILE,
            )
        )
    elif not plan.files and not plan.held:
        print(tr("The course is up to date."))
    unreleased = unreleased_folder(course)
    _release_all(course, [name for name in course.assignments() if (unreleased / name).exists()])
    remove(unreleased)
    raise typer.Exit(int(bool(plan.conflicts)))


def release(
    assignments: Assignments = None,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Also offer it in the Assignment List.")
    ] = False,
    is_open: Annotated[bool, typer.Option("--open", help="Also open it to students on the server.")] = False,
) -> None:
    """Make the student notebooks from the solutions."""
    from grader.course.exchange import prepare_exchange, publish
    from grader.course.release import set_aside_deleted
    from grader.jobs.release import release
    from grader.jobs.serving import set_open

    course = this_course()
    if is_open and not assignments:
        raise UsageError(tr("Name the assignment to open, as in `grader release 01 --open`."))
    prepare_exchange(course)
    for assignment in course.chosen(assignments):
        print(tr("Released {folder}", folder=release(course, assignment)))
        if exchange:
            publish(course, assignment)
            print(tr("Students can fetch {name} from the exchange.", name=assignment))
        if is_open:
            set_open(course, assignment, True)
            print(tr("Students can fetch {name} and hand it in while `grader serve` runs.", name=assignment))
    for folder, kept in set_aside_deleted(course):
        print(tr("{folder} has no source any more, and was moved to {kept}.", folder=folder, kept=kept))


def audit(assignments: Assignments = None) -> None:
    """Prove the course sound: solutions full, blanks zero, mistakes named, nothing leaked."""
    from grader.course.audit.course import audit_course

    course = this_course()
    sound = True
    for findings in audit_course(course, course.chosen(assignments)):
        print(f"{'✗' if findings.faults else '✓'} {findings.assignment}: {findings.examined}")
        for fault in findings.faults:
            sound = False
            print(f"  {fault}")
        for note in findings.notes:
            print("  " + tr("note: {text}", text=note))
    raise typer.Exit(int(not sound))


def seeds(
    assignments: Assignments = None,
    runs: Annotated[int, typer.Option(min=2, max=10_000, help="How many seeds to try.")] = 20,
) -> None:
    """Run a solution over many seeds, and show how near each threshold comes to failing."""
    from grader.course.ci.seeds import described, thresholds_over_seeds

    course = this_course()
    failures = 0
    for assignment in course.chosen(assignments):
        thresholds = thresholds_over_seeds(course, assignment, runs)
        if thresholds:
            print(tr("{assignment}, on {runs} seeds:", assignment=assignment, runs=runs))
        else:
            print(tr("{assignment} has no cell with the tag `threshold`.", assignment=assignment))
        for threshold in thresholds:
            failures += threshold.failures
            print(textwrap.indent(described(threshold), "  "))
    raise typer.Exit(int(failures > 0))


def doctor() -> None:
    """Check the installation, and print the cure for each fault."""
    from grader.jobs.doctor import examine

    healthy = True
    for finding in examine():
        print(f"{'✓' if not finding.cure else '✗' if finding.essential else '!'} {finding.text}")
        if finding.cure:
            healthy &= not finding.essential
            print(f"    {finding.cure}")
    raise typer.Exit(int(not healthy))
