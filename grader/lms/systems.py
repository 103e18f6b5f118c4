"""The LMSs that we know. To add one, write a module with the names of `Lms`, and list it in `SYSTEMS`."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from grader.course.people import Person
from grader.lms import blackboard, brightspace, canvas, moodle
from grader.lms.sheets import GradeFile, Origin, Scores, Sheet
from grader.lms.spreadsheet import Table
from grader.submissions.labels import Label, Names


class Lms(Protocol):
    NAME: str
    SHEET: str  # What it calls its sheet of grades.
    TO_DOWNLOAD: str  # Where the teacher finds that sheet,
    TO_UPLOAD: str  # where to bring it back,
    TO_RETURN: str  # and where to bring the feedback.
    RETURNS_TO_GROUPS: bool  # Whether feedback on a group's files reaches its members.
    WITHOUT_SHEET: str  # What can go wrong with grades that are not in its own sheet.

    def read_labels(self, names: Names) -> dict[str, Label]: ...

    def read_sheet(self, table: Table) -> Sheet | None:
        """None if the table is not this LMS's."""

    def blank_sheet(self, people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
        """For those of `people` whom it could find. None if it takes only its own sheet."""

    def grade_file(self, sheet: Sheet, scores: Scores) -> GradeFile: ...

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
