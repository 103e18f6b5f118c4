"""`grader roster`, `grader groups`, `grader export` and `grader feedback`."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import Assignment, Encoding, print_line, this_course
from grader.errors import UsageError
from grader.messages import tr, trn

if TYPE_CHECKING:
    from grader.course.folder import Course
    from grader.course.people import Person
    from grader.jobs.export import Kind
    from grader.jobs.handback import Returned
    from grader.lms.merge import Choices, Export

_MOST_NAMED = 20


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
    if dropped := sorted({found.people[student] for student in found.dropped}, key=_called):
        _name(tr("Dropped: {count}", count=len(dropped)), dropped)
    if found.listed and (strangers := [person for person in found.unlisted if found.work[person.student]]):
        _name(tr("Handed in work, but not on the list: {count}", count=len(strangers)), strangers)
    for assignment, students in done.items():
        if missing := found.missing(students):
            _name(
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
        print_line("  " + tr("{student} was called {name}.", student=_called(person), name=name))
    if imported.absent:
        _name(tr("Kept from an earlier list: {count}", count=len(imported.absent)), imported.absent)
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


def export(
    form: Annotated[str, typer.Option("--format", help="csv, or the name of your LMS.")] = "csv",
    worksheet: Annotated[
        Path | None, typer.Option(help="The LMS's own sheet of grades, freshly downloaded.")
    ] = None,
    to: Annotated[Path | None, typer.Option(help="Default: grades.csv, or grades-FORMAT.csv.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Default: all that are graded.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The assignment's title in the LMS. It is remembered.")
    ] = None,
    replace: Annotated[
        list[str] | None, typer.Option(help="A student whose grade, changed in the LMS, gives way to ours.")
    ] = None,
    replace_all: Annotated[bool, typer.Option("--replace-all", help="The same for every student.")] = False,
    keep: Annotated[
        list[str] | None, typer.Option(help="A student whose grade, changed in the LMS, counts for the term.")
    ] = None,
    confirm: Annotated[
        list[str] | None,
        typer.Option(help="Answers yes to the export's question: points, late-policy or new-column."),
    ] = None,
    autograded_only: Annotated[
        bool, typer.Option("--autograded-only", help="Count only the test cells' points.")
    ] = False,
    by_exercise: Annotated[
        bool, typer.Option("--by-exercise", help="Add a column for each question.")
    ] = False,
    totals: Annotated[bool, typer.Option("--totals", help="A row for each student, with the sum.")] = False,
    final: Annotated[
        bool, typer.Option("--final", help="Each student's percentage and letter for the term.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Write the grades that are sure, ready to upload, and say what becomes of the rest."""
    from grader.jobs.export import export_table, export_to_lms, students_called
    from grader.lms import unseen
    from grader.lms.class_list import read_worksheet
    from grader.lms.merge import Choices
    from grader.lms.systems import SYSTEMS

    form, systems = form.lower(), ", ".join(SYSTEMS)
    if form not in ("csv", *SYSTEMS):
        raise UsageError(tr("--format is one of: csv, {systems}.", systems=systems))
    if form == "csv" and (worksheet or column or replace or replace_all or keep or confirm):
        raise UsageError(
            tr(
                "--worksheet, --column, --replace, --keep and --confirm need an LMS's --format: {systems}.",
                systems=systems,
            )
        )
    if not set(confirm or ()) <= set(unseen.KINDS):
        raise UsageError(tr("--confirm is one of: {kinds}.", kinds=", ".join(unseen.KINDS)))
    if by_exercise + totals + final + (form != "csv") > 1:
        raise UsageError(tr("Choose one of --by-exercise, --totals, --final and an LMS's --format."))
    if final and (assignment or autograded_only):
        raise UsageError(
            tr("--final is about all the work of the term. Leave out --assignment and --autograded-only.")
        )
    course = this_course()
    assignments = [course.assignment(assignment)] if assignment else None
    kind: Kind = "final" if final else "totals" if totals else "by-exercise" if by_exercise else "grades"
    suffix = kind if form == "csv" else form
    to = to or course.root / ("grades.csv" if suffix == "grades" else f"grades-{suffix}.csv")
    if worksheet and worksheet.exists() and to.exists() and to.samefile(worksheet):
        raise UsageError(
            tr("{file} is the worksheet, which would be overwritten. Name another file with --to.", file=to)
        )
    if form in SYSTEMS:
        sheet = read_worksheet(worksheet, encoding, form) if worksheet else None
        replaced, kept = (students_called(course, names or ()) for names in (replace, keep))
        choices = Choices(column, replaced, replace_all, kept, autograded_only, confirm or ())
        _export_to_lms(
            partial(export_to_lms, course, to, form, sheet, assignments), choices, SYSTEMS[form].TITLE
        )
    elif totals or final:
        _summarise_term(export_table(course, to, kind, assignments, autograded_only))
    else:
        _summarise(export_table(course, to, kind, assignments, autograded_only), _MOST_NAMED)


def _export_to_lms(write: Callable[["Choices"], "Export"], choices: "Choices", lms: str) -> None:
    """At a terminal it asks about what the LMS's sheet does not show."""
    from grader.lms.unseen import NEW_COLUMN, to_confirm

    choices = replace(choices, is_attended=_is_attended())
    done = write(choices)
    asked = done.unconfirmed if choices.is_attended else []
    if kinds := [kind for kind in asked if typer.confirm(f"{to_confirm(kind, lms)}\n{tr('Is that so?')}")]:
        done = write(replace(choices, confirmed=[*choices.confirmed, *kinds]))
    if NEW_COLUMN in done.unconfirmed:
        print(
            tr("No grade was written: without the LMS's sheet, they could land in a column of other points.")
        )
    else:
        _summarise(done, most=None)
    for kind in done.unconfirmed:
        print_line(tr("Add `--confirm {kind}` once this is so:", kind=kind) + f" {to_confirm(kind, lms)}")


