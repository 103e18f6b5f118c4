"""Keeps what came from a download in nbgrader's `submitted/`, where Formgrader and a later run find it."""

import hashlib
import hmac
import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.errors import UsageError
from grader.files import digest_of
from grader.gradebook.roster import identify
from grader.notebook.notes import Note
from grader.submissions.collecting import collect
from grader.submissions.model import Submission, Unmatched

INTAKE_FILE = "grader-intake.json"

_SUPERSEDED = Note("Other files came after these and had replaced them. Is this an older download?", True)

Releases = Mapping[str, Mapping[str, NotebookNode]]


@dataclass(frozen=True)
class HandIn:
    submission: Submission  # Under the gradebook's id.
    lms_id: str | None
    receipts: Mapping[str, str]
    digest: str  # Of all its files.


def gather(
    course: Course, assignment: str, source: Path | None, releases: Releases, workspace: Path
) -> tuple[list[HandIn], tuple[Unmatched, ...]]:
    submitted = course.submitted(".", ".").resolve()
    if course.submitted("s", assignment).parts[-2:] != ("s", assignment):
        raise UsageError("`grader grade` needs nbgrader's default CourseDirectory.directory_structure.")
    secret = course.secret()
    if source is None or source.resolve() == submitted:
        if not submitted.is_dir():
            return [], ()
        intake = collect(submitted, assignment, releases, workspace)
        handins = [
            _recall(course.submitted(each.student, assignment), each, secret) for each in intake.submissions
        ]
        return handins, intake.unmatched
    if source.resolve().is_relative_to(submitted) or submitted.is_relative_to(source.resolve()):
        raise UsageError(f"{source} overlaps {submitted}. Leave SOURCE out to grade what is there.")
    intake = collect(source, assignment, releases, workspace)
    student_of = identify(course, assignment, [each.name for each in intake.submissions])
    handins = []
    for submission in intake.submissions:
        known = replace(submission, student=student_of(submission.lms, submission.student, submission.name))
        handin = _hand_in(known, submission.student if submission.lms else None)
        if _was_superseded(course, assignment, handin, secret):
            handin = replace(handin, submission=replace(known, notes=(*known.notes, _SUPERSEDED)))
        handins.append(_store(course, assignment, handin, secret))
    return handins, intake.unmatched


def _hand_in(submission: Submission, lms_id: str | None) -> HandIn:
    receipts = {name: _sha256(upload.path) for name, upload in submission.notebooks.items()}
    files = {name: _sha256(path) for name, path in submission.files.items()}
    contents = digest_of({name: digest.encode() for name, digest in {**files, **receipts}.items()})
    return HandIn(submission, lms_id, receipts, contents)


def _archive(course: Course, student: str) -> Path:
    return course.private / "replaced" / student


def _was_superseded(course: Course, assignment: str, handin: HandIn, secret: bytes) -> bool:
    """A download has no dates to trust, so versions are ordered by when this course first stored them."""
    student = handin.submission.student
    folders = [course.submitted(student, assignment)]
    folders += [each / assignment for each in _archive(course, student).glob("*")]
    stored = sorted(
        ((folder / INTAKE_FILE).stat().st_mtime_ns, record["contents"])
        for folder in folders
        if (record := _read_record(folder, student, secret))
    )
    versions = list(dict.fromkeys(contents for _, contents in stored))
    return handin.digest in versions[:-1]


def _store(course: Course, assignment: str, handin: HandIn, secret: bytes) -> HandIn:
    submission = handin.submission
    folder = course.submitted(submission.student, assignment)
    files = {
        **submission.files,
        **{f"{name}.ipynb": each.path for name, each in submission.notebooks.items()},
    }
    record = {
        "version": 1,
        "lms": submission.lms,
        "lms_id": handin.lms_id,
        "name": submission.name,
        "late": submission.late,
        "timestamp": submission.timestamp and f"{submission.timestamp} UTC",
        "uploads": list(submission.delivered),
        "notes": [asdict(note) for note in submission.notes],
        "problem": submission.problem,
        "contents": handin.digest,
    }
    if _read_record(folder, submission.student, secret) != record:
        with TemporaryDirectory(dir=course.private) as scratch:
            draft = Path(scratch, assignment)
            draft.mkdir()
            for name, path in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, draft / name)
            if record["timestamp"]:
                (draft / "timestamp.txt").write_text(str(record["timestamp"]), "utf-8")
            signed = {**record, "signature": _sign(record, submission.student, secret)}
            (draft / INTAKE_FILE).write_text(json.dumps(signed, indent=1), "utf-8")
            if folder.exists():
                archive = _archive(course, submission.student)
                archive.mkdir(parents=True, exist_ok=True)
                shutil.move(folder, mkdtemp(dir=archive))
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, folder)
    return handin


def _recall(folder: Path, submission: Submission, secret: bytes) -> HandIn:
    """A submission in `submitted/`, with what the download said of it, if it came from one."""
    handin = _hand_in(submission, None)
    record = _read_record(folder, submission.student, secret)
    if record is None:
        if (folder / INTAKE_FILE).exists():
            doubt = Note(f"{INTAKE_FILE} is not this course's own, so any late flag in it was ignored.", True)
            return replace(handin, submission=replace(submission, notes=(*submission.notes, doubt)))
        return handin
    submission = replace(submission, lms=record["lms"], name=record["name"], late=record["late"])
    if record["contents"] == handin.digest:  # Otherwise the teacher has put another file there.
        notes = tuple(Note(**note) for note in record["notes"])
        submission = replace(submission, notes=notes, problem=record["problem"])
    return replace(handin, submission=submission, lms_id=record["lms_id"])


def _read_record(folder: Path, student: str, secret: bytes) -> dict | None:
    """Signed, because a student who submits through the exchange can put any file in this folder."""
    try:
        record = json.loads((folder / INTAKE_FILE).read_text("utf-8"))
        return record if record.pop("signature") == _sign(record, student, secret) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _sign(record: Mapping[str, object], student: str, secret: bytes) -> str:
    return hmac.new(
        secret, json.dumps([student, record], sort_keys=True).encode(), hashlib.sha256
    ).hexdigest()


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
