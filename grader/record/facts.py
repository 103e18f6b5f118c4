"""What the record holds. Facts are only ever added; a grade is derived from them in grades.py.

A fact is stored as JSON under the name of its class. So a class keeps its name, and a field that is added
needs a default. Those about an LMS's sheets are in sheet_facts.py.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from grader.course.people import Person
from grader.engine.results import Cell, CellResult
from grader.files import sha256
from grader.messages import QUOTED, Message
from grader.notebook.notes import Note
from grader.record import wordings  # noqa: F401  Whoever shows a stored id needs its sentence.

UNTOUCHED = "untouched"  # In place of the digest of an answer that is as it was handed out.
GROUP = "group:"  # Work that names a group and no member is filed under this and the group's name.
Order = Literal["earlier", "unknown", "later"]


@dataclass(frozen=True, kw_only=True)
class Fact:
    student: str = ""  # Empty if it is about the whole class.
    who: str = ""  # Unless given, the user who runs the command.
    # The record fills these in.
    assignment: str = ""
    id: int = 0
    intake: int = 0  # The `Intake` with which `undo` takes it back. 0 if nothing does.
    team: tuple[str, ...] = ()  # Of a group's work, or a marker's fact about it: its members at that time.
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
    instead_of: tuple[str, ...] = ()  # Assignments like it, whose sources were gone when it first came.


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
    asked: str = ""  # As in `Mark`.


@dataclass(frozen=True, kw_only=True)
class Intake(Fact):
    """All that one command brought in, be it a download, a table or a decision: what `undo` takes back."""

    source: str  # A file's name, or the command's.
    is_whole_past: bool = False  # All that a migration found. It cannot be taken back.


@dataclass(frozen=True, kw_only=True)
class Undone(Fact):
    target: int  # An `Intake`.
    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class Download(Fact):
    digest: str  # Of its contents, by which it is known again.


@dataclass(frozen=True, kw_only=True)
class Stray(Fact):
    """A file of a download that is work, but nobody's."""

    file: str
    notebooks: tuple[str, ...] = ()  # Their digests, by which it is found among the hand-ins later.
    suspects: tuple[str, ...] = ()  # Students whose file it may be.
    digest: str = ""  # Of the file itself, where it was not opened as a submission.

    @property
    def subject(self) -> str:
        return sha256(ascii((self.file, self.digest or self.notebooks)).encode())[:16]


@dataclass(frozen=True, kw_only=True)
class HandIn(Fact):
    key: str  # Its name in other facts. Unlike `id`, it survives the restoring of an older gradebook.
    by_hand: bool  # From submitted/ or from --student, not from a download.
    is_emailed: bool = False  # From --student.
    on_server: bool = False  # The course's server vouches for the student and the time.
    group: str = ""  # The group that the file was named after.
    notebooks: Mapping[str, str]  # Each one's digest in the store, by the release's name for it.
    files: Mapping[str, str] = field(default_factory=dict)
    problem: Message | None = None  # Why it cannot be read.
    notes: tuple[Note, ...] = ()
    time: datetime | None = None
    read_in: str = ""  # The zone that was taken for an LMS's time that named none.
    is_time_given: bool = False  # By the teacher, so that no download corrects it.
    time_doubt: Message | None = None  # Why a time that came with it cannot be read.
    late: bool = False  # The LMS's flag.
    in_time: bool = False  # By the word of an LMS that goes by each student's own deadline.
    draft: bool | None = None  # None unless the LMS has said.
    due: datetime | None = None  # Their own, in a record from before `Worksheet`; `datetime.min` for none.
    is_time_inherited: bool = False  # Not stored: a file by hand has the time of the one that it replaced.
    is_time_corrected: bool = False  # Not stored: the teacher gave it in place of another.
    first_at: datetime | None = None  # Not stored: when the work came that this one only mends.
    edition: int = 0  # Of two downloads from one LMS, the higher is the later. 0 if the LMS does not say.
    sequence: int = 0  # The same number for this student's files alone.
    dated: int = 0  # As a zip dates its files, in the digits YYYYMMDDHHMMSS.
    place: str = ""  # A digest of the path of the download.
    lms: str | None = None
    lms_id: str = ""
    name: str | None = None  # As the LMS spelled it.
    uploads: tuple[str, ...] = ()  # The names in the download.
    given_file: str = ""  # The digest of the one file, be it a zip, that --student gave.
    exchange_secret: str = ""  # nbgrader's exchange returns feedback by it.

    @cached_property
    def work(self) -> str:
        """The digest of its files."""
        return self._digest(sorted(self.notebooks.items()))

    @cached_property
    def contents(self) -> str:
        """Unlike `work`, the same after the teacher has renamed a notebook."""
        return self._digest(sorted(self.notebooks.values()))

    def _digest(self, notebooks: Sequence[object]) -> str:
        if self.problem and not (notebooks or self.files):
            return sha256(ascii(identity_of(self.problem)).encode())
        return sha256(ascii([notebooks, sorted(self.files.items())]).encode())


