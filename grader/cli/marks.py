"""`grader roster`, `grader groups`, `grader export` and `grader feedback`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.printing import Panels, print_line
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.course.people import Person
    from grader.pages.export import Export

_MOST_NAMED = 20

Assignment = Annotated[str, typer.Argument(help="Its name, or the start of it.")]
Encoding = Annotated[str | None, typer.Option(help="Of a CSV file that is not Unicode, such as cp1251.")]


def roster(
    file: Annotated[
        Path | None, typer.Argument(help="A .csv or .xlsx from an LMS, or your own. Without it: only show.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Import the class list, and show who handed in nothing."""
    from grader.course.folder import open_course
    from grader.lms.class_list import read_class_list
    from grader.record.opening import book_of, handed_in, open_record
    from grader.record.roster import import_roster, read_roster

    course = open_course()
    if file:
        class_list = read_class_list(file, encoding)
        with course.lock(), open_record(course) as record:
            imported = import_roster(record, class_list.people, file.name)
        print_line(f"Read {file.name}: {imported.added} added, {imported.known} updated.")
        for person, name in imported.renamed:
            print_line(f"  {_called(person)} was called {name}.")
        _name("Kept from an earlier list", imported.absent)
    with course.lock(), open_record(course) as record:
        done = {
            name: [each.student for each in book_of(record, name).standings()] for name in handed_in(record)
        }
        found = read_roster(record)
    print(f"Students on the class list: {len(found.listed)}")
    _name("Dropped", sorted({found.people[each] for each in found.dropped}, key=_called))
    if found.listed:
        _name(
            "Handed in work, but not on the list",
            [each for each in found.unlisted if found.work[each.student]],
        )
    for assignment, students in done.items():
        missing = found.missing(students)
        _name(f"Handed in nothing for {assignment}", missing, most=None)
        if found.listed and not missing:
            print(f"Everyone handed in {assignment}.")


