"""From files that were uploaded to one student's submission."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import UnprocessableEntity
from werkzeug.utils import secure_filename

from grader.errors import UsageError
from grader.files import scratch_folder
from grader.messages import tr
from grader.record.assignment import AssignmentRecord
from grader.record.facts import HandIn
from grader.submissions.collecting import Releases, collect_one
from grader.submissions.model import Submission


def plain_name(name: str) -> str:
    """A file's name without folders. Any script stays, since a notebook may refer to the file by it."""
    last = PurePosixPath(name.replace("\\", "/")).name
    is_plain = last.isprintable() and last.strip(".") and len(last.encode()) < 200
    return last if is_plain else secure_filename(last)[-100:] or "file"


def named_files(uploads: Sequence[FileStorage]) -> dict[str, bytes]:
    chosen = [upload for upload in uploads if upload.filename]
    files = {plain_name(upload.filename or ""): upload.read() for upload in chosen}
    if not files or len(files) < len(chosen):
        raise UnprocessableEntity(tr("Choose a notebook or a zip. Several files need different names."))
    return files


def names_as_sent(record: AssignmentRecord, student: str) -> dict[str, tuple[str, ...]]:
    """By each hand-in's key. In a grade, a replacement bears the LMS's names for the old work."""
    return {fact.key: fact.uploads for fact in record.facts_of(student) if isinstance(fact, HandIn)}


def saved(files: dict[str, bytes], folder: Path) -> Path:
    """Write the files into a new folder, and return what `grader grade` takes as its source."""
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / next(iter(files)) if len(files) == 1 else folder


@contextmanager
def readable_submission(files: dict[str, bytes], assignment: str, releases: Releases) -> Iterator[Submission]:
    """Refuse work that cannot be read, while its sender can still do something about it."""
    with scratch_folder() as scratch:
        (workspace := scratch / "unpacked").mkdir()
        try:
            submission = collect_one(saved(files, scratch / "upload"), assignment, releases, workspace)
        except UsageError as error:
            text = tr(
                "That is not work on {assignment}, or cannot be opened. Check the file.",
                assignment=assignment,
            )
            raise UnprocessableEntity(text) from error
        if submission.problem:
            raise UnprocessableEntity(str(submission.problem))
        yield submission
