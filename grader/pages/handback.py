"""Returns the feedback pages: through nbgrader's exchange, or as a zip that the LMS takes."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from grader.course.exchange import return_feedback
from grader.course.folder import Course
from grader.errors import UsageError
from grader.files import whole, write_whole
from grader.lms.downloads import group_called
from grader.lms.sheets import Origin
from grader.lms.systems import SYSTEMS, Lms
from grader.pages.feedback import write_feedback
from grader.pages.templating import stamp_on
from grader.record.facts import GROUP
from grader.record.grades import StudentGrade
from grader.record.opening import open_record, read_standings
from grader.record.roster import Roster, read_roster
from grader.record.views import SECRET_FILE, TIMESTAMP_FILE

BY_HAND = "to-send-by-hand"


@dataclass(frozen=True)
class Feedback:
    standing: StudentGrade
    pages: Sequence[Path]


@dataclass(frozen=True)
class Returned:
    count: int
    left_out: Mapping[str, str]  # Why, by student.
    next_step: str = ""


def refresh(course: Course, assignment: str) -> list[Feedback]:
    """Everyone's pages, with the markers' latest marks and comments. Hold the course's lock."""
    standings = [each for each in read_standings(course, assignment) if not each.student.startswith(GROUP)]
    if not standings:
        raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
    return [Feedback(standing, write_feedback(course, standing)) for standing in standings]


def withdraw_feedback(course: Course, student: str, assignment: str) -> None:
    """Removes the pages that we wrote and no longer keep up to date. Any other page stays."""
    folder = course.feedback(student, assignment)
    for page in filter(stamp_on, list(folder.glob("*.html"))):
        page.unlink()
    if not any(folder.glob("*.html")):
        for name in (TIMESTAMP_FILE, SECRET_FILE):
            (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
        folder.parent.rmdir()


def to_exchange(course: Course, feedback: Sequence[Feedback]) -> Returned:
    """A student fetches by the secret of a submission of their own, even if other work counts."""
    left_out = {}
    for each in feedback:
        standing = each.standing
        student, folder = standing.student, course.feedback(standing.student, standing.assignment)
        # Work that replaces another member's takes its secret along, so a secret is its first bearer's.
        bearers = {work.exchange_secret: work.student for work in reversed(standing.hand_ins)}
        secret = next((each for each, bearer in bearers.items() if each and bearer == student), None)
        # `nbgrader release_feedback` stops at a folder without these. Nobody can fetch by a made-up secret.
        time = standing.hand_in.time or datetime.now(UTC).replace(tzinfo=None)
        write_whole(folder / TIMESTAMP_FILE, f"{time} UTC".encode())
        write_whole(folder / SECRET_FILE, (secret or secrets.token_hex(32)).encode())
        if secret:
            return_feedback(course, standing.assignment, student)
        else:
            left_out[student] = "Did not submit through the exchange."
    return Returned(len(feedback) - len(left_out), left_out)


def to_zip(course: Course, feedback: Sequence[Feedback], to: Path) -> Returned:
    """Laid out for the LMS that most of the work came from. Pages that it cannot place lie apart."""
    if to.is_file() and to.stat().st_size and not _holds_only_pages(to):
        raise UsageError(f"{to} holds more than feedback pages, and would be overwritten. Name a new file.")
    sources = Counter(each.lms for own in feedback for each in own.standing.hand_ins if each.lms in SYSTEMS)
    lms = SYSTEMS[max(sources, key=sources.__getitem__) or ""] if sources else None
    with open_record(course) as record:
        roster = read_roster(record)
    named = [_names_in(lms, each, roster) if lms else {} for each in feedback]
    pages = {name: page for own in named for name, page in own.items()}
    apart, left_out = f"{BY_HAND}/" * bool(pages), {}
    for each in (each for each, own in zip(feedback, named, strict=True) if not own):
        student = each.standing.student
        pages |= {f"{apart}{student}/{page.name}": page for page in each.pages}
        if apart:
            left_out[student] = f"The LMS has no place for their page. It is in the zip's folder {BY_HAND}."
    try:
        with whole(to) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            for name, page in pages.items():
                archive.write(page, name)
    except OSError as error:
        raise UsageError(f"{to} cannot be written: {error.strerror}.") from error
    return Returned(
        len(feedback) - len(left_out), left_out, str(lms.TO_RETURN) if lms else "It has a folder for each."
    )


def _names_in(lms: Lms, feedback: Feedback, roster: Roster) -> dict[str, Path]:
    for origin in _origins(lms, feedback.standing, roster):
        names = {
            lms.feedback_name(origin, page.name, len(feedback.pages) == 1): page for page in feedback.pages
        }
        if None not in names:
            return {name: page for name, page in names.items() if name}
    return {}


def _origins(lms: Lms, standing: StudentGrade, roster: Roster) -> Iterator[Origin]:
    """The ways in which the LMS knows this student, even if the work that counts came another way."""
    person = roster.people.get(standing.student)
    if person and (participant := roster.participants.get((person, standing.assignment))):
        yield Origin(participant, person.name)
    for each in reversed(standing.hand_ins):
        is_groups = bool(group_called(each.name or each.lms_id, [standing.group]))
        is_own = roster.people.get(each.student) == person and not (each.by_hand and standing.group)
        if each.lms == lms.NAME and (lms.NAME in ("canvas", "brightspace") if is_groups else is_own):
            yield Origin(each.lms_id, each.name, each.uploads)


def _holds_only_pages(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return all(name.endswith(".html") for name in archive.namelist())