@dataclass(frozen=True, kw_only=True)
class Details(Fact):
    """What a later download, a worksheet or a list of times says of a hand-in. None says nothing."""

    hand_in: str
    time: datetime | None = None
    read_in: str = ""  # Of `time`, as in `HandIn`.
    late: bool | None = None
    draft: bool | None = None
    time_doubt: Message | None = None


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
    wordings: tuple[
        tuple[Cell, str], ...
    ] = ()  # Of the written questions, by which repair found the answers.


@dataclass(frozen=True, kw_only=True)
class Mark(Fact):
    """Worth `score` plus its rubric items. With neither, it takes an earlier mark away."""

    cell: Cell
    answer: str  # The digest of the answer that the marker saw,
    out_of: float  # and the question's points at that time.
    score: float | None = None
    items: tuple[str, ...] = ()
    extra: float = 0
    # The record fills these in. Empty is not known.
    asked: str = ""  # The digest of the question's wording, or of the test's code.
    result: str = ""  # Of an override: `share_of` what the test gave.


@dataclass(frozen=True, kw_only=True)
class Comment(Fact):
    cell: Cell
    answer: str
    text: str
    asked: str = ""  # As in `Mark`.


@dataclass(frozen=True, kw_only=True)
class Flag(Fact):
    """A marker asks for a review."""

    why: Message | None = None


@dataclass(frozen=True, kw_only=True)
class Settled(Fact):
    """Ends the review for one `Reason`, with the grade as it was shown."""

    kind: str  # Empty for every reason whose subject has this as its first word.
    subject: str
    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class Extension(Fact):
    """In place of any earlier one. Without an assignment it is a standing accommodation, for all of them."""

    days: float


@dataclass(frozen=True, kw_only=True)
class Excused(Fact):
    """The assignment counts neither for nor against the student."""

    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class Scored(Fact):
    """Work that was marked elsewhere. Its `assignment` has no source."""

    score: float
    out_of: float


@dataclass(frozen=True, kw_only=True)
class Opened(Fact):
    """Students may fetch the assignment from the server, and hand it in there."""

    reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class Published(Fact):
    """Students see their whole feedback on the server."""

    reversed: bool = False
    unfinished: bool = False  # Also of work that still waits for a mark or a review.


@dataclass(frozen=True, kw_only=True)
class Preview(Fact):
    """A run without the hidden tests, which the student sees before the feedback is published."""

    work: str
    source: str
    cells: tuple[CellResult, ...]


@dataclass(frozen=True, kw_only=True)
class RegradeRequest(Fact):
    cell: Cell
    text: str


@dataclass(frozen=True, kw_only=True)
class Reply(Fact):
    request: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Member(Fact):
    group: str  # Empty for none.
    # No student, but the group itself, whose work came before its members were known.
    stands_in: bool = False
    is_correction: bool = False  # It was so all along, and so holds for work that is handed in already.
    # Of the worksheet that says so, to what was known. An earlier one holds for its own download alone.
    order: Order | None = None


@dataclass(frozen=True, kw_only=True)
class Renamed(Fact):
    """The assignment had another name. Its earlier facts now bear the new one."""

    was: str
    moved: tuple[int, ...] = ()  # Their ids, by which `undo` moves them back.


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
    is_guess: bool = False  # Only the name fits.
    was: str = ""  # The student who was taken for its holder before. The work goes from them to `student`.


@dataclass(frozen=True, kw_only=True)
class Erased(Fact):
    """Some student's facts were deleted. It does not say whose."""


def identity_of(message: Message) -> object:
    """What is hashed of a message: never today's sentence. Format 2 had only the text, and hashed that."""
    return message.params["text"] if message.id == QUOTED.id else (message.id, sorted(message.params.items()))


def share_of(score: float | None, points: float) -> str:
    """A test's result, in a form that stays the same when the test's points change."""
    return "none" if score is None else f"{score / points if points else 0:.6g}"