def _is_attended() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def feedback(
    assignment: Assignment,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Return it through nbgrader's exchange.")
    ] = False,
    zip_file: Annotated[Path | None, typer.Option("--zip", help="Write a zip to upload to the LMS.")] = None,
    publish: Annotated[bool, typer.Option("--publish", help="Show it to students on the server.")] = False,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also return pages that show no final grade yet.")
    ] = False,
) -> None:
    """Bring the feedback pages up to date with the markers' work, and return those that are final."""
    from grader.jobs.handback import BY_HAND, refresh, to_exchange, to_zip
    from grader.jobs.serving import set_published

    course = this_course()
    assignment = course.assignment(assignment)
    found = refresh(course, assignment)
    with course.lock():
        folder = course.feedback("<student>", assignment)
        print(
            trn(
                "Feedback is up to date for {count} student: {folder}",
                "Feedback is up to date for {count} students: {folder}",
                len(found.pages),
                folder=folder,
            )
        )
        if held := found.split(unfinished)[1]:
            print(tr("Not final yet, and so not returned without --unfinished: {count}", count=len(held)))
            _list((_called(entry.person), entry.status, entry.why) for entry in held)
        if exchange:
            returned = to_exchange(course, found, unfinished)
            print(
                trn(
                    "Returned through the exchange to {count} student.",
                    "Returned through the exchange to {count} students.",
                    len(returned.sent),
                )
            )
            _list_by_hand(returned, tr("Did not submit through the exchange."))
        if zip_file:
            returned = to_zip(course, found, zip_file, unfinished)
            count = len(returned.sent) + len(returned.by_hand)
            print(
                trn(
                    "Wrote {file} for {count} student.",
                    "Wrote {file} for {count} students.",
                    count,
                    file=zip_file,
                )
            )
            _list_by_hand(
                returned,
                tr("The LMS has no sure place for their page. It is in the folder {folder}.", folder=BY_HAND),
            )
            print(returned.next_step)
    if publish:
        count = set_published(course, assignment, True, unfinished)
        print(trn("1 student sees their feedback now.", "{count} students see their feedback now.", count))
    if not (exchange or zip_file or publish):
        print(tr("To return it, add --publish, --exchange or --zip FILE."))


def _summarise(export: "Export", most: int | None) -> None:
    print(tr("Wrote {file}", file=export.file))
    for assignment in sorted({line.entry.assignment for line in export.lines}):
        written, left = (
            [line for line in lines if line.entry.assignment == assignment]
            for lines in (export.written, export.left)
        )
        print(
            tr(
                "{name}: {written} graded, {left} left out",
                name=assignment,
                written=len(written),
                left=len(left),
            )
        )
        _list(
            [
                (
                    _called(line.entry.person),
                    line.entry.status if line.why == line.entry.why else line.outcome,
                    f"{line.why} {line.left_with}".strip(),
                )
                for line in left
            ],
            most,
        )
        _list(
            (
                _called(entry.person),
                "late",
                tr(
                    "{points:g} of {most:g} points off. {why}",
                    points=entry.late_penalty,
                    most=entry.max_score,
                    why=entry.grade.lateness.text,
                ),
            )
            for entry in (line.entry for line in written)
            if entry.late_penalty and entry.grade
        )
    if any(line.entry.status == "needs_marking" for line in export.lines):
        print(tr("Mark written answers with `grader mark`, or leave them out with --autograded-only."))
    if export.edited:
        print(
            tr(
                "To send ours in place of a grade that was entered in the LMS, "
                "add --replace STUDENT or --replace-all. To count theirs for the term, add --keep STUDENT."
            )
        )
    for remark in export.remarks:
        print_line(remark)


def _summarise_term(export: "Export") -> None:
    withheld = {line.entry.person for line in export.left}
    print(tr("Wrote {file}", file=export.file))
    print(tr("{written} graded, {withheld} withheld", written=len(export.written), withheld=len(withheld)))
    _list((_called(line.entry.person), line.entry.assignment, line.why) for line in export.left)
    for remark in export.remarks:
        print_line(remark)


def _list_by_hand(returned: "Returned", why: str) -> None:
    _list([(_called(entry.person), tr("send by hand"), why) for entry in returned.by_hand], most=None)


def _list(cases: Iterable[tuple[str, str, str]], most: int | None = _MOST_NAMED) -> None:
    """Prints who, their status and why. More than `most` with one status become a count and the first few."""
    by_status = defaultdict(list)
    for who, status, why in cases:
        by_status[status].append((who, why))
    for status, found in sorted(by_status.items()):
        shown = found[:3] if most and len(found) > most else found
        for who, why in shown:
            print_line(f"  {status.replace('needs_', 'needs '):<13}  {who}  {why}")
        if len(shown) < len(found):
            print(f"  {'':<13}  " + tr("and {count} more", count=len(found) - len(shown)))


def _name(title: str, people: Sequence["Person"], most: int | None = _MOST_NAMED) -> None:
    print(title)
    for person in people[:most]:
        print_line(f"  {_called(person)}")
    if most and len(people) > most:
        print("  " + tr("and {count} more", count=len(people) - most))


def _called(person: "Person") -> str:
    return f"{person.student} ({person.name})" if person.name else person.student
