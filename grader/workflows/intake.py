"""From what the teacher gives `grader grade` to facts in the record."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course import exchange
from grader.course.release import Master
from grader.errors import UsageError
from grader.files import scratch_folder
from grader.gradebook.book import Book
from grader.gradebook.folders import notice_submitted
from grader.gradebook.receiving import keep, receive_by_hand, receive_download, releases_of
from grader.gradebook.roster import identify
from grader.lms.downloads import collect
from grader.submissions.collecting import collect_one
from grader.submissions.model import Unmatched

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None  # Without one: the exchange and submitted/.
    student: str | None = None  # Whose work all of the source is.
    worksheet: Path | None = None
    times: Path | None = None
    encoding: str | None = None  # Of those two.


def take_in(book: Book, master: Master, delivery: Delivery) -> Sequence[Unmatched]:
    """All of it is recorded, or none. Returns the files that are nobody's work."""
    course, source = book.course, delivery.source
    submitted = course.submitted(".", ".").resolve()
    if source is None or source.resolve() == submitted:
        for warning in exchange.collect(course, book.assignment):
            _log.warning("%s", warning)
        notice_submitted(book)
        return ()
    if source.resolve().is_relative_to(submitted) or submitted.is_relative_to(source.resolve()):
        raise UsageError(f"{source} overlaps {submitted}. Leave SOURCE out to grade what is there.")
    releases = releases_of(course, master)
    with scratch_folder() as workspace:
        if delivery.student:
            student = book.teams.id_of(book.roster.find(delivery.student))
            submission = collect_one(source, book.assignment, releases, workspace)
            receive_by_hand(book, source.name, [keep(course, submission, student, by_hand=True)])
            return ()
        found = collect(source, book.assignment, releases, workspace, course.settings.time_zone)
        if not found.submissions:
            files = "".join(f"\n  {each.file!r}: {each.reason}" for each in found.unmatched[:10])
            raise UsageError(f"There are no submissions of {book.assignment} in {source}.{files}")
        with book.record.transaction():
            student_of = identify(book.record, book.assignment, [each.name for each in found.submissions])
            hand_ins = [
                keep(course, each, student_of(each.lms, each.student, each.name), by_hand=False)
                for each in found.submissions
            ]
            receive_download(book, source.name, hand_ins)
    return found.unmatched
