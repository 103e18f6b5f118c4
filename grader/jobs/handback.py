"""Returns the feedback pages: through nbgrader's exchange, or as a zip that the LMS takes."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from grader.course.exchange import return_feedback, returns_by_secret
from grader.course.folder import Course
from grader.course.release import load_source
from grader.errors import UsageError
from grader.files import whole, write_whole
from grader.jobs.targets import require_free
from grader.lms.entries import Entry, entries_of
from grader.lms.feedback_names import main_lms, page_names
from grader.messages import tr
from grader.nbgrader_io.labels import SECRET_FILE, TIMESTAMP_FILE
from grader.nbgrader_io.opening import open_assignment
from grader.pages.feedback import write_feedback
from grader.pages.figures import draw_figures
from grader.pages.stored import language_of
from grader.pages.templating import stamp_on
from grader.record.facts import GROUP
from grader.record.grades import StudentGrade
from grader.record.roster import Roster

BY_HAND = "to-send-by-hand"


@dataclass(frozen=True)
class Feedback:
    """One assignment's pages."""

    entries: Sequence[Entry]  # The whole class.
    pages: Mapping[str, Sequence[Path]]  # By student.
    roster: Roster

    def split(self, unfinished: bool) -> tuple[list[Entry], list[Entry]]:
        """Those whose page is returned, and those whose page is held since it shows no final grade."""
        written = [entry for entry in self.entries if entry.person.student in self.pages]
        ready = [entry for entry in written if unfinished or entry.score is not None]
        return ready, [entry for entry in written if not unfinished and entry.score is None]


@dataclass(frozen=True)
class Returned:
    sent: Sequence[Entry]
    by_hand: Sequence[Entry]  # The LMS or the exchange has no place for their page.
    held: Sequence[Entry]
    next_step: str = ""


def refresh(course: Course, assignment: str) -> Feedback:
    """Writes everyone's pages, with the latest marks. It may run a kernel, so hold no lock."""
    with open_assignment(course, assignment) as record:
        entries, roster = entries_of(record), record.roster
        if record.has_source:
            source = load_source(course, assignment)
            for code in {language_of(course, entry.grade) for entry in entries if entry.grade}:
                draw_figures(course, source.in_language(code))
    pages = {
        entry.person.student: write_feedback(course, entry.grade)
        for entry in entries
        if entry.grade and not entry.grade.student.startswith(GROUP)
    }
    if not pages:
        raise UsageError(tr("Nothing is graded yet in {name}. Run `grader grade {name}`.", name=assignment))
    return Feedback(entries, pages, roster)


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


def to_exchange(course: Course, feedback: Feedback, unfinished: bool = False) -> Returned:
    (ready, held), by_secret = feedback.split(unfinished), returns_by_secret(course)
    sent, by_hand = [], []
    for entry in held:
        if entry.grade:
            _address(course, entry.grade, None)
    for entry in ready:
        if (grade := entry.grade) is None:
            continue
        _address(course, grade, secret := _secret_of(grade))
        if secret if by_secret else grade.hand_in.time:
            return_feedback(course, grade.assignment, grade.student)
            sent.append(entry)
        else:
            by_hand.append(entry)
    return Returned(sent, by_hand, held)


def _secret_of(grade: StudentGrade) -> str | None:
    """A student fetches by the secret of a submission of their own, even if other work counts."""
    # Work that replaces another member's takes its secret along, so a secret is its first bearer's.
    bearers = {work.exchange_secret: work.student for work in reversed(grade.hand_ins)}
    return next((secret for secret, bearer in bearers.items() if secret and bearer == grade.student), None)


def _address(course: Course, grade: StudentGrade, secret: str | None) -> None:
    """`nbgrader release_feedback` stops at a folder without these. Nobody fetches by a made-up secret."""
    folder, time = course.feedback(grade.student, grade.assignment), grade.hand_in.time or datetime.now(UTC)
    write_whole(folder / TIMESTAMP_FILE, f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode())
    write_whole(folder / SECRET_FILE, (secret or secrets.token_hex(32)).encode())


def to_zip(course: Course, feedback: Feedback, to: Path, unfinished: bool = False) -> Returned:
    """Lays the pages out for the LMS that most of the work came from. Any that it cannot place lie apart."""
    if to.is_file() and to.stat().st_size and not _holds_only_pages(to):
        raise UsageError(
            tr("{file} holds more than feedback pages, and would be overwritten. Name a new file.", file=to)
        )
    require_free(course, to, _holds_only_pages)
    ready, held = feedback.split(unfinished)
    if not ready:
        raise UsageError(
            tr("No page shows a final grade yet, so there is none to return. Finish the marking first.")
        )
    pages = {entry.person.student: feedback.pages[entry.person.student] for entry in ready}
    lms = main_lms(feedback.entries)
    named = page_names(lms, feedback.entries, pages, feedback.roster) if lms else {}
    members = {name: page for own in named.values() for name, page in own.items()}
    apart = f"{BY_HAND}/" if named else ""
    members |= {
        f"{apart}{student}/{page.name}": page
        for student in pages
        if student not in named
        for page in pages[student]
    }
    try:
        with whole(to) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            for name, page in members.items():
                archive.write(page, name)
    except OSError as error:
        raise UsageError(tr("{file} cannot be written: {cause}.", file=to, cause=error.strerror)) from error
    if not (lms and named):
        return Returned(ready, [], held, tr("It has a folder for each student, to be sent by hand."))
    sent = [entry for entry in ready if entry.person.student in named]
    return Returned(
        sent, [entry for entry in ready if entry.person.student not in named], held, str(lms.TO_RETURN)
    )


def _holds_only_pages(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return all(name.endswith(".html") for name in archive.namelist())
