"""`grader export`: from the record to a file, and the fact of it back into the record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from grader.course.folder import Course
from grader.errors import UsageError
from grader.jobs.export_facts import adoptions, sent_and_found, with_adoptions
from grader.jobs.targets import require_free
from grader.lms import tables, unseen
from grader.lms.entries import Entry, entries_of
from grader.lms.lines import Choices, Export, Line, line_for
from grader.lms.merge import into_new_column, merge
from grader.lms.placing import ColumnNeeded, assignment_of, columns_for, excused_in, titled
from grader.lms.sharing import in_one_file
from grader.lms.sheets import Item, Sheet
from grader.lms.spreadsheet import write_table
from grader.lms.systems import SYSTEMS, Lms
from grader.messages import tr
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.opening import handed_in, open_record, open_term
from grader.record.assignment import AssignmentRecord
from grader.record.enrolment import recheck
from grader.record.facts import GROUP, Excused, Fact
from grader.record.in_lms import read_in_lms
from grader.record.roster import read_roster
from grader.record.sheet_facts import Column, Confirmed
from grader.record.term import Term, TermGrade

Kind = Literal["grades", "by-exercise", "totals", "final"]
Grades = Mapping[str, Sequence[Entry]]  # By assignment; none is empty.


def export_table(
    course: Course,
    to: Path,
    kind: Kind = "grades",
    assignments: Sequence[str] | None = None,
    autograded_only: bool = False,
) -> Export:
    _require_target(course, to)
    with open_term(course) as term:
        if kind in ("grades", "by-exercise"):
            return _grade_table(term, to, _grades(term, assignments, autograded_only), kind == "by-exercise")
        categories = term.require_categories() if kind == "final" else {}
        grades = term.grades(assignments, autograded_only)
    if kind == "totals":  # A total has all the work in it, whatever its weight.
        grades = [replace(grade, withheld=grade.having("withheld")) for grade in grades]
    if not any(grade.having("graded", "withheld") for grade in grades):
        raise _nothing_graded(assignments)
    write_table(to, tables.final_rows(grades) if kind == "final" else tables.total_rows(grades))
    remarks = [
        tr("{name} is left out: nobody has work in it, and it is not due yet.", name=name)
        for category in categories.values()
        for name in category.assignments
        if category.weight and all(name in grade.having("not_due", "excused") for grade in grades)
    ]
    return Export(to, [line for grade in grades for line in _term_lines(grade)], remarks)


def export_to_lms(
    course: Course,
    to: Path,
    lms_name: str,
    sheet: Sheet | None,
    assignments: Sequence[str] | None,
    choices: Choices,
    stops_to_ask: bool = False,
) -> Export:
    """Writes the grades that are sure, for the LMS to import. `sheet` is its own, freshly downloaded.

    If it `stops_to_ask`, it writes and records nothing while anything is `unconfirmed`.
    """
    _require_target(course, to)
    lms = SYSTEMS[lms_name]
    with open_term(course) as term:
        earlier = {fact.kind for fact in term.record.ledger.standing(Confirmed) if fact.lms == lms.NAME}
        choices = replace(choices, remembered=earlier)
        if sheet:
            _recheck(term, sheet)
        grades = _grades(term, assignments, choices.autograded_only)
        if choices.column and len(grades) > 1:
            raise UsageError(tr("--column needs --assignment: one of {names}.", names=", ".join(grades)))
        columns: dict[str, list[Fact]] = {}
        remarks: list[str] = []
        if sheet:
            items = _items(term, sheet, grades, choices)
            remarks = list(_about_columns(sheet, grades, items))
            merged = {
                item: _merged(term.of(name), sheet, item, grades[name], choices)
                for name, item in items.items()
            }
            lines = in_one_file(sheet, merged)
            memory = _memory(lms.NAME, choices.autograded_only)
            columns = {name: _column(term.of(name), memory, items[name]) for name in items}
        else:
            sheet = _made_up(term, lms, grades, choices)
            items = dict(zip(grades, sheet.items, strict=True))
            lines = {item: into_new_column(sheet, grades[name], choices) for name, item in items.items()}
        if choices.keep and len(items) > 1:
            raise UsageError(tr("--keep needs --assignment."))
        export = Export(to, [line for own in lines.values() for line in own], remarks)
        if stops_to_ask and export.unconfirmed:
            return export
        with term.record.transaction():
            for name, item in items.items():
                term.of(name).append(
                    [*sent_and_found(term.of(name), lms, item, lines[item]), *columns.get(name, ())]
                )
            with term.record.deciding("grader export"):
                for kind in unseen.FOR_THE_COURSE:
                    if kind in choices.confirmed and kind not in earlier:
                        term.record.add(Confirmed(lms=lms.NAME, kind=kind))
                for name, item in items.items():
                    term.of(name).append(adoptions(term.of(name), lines[item], choices))
            done = [
                line for name, item in items.items() for line in with_adoptions(term.of(name), lines[item])
            ]
            return _write(lms, sheet, lines, replace(export, lines=done))


def students_called(course: Course, names: Sequence[str]) -> frozenset[str]:
    with open_record(course) as record:
        roster = read_roster(record)
    return frozenset(map(roster.find, names))


def take_in_gradebook(term: Term, sheet: Sheet) -> int:
    """Records which assignments it has a column for, and whom it excuses. Returns how many are newly so."""
    count = 0
    for name, item in columns_for(sheet, _remembered(term, sheet.lms, False)).items():
        record = term.of(name)
        found = [record.roster.directory.find(person) for person in excused_in(sheet, item)]
        news = [
            Excused(student=person.student)
            for person in found
            if person and not record.is_excused(person.student)
        ]
        record.append([*news, *_column(record, sheet.lms, item)])
        count += len(news)
    return count


def _grade_table(term: Term, to: Path, grades: Grades, by_exercise: bool) -> Export:
    """Our own grades, each with a note where the totals go by the LMS's."""
    entries, remarks = [], []
    for entry in (entry for own in grades.values() for entry in own):
        in_lms = read_in_lms(term.of(entry.assignment), entry.person.student, entry.grade)
        if in_lms.is_ahead and entry.status in ("graded", "missing"):
            entry = replace(entry, status="needs_review", score=None, late_penalty=None, why=in_lms.text)
        elif in_lms.text not in entry.why and entry.status != "excused":
            entry = replace(entry, notes=(*entry.notes, in_lms.text))
            remarks.append(f"{entry.person.student}, {entry.assignment}: {in_lms.text}")
        entries.append(entry)
    write_table(to, tables.grade_rows(entries, by_exercise))
    return Export(to, [line_for(entry) for entry in entries], remarks)


