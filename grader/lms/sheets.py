"""What the LMSs' grade sheets have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grader.course.people import Person
from grader.lms.spreadsheet import Row, Table, as_text, headings, number, read_number
from grader.lms.times import is_day_first

GROUP = headings(
    "group, groups, group name, group title, team, team name, groupe, groupes, Gruppe, Gruppen, grupo, "
    "grupos, gruppo, groep, grupp, grupa, ryhmä, skupina, группа, 小组, 群組, グループ, 모둠"
)


@dataclass(frozen=True)
class Item:
    """A column of grades."""

    column: int
    heading: str
    title: str  # Empty in a sheet that is about one assignment.
    maximum: float | None  # None if it cannot be read.


@dataclass(frozen=True)
class Progress:
    """What a sheet about one assignment says of a student's work. Times are as written there."""

    group: str = ""
    unfinished: str = ""  # The LMS's word for work that was uploaded, but not handed in.
    submitted: str = ""
    late: bool = False
    due: str = ""  # The student's own due date.


@dataclass(frozen=True)
class Sheet:
    lms: str
    table: Table  # Only its students.
    people: Mapping[int, Person]  # By line.
    items: tuple[Item, ...]
    columns: Mapping[str, int] = field(default_factory=dict)  # Those that the LMS's module needs again.
    progress: Mapping[int, Progress] = field(default_factory=dict)

    def day_first(self) -> bool | None:
        """How its times of submission show that 01/02/2027 is to be read."""
        return is_day_first(each.submitted for each in self.progress.values())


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


Scores = Mapping[Item, Mapping[int, float]]  # On each item's own scale, by line.


def cell_for(row: Row, item: Item, scores: Scores) -> str:
    """Where we have no score, what the LMS has: a blank would remove it."""
    old = row.cells[item.column].strip()
    if row.line in scores[item]:
        return number(scores[item][row.line])
    return old if read_number(old.removeprefix("-")) is not None else as_text(old)


def made_up_sheet(lms: str, people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet:
    """An empty sheet, with an item for each title, in place of the LMS's own."""
    rows = tuple(Row(line, ("",) * len(maxima)) for line in range(len(people)))
    items = tuple(Item(column, title, title, most) for column, (title, most) in enumerate(maxima.items()))
    return Sheet(lms, Table("the file", ",", Row(0, tuple(maxima)), rows), dict(enumerate(people)), items)
