"""What the teacher asks of an export, and what it does about each student."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.lms.entries import Entry
from grader.messages import tr
from grader.record.sheet_facts import WorksheetRow

Outcome = Literal["written", "edited", "excused", "locked", "withheld", "missing", "unmatched"]


@dataclass(frozen=True)
class Choices:
    column: str | None = None  # The heading or title of the assignment's column. It is remembered.
    replace: Collection[str] = frozenset()  # Students whose grade, changed in the LMS, gives way to ours.
    replace_all: bool = False
    keep: Collection[str] = frozenset()  # Those whose grade there counts for the term in place of ours,
    unkeep: Collection[str] = frozenset()  # and those whose grade does not, unless they are among them.
    autograded_only: bool = False
    confirmed: Collection[str] = frozenset()  # Of `unseen.KINDS`, for this export,
    remembered: Collection[str] = frozenset()  # and for an earlier one.
    is_attended: bool = False  # Someone can be asked, even about a harm of which there is no sign.

    def replaces(self, entry: Entry) -> bool:
        student = entry.person.student
        return student not in self.keep and (self.replace_all or student in self.replace)


@dataclass(frozen=True)
class Line:
    """What an export does about one student in one assignment."""

    entry: Entry
    outcome: Outcome
    why: str = ""  # Why nothing is written.
    ours: float | None = None  # On the column's scale.
    theirs: str = ""  # The grade that the LMS holds.
    lms: str = ""  # Its title, where its sheet has a row for them.
    row: int | None = None  # Its line in the sheet.
    is_known: bool = True  # False for a row of the sheet that is nobody's in the record.
    differs: bool = False  # The LMS is left with a grade, entered there, that contradicts ours.
    share: float | None = None  # Of the whole assignment's points, which that grade stands for.
    counts: bool = False  # The teacher has taken that grade for the term.
    is_replacing: bool = False  # Ours takes the place of a grade that was entered there.
    is_completed: bool = False  # The LMS seems to have made full points of our part mark.
    news: tuple[WorksheetRow, ...] = ()  # The rows that show what is not graded yet.
    is_there: bool = False  # The LMS has our grade already, and the file must not repeat it.
    unconfirmed: tuple[str, ...] = ()  # The `unseen.KINDS` for which it is withheld.

    @property
    def is_in_file(self) -> bool:
        return self.outcome == "written" and not self.is_there

    @property
    def left_with(self) -> str:
        """A sentence on what the LMS holds after the upload, where nothing is written."""
        if self.outcome == "written" or not self.lms:
            return ""
        if self.counts and self.outcome != "excused":
            return tr("{lms} keeps {grade}, which counts for the term.", lms=self.lms, grade=self.theirs)
        if self.theirs:
            return tr("{lms} keeps {grade}.", lms=self.lms, grade=self.theirs)
        return tr("{lms} has no grade for them.", lms=self.lms)


@dataclass(frozen=True)
class Export:
    file: Path
    lines: Sequence[Line]
    remarks: Sequence[str] = ()

    @property
    def written(self) -> list[Line]:
        return [line for line in self.lines if line.outcome == "written"]

    @property
    def left(self) -> list[Line]:
        return [line for line in self.lines if line.outcome != "written"]

    @property
    def edited(self) -> list[Line]:
        return [line for line in self.lines if line.outcome == "edited" or line.share is not None]

    @property
    def unconfirmed(self) -> list[str]:
        return sorted({kind for line in self.lines for kind in line.unconfirmed})


def line_for(entry: Entry) -> Line:
    """The line as far as our own record decides it."""
    if entry.score is not None:
        return Line(entry, "written", ours=entry.score)
    outcomes: dict[str, Outcome] = {"missing": "missing", "excused": "excused"}
    return Line(entry, outcomes.get(entry.status, "withheld"), entry.why)
