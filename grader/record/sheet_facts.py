"""Facts about an LMS's sheets: what they showed, and what we wrote for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from grader.messages import Message
from grader.record.facts import Fact


@dataclass(frozen=True)
class WorksheetRow:
    """What a sheet about one assignment showed of one student. Its times are clocks, not UTC."""

    group: str = ""
    submitted: datetime | None = None
    is_unfinished: bool = False
    due: datetime | None = None  # Their own,
    due_zone: str = ""  # any zone that was written beside it,
    due_doubt: Message | None = None  # or why it cannot be read.
    has_files: bool = field(default=False, compare=False)  # Whether the download held what it describes.


@dataclass(frozen=True, kw_only=True)
class Worksheet(Fact):
    """A sheet that came with a download, less the rows that a later one had given already."""

    rows: Mapping[str, WorksheetRow]  # By the LMS's id, since who has that may be corrected.
    dated: datetime | None = None  # By the download's zip, on the clock of the LMS's server.


@dataclass(frozen=True, kw_only=True)
class Column(Fact):
    """Where the assignment's grades go in an LMS."""

    lms: str
    heading: str


@dataclass(frozen=True, kw_only=True)
class Exported(Fact):
    """A grade in a file for an LMS, on the LMS's scale. `undo` never takes it back."""

    lms: str
    column: str
    value: (
        float | None
    )  # None if a kept one is no number; or, if not kept, to say that the LMS has it no longer.
    kept: bool = False  # Not ours: the LMS's sheet had this value, edited there, and it was left.
    share: float | None = None  # Of the assignment's points, which a kept value stands for, if it can count.


@dataclass(frozen=True, kw_only=True)
class Adopted(Fact):
    """A grade that was entered in the LMS counts for the term in place of ours, while the LMS holds it."""

    value: float | None
    share: float | None  # As in `Exported`, which may come to show another. None decides against it.
    work: str = ""  # What they had handed in by then.


@dataclass(frozen=True, kw_only=True)
class Sighted(Fact):
    """An export's sheet showed a hand-in or a deadline that was not graded. `undo` never takes it back."""

    rows: tuple[WorksheetRow, ...]  # Those that showed it. Empty once an export shows no such thing.


@dataclass(frozen=True, kw_only=True)
class Confirmed(Fact):
    """The teacher's word on a setting of the LMS that its sheet does not show. It holds for the course."""

    lms: str
    kind: str