def _recheck(term: Term, sheet: Sheet) -> None:
    """The sheet's ids may show that work which went by its name is another student's."""
    before = term.record.last_id()
    recheck(term.record, sheet.people.values())
    for name in handed_in(term.record) if term.record.last_id() != before else ():
        refresh(term.of(name))


def _require_target(course: Course, to: Path) -> None:
    if to.is_dir() or to.suffix.lower() in (".xlsx", ".xls"):
        raise UsageError(tr("Cannot write {file}: the export is a CSV file, so name it .csv.", file=to))
    require_free(course, to, tables.is_export)


def _grades(term: Term, assignments: Sequence[str] | None, autograded_only: bool) -> Grades:
    """The whole class in these assignments, or in all that have graded submissions."""
    found = {
        name: entries_of(term.of(name), autograded_only) for name in assignments or handed_in(term.record)
    }
    grades = {name: entries for name, entries in found.items() if any(entry.grade for entry in entries)}
    if lacking := [name for name in assignments or () if name not in grades]:
        raise _nothing_graded(lacking)
    if not grades:
        raise _nothing_graded(None)
    return grades


def _nothing_graded(assignments: Sequence[str] | None) -> UsageError:
    if assignments:
        return UsageError(
            tr("Nothing is graded yet in {name}. Run `grader grade {name}`.", name=assignments[0])
        )
    return UsageError(tr("Nothing is graded yet. Run `grader grade ASSIGNMENT` first."))


def _term_lines(grade: TermGrade) -> Iterator[Line]:
    for name in grade.withheld:
        outcome = grade.work[name]
        yield Line(Entry(grade.person, name, "withheld", outcome.out_of, 0), "withheld", str(outcome.why))
    if not grade.withheld:
        yield Line(Entry(grade.person, "", "graded", 100, 0), "written", ours=grade.percent)


