"""Lists that a teacher brings: of the class, of its groups, and of when each student handed in."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from grader.course.people import Person, squashed
from grader.errors import UsageError
from grader.lms.columns import HEADINGS, columns_of, mentioned_in, people_in
from grader.lms.sheets import GROUP, Sheet
from grader.lms.spreadsheet import Table, headings, read_table
from grader.lms.systems import SYSTEMS, read_sheet
from grader.lms.times import is_day_first, parse_time

_SUBMITTED = headings(
    "submitted, submitted at, submitted on, date submitted, submitted date, time submitted, submission date, "
    "submission time, handed in, timestamp, date, time"
)
_NO_GROUP = headings("no groups, no group, none, n/a, Keine Gruppen, Aucun groupe, No hay grupos")

Value = TypeVar("Value")


@dataclass(frozen=True)
class ClassList:
    kind: str
    people: Mapping[int, Person]  # By line. `student` is the id that a newcomer gets.


@dataclass(frozen=True)
class Mention(Generic[Value]):
    """A row that says something about a student."""

    place: str  # For a message: the file and the line.
    person: Person
    value: Value

    @property
    def called(self) -> str:
        person = self.person
        return (
            person.canvas_id or person.student or person.login or person.number or person.email or person.name
        )


def read_class_list(file: Path, encoding: str | None = None) -> ClassList:
    table = read_table(file, HEADINGS, encoding)
    if sheet := read_sheet(table):
        return ClassList(SYSTEMS[sheet.lms].SHEET, sheet.people)
    return ClassList("spreadsheet", people_in(table, columns_of(table)))


def read_worksheet(file: Path, encoding: str | None = None, lms: str | None = None) -> Sheet:
    """The sheet of grades that was downloaded from an LMS: from `lms`, if that is given."""
    sheet = read_sheet(read_table(file, HEADINGS, encoding))
    if sheet and lms in (None, sheet.lms):
        return sheet
    if lms is None:
        raise UsageError(f"{file.name} is not a {' or a '.join(each.SHEET for each in SYSTEMS.values())}.")
    other = f", but a {SYSTEMS[sheet.lms].SHEET}" if sheet else ""
    raise UsageError(f"{file.name} is not a {SYSTEMS[lms].SHEET}{other}. {SYSTEMS[lms].TO_DOWNLOAD}")


def read_groups(file: Path, encoding: str | None = None) -> list[Mention[str]]:
    """The group is empty for a student who has none."""
    table, people, _ = _students(read_table(file, HEADINGS | GROUP, encoding))
    groups = table.values(_group_column(table))
    return [
        Mention(f"{table.file}, line {row.line}", people[row.line], "" if _is_none(group) else group)
        for row, group in zip(table.rows, (" ".join(each.split()) for each in groups), strict=True)
    ]


def read_times(file: Path, zone: str, encoding: str | None = None) -> list[Mention[datetime]]:
    """Rows without a time are left out."""
    table, people, sheet = _students(read_table(file, HEADINGS | _SUBMITTED, encoding))
    if sheet and sheet.progress:
        texts = [each.submitted for each in sheet.progress.values()]
    else:
        texts = _time_texts(table)
    day_first, times = is_day_first(texts), []
    for row, text in zip(table.rows, texts, strict=True):
        if not _is_none(text):
            try:
                time = parse_time(text, zone, day_first)
            except UsageError as error:
                raise table.fault(row, str(error)) from None
            times.append(Mention(f"{table.file}, line {row.line}", people[row.line], time))
    return times


def _students(table: Table) -> tuple[Table, Mapping[int, Person], Sheet | None]:
    if sheet := read_sheet(table):
        return sheet.table, sheet.people, sheet
    return table, mentioned_in(table), None


def _is_none(cell: str) -> bool:
    return squashed(cell) in {"", *_NO_GROUP}


def _group_column(table: Table) -> int:
    # Brightspace heads the column with the name of the groups' category, and Blackboard with Group Code.
    header = [squashed(cell) for cell in table.header.cells]
    loose = [
        column
        for column, heading in enumerate(header)
        if ("group" in heading or "team" in heading) and "grade" not in heading and not heading.endswith("id")
    ]
    return _only(table, table.columns(GROUP) or loose, "group")


def _time_texts(table: Table) -> list[str]:
    found = table.columns(_SUBMITTED)
    dates = [column for column in found if "date" in squashed(table.header.cells[column])]
    times = [column for column in found if "time" in squashed(table.header.cells[column])]
    if (
        len(found) == 2
        and len(dates) == len(times) == 1
        and all(":" not in each for each in table.values(dates[0]))
    ):
        return [f"{day} {time}" for day, time in zip(table.values(*dates), table.values(*times), strict=True)]
    return table.values(_only(table, table.columns({"submitted"}) or found, "submitted"))


def _only(table: Table, columns: Collection[int], heading: str) -> int:
    if not columns:
        raise table.fault(table.header, f"no column is headed {heading!r}.")
    if len(columns) > 1:
        rivals = " and ".join(repr(table.header.cells[each]) for each in columns)
        raise table.fault(table.header, f"{rivals} could each be meant. Head only one of them {heading!r}.")
    return min(columns)
