"""The commands that look into the record, or add a decision to it."""

import math
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import Assignment, Encoding, print_line, this_course
from grader.errors import UsageError
from grader.messages import tr, trn

Student = Annotated[str, typer.Argument(help="An id, an address or a name.")]
_MOST_DAYS = 3650


def show(assignment: Assignment, student: Student) -> None:
    """Show every hand-in, run, mark and decision of one student, and why the grade is what it is."""
    from grader.jobs.decisions import named_assignment
    from grader.jobs.replay import write_replay
    from grader.nbgrader_io.opening import open_assignment
    from grader.pages.story import tell
    from grader.submissions.store import Lost

    course = this_course()
    with open_assignment(course, named_assignment(course, assignment)) as record:
        student = record.teams.id_of(record.roster.find(student))
        for text in tell(record, student):
            print_line(text)
        try:
            notebooks = write_replay(record, grade) if (grade := record.grade_of(student)) else []
        except Lost as lost:
            print_line(tr("There is no replay, as the stored copy of {file} is damaged or gone.", file=lost))
            return
    if notebooks:
        print("\n" + tr("This replays the failed tests on the same inputs:"))
    for notebook in notebooks:
        print_line(f"  {notebook}")


def undo(
    reverse: Annotated[bool, typer.Option("--reverse", help="Bring back what was last undone.")] = False,
) -> None:
    """Take back all that the last command decided: a download, a table, a due date. Nothing is deleted."""
    from grader.jobs import decisions
    from grader.record.lateness import clock

    course = this_course()
    done = decisions.undo(course, reverse)
    intake = done.intake
    values = {"what": intake.source, "time": clock(intake.at, course.settings.time_zone)}
    print_line(
        tr("Brought back {what}, of {time}.", **values)
        if reverse
        else tr("Took back {what}, of {time}.", **values)
    )
    if done.hand_ins:
        print_line(
            trn(
                "That is {count} hand-in. Run `grader grade {assignment}` to bring the feedback up to date.",
                "That is {count} hand-ins. Run `grader grade {assignment}` to bring the feedback up to date.",
                done.hand_ins,
                assignment=intake.assignment,
            )
        )
    if intake.source == "grader export" and not reverse:
        print(tr("That is what it decided. The file that it wrote stays, and so does what you uploaded."))
    if not reverse:
        print(tr("`grader undo --reverse` brings it back."))


def accept_restore() -> None:
    """Go on from an older gradebook that you have put back, without the marks and decisions since."""
    from grader.nbgrader_io.opening import open_record

    with open_record(this_course(), is_restored=True):
        print(tr("The gradebook counts as it is. Give any later marks, extensions and downloads again."))


def settle(
    assignment: Assignment,
    kind: Annotated[str, typer.Argument(help="The kind of review, as `grade` and `show` name it.")],
) -> None:
    """Accept each grade that has a review of one kind, as it stands."""
    from grader.jobs import decisions

    course = this_course()
    count = decisions.settle(course, decisions.named_assignment(course, assignment), kind)
    print(tr("Reviews settled: {count}. `grader undo` takes that back.", count=count))


def due(
    assignment: Assignment,
    when: Annotated[
        str | None,
        typer.Argument(help='Such as "2027-01-29 17:00 Europe/Paris", or "none". Without it: only show.'),
    ] = None,
) -> None:
    """Set an assignment's due date."""
    from grader.jobs import decisions
    from grader.lms.times import parse_time
    from grader.nbgrader_io.opening import open_assignment
    from grader.record.lateness import clock
    from grader.submissions.zones import split_zone

    course = this_course()
    assignment = decisions.named_assignment(course, assignment)
    if when is not None:
        try:
            time = None if when.strip().lower() == "none" else parse_time(when, course.settings.time_zone)
        except UsageError as error:
            raise UsageError(tr("The due date: {problem}", problem=error)) from error
        decisions.set_due(course, assignment, time, split_zone(when.strip())[1])
    with open_assignment(course, assignment) as record:
        late, terms = sum(grade.lateness.is_late for grade in record.grades()), record.terms
    if terms.due is None:
        print(tr("{assignment} has no due date.", assignment=assignment))
    else:
        print(
            tr(
                "{assignment} is due at {time}.",
                assignment=assignment,
                time=clock(terms.due, terms.policy.zone),
            )
        )
        if not terms.policy.zone:
            print(tr("Students see it in UTC too, until you set c.Grader.time_zone in nbgrader_config.py."))
        if late:
            print(tr("Late so far: {count}.", count=late))
        if not terms.policy:
            print(tr("Lateness costs nothing until you set c.Grader.late_percent_per_day."))
    if when is not None and record.has_source:
        print(tr("To show it in the students' notebooks, run `grader release {name}`.", name=assignment))


