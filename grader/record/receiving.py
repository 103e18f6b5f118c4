"""New work enters the record: what is new about it becomes a fact, and the rest changes nothing."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import cast

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import AssignmentSource
from grader.files import sha256
from grader.notebook.notes import Note
from grader.notebook.reading import read_notebooks
from grader.record import wordings
from grader.record.assignment import AssignmentRecord
from grader.record.database import now
from grader.record.facts import Details, Download, HandIn
from grader.record.handins import History, clock_of, is_same_attempt, news_in, read_history, repeats
from grader.record.lateness import LATENESS_KINDS
from grader.record.sheet_facts import Worksheet, WorksheetRow
from grader.record.stored import store_of
from grader.record.worksheets import order_of
from grader.submissions.collecting import Releases
from grader.submissions.model import Submission
from grader.submissions.zones import to_utc


def releases_of(course: Course, source: AssignmentSource) -> Releases:
    """The others only serve to name a notebook handed in by mistake, so a broken draft is passed over."""
    # With the cells of every edition, so that a blank notebook is known for one in any language.
    editions = [source.notebooks, *source.editions.values()]
    own = {
        name: NotebookNode(notebook, cells=[cell for edition in editions for cell in edition[name].cells])
        for name, notebook in source.notebooks.items()
    }
    releases = {source.assignment: own}
    for other in set(course.assignments()) - {source.assignment}:
        with suppress(ValueError):
            releases[other] = read_notebooks(course.source(other))
    return releases


def keep(course: Course, submission: Submission, student: str, by_hand: bool) -> HandIn:
    """Puts the files in the store. The hand-in is not in the record until it is received."""
    store = store_of(course)
    return HandIn(
        student=student,
        key=secrets.token_hex(8),
        by_hand=by_hand,
        notebooks={name: store.put(file.path.read_bytes()) for name, file in submission.notebooks.items()},
        files={name: store.put(path.read_bytes()) for name, path in submission.files.items()},
        problem=submission.problem,
        notes=submission.notes,
        time=submission.timestamp,
        read_in=submission.read_in,
        time_doubt=submission.time_doubt,
        late=submission.late,
        in_time=submission.in_time,
        draft=submission.draft,
        edition=submission.sequence,
        sequence=submission.sequence,
        dated=submission.dated,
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
    files = {name: file for name, file in counted.files.items() if not (counted.problem and ".ipynb" in name)}
    if (notebooks, files) == (emailed.notebooks, {}):
        return emailed
    kept = [*(f"{name}.ipynb" for name in notebooks.keys() - emailed.notebooks.keys()), *files]
    notes = [note for note in emailed.notes if note.kind != "absent"]
    notes.append(Note(wordings.KEPT(files=", ".join(sorted(kept)[:10])), kind="kept"))
    return replace(emailed, notebooks=notebooks, files=files, notes=tuple(notes))


def receive_on_server(record: AssignmentRecord, student: str, submission: Submission) -> HandIn:
    """When it returns, the files and the fact are on the disk. No `undo` takes it back.

    It takes no lock on the course, and derives no other student's grade. The files that count already are
    no new hand-in, so work that is sent twice counts once, and with its first time.
    """
    hand_in = keep(record.course, submission, record.teams.id_of(student), by_hand=False)
    store_of(record.course).sync([*hand_in.notebooks.values(), *hand_in.files.values()])
    with record.record.transaction():
        history = record.history(student)
        hand_in = replace(laid_over(history.counted, hand_in), is_emailed=False)
        latest = history.hand_ins[-1] if history.hand_ins else None
        counts = history.counted == latest or any(note.kind == "cut-off" for note in history.notes)
        if latest and latest.on_server and latest.work == hand_in.work and counts:
            return latest
        (stored,) = record.append(
            [replace(hand_in, on_server=True, time=submission.timestamp or now(), who=student)], is_found=True
        )
    return cast(HandIn, stored)


def receive_download(record: AssignmentRecord, source: str, hand_ins: Sequence[HandIn]) -> None:
    """A download that was seen before brings no files back, though it may bring times or a new student."""
    contents = sorted((one.lms_id or one.student, one.contents, one.late, one.edition) for one in hand_ins)
    digest, edition = sha256(ascii(contents).encode()), max((one.edition for one in hand_ins), default=0)
    with record.record.deciding(source, record.assignment):
        downloads = record.record.ledger.standing(Download, record.assignment)
        news = [_in_edition(hand_in, edition, record.history(hand_in.student)) for hand_in in hand_ins]
        if any(download.digest == digest for download in downloads):
            record.append([new for new in news if _tells_more(new, record.history(new.student))])
        else:
            record.append([Download(digest=digest), *news])
        for hand_in in hand_ins:
            if hand_in.time and hand_in.read_in:
                _reread_times(record, hand_in)


def receive_worksheet(record: AssignmentRecord, sheet: Worksheet) -> None:
    """One that says nothing new, or only what a later one has corrected, adds no fact."""
    terms = record.terms
    later = [old for old in terms.worksheets if order_of(sheet, old) == "earlier"]
    rows = {one: row for one, row in sheet.rows.items() if not any(one in old.rows for old in later)}

    def is_known(participant: str, row: WorksheetRow) -> bool:
        return any(old == row and old.has_files >= row.has_files for old in terms.rows_of(participant)[-1:])

    is_redated = sheet.dated and all(old.dated != sheet.dated for old in terms.worksheets)
    if rows and (is_redated or not all(is_known(one, row) for one, row in rows.items())):
        record.append([replace(sheet, rows=rows)])


def receive_attempts(record: AssignmentRecord, attempts: Sequence[HandIn]) -> None:
    """Those before the last in a download, the earliest first."""
    for new in attempts:
        facts = (fact for fact in record.facts_of(new.student) if fact.intake not in record.terms.undone)
        if not any(isinstance(old, HandIn) and old.time and is_same_attempt(old, new) for old in facts):
            record.append([new])


def _reread_times(record: AssignmentRecord, last: HandIn) -> None:
    """The LMS has one clock, so the zone of a student's last attempt is that of those which it replaced."""
    attempts = [
        one for one in record.history(last.student).hand_ins if one.lms == last.lms and not one.by_hand
    ]
    record.append(
        Details(
            student=last.student, hand_in=old.key, time=to_utc(clock, "", last.read_in), read_in=last.read_in
        )
        for old in attempts
        if (clock := clock_of(old)) and old.read_in != last.read_in
    )


