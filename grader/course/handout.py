"""What goes to students: an assignment's files, and whether they have gone yet."""

import logging
import zipfile
from contextlib import suppress
from pathlib import Path

from grader.course.banner import banner_of, gradebook_entry
from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.course.gate.refusals import require_safe
from grader.course.release import AssignmentSource, student_files
from grader.layout import PRIVATE_FOLDER

_log = logging.getLogger(__name__)


def released_files(course: Course, master: AssignmentSource) -> dict[str, bytes]:
    """By name. A supporting file that the teacher has deleted from the release stays out."""
    require_safe(master)
    files, release = (
        student_files(master, banner_of(course, master.assignment)),
        course.release(master.assignment),
    )
    if release.is_dir():
        for name in [name for name in master.files if not (release / name).exists()]:
            del files[name]
            _log.warning(
                f"{name} is left out, as it is not in {release}. To hand it out, run `grader release`. "
                f"To keep it back for good, move it to {PRIVATE_FOLDER}/ in the source."
            )
    return files


def note_handed_out(course: Course, assignment: str) -> None:
    (course.private / f"{assignment}.handed-out").touch()


def is_handed_out(course: Course, assignment: str) -> bool:
    """Whether it has been bundled, offered in the exchange, given a due date, or handed in."""
    with gradebook_entry(course, assignment) as entry:
        if entry and (entry.duedate or entry.num_submissions):
            return True
    places = [
        course.private / f"{assignment}.handed-out",
        exchange_root(course) / course.layout.course_id / "outbound" / assignment,
        *(each / assignment for each in course.path(course.layout.submitted_directory, ".", ".").glob("*")),
    ]
    return any(place.exists() for place in places) or any(
        _has_notebook_of(file, assignment) for file in course.root.glob("*.zip") if file.name[0] != "."
    )


def _has_notebook_of(file: Path, assignment: str) -> bool:
    """A bundle that the first release made left no other trace."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return any(f"/notebooks/{assignment}/" in name for name in archive.namelist())
    return False