def extend(
    assignment: Assignment,
    student: Annotated[
        str | None, typer.Argument(help="An id, an address or a name; or, without --days, a table.")
    ] = None,
    days: Annotated[
        float | None, typer.Option(min=0, max=_MOST_DAYS, help="In all, past the due date. 0 takes it back.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option("--from", help="A table with the columns student and days.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Give a student, and so their group, more time."""
    from grader.jobs import decisions
    from grader.lms import class_list

    course = this_course()
    assignment = decisions.named_assignment(course, assignment)
    if student and days is None and not table and Path(student).is_file():
        table, student = Path(student), None
    if table and student is None and days is None:
        rows = class_list.read_extensions(table, encoding)
        count = decisions.extend_by_table(course, assignment, rows, table.name)
        print(tr("Extensions given in {assignment}: {count}.", assignment=assignment, count=count))
        return
    if table or student is None or days is None or math.isnan(days):
        raise UsageError(tr("Name a student and give a number with --days, or give a table with --from."))
    student, grade = decisions.extend(course, assignment, student, days)
    if days == 1:
        said = tr("{student} has an extension of 1 day for {assignment}.")
    else:
        said = tr("{student} has an extension of {days:g} days for {assignment}.")
    print_line(said.format(student=student, days=days, assignment=assignment))
    if grade:
        doubts = [reason.text for reason in grade.reasons if reason.message == grade.lateness.doubt]
        print_line(" ".join(doubts) or grade.lateness.text or tr("Their work counts as in time."))


def accommodate(
    student: Student,
    days: Annotated[float, typer.Option(min=0, max=_MOST_DAYS, help="Past each due date. 0 ends it.")],
) -> None:
    """Give a student more time in every assignment. Where they have an extension too, the longer holds."""
    from grader.jobs import decisions

    if math.isnan(days):
        raise UsageError(tr("--days takes a number."))
    student = decisions.accommodate(this_course(), student, days)
    print_line(
        tr("{student} has 1 more day for every assignment.", student=student)
        if days == 1
        else tr("{student} has {days:g} more days for every assignment.", student=student, days=days)
    )


def excuse(
    assignment: Assignment,
    student: Student,
    reverse: Annotated[bool, typer.Option("--reverse", help="Let it count again.")] = False,
) -> None:
    """Let an assignment count neither for nor against a student."""
    from grader.jobs import decisions

    course = this_course()
    assignment = decisions.named_assignment(course, assignment)
    student = decisions.excuse(course, assignment, student, reverse)
    print_line(
        tr("{assignment} counts for {student} again.", student=student, assignment=assignment)
        if reverse
        else tr("{student} is excused from {assignment}.", student=student, assignment=assignment)
    )


def scores(
    name: Annotated[str, typer.Argument(help="What c.Grader.categories calls it, such as exam.")],
    file: Annotated[Path, typer.Argument(help="A table with the columns student and score.")],
    most: Annotated[float, typer.Option("--max", help="The points that it is out of.")],
    encoding: Encoding = None,
) -> None:
    """Take in the scores of work that was marked elsewhere."""
    from grader.jobs import decisions
    from grader.lms import class_list

    if not 0 < most < math.inf:
        raise UsageError(tr("--max takes a positive number."))
    course, rows = this_course(), class_list.read_scores(file, most, encoding)
    count = decisions.import_scores(course, name, rows, most, file.name)
    print_line(tr("Scores for {name}, out of {most:g}: {count}.", name=name, most=most, count=count))


def rename(old: Annotated[str, typer.Argument(help="The name that it had.")], new: Assignment) -> None:
    """Say that an assignment was renamed, where it was edited too and so was not known again."""
    from grader.jobs import decisions

    decisions.rename(this_course(), old, new)
    print_line(tr("The work and the marks of {old} are now those of {new}.", old=old, new=new))


def drop(
    student: Student,
    reverse: Annotated[bool, typer.Option("--reverse", help="Bring the student back.")] = False,
) -> None:
    """Leave a student out of grading, exports and reports from now on. Nothing is deleted."""
    from grader.jobs import decisions

    student = decisions.drop(this_course(), student, reverse)
    if reverse:
        said = tr("{student} is back in the class. `grader grade` grades what came meanwhile.")
    else:
        said = tr("{student} is left out from now on. `grader drop {student} --reverse` brings them back.")
    print_line(said.format(student=student))


def erase(
    student: Student, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False
) -> None:
    """Delete all that the course holds of a student, from its snapshots too. It cannot be undone."""
    from grader.jobs import erasing

    course = this_course()
    person = erasing.person_called(course, student)
    if not yes:
        typer.confirm(
            tr(
                "Delete all work, marks and details of {student} {name}? The reports go too, and a "
                "new snapshot replaces all snapshots and backups. It cannot be undone.",
                student=person.student,
                name=person.name,
            ),
            abort=True,
        )
    erasing.erase(course, person.student)
    print_line(tr("{student} is erased.", student=person.student))
    print(tr("Downloads, lists and exports that you saved yourself are as they were: delete those by hand."))
