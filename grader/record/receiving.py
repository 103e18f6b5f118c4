"""New work enters the record: what is new about it becomes a fact, and the rest changes nothing."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from grader.course.folder import Course
from grader.course.release import AssignmentSource, read_notebooks
from grader.files import sha256
from grader.notebook.notes import Note
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Details, Fact, HandIn, Intake
from grader.record.handins import History, news_in, repeats
from grader.record.views import store_of
from grader.submissions.collecting import Releases
from grader.submissions.model import Submission


def releases_of(course: Course, master: AssignmentSource) -> Releases:
    """The others only serve to name a notebook handed in by mistake, so a broken draft is passed over."""
    releases = {master.assignment: master.notebooks}
    for other in set(course.assignments()) - {master.assignment}:
        with suppress(ValueError):
            releases[other] = read_notebooks(course.source(other))
    return releases


def keep(course: Course, submission: Submission, student: str, by_hand: bool) -> HandIn:
    """Puts the files in the store. The hand-in is not in the record until it is received."""
    store = store_of(course)
    return HandIn(
        student=student,
        key=secrets.token_hex(8),
        intake=0,
        by_hand=by_hand,
        notebooks={name: store.put(each.path.read_bytes()) for name, each in submission.notebooks.items()},
        files={name: store.put(path.read_bytes()) for name, path in submission.files.items()},
        problem=str(submission.problem) if submission.problem else None,
        notes=submission.notes,
        time=submission.timestamp,
        time_doubt=str(submission.time_doubt or ""),
        late=submission.late,
        draft=submission.draft,
        due=submission.due,
        edition=submission.sequence,
        sequence=submission.sequence,
        lms=submission.lms,
        lms_id=submission.student if submission.lms else "",
        name=submission.name,
        uploads=submission.delivered,
    )


def laid_over(counted: HandIn | None, emailed: HandIn) -> HandIn:
    """A notebook that comes alone takes the place of that notebook. The student's other files stay."""
    emailed = replace(emailed, is_emailed=True)
    if counted is None or len(emailed.notebooks) != 1 or emailed.files:
        return emailed
    notebooks = {**counted.notebooks, **emailed.notebooks}
    files = {name: each for name, each in counted.files.items() if not (counted.problem and ".ipynb" in name)}
    if (notebooks, files) == (emailed.notebooks, {}):
        return emailed
    kept = [*(f"{name}.ipynb" for name in notebooks.keys() - emailed.notebooks.keys()), *files]
    notes = [note for note in emailed.notes if note.kind != "absent"]
    notes.append(Note(f"Kept from the hand-in before: {', '.join(sorted(kept)[:10])}.", kind="kept"))
    return replace(emailed, notebooks=notebooks, files=files, notes=tuple(notes))


def receive_download(book: AssignmentRecord, source: str, hand_ins: Sequence[HandIn]) -> None:
    """A download that was seen before brings no files back, though it may bring times or a new student."""
    contents = sorted(
        (each.lms_id or each.student, each.contents, each.late, each.edition) for each in hand_ins
    )
    digest, edition = sha256(ascii(contents).encode()), max((each.edition for each in hand_ins), default=0)
    with book.record.transaction():
        undone = book.terms.undone
        intakes = [fact for fact in book.facts_of("") if isinstance(fact, Intake) and fact.id not in undone]
        is_seen = any(intake.digest == digest for intake in intakes)
        news = [_in_edition(each, edition, book.history(each.student)) for each in hand_ins]
        if is_seen:
            news = [each for each in news if _tells_more(each, book.history(each.student))]
        if news:
            take(book, Intake(source=source, digest=digest), news)


def receive_by_hand(book: AssignmentRecord, source: str, hand_ins: Iterable[HandIn]) -> None:
    """What a person gives counts, whatever came before."""
    with book.record.transaction():
        if news := [each for each in hand_ins if not _counts_already(each, book.history(each.student))]:
            take(book, Intake(source=source), news)


def receive_times(book: AssignmentRecord, source: str, times: Mapping[str, datetime]) -> None:
    """For the hand-in that counts, of each student who has one."""
    with book.record.transaction():
        news = [
            Details(student=counted.student, hand_in=counted.key, time=time)
            for student, time in times.items()
            if (counted := book.history(student).counted) and (counted.time != time or counted.time_doubt)
        ]
        if news:
            take(book, Intake(source=source), news)


def take(book: AssignmentRecord, intake: Intake, facts: Iterable[Fact]) -> None:
    with book.record.transaction():
        (stored,) = book.append([intake])
        book.append(replace(fact, intake=stored.id) for fact in facts if isinstance(fact, HandIn | Details))


def _in_edition(new: HandIn, edition: int, history: History) -> HandIn:
    """A download of part of the class may lack the highest number, and yet hold a student's later files."""
    old = history.in_lms.get(new.student)
    if old and old.lms == new.lms and 0 < old.sequence < new.sequence:
        edition = max(edition, old.edition)
    return replace(new, edition=edition)


def _tells_more(new: HandIn, history: History) -> bool:
    old = history.in_lms.get(new.student)
    return old is None or (repeats(new, old) and bool(news_in(new, old).keys() - {"late"}))


def _counts_already(new: HandIn, history: History) -> bool:
    counted = history.counted
    return counted is not None and counted.work == new.work and new.time in (None, counted.time)
