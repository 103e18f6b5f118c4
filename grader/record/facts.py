"""What the record holds. Facts are only ever added; a grade is derived from them in standings.py.

A fact is stored as JSON under the name of its class. So a class keeps its name, and a field that is added
needs a default.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from grader.course.people import Person
from grader.engine.results import Cell, CellResult
from grader.files import sha256
from grader.notebook.notes import Note

UNTOUCHED = "untouched"  # In place of the digest of an answer that is as it was handed out.
GROUP = "group:"  # Work that names a group and no member is filed under this and the group's name.


@dataclass(frozen=True, kw_only=True)
class Fact:
    student: str = ""  # Empty if it is about the whole class.
    who: str = ""  # Unless given, the user who runs the command.
    # The record fills these in.
    assignment: str = ""
    id: int = 0
    team: tuple[str, ...] = ()  # Of a marker's fact about a group's work: its members at that time.
    at: datetime = datetime.min  # UTC, as every time here.


@dataclass(frozen=True)
class Question:
    """A cell that gets points or a comment. A `code` answer gets no points itself: its tests do."""

    cell: Cell
    kind: Literal["test", "written", "task", "code"]
    points: float = 0
    is_extra: bool = False  # Its points add nothing to the maximum.


@dataclass(frozen=True, kw_only=True)
class Defined(Fact):
    """The assignment, as it was at one time."""

    digest: str
    questions: tuple[Question, ...]


@dataclass(frozen=True, kw_only=True)
class Due(Fact):
    time: datetime | None
    zone: str = ""  # The one that it was written in, if that is a name such as Europe/Paris.


@dataclass(frozen=True, kw_only=True)
class RubricItem(Fact):
    """The latest with a `key` holds, for everyone who was given that key."""

    cell: Cell
    key: str
    text: str
    points: float
    removed: bool = False


@dataclass(frozen=True, kw_only=True)
class Intake(Fact):
    """One download, one emailed file or one look into submitted/: what `undo` takes back."""

    source: str
    digest: str = ""  # Of a download's contents.
    is_whole_past: bool = False  # All that a migration found. It cannot be taken back.


@dataclass(frozen=True, kw_only=True)
class Undone(Fact):
    intake: int
    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class HandIn(Fact):
    key: str  # Its name in other facts. Unlike `id`, it survives the restoring of an older gradebook.
    intake: int
    by_hand: bool  # From submitted/ or from --student, not from a download.
    is_emailed: bool = False  # From --student.
    notebooks: Mapping[str, str]  # Each one's digest in the store, by the release's name for it.
    files: Mapping[str, str] = field(default_factory=dict)
    problem: str | None = None  # Why it cannot be read.
    notes: tuple[Note, ...] = ()
    time: datetime | None = None
    is_time_given: bool = False  # By the teacher, so that no download corrects it.
    time_doubt: str = ""  # Why a time that came with it cannot be read.
    late: bool = False  # The LMS's flag.
    draft: bool | None = None  # None unless the LMS has said.
    due: datetime | None = None  # This student's own, from the LMS. `datetime.min` if it gave them none.
    edition: int = 0  # Of two downloads from one LMS, the higher is the later. 0 if the LMS does not say.
    sequence: int = 0  # The same number for this student's files alone.
    lms: str | None = None
    lms_id: str = ""
    name: str | None = None  # As the LMS spelled it.
    uploads: tuple[str, ...] = ()  # The names in the download.
    exchange_secret: str = ""  # nbgrader's exchange returns feedback by it.

    @cached_property
    def work(self) -> str:
        """The digest of its files."""
        contents = [sorted(self.notebooks.items()), sorted(self.files.items())]
        return sha256(ascii(contents if any(contents) else self.problem).encode())

    @cached_property
    def contents(self) -> str:
        """Unlike `work`, the same after the teacher has renamed a notebook."""
        contents = [sorted(self.notebooks.values()), sorted(self.files.items())]
        return sha256(ascii(contents if any(contents) else self.problem).encode())


@dataclass(frozen=True, kw_only=True)
class Details(Fact):
    """What a later download, a worksheet or a list of times says of a hand-in. None says nothing."""

    hand_in: str
    intake: int = 0
    time: datetime | None = None
    late: bool | None = None
    draft: bool | None = None
    due: datetime | None = None
    time_doubt: str | None = None


@dataclass(frozen=True, kw_only=True)
class Chosen(Fact):
    """This hand-in counts, until a later one comes."""

    hand_in: str


@dataclass(frozen=True, kw_only=True)
class Run(Fact):
    work: str  # `HandIn.work`
    source: str  # `Defined.digest`
    engine: str  # What ran it: a digest of our code and the seeds, or the name of another program.
    cells: tuple[CellResult, ...] = ()
    notes: tuple[Note, ...] = ()
    answers: tuple[tuple[Cell, str], ...] = ()  # For each cell, the digest of what a mark on it is about.
    notebooks: Mapping[str, str] = field(default_factory=dict)  # Repaired and run; digests in the store.


@dataclass(frozen=True, kw_only=True)
class Mark(Fact):
    """Worth `score` plus its rubric items. With neither, it takes an earlier mark away."""

    cell: Cell
    answer: str  # The digest of the answer that the marker saw,
    out_of: float  # and the question's points at that time.
    score: float | None = None
    items: tuple[str, ...] = ()
    extra: float = 0


@dataclass(frozen=True, kw_only=True)
class Comment(Fact):
    cell: Cell
    answer: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Flag(Fact):
    """A marker asks for a review."""

    why: str = ""


@dataclass(frozen=True, kw_only=True)
class Settled(Fact):
    """Ends the review for one `Reason`, with the grade as it was shown."""

    kind: str  # Empty for every reason whose subject has this as its first word.
    subject: str


@dataclass(frozen=True, kw_only=True)
class Extension(Fact):
    """In place of any earlier one."""

    days: float


@dataclass(frozen=True, kw_only=True)
class Member(Fact):
    group: str  # Empty for none.
    stands_in: bool = (
        False  # No student, but the group itself, whose work came before its members were known.
    )


# The rest hold for the whole course, so their `assignment` is empty.


@dataclass(frozen=True, kw_only=True)
class Drop(Fact):
    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class Listed(Fact):
    """An entry of the class list."""

    person: Person | None  # None takes the id off the list.


@dataclass(frozen=True, kw_only=True)
class Account(Fact):
    """An id that was seen in a download, whose work is filed under `student`."""

    lms: str
    lms_id: str
    seen_in: str  # The assignment.


KINDS = {kind.__name__: kind for kind in Fact.__subclasses__()}


def undone(facts: Iterable[Fact]) -> set[int]:
    """The ids of the intakes that are taken back."""
    latest = {fact.intake: fact for fact in facts if isinstance(fact, Undone)}
    return {intake for intake, fact in latest.items() if not fact.reversed}
