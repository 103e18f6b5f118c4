"""`grader roster` and `grader groups`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import Assignment, Encoding, print_line, this_course
from grader.cli.listing import called, print_people
from grader.messages import tr, trn

if TYPE_CHECKING:
    from grader.course.folder import Course


def roster(
    file: Annotated[
        Path | None, typer.Argument(help="A .csv or .xlsx from an LMS, or your own. Without it: only show.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Import the class list, and show who handed in nothing."""
    from grader.nbgrader_io.export_folders import refresh
    from grader.nbgrader_io.opening import handed_in, open_term
    from grader.record.roster import read_roster

    course = this_course()
    if file:
        _import_list(course, file, encoding)
    with open_term(course) as term:
        for name in handed_in(term.record) if file else ():
            refresh(term.of(name))  # Work may have changed hands.
        done = {name: [grade.student for grade in term.of(name).grades()] for name in handed_in(term.record)}
        found = read_roster(term.record)
    print(tr("Students on the class list: {count}", count=len(found.listed)))
    if dropped := sorted({found.people[student] for student in found.dropped}, key=called):
        print_people(tr("Dropped: {count}", count=len(dropped)), dropped)
    if found.listed and (strangers := [person for person in found.unlisted if found.work[person.student]]):
        print_people(tr("Handed in work, but not on the list: {count}", count=len(strangers)), strangers)
    for assignment, students in done.items():
        if missing := found.missing(students):
            print_people(
                tr("Handed in nothing for {name}: {count}", name=assignment, count=len(missing)),
                missing,
                None,
            )
        elif found.listed:
            print(tr("Everyone handed in {name}.", name=assignment))


def _import_list(course: "Course", file: Path, encoding: str | None) -> None:
    from grader.jobs.export import take_in_gradebook
    from grader.lms.class_list import read_class_list
    from grader.nbgrader_io.opening import open_record
    from grader.record.enrolment import import_roster
    from grader.record.term import Term

    class_list = read_class_list(file, encoding)
    with course.lock(), open_record(course) as record, record.deciding(file.name):
        imported = import_roster(record, class_list.people, file.name)
        excused = take_in_gradebook(Term(record), class_list.sheet) if class_list.sheet else 0
    print_line(
        tr(
            "Read {file}: {added} added, {known} updated.",
            file=file.name,
            added=imported.added,
            known=imported.known,
        )
    )
    for person, name in imported.renamed:
        print_line("  " + tr("{student} was called {name}.", student=called(person), name=name))
    if imported.absent:
        print_people(tr("Kept from an earlier list: {count}", count=len(imported.absent)), imported.absent)
    if excused:
        print(tr("Newly excused from an assignment: {count}", count=excused))


def groups(
    assignment: Assignment,
    file: Annotated[
        Path | None,
        typer.Argument(help="The LMS's list, or a table with student and group. Without it: only show."),
    ] = None,
    correct: Annotated[
        bool,
        typer.Option("--correct", help="The earlier list was wrong: this one also holds for work handed in."),
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Say who works together. A group hands in once, and each member gets the grade and the page."""
    from grader.jobs.groups import import_groups

    course = this_course()
    assignment = course.assignment(assignment)
    found = import_groups(course, assignment, file, encoding, correct=correct)
    members = sum(map(len, found.groups.values()))
    print(
        trn(
            "Groups in {name}: {groups}, with {count} student.",
            "Groups in {name}: {groups}, with {count} students.",
            members,
            name=assignment,
            groups=len(found.groups),
        )
    )
    for group, students in found.groups.items():
        print_line(f"  {group}: {', '.join(students)}")
    if found.groups and found.alone:
        print_line(tr("In no group: {students}", students=", ".join(found.alone)))
    if file and found.waiting:
        print(tr("Run `grader grade {name}` to bring the grades up to date.", name=assignment))
