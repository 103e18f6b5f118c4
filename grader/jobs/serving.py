"""What the teacher offers on the course's server: links, open assignments and published feedback."""

import csv
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from grader.course.folder import Course
from grader.course.gate.refusals import require_safe
from grader.course.handout import note_handed_out
from grader.course.links import Holder, Links
from grader.course.release import load_source
from grader.errors import UsageError
from grader.files import whole
from grader.lms.spreadsheet import as_text, write_table
from grader.messages import tr
from grader.nbgrader_io.opening import open_record
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, Opened, Published
from grader.record.grades import StudentGrade
from grader.record.roster import read_roster
from grader.student.sending import can_carry_a_link

PORT = 8642  # The same each time, since links name it and a browser keeps unsaved typing by address.
_HEADER = ["student", "name", "email", "link"]


@dataclass(frozen=True)
class Offer:
    """How one assignment stands on the server."""

    opened: Opened | None
    published: Published | None

    @property
    def is_open(self) -> bool:
        return bool(self.opened and not self.opened.reversed)

    @property
    def is_listed(self) -> bool:
        return bool(self.opened or self.published)

    def shows_feedback(self, grade: StudentGrade) -> bool:
        """Work that came after the publishing waits for the next, or handing in again would reveal it all."""
        if not self.published or grade.hand_in.id > self.published.id:
            return False
        return grade.status == "graded" or self.published.unfinished


def offer_of(record: AssignmentRecord) -> Offer:
    latest = {type(fact): fact for fact in record.facts_of("")}
    opened, published = latest.get(Opened), latest.get(Published)
    return Offer(
        opened if isinstance(opened, Opened) else None,
        published if isinstance(published, Published) and not published.reversed else None,
    )


def set_open(course: Course, assignment: str, is_open: bool) -> None:
    if is_open:
        require_safe(load_source(course, assignment))
    with open_record(course) as database:
        record = AssignmentRecord(database, assignment)
        if offer_of(record).is_open != is_open:
            record.append([Opened(reversed=not is_open)])
    if is_open:
        note_handed_out(course, assignment)


def set_published(course: Course, assignment: str, is_published: bool, unfinished: bool = False) -> int:
    """Return how many students now see their feedback."""
    with open_record(course) as database:
        record = AssignmentRecord(database, assignment)
        record.append([Published(reversed=not is_published, unfinished=unfinished)])
        return sum(map(offer_of(record).shows_feedback, record.grades()))


def write_invitations(course: Course, url: str, to: Path, named: Sequence[str], replace: bool) -> int:
    """Return the number of links. Links that were made before go on working, unless you `replace` them."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise UsageError(tr("--url takes the server's address, such as https://course.example.edu."))
    if not can_carry_a_link(url):
        raise UsageError(
            tr("Others could read a link to {url}. Use https://, as docs/server.md shows.", url=url)
        )
    if to.is_dir() or to.suffix.lower() != ".csv" or (to.exists() and b"?key=" not in to.read_bytes()):
        raise UsageError(tr("--to takes the name of a new .csv file, which {file} is not.", file=to))
    with open_record(course) as database:
        roster = read_roster(database)
    everyone = {person.student for person in roster.listed or roster.people.values()} - set(roster.dropped)
    students = sorted({*map(roster.find, named)} or {name for name in everyone if not name.startswith(GROUP)})
    if not students:
        raise UsageError(tr("There are no students yet. `grader roster FILE` imports the class list."))
    with whole(to) as draft:
        draft.touch()  # Fail here, and not after their old links are gone.
        keys = Links(course).issue([Holder(student, "student") for student in students], replace)
        rows = [_HEADER]
        for student, key in zip(students, keys, strict=True):
            person = roster.people[student]
            rows.append(
                [*map(as_text, (student, person.name, person.email)), f"{url.rstrip('/')}/?key={key}"]
            )
        write_table(draft, rows)
        draft.chmod(0o600)
    return len(students)


def strike_from_invitations(course: Course, students: Collection[str]) -> None:
    """Of those that lie in the course's folder. The other links there may not have been sent yet."""
    for file in course.root.glob("*.csv"):
        lines = file.read_text("utf-8-sig", errors="replace").splitlines()
        if lines[:1] == [",".join(_HEADER)]:
            rows = csv.reader(lines)
            with whole(file) as draft:
                write_table(draft, [row for row in rows if row and row[0] not in map(as_text, students)])
                draft.chmod(0o600)
