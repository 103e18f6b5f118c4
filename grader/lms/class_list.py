"""Lists that a teacher brings: of the class, its groups, and each student's time, score or extension."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from grader.course.people import Person, squashed
from grader.errors import UsageError
from grader.lms.columns import HEADINGS, columns_of, mentioned_in, people_in
from grader.lms.sheets import GROUP, Sheet
from grader.lms.spreadsheet import Table, headings, place, read_table, readings
from grader.lms.systems import SYSTEMS, read_sheet
from grader.lms.times import is_day_first, parse_time
from grader.messages import tr

_SUBMITTED = headings(
    "submitted, submitted at, submitted on, date submitted, submitted date, time submitted, submission date, "
    "submission time, handed in, timestamp, date, time"
)
_SCORE = headings("score, points, mark, marks, grade, total, Punkte, Punktzahl, note, nota, 分数, 成绩, 得分")
_DAYS = headings("days, extension, extension days, extra days, Tage, jours, días, 天数")
_NO_GROUP = headings("no groups, no group, none, n/a, Keine Gruppen, Aucun groupe, No hay grupos")

MAX_DAYS = 365

Value = TypeVar("Value")


@dataclass(frozen=True)
class ClassList:
    people: Mapping[int, Person]  # By line. `student` is the id that a newcomer gets.
    sheet: Sheet | None = None  # If the list is an LMS's sheet of grades.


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
        return ClassList(sheet.people, sheet)
    return ClassList(people_in(table, columns_of(table)))


def read_worksheet(file: Path, encoding: str | None = None, lms: str | None = None) -> Sheet:
    """The sheet of grades that was downloaded from an LMS: from `lms`, if that is given."""
    sheet = read_sheet(read_table(file, HEADINGS, encoding))
    if sheet and lms in (None, sheet.lms):
        return sheet
    if lms is None:
        known = ", ".join(system.TITLE for system in SYSTEMS.values())
        raise UsageError(
            tr("{file} is not a sheet of grades from any of: {known}.", file=file.name, known=known)
        )
    wanted = SYSTEMS[lms]
    if sheet:
        found = SYSTEMS[sheet.lms].TITLE
        cause = tr("{file} is from {found}, not from {lms}.", file=file.name, found=found, lms=wanted.TITLE)
    else:
        cause = tr("{file} is not a sheet of grades from {lms}.", file=file.name, lms=wanted.TITLE)
    raise UsageError(f"{cause} {wanted.TO_DOWNLOAD}")


def read_groups(file: Path, encoding: str | None = None) -> list[Mention[str]]:
    """Each student's group, which is empty for one who has none."""
    table, people, _ = _students(read_table(file, HEADINGS | GROUP, encoding))
    groups = [" ".join(cell.split()) for cell in table.values(_group_column(table))]
    return [
        Mention(place(table.file, row.line), people[row.line], "" if _is_none(group) else group)
        for row, group in zip(table.rows, groups, strict=True)
    ]


def read_times(file: Path, zone: str, encoding: str | None = None) -> list[Mention[datetime]]:
    """When each student handed in. Rows without a time are left out."""
    table, people, sheet = _students(read_table(file, HEADINGS | _SUBMITTED, encoding))
    texts = (
        [row.submitted for row in sheet.progress.values()] if sheet and sheet.progress else _time_texts(table)
    )
    day_first = is_day_first(texts)
    return _mentions(table, people, texts, lambda text: parse_time(text, zone, day_first))


def read_scores(file: Path, maximum: float, encoding: str | None = None) -> list[Mention[float]]:
    """Each student's points for work that was marked elsewhere. Rows without a score are left out."""
    return _numbers(read_table(file, HEADINGS | _SCORE, encoding), _SCORE, "score", maximum)


def read_extensions(file: Path, encoding: str | None = None) -> list[Mention[float]]:
    """Each student's extension, in days. Rows without one are left out."""
    return _numbers(read_table(file, HEADINGS | _DAYS, encoding), _DAYS, "days", MAX_DAYS)


def _numbers(table: Table, known: Collection[str], heading: str, maximum: float) -> list[Mention[float]]:
    def read(text: str) -> float:
        found = readings(text)
        if not found:
            raise UsageError(
                tr("{text!r} is not a number. Write one, or leave the cell empty.", text=text[:60])
            )
        # Where commas part the cells, a comma in a number is hardly a decimal mark.
        if len(found) > 1 and (found[1] <= maximum or ("," in text and table.separator == ",")):
            raise UsageError(
                tr(
                    "{text} could be {one:g} or {other:g}. Write it as one of these.",
                    text=text,
                    one=found[0],
                    other=found[1],
                )
            )
        if not 0 <= found[0] <= maximum:
            raise UsageError(
                tr("{text} is not between 0 and the maximum, {maximum:g}.", text=text, maximum=maximum)
            )
        return found[0]

    people = mentioned_in(table)
    column = _only(table, table.columns({heading}) or table.columns(known), heading)
    return _mentions(table, people, table.values(column), read)


def _mentions(
    table: Table, people: Mapping[int, Person], cells: Sequence[str], read: Callable[[str], Value]
) -> list[Mention[Value]]:
    found = []
    for row, cell in zip(table.rows, cells, strict=True):
        if not _is_none(cell):
            try:
                found.append(Mention(place(table.file, row.line), people[row.line], read(cell)))
            except UsageError as error:
                raise table.fault(row, str(error)) from None
    return found


def _students(table: Table) -> tuple[Table, Mapping[int, Person], Sheet | None]:
    if sheet := read_sheet(table):
        return sheet.table, sheet.people, sheet
    return table, mentioned_in(table), None


def _is_none(cell: str) -> bool:
    return squashed(cell) in _NO_GROUP or not cell.strip(" -–—")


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
        and all(":" not in cell for cell in table.values(dates[0]))
    ):
        return [f"{day} {time}" for day, time in zip(table.values(*dates), table.values(*times), strict=True)]
    return table.values(_only(table, table.columns({"submitted"}) or found, "submitted"))


def _only(table: Table, columns: Collection[int], heading: str) -> int:
    if not columns:
        raise table.fault(table.header, tr("no column is headed {heading!r}.", heading=heading))
    if len(columns) > 1:
        rivals = ", ".join(repr(table.header.cells[column]) for column in columns)
        cause = tr(
            "{rivals} could each be meant. Head only one of them {heading!r}.", rivals=rivals, heading=heading
        )
        raise table.fault(table.header, cause)
    return min(columns)
