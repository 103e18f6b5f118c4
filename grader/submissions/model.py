"""What intake hands to the grading engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.notebook.notes import Note

Lms = Literal["canvas", "moodle"]


@dataclass(frozen=True)
class Upload:
    path: Path  # where its bytes lie now
    name: str  # the name that it came under


@dataclass(frozen=True)
class Submission:
    student: str  # safe as one path component, free of glob characters, unique even ignoring case
    name: str | None  # as the LMS spelled it
    lms: Lms | None
    late: bool
    timestamp: datetime | None  # naive UTC, only from nbgrader's timestamp.txt
    notebooks: Mapping[str, Upload]  # the readable ones, by the release's notebook name
    files: Mapping[str, Path]  # other files that the code may need, by safe relative name
    notes: tuple[Note, ...]
    problem: str | None  # set when the submission is unreadable: the cause and what to do
    delivered: tuple[str, ...] = ()  # the names of all the student's files in the download


@dataclass(frozen=True)
class Unmatched:
    file: str
    reason: str


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    unmatched: tuple[Unmatched, ...]
