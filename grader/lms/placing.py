"""Which column of an LMS's sheet is an assignment's, and which row is a student's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.course.people import Directory, Person, known_as
from grader.errors import UsageError
from grader.lms.downloads import group_called
from grader.lms.entries import Entry
from grader.lms.sheets import Cells, Held, Item, Sheet
from grader.lms.systems import SYSTEMS
from grader.messages import tr


class ColumnNeeded(UsageError):
    """The teacher must say which of `columns`, the sheet's headings, is the assignment's."""

    def __init__(self, sheet: Sheet, assignment: str, title: str) -> None:
        self.assignment, self.columns = assignment, [item.heading for item in sheet.items]
        super().__init__(
            tr(
                "{file} has no single column titled {title}. Name it once, with --assignment and --column; "
                "it has: {columns}.",
                file=sheet.table.file,
                title=title,
                columns=", ".join(self.columns) or "—",
            )
        )


def columns_for(sheet: Sheet, remembered: Mapping[str, str | None]) -> dict[str, Item]:
    """Each assignment's column: that with the `Item.key` remembered for it, or else with its very name."""
    items, taken = {}, set(remembered.values())
    for assignment, key in remembered.items():
        found = [item for item in sheet.items if item.key == key]
        found = found or [item for item in titled(sheet, assignment) if item.key not in taken]
        if len(found) == 1:
            items[assignment] = found[0]
    claimed = list(items.values())
    return {assignment: item for assignment, item in items.items() if claimed.count(item) == 1}


def titled(sheet: Sheet, title: str) -> list[Item]:
    """The columns with this heading or title. `HW 1` is `hw1`, but `hw1.1` is not `hw11`."""

    def words(text: str) -> list[str]:
        return re.findall(r"\d+|[^\W\d_]+|[^\w\s.\-–:()]", unicodedata.normalize("NFKC", text).casefold())

    exact = [item for item in sheet.items if title == item.heading]
    return exact or [item for item in sheet.items if words(title) in (words(item.title), words(item.heading))]


def cells_in(sheet: Sheet, item: Item) -> Cells:
    cells: dict[int | None, Held] = {
        row.line: SYSTEMS[sheet.lms].read_cell(row.cells[item.column]) for row in sheet.table.rows
    }
    return cells | {
        line: replace(cells[line], kind="locked") for line, row in sheet.progress.items() if row.locked
    }


def excused_in(sheet: Sheet, item: Item) -> list[Person]:
    cells = cells_in(sheet, item)
    return [person for line, person in sheet.people.items() if cells[line].kind == "excused"]


def assignment_of(sheet: Sheet, grades: Mapping[str, Sequence[Entry]], taken: Collection[str]) -> str:
    """The assignment of a sheet that is about one. Its participants are numbered afresh in each.

    `taken` are the numbers that any assignment's downloads have had.
    """
    file, groups = sheet.table.file, {row.group for row in sheet.progress.values()}
    participants = {participant for person in sheet.people.values() for participant in person.participants}
    ids = {name: {entry.participant for entry in entries} - {""} for name, entries in grades.items()}
    ungrouped = [name for name, entries in grades.items() if _is_by_unknown_groups(entries, groups)]
    fitting = [name for name in grades if ids[name] & participants and name not in ungrouped]
    if ungrouped and not fitting:
        raise UsageError(
            tr(
                "The download of {name} is by groups, whose members are not known yet. "
                "Run `grader grade {name} DOWNLOAD --worksheet {file}`.",
                name=ungrouped[0],
                file=file,
            )
        )
    if not fitting and participants.isdisjoint(taken):
        fitting = [name for name in grades if not ids[name]]
        emailed = [
            name for name in fitting if all(e.grade.hand_in.is_emailed for e in grades[name] if e.grade)
        ]
        if emailed and emailed == fitting and any(row.submitted for row in sheet.progress.values()):
            raise UsageError(
                tr(
                    "{file} shows hand-ins, but no download of {name} was graded. If it is that assignment's "
                    "worksheet, run `grader grade {name} DOWNLOAD --worksheet {file}`.",
                    name=emailed[0],
                    file=file,
                )
            )
    if not fitting:
        raise UsageError(
            tr(
                "No participant in {file} was in the download of {names}. "
                "It is the worksheet of another assignment.",
                file=file,
                names=", ".join(grades),
            )
        )
    if len(fitting) > 1:
        raise UsageError(
            tr(
                "{file} could be for any of {names}. Choose with --assignment.",
                file=file,
                names=", ".join(fitting),
            )
        )
    return fitting[0]


def _is_by_unknown_groups(entries: Sequence[Entry], groups: set[str]) -> bool:
    ungrouped = [entry.grade for entry in entries if entry.grade and not entry.grade.group]
    return any(group_called(grade.hand_in.name, groups - {""}) for grade in ungrouped)


def rows_for(sheet: Sheet, entries: Sequence[Entry]) -> dict[int | None, list[Entry]]:
    """The entries that claim each line. Those that no line is clearly for are under None."""
    directory = Directory(sheet.people.values())
    lines: dict[Person | None, int] = {person: line for line, person in sheet.people.items()}
    claims = defaultdict(list)
    for entry in entries:
        row = _row_of(entry, directory, by_participant=bool(sheet.progress))
        claims[None if _is_anothers(entry, row, sheet, directory) else lines.get(row)].append(entry)
    return claims


def _is_anothers(entry: Entry, row: Person | None, sheet: Sheet, directory: Directory) -> bool:
    """Whether the work came under the id of another row, whatever the record made of its name."""
    grade = entry.grade
    if not grade or grade.hand_in.team or grade.hand_in.lms != sheet.lms or sheet.progress:
        return False
    holders = directory.with_ids_of(known_as(sheet.lms, grade.hand_in.lms_id, None))
    return bool(holders) and row not in holders


def _row_of(entry: Entry, directory: Directory, by_participant: bool) -> Person | None:
    person, grade = entry.person, entry.grade
    if by_participant and entry.participant:
        row = directory.find(Person(participants=(entry.participant,)))
        # Under a name that is not the row's, the number may be a group's.
        return _if_called(row, Person(name=(grade and not grade.group and grade.hand_in.name) or ""))
    if row := directory.find(person):
        return None if row.contradicts(Person(canvas_id=person.canvas_id)) else row
    # A folder's name, or the `id` of a teacher's own list, may be any of the LMS's ids.
    if person.student in (person.canvas_id, person.brightspace_id, *person.participants):
        return None
    return _if_called(
        directory.owner(None, person.student, Person(name=person.name or person.student)), person
    )


def _if_called(row: Person | None, someone: Person) -> Person | None:
    return row if row and (not (row.name and someone.name) or row.shares_a_name(someone)) else None
