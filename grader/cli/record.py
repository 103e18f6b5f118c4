"""The commands that look into the record or add a decision to it: show, undo, due, extend and drop."""

import math
from typing import Annotated

import typer

from grader.cli.printing import Panels, print_line
from grader.errors import UsageError

Assignment = Annotated[str, typer.Argument(help="Its name, or the start of it.")]
Student = Annotated[str, typer.Argument(help="An id, an address or a name.")]
_MOST_DAYS = 3650


def show(assignment: Assignment, student: Student) -> None:
    """Show every hand-in, run, mark and decision of one student, and why the grade is what it is."""
    from grader.course.folder import open_course
    from grader.jobs.replay import write_replay
    from grader.pages.story import tell
    from grader.record.opening import open_book

    course = open_course()
    with open_book(course, course.assignment(assignment)) as book:
        student = book.teams.id_of(book.roster.find(student))
        for text in tell(book, student):
            print(end="\n" * text.startswith("\n"))
            print_line(text.removeprefix("\n"))
        if (standing := book.standing(student)) and (notebooks := write_replay(book, standing)):
            print(
                "\nThis replays the failed tests on the same inputs. It runs the student's code, unconfined:"
            )
            for notebook in notebooks:
                print_line(f"  {notebook}")


def undo(
    reverse: Annotated[bool, typer.Option("--reverse", help="Bring back what was last undone.")] = False,
) -> None:
    """Take back the last intake: a download, an emailed file or a list of times. Nothing is deleted."""
    from grader.course.folder import open_course
    from grader.jobs import decisions
    from grader.record.lateness import clock

    course = open_course()
    done = decisions.undo(course, reverse)
    intake, hand_ins = done.intake, f"{done.hand_ins} hand-in{'s' * (done.hand_ins != 1)}"
    print_line(
        f"{'Brought back' if reverse else 'Took back'} {intake.source} ({hand_ins}), which came into "
        f"{intake.assignment} at {clock(intake.at, course.settings.time_zone)}."
    )
    print(f"Run `grader grade {intake.assignment}` to bring the grades and the feedback up to date.")
    if not reverse:
        print("`grader undo --reverse` brings it back.")


def due(
    assignment: Assignment,
    when: Annotated[
        str | None,
        typer.Argument(help='Such as "2027-01-29 17:00 Europe/Paris", or "none". Without it: only show.'),
    ] = None,
) -> None:
    """Set an assignment's due date."""
    from grader.course.folder import open_course
    from grader.jobs import decisions
    from grader.lms.times import parse_time
    from grader.record.lateness import clock
    from grader.record.opening import open_book
    from grader.submissions.zones import split_zone

    course = open_course()
    assignment = course.assignment(assignment)
    if when is not None:
        try:
            time = None if when.strip().lower() == "none" else parse_time(when, course.settings.time_zone)
        except UsageError as error:
            raise UsageError(f"The due date: {error}") from error
        decisions.set_due(course, assignment, time, split_zone(when.strip())[1])
    with open_book(course, assignment) as book:
        late, terms = sum(each.lateness.is_late for each in book.standings()), book.terms
    print(
        f"{assignment} is due at {clock(terms.due, terms.policy.zone)}."
        if terms.due
        else f"{assignment} has no due date."
    )
    if terms.due and not terms.policy.zone:
        print("Students see it in UTC too, until you set c.Grader.time_zone in nbgrader_config.py.")
    if late:
        print(f"Late so far: {late}.")
    if terms.due and not terms.policy:
        print("Lateness costs nothing until you set c.Grader.late_percent_per_day in nbgrader_config.py.")
    if when is not None:
        print(f"To show it in the students' notebooks, run `grader release {assignment}`.")


def extend(
    assignment: Assignment,
    student: Student,
    days: Annotated[
        float, typer.Option(min=0, max=_MOST_DAYS, help="In all, past the due date. 0 takes it back.")
    ],
) -> None:
    """Give one student, and so their group, more time."""
    from grader.course.folder import open_course
    from grader.jobs import decisions

    if math.isnan(days):
        raise UsageError("--days takes a number.")
    course = open_course()
    assignment = course.assignment(assignment)
    student, standing = decisions.extend(course, assignment, student, days)
    print_line(f"{student} has an extension of {days:g} day{'s' * (days != 1)} for {assignment}.")
    if standing:
        doubts = [reason.text for reason in standing.reasons if reason.kind == "lateness"]
        print_line(" ".join(doubts) or standing.lateness.text or "Their work counts as in time.")


def drop(
    student: Student,
    reverse: Annotated[bool, typer.Option("--reverse", help="Bring the student back.")] = False,
) -> None:
    """Leave a student out of grading, exports and reports from now on. Nothing is deleted."""
    from grader.course.folder import open_course
    from grader.jobs import decisions

    student = decisions.drop(open_course(), student, reverse)
    if reverse:
        print_line(f"{student} is back in the class. `grader grade` grades what came meanwhile.")
    else:
        print_line(f"{student} is left out from now on. `grader drop {student} --reverse` brings them back.")


COMMANDS: Panels = {"Class": (due, extend, drop), "Grade": (show, undo)}
