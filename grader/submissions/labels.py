"""What an LMS writes into the names in its download. Each module of `grader.lms` reads its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Label:
    lms: str
    student: str  # the LMS's id of whoever handed it in
    name: str | None
    file: str  # the student's own name for the file; empty for a folder
    late: bool = False
    attachment: int = 0  # the LMS's id of the file
    clock: datetime | None = None  # when it was handed in; files with one clock are one attempt
    zone: str = ""  # of that clock, if the download names it
    is_receipt: bool = False  # the LMS's own note about the attempt
    in_time: bool = False  # the LMS would have flagged it if it were past this student's own deadline
    dated_by_zip: bool = False  # only the date in the zip tells one download from the next


# The names at the top of a download, each with its bytes if it is a file that is at hand.
Names = Mapping[str, Path | None]
# The labels of those names that have one. Names are read together, since one alone can be ambiguous.
ReadLabels = Callable[[Names], dict[str, Label]]
