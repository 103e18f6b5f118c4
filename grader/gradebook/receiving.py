"""New work enters the record: what is new about it becomes a fact, and the rest changes nothing."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from grader.course.folder import Course
from grader.course.release import Master, read_notebooks
from grader.files import sha256
from grader.gradebook.book import Book
from grader.gradebook.facts import Details, Fact, HandIn, Intake
from grader.gradebook.handins import History, is_older
from grader.gradebook.views import store_of
from grader.submissions.collecting import Releases
from grader.submissions.model import Submission


def releases_of(course: Course, master: Master) -> Releases:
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
        problem=submission.problem,
        notes=submission.notes,
        time=submission.timestamp,
        time_doubt=submission.time_doubt,
        late=submission.late,
        draft=submission.draft,
        due=submission.due,
        edition=submission.sequence,
        lms=submission.lms,
        lms_id=submission.student if submission.lms else "",
        name=submission.name,
        uploads=submission.delivered,
    )


def receive_download(book: Book, source: str, hand_ins: Sequence[HandIn]) -> None:
    """A download that was seen before brings no files back, though it may bring times or a new student."""
    contents = sorted((each.lms_id or each.student, each.work, each.late, each.edition) for each in hand_ins)
    digest, edition = sha256(ascii(contents).encode()), max((each.edition for each in hand_ins), default=0)
    with book.record.transaction():
        undone = book.terms.undone
        intakes = [fact for fact in book.facts_of("") if isinstance(fact, Intake) and fact.id not in undone]
        is_seen = any(intake.digest == digest for intake in intakes)
        news = [
            fact
            for each in hand_ins
            for fact in _news(replace(each, edition=edition), book.history(each.student), is_seen)
        ]
        if news or (hand_ins and not is_seen):
            take(book, Intake(source=source, digest=digest), news)


def receive_by_hand(book: Book, source: str, hand_ins: Iterable[HandIn]) -> None:
    """What a person gives counts, whatever came before."""
    with book.record.transaction():
        if news := [each for each in hand_ins if not _counts_already(each, book.history(each.student))]:
            take(book, Intake(source=source), news)


def receive_times(book: Book, source: str, times: Mapping[str, datetime]) -> None:
    """For the hand-in that counts, of each student who has one."""
    with book.record.transaction():
        news = [
            Details(student=counted.student, hand_in=counted.key, time=time)
            for student, time in times.items()
            if (counted := book.history(student).counted) and counted.time != time
        ]
        if news:
            take(book, Intake(source=source), news)


def take(book: Book, intake: Intake, facts: Iterable[Fact]) -> None:
    with book.record.transaction():
        (stored,) = book.append([intake])
        book.append(replace(fact, intake=stored.id) for fact in facts if isinstance(fact, HandIn | Details))


def _news(new: HandIn, history: History, is_seen: bool) -> list[Fact]:
    own = [each for each in history.hand_ins if not each.by_hand and each.student == new.student]
    latest = next((each for each in reversed(own) if not any(is_older(each, other) for other in own)), None)
    if latest is None:
        return [new]
    # The first release kept no files of work that it could not read.
    is_same = latest.work == (new if latest.files or latest.notebooks else replace(new, files={})).work
    if not is_same:
        return [] if is_seen else [new]
    if is_older(new, latest) and not is_seen:
        return []
    said = Details(
        student=new.student,
        hand_in=latest.key,
        time=new.time if new.time != latest.time else None,
        late=new.late if new.late != latest.late and not is_seen else None,
        draft=new.draft if new.draft != latest.draft else None,
        due=new.due if new.due != latest.due else None,
        time_doubt=new.time_doubt if new.time_doubt and not (latest.time or latest.time_doubt) else None,
    )
    return [said] if said != Details(student=new.student, hand_in=latest.key) else []


def _counts_already(new: HandIn, history: History) -> bool:
    counted = history.counted
    return counted is not None and counted.work == new.work and new.time in (None, counted.time)