def _memory(lms: str, autograded_only: bool) -> str:
    """The tests alone may have a column of their own, which the whole grade must not fall into."""
    return f"{lms} tests" if autograded_only else lms


def _remembered(term: Term, lms: str, autograded_only: bool) -> dict[str, str | None]:
    columns = {name: term.of(name).terms.columns for name in term.names}
    return {name: own.get(_memory(lms, autograded_only)) or own.get(lms) for name, own in columns.items()}


def _items(term: Term, sheet: Sheet, grades: Grades, choices: Choices) -> dict[str, Item]:
    if sheet.progress:
        return {assignment_of(sheet, grades, set(term.roster.participants.values())): sheet.items[0]}
    first = next(iter(grades))
    if choices.column:
        named = titled(sheet, choices.column)
        items = {first: named[0]} if len(named) == 1 else {}
    else:
        known = columns_for(sheet, _remembered(term, sheet.lms, choices.autograded_only))
        items = {name: known[name] for name in grades if name in known}
    if not items:
        raise ColumnNeeded(sheet, first, choices.column or first)
    return items


def _about_columns(sheet: Sheet, grades: Grades, items: Mapping[str, Item]) -> Iterator[str]:
    for name in grades:
        if name in items and items[name].title:
            yield tr(
                "{name} is in the column {column!r}, out of {points}.",
                name=name,
                column=items[name].heading,
                points=f"{items[name].maximum or 0:g}",
            )
        elif not sheet.progress:
            yield tr(
                "{name} is left out, as {file} has no column that is known to be its. Name it once, with "
                "--assignment {name} --column TITLE.",
                name=name,
                file=sheet.table.file,
            )


def _made_up(term: Term, lms: Lms, grades: Grades, choices: Choices) -> Sheet:
    """A sheet with new columns. Once the LMS has one, only its own sheet shows its points and its edits."""
    cure = f"{lms.TO_DOWNLOAD} {tr('Give that file as the worksheet.')}"
    for name, entries in grades.items():
        record = term.of(name)
        is_sent = any(
            fact.lms == lms.NAME for entry in entries for fact in record.exports(entry.person.student)
        )
        if choices.column or lms.NAME in record.terms.columns or (is_sent and not choices.replace_all):
            cause = tr(
                "{lms} has a column for {name} already. Only its gradebook shows what that is worth, "
                "and which grades were changed there.",
                name=name,
                lms=lms.TITLE,
            )
            raise UsageError(f"{cause} {cure}")
    people = {entry.person for entries in grades.values() for entry in entries}
    students = sorted(
        (person for person in people if not person.student.startswith(GROUP)),
        key=lambda person: person.student,
    )
    sheet = lms.blank_sheet(students, {name: entries[0].max_score for name, entries in grades.items()})
    if sheet is None:
        raise UsageError(f"{tr('{lms} takes only its own sheet.', lms=lms.TITLE)} {cure}")
    if not sheet.people:
        raise UsageError(f"{tr('No student has an id that {lms} imports by.', lms=lms.TITLE)} {cure}")
    return sheet


def _merged(
    record: AssignmentRecord, sheet: Sheet, item: Item, entries: Sequence[Entry], choices: Choices
) -> list[Line]:
    students = [entry.person.student for entry in entries]
    exported = {
        student: [fact.value for fact in record.exports(student) if not (fact.kept or fact.value is None)]
        for student in students
    }
    return merge(sheet, item, record.terms, entries, exported, choices)


def _column(record: AssignmentRecord, memory: str, item: Item) -> list[Fact]:
    is_new = item.key and record.terms.columns.get(memory) != item.key
    return [Column(lms=memory, heading=item.key)] if is_new else []


def _write(lms: Lms, sheet: Sheet, lines: Mapping[Item, Sequence[Line]], export: Export) -> Export:
    scores = {
        item: {line.row: line.ours or 0 for line in own if line.is_in_file and line.row is not None}
        for item, own in lines.items()
    }
    file = lms.grade_file(sheet, {item: given for item, given in scores.items() if given} or scores)
    write_table(export.file, file.rows, file.separator, file.bom, file.quoted)
    if not export.written:
        return replace(export, remarks=[tr("It holds no grade, so there is nothing to upload yet.")])
    return replace(export, remarks=[*export.remarks, *file.remarks, str(lms.TO_UPLOAD)])
