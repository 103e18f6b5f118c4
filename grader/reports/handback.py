"""Returns the feedback pages: through nbgrader's exchange, or as a zip that the LMS takes."""

import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from grader.course.exchange import return_feedback
from grader.course.folder import Course
from grader.errors import UsageError
from grader.gradebook.opening import read_standings
from grader.gradebook.standings import Standing
from grader.reports.feedback import write_feedback
from grader.submissions.labels import Label, read_labels, stem_of

_TIMESTAMP, _SECRET = "timestamp.txt", "submission_secret.txt"


@dataclass(frozen=True)
class Feedback:
    standing: Standing
    pages: Sequence[Path]


@dataclass(frozen=True)
class Returned:
    count: int
    left_out: Mapping[str, str]  # Why, by student.
    lms: str | None = None


def refresh(course: Course, assignment: str) -> list[Feedback]:
    """Everyone's pages, with the markers' latest marks and comments. Hold the course's lock."""
    standings = read_standings(course, assignment)
    if not standings:
        raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
    return [Feedback(standing, write_feedback(course, standing)) for standing in standings]


def to_exchange(course: Course, feedback: Sequence[Feedback]) -> Returned:
    left_out = {}
    for each in feedback:
        student, assignment = each.standing.student, each.standing.assignment
        # Those of the graded attempt: a later one may be waiting in submitted/.
        graded, folder = course.autograded(student, assignment), course.feedback(student, assignment)
        source = graded if (graded / _SECRET).is_file() else course.submitted(student, assignment)
        if (source / _SECRET).is_file() and (source / _TIMESTAMP).is_file():
            for name in (_TIMESTAMP, _SECRET):
                shutil.copyfile(source / name, folder / name)
            return_feedback(course, assignment, student)
        else:
            left_out[student] = "Did not submit through the exchange."
            # `nbgrader release_feedback` stops at a folder without these. Nobody can fetch by this secret.
            time = each.standing.hand_in.time or datetime.now(UTC).replace(tzinfo=None)
            (folder / _TIMESTAMP).write_text(f"{time} UTC", "utf-8")
            (folder / _SECRET).write_text(secrets.token_hex(32), "utf-8")
    return Returned(len(feedback) - len(left_out), left_out)


def to_zip(course: Course, feedback: Sequence[Feedback], to: Path) -> Returned:
    """Laid out for the LMS that most of the work came from."""
    origins = [each.standing.hand_in.lms for each in feedback]
    lms = max(("canvas", "moodle"), key=origins.count) if any(origins) else None
    if lms == "canvas":
        members = _for_canvas(feedback, [name for each in feedback for name in each.standing.hand_in.uploads])
    else:
        members = {each.standing.student: _in_folder(each, lms) for each in feedback}
    if not any(members.values()):
        raise UsageError("No page has a name that the LMS would know. Grade its download again.")
    if to.is_file() and to.stat().st_size and not _holds_only_pages(to):
        raise UsageError(f"{to} holds more than feedback pages, and would be overwritten. Name a new file.")
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        with ZipFile(to, "w", ZIP_DEFLATED) as archive:
            for pages in members.values():
                for name, page in pages.items():
                    archive.write(page, name)
    except OSError as error:
        raise UsageError(f"{to} cannot be written: {error.strerror}.") from error
    why = "Their work was not in the LMS's download."
    left_out = {student: why for student, pages in members.items() if not pages}
    return Returned(len(members) - len(left_out), left_out, lms)


def _in_folder(feedback: Feedback, lms: str | None) -> dict[str, Path]:
    folder, result = feedback.standing.student, feedback.standing.hand_in
    if lms == "moodle":
        if result is None or result.lms != lms:
            return {}
        # mod/assign/feedback/file/importziplib.php splits at underscores. Before 4.1 it needs the last one.
        name = re.sub(r"[_/\\]", " ", result.name or "").lstrip(".~")
        folder = f"{name}_{result.lms_id}_assignsubmission_file_"
    return {f"{folder}/{page.name}": page for page in feedback.pages}


def _for_canvas(feedback: Sequence[Feedback], names: Iterable[str]) -> dict[str, dict[str, Path]]:
    labels = defaultdict(list)
    for label in read_labels({part for name in names for part in name.split("/")}).values():
        if label.attachment:
            labels[label.student].append(label)
    members: dict[str, dict[str, Path]] = {}
    for each in feedback:
        result, own = each.standing.hand_in, members.setdefault(each.standing.student, {})
        if result and result.lms == "canvas" and (files := labels[result.lms_id or ""]):
            for page in each.pages:
                own[_canvas_name(files, page, alone=len(each.pages) == 1)] = page
    return members


def _canvas_name(files: Sequence[Label], page: Path, alone: bool) -> str:
    """Canvas takes the first two numbers between underscores as the student and their file."""
    label = max(files, key=lambda file: (page.stem in file.file, ".ipynb" in file.file, file.attachment))
    name = re.sub(r"(?<![^_])([0-9]+)(?![^_])", r"n\1", label.name or "")
    stem = stem_of(label.file) if alone else page.stem
    parts = (name, "LATE" * label.late, label.student, str(label.attachment), f"{stem}.html")
    return "_".join(filter(None, parts))


def _holds_only_pages(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return all(name.endswith(".html") for name in archive.namelist())