def groups(
    assignment: Assignment,
    file: Annotated[
        Path | None,
        typer.Argument(help="The LMS's list, or a table with student and group. Without it: only show."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Say who works together. A group hands in once, and each member gets the grade and the page."""
    from grader.course.folder import open_course
    from grader.jobs.groups import import_groups

    course = open_course()
    assignment = course.assignment(assignment)
    found = import_groups(course, assignment, file, encoding)
    members = sum(map(len, found.groups.values()))
    print(f"Groups in {assignment}: {len(found.groups)}, with {_students(members)}.")
    for group, students in found.groups.items():
        print_line(f"  {group}: {', '.join(students)}")
    if found.groups and found.alone:
        print_line(f"In no group: {', '.join(found.alone)}")
    if file and found.waiting:
        print(f"Run `grader grade {assignment}` to bring the grades up to date.")


def export(
    form: Annotated[
        str, typer.Option("--format", help="csv, canvas, moodle, blackboard or brightspace.")
    ] = "csv",
    worksheet: Annotated[
        Path | None, typer.Option(help="The LMS's own sheet of grades, freshly downloaded.")
    ] = None,
    to: Annotated[Path | None, typer.Option(help="Default: grades.csv, or grades-FORMAT.csv.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Default: all that are graded.")] = None,
    column: Annotated[str | None, typer.Option(help="The assignment's title in the LMS.")] = None,
    autograded_only: Annotated[
        bool, typer.Option("--autograded-only", help="Count only the test cells' points.")
    ] = False,
    by_exercise: Annotated[
        bool, typer.Option("--by-exercise", help="Add a column for each question.")
    ] = False,
    totals: Annotated[bool, typer.Option("--totals", help="A row for each student, with the sum.")] = False,
    encoding: Encoding = None,
) -> None:
    """Write the grades, ready to upload. Unfinished and missing work is left blank, never zero."""
    from grader.course.folder import open_course
    from grader.lms.class_list import read_worksheet
    from grader.lms.systems import SYSTEMS
    from grader.pages.export import export_csv, export_totals, read_grades
    from grader.pages.export_lms import export_to_lms

    form = form.lower()
    if form not in ("csv", *SYSTEMS):
        raise UsageError(f"--format is one of: csv, {', '.join(SYSTEMS)}.")
    if form == "csv" and (worksheet or column):
        raise UsageError(f"--worksheet and --column go with an LMS's --format: {', '.join(SYSTEMS)}.")
    if by_exercise + totals + (form != "csv") > 1:
        raise UsageError("Choose one of --by-exercise, --totals and an LMS's --format.")
    course = open_course()
    assignments = [course.assignment(assignment)] if assignment else None
    kind = "totals" if totals else "by-exercise" if by_exercise else form
    to = to or course.root / ("grades.csv" if kind == "csv" else f"grades-{kind}.csv")
    if to.is_dir() or to.suffix.lower() in (".xlsx", ".xls"):
        raise UsageError(f"Cannot write {to}: the export is a CSV file, so name it .csv.")
    if worksheet and worksheet.exists() and to.exists() and to.samefile(worksheet):
        raise UsageError(f"{to} is the worksheet, which would be overwritten. Name another file with --to.")
    if form in SYSTEMS:
        sheet = read_worksheet(worksheet, encoding, form) if worksheet else None
        grades = read_grades(course, assignments, autograded_only)
        _summarise(export_to_lms(grades, SYSTEMS[form], to, sheet, column))
    elif totals:
        _summarise(export_totals(course, to, assignments, autograded_only))
    else:
        _summarise(export_csv(course, to, assignments, autograded_only, by_exercise))


def feedback(
    assignment: Assignment,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Return it through nbgrader's exchange.")
    ] = False,
    zip_file: Annotated[Path | None, typer.Option("--zip", help="Write a zip to upload to the LMS.")] = None,
) -> None:
    """Bring the feedback pages up to date with the markers' work, and return them."""
    from grader.course.folder import open_course
    from grader.pages.handback import refresh, to_exchange, to_zip

    course = open_course()
    assignment = course.assignment(assignment)
    with course.lock():
        pages = refresh(course, assignment)
        print(
            f"Feedback is up to date for {_students(len(pages))}: {course.feedback('<student>', assignment)}"
        )
        count = Counter(each.standing.status for each in pages)
        if count["needs_marking"] or count["needs_review"]:
            print(f"Not final yet: {count['needs_marking']} to mark, {count['needs_review']} to review.")
        if exchange:
            returned = to_exchange(course, pages)
            print(f"Returned through the exchange to {_students(returned.count)}.")
            _list((student, "left out", why) for student, why in returned.left_out.items())
        if zip_file:
            returned = to_zip(course, pages, zip_file)
            print(f"Wrote {zip_file} for {_students(returned.count)}. {returned.next_step}")
            _list((student, "send by hand", why) for student, why in returned.left_out.items())
    if not (exchange or zip_file):
        print("To return it, add --exchange or --zip FILE.")


def _summarise(written: "Export") -> None:
    print(f"Wrote {written.file}")
    for assignment in sorted({entry.assignment for entry in written.entries}):
        entries = [entry for entry in written.entries if entry.assignment == assignment]
        blank = [entry for entry in entries if entry.score is None]
        print(f"{assignment}: {len(entries) - len(blank)} graded, {len(blank)} left blank")
        _list((_called(entry.person), entry.status.replace("_", " "), entry.why) for entry in blank)
        _list(
            (_called(entry.person), "late", f"{entry.late_penalty:g} off. {entry.standing.lateness.text}")
            for entry in entries
            if entry.late_penalty and entry.standing and entry.score is not None
        )
    if any(entry.status == "needs_marking" for entry in written.entries):
        print("Mark written answers with `grader mark`, or leave them out with --autograded-only.")
    for remark in written.remarks:
        print_line(remark)


def _list(cases: Iterable[tuple[str, str, str]]) -> None:
    """Who, their status and why. Many with one status become a count and the first few."""
    by_status = defaultdict(list)
    for who, status, why in cases:
        by_status[status].append((who, why))
    for status, found in sorted(by_status.items()):
        shown = found if len(found) <= _MOST_NAMED else found[:3]
        for who, why in shown:
            print_line(f"  {status:<13}  {who}  {why}")
        if len(shown) < len(found):
            print(f"  {status:<13}  and {len(found) - len(shown)} more")


def _name(title: str, people: Sequence["Person"], most: int | None = _MOST_NAMED) -> None:
    if people:
        print(f"{title}: {len(people)}")
    for person in people[:most]:
        print_line(f"  {_called(person)}")
    if most and len(people) > most:
        print(f"  and {len(people) - most} more")


def _called(person: "Person") -> str:
    return f"{person.student} ({person.name})" if person.name else person.student


def _students(count: int) -> str:
    return f"{count} student{'s' * (count != 1)}"


COMMANDS: Panels = {"Class": (roster, groups), "Return": (feedback, export)}
