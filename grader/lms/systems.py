"""The LMSs that we know. To add one, write a module with the names of `Lms`, and list it in `SYSTEMS`."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from grader.course.people import Person
from grader.lms import blackboard, brightspace, canvas, moodle
from grader.lms.sheets import GradeFile, Held, Origin, Scores, Sheet
from grader.lms.spreadsheet import Table
from grader.messages import Message
from grader.submissions.labels import Label, Names


class Lms(Protocol):
    NAME: str
    TITLE: str
    TO_DOWNLOAD: Message  # Where the teacher finds its sheet of grades,
    TO_UPLOAD: Message  # where to bring that back,
    TO_RETURN: Message  # and where to bring the feedback.
    CAPS_GRADES: bool  # Whether it takes no grade above the maximum.
    HIDES_PASS_FAIL: bool  # Whether its sheet shows a Complete/Incomplete column as points.
    OFFERS_LATE_POLICY: bool  # Whether any teacher can have it deduct points from late work.
    NAMES_UPLOADER: bool  # Whether a group's files bear a member's id.
    SHARES_GRADES: bool  # Whether, unless told not to, it gives one member's grade to the whole group.

    def read_labels(self, names: Names) -> dict[str, Label]: ...

    def read_sheet(self, table: Table) -> Sheet | None:
        """The sheet, or None if the table is not this LMS's."""

    def read_cell(self, cell: str) -> Held: ...

    def blank_sheet(self, people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
        """A sheet for those of `people` whom it could find. None if it takes only its own sheet."""

    def grade_file(self, sheet: Sheet, scores: Scores) -> GradeFile: ...

    def addressees(self, origins: Mapping[str, Sequence[Origin]]) -> Mapping[str, Sequence[Origin]]:
        """Of the ways in which it knows each student, those by which a page reaches nobody else."""

    def feedback_name(self, origin: Origin, page: str, alone: bool) -> str | None:
        """The page's name in the zip to upload. None if the LMS cannot take a page for this student."""


# Canvas comes last: its names are the least distinctive.
_ALL: tuple[Lms, ...] = (moodle, brightspace, blackboard, canvas)
SYSTEMS = {lms.NAME: lms for lms in _ALL}


def read_labels(names: Names) -> dict[str, Label]:
    labels: dict[str, Label] = {}
    for lms in SYSTEMS.values():
        labels |= lms.read_labels({name: path for name, path in names.items() if name not in labels})
    return labels


def read_sheet(table: Table) -> Sheet | None:
    return next(filter(None, (lms.read_sheet(table) for lms in SYSTEMS.values())), None)
