"""What intake hands to the grading engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.messages import Message
from grader.notebook.notes import Note
from grader.submissions import wordings  # noqa: F401  Whoever shows a stored note needs its sentence.


@dataclass(frozen=True)
class Upload:
    path: Path  # where its bytes lie now
    name: str  # the name that it came under


@dataclass(frozen=True)
class Submission:
    student: str  # safe as one path component
    name: str | None  # as the LMS spelled it
    lms: str | None
    late: bool
    timestamp: datetime | None  # naive UTC
    notebooks: Mapping[str, Upload]  # the readable ones, by the release's notebook name
    files: Mapping[str, Path]  # the student's other files, by safe relative name
    notes: tuple[Note, ...]
    problem: Message | None  # why it is unreadable
    delivered: tuple[str, ...] = ()  # the names of all the student's files in the download
    group: str | None = None  # its name, when the files are a group's
    member_of: str = ""  # the group whose files these are, where each member has a copy of them
    draft: bool | None = None  # None unless the LMS has said
    sequence: int = 0  # of two downloads from one LMS, the higher is the later; 0 if the LMS does not say
    dated: int = 0  # the latest date that a zip gives its files, in digits; a folder's are lost in copying
    time_doubt: Message | None = None  # why the time that it came with cannot be read, or believed
    read_in: str = ""  # the zone that was taken for a time that named none
    named_by_file: bool = False  # `student` is only the name of a file or folder, which nothing vouches for
    in_time: bool = False  # by the LMS's word, which goes by this student's own deadline
    earlier: tuple["Submission", ...] = ()  # as it stood after each earlier attempt in the same download


@dataclass(frozen=True)
class Unmatched:
    file: str
    reason: str
    is_nobodys: bool = False  # it may be the work of a student who now seems to have handed in nothing
    digest: str = ""  # of such a file


@dataclass(frozen=True)
class Collected:
    submissions: tuple[Submission, ...]
    unmatched: tuple[Unmatched, ...]
