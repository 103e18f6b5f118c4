"""What the LMSs' grade sheets have in common."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from grader.course.people import Person
from grader.lms.spreadsheet import Row, Table, as_text, headings, number, readings
from grader.lms.times import is_day_first

GROUP = headings(
    "group, groups, group name, group title, team, team name, groupe, groupes, Gruppe, Gruppen, grupo, "
    "grupos, gruppo, groep, grupp, grupa, ryhmä, skupina, группа, 小组, 群組, グループ, 모둠"
)
_EXCUSED = re.compile(
    r"(?i)ex|excused|exempt\w*|exent[oa]|isent[oa]|dispens\w+|befreit|vrijgesteld|已?[免豁][除免]"
)


@dataclass(frozen=True)
class Item:
    """A column of grades."""

    column: int
    heading: str
    title: str  # Empty in a sheet that is about one assignment.
    maximum: float | None  # None if it cannot be read.
    id: str = ""  # The LMS's own, which outlasts a change of title.

    @property
    def key(self) -> str:
        return self.id or self.title


@dataclass(frozen=True)
class Held:
    """What the LMS holds for one student in one column."""

    text: str = ""
    kind: Literal["blank", "grade", "excused", "locked"] = "blank"

    def equals(self, points: float) -> bool:
        return any(abs(value - points) < 0.0051 for value in readings(self.text))


@dataclass(frozen=True)
class Progress:
    """What a sheet about one assignment says of a student's work. Times are as written there."""

    group: str = ""
    unfinished: str = ""  # The LMS's word for work that was uploaded, but not handed in.
    submitted: str = ""
    late: bool = False
    due: str = ""  # The student's own due date.
    locked: bool = False


@dataclass(frozen=True)
class Sheet:
    lms: str
    table: Table  # Only its students.
    people: Mapping[int, Person]  # By line.
    items: tuple[Item, ...]
    columns: Mapping[str, int] = field(default_factory=dict)  # Those that the LMS's module needs again.
    progress: Mapping[int, Progress] = field(default_factory=dict)

    def day_first(self) -> bool | None:
        """How its dates show that 01/02/2027 is to be read."""
        return is_day_first(text for row in self.progress.values() for text in (row.submitted, row.due))


@dataclass(frozen=True)
class GradeFile:
    rows: Sequence[Sequence[str]]
    remarks: Sequence[str] = ()
    separator: str = ","
    bom: bool = True
    quoted: bool = False


@dataclass(frozen=True)
class Origin:
    """How an LMS knows a student in one assignment."""

    lms_id: str
    name: str | None = None
    delivered: Sequence[str] = ()  # The names of their files in its download, earliest first.
    group: str = ""  # Set if the id and the files are this group's.


Cells = Mapping[int | None, Held]  # Of one item, by line.
Scores = Mapping[Item, Mapping[int, float]]  # On each item's own scale, by line.


def held_in(cell: str) -> Held:
    text = cell.strip()
    if text in ("", "-"):
        return Held()
    return Held(text, "excused" if _EXCUSED.fullmatch(text) else "grade")


def rows_with_scores(sheet: Sheet, scores: Scores) -> Iterator[tuple[Person, list[str]]]:
    """Only those who have a score, since a blank removes a grade. Their other cells stay as they are."""

    def cell(row: Row, item: Item) -> str:
        if row.line in scores[item]:
            return number(scores[item][row.line])
        old = row.cells[item.column].strip()
        return old if readings(old) else as_text(old)

    for row in sheet.table.rows:
        if any(row.line in given for given in scores.values()):
            yield sheet.people[row.line], [cell(row, item) for item in scores]


def made_up_sheet(lms: str, people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet:
    """An empty sheet, with an item for each title, in place of the LMS's own."""
    rows = tuple(Row(line, ("",) * len(maxima)) for line in range(len(people)))
    items = tuple(Item(column, title, title, most) for column, (title, most) in enumerate(maxima.items()))
    return Sheet(lms, Table("the file", ",", Row(0, tuple(maxima)), rows), dict(enumerate(people)), items)