def receive_by_hand(record: AssignmentRecord, source: str, hand_ins: Iterable[HandIn]) -> None:
    """What a person gives counts, whatever came before."""
    with record.record.deciding(source, record.assignment):
        record.append([new for new in hand_ins if not _counts_already(new, record.history(new.student))])


def receive_times(record: AssignmentRecord, source: str, times: Mapping[str, datetime]) -> None:
    """A group handed in when the last of its members did."""
    with record.record.deciding(source, record.assignment):
        latest = {}
        for student, time in sorted(times.items(), key=lambda pair: pair[1]):
            work = _timed_by(record, student, time)
            if work and not work.on_server:
                latest[work.key] = work, time
        record.append(
            Details(student=work.student, hand_in=work.key, time=time)
            for work, time in latest.values()
            if work.time != time or work.time_doubt or work.read_in or work.is_time_inherited
        )


def _timed_by(record: AssignmentRecord, student: str, time: datetime) -> HandIn | None:
    """Their last hand-in, be it past the cut-off; or an earlier one whose review asks for a time."""
    facts = [fact for fact in record.facts_of(student) if fact.intake not in record.terms.undone]
    last, grade = read_history(facts).counted, record.grade_of(student)
    if not (last and grade):
        return last
    asked = {reason.subject for reason in grade.reasons if reason.kind in LATENESS_KINDS}
    counted = grade.hand_in
    if last.key in asked or counted.key not in asked or (counted.time and not counted.is_time_inherited):
        return last
    # A list of the class's latest times is not about an earlier attempt.
    return counted if counted.by_hand or (last.time and time < last.time) else last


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
