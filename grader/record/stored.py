"""The files that the record names by their digests."""

from grader.course.folder import Course
from grader.record.facts import HandIn
from grader.submissions.store import Store


def store_of(course: Course) -> Store:
    return Store(course.private / "files")


def stored_files(course: Course, hand_in: HandIn) -> dict[str, bytes]:
    """The hand-in's files, each notebook under the release's name for it."""
    notebooks = {f"{name}.ipynb": digest for name, digest in hand_in.notebooks.items()}
    return store_of(course).get({**hand_in.files, **notebooks})
