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
from grader.layout import is_check
from grader.messages import current_language, tr

_log = logging.getLogger(__name__)


def for_students(source: AssignmentSource) -> AssignmentSource:
    """The edition in the reader's language, unless the gate refuses it."""
    require_safe(edition := source.in_language(current_language()))
    return edition


def released_files(course: Course, source: AssignmentSource) -> dict[str, bytes]:
    """By name, in the reader's language.

    A data file that the teacher has deleted from the release stays out, but no check does.
    """
    release = course.release(source.assignment)
    files = student_files(for_students(source), banner_of(course, source.assignment))
    if release.is_dir():
        for name in [name for name in source.files if not (release / name).exists() and not is_check(name)]:
            del files[name]
            _log.warning(
                tr(
                    "{file} is left out, as it is not in {release}. To hand it out, run `grader release`. "
                    "To keep it back for good, move it to private/ in the source.",
                    file=name,
                    release=release,
                )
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
        *(student / assignment for student in course.submitted(".", ".").glob("*")),
    ]
    return any(place.exists() for place in places) or any(
        _has_notebook_of(file, assignment) for file in course.root.glob("*.zip") if file.name[0] != "."
    )


def _has_notebook_of(file: Path, assignment: str) -> bool:
    """A bundle that the first release made left no other trace."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return any(f"/notebooks/{assignment}/" in name for name in archive.namelist())
    return False
