"""A folder in submitted/ that a person or nbgrader's exchange has changed becomes a hand-in."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.course import exchange
from grader.course.folder import Course
from grader.course.release import load_source
from grader.files import scratch_folder
from grader.nbgrader_io import labels
from grader.notebook.notes import Unreadable
from grader.notebook.reading import parse
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Details, HandIn
from grader.record.receiving import keep, receive_by_hand, releases_of
from grader.record.stored import store_of
from grader.submissions.collecting import catalogue_for, read_submitted
from grader.submissions.store import Lost


def student_folders(record: AssignmentRecord) -> dict[str, Path]:
    """Those in submitted/ that are for this assignment, by student."""
    students = sorted(record.course.submitted(".", ".").glob("[!.]*"))
    return {own.name: folder for own in students if (folder := own / record.assignment).is_dir()}


def import_submitted(record: AssignmentRecord) -> None:
    """Hold the course's lock."""
    course, secret = record.course, record.course.secret()
    known = {fact.key for fact in record.record.ledger.ever(HandIn, record.assignment)}
    changed, forgotten, source = {}, {}, f"{course.layout.submitted_directory}/"
    folders, record.found_intact = student_folders(record), {}
    with ThreadPoolExecutor() as threads:  # Hashing the files takes most of the time, and frees the GIL.
        all_shown = list(threads.map(partial(labels.labelled, secret=secret), folders.values()))
    for (student, folder), shown in zip(folders.items(), all_shown, strict=True):
        if shown is None:
            changed[student] = folder
            continue
        record.found_intact[student] = shown[0]
        if shown[0].key not in known:  # An older gradebook was restored.
            forgotten[shown[0].key] = replace(shown[0], who="")
            mend_store(record, student)
    if forgotten:
        with record.record.deciding(source, record.assignment):
            record.append(forgotten.values())
    if changed and record.has_source:
        found = _read(record, changed)
        receive_by_hand(record, source, [new for new in found.values() if new.key not in known])
        for student, hand_in in found.items():
            counted = record.history(student).counted
            if counted and (counted.work, counted.time) == (hand_in.work, hand_in.time or counted.time):
                labels.label_submitted(changed[student], counted, secret)


def mend_store(record: AssignmentRecord, student: str) -> None:
    """The store and submitted/ hold the same files, so each can mend the other."""
    for data in labels.files_in(record.course.submitted(student, record.assignment)).values():
        store_of(record.course).put(data)


def _read(record: AssignmentRecord, folders: dict[str, Path]) -> dict[str, HandIn]:
    course, found = record.course, {}
    releases = catalogue_for(releases_of(course, load_source(course, record.assignment)), record.assignment)
    for student, folder in folders.items():
        files, history = labels.files_in(folder), record.history(student)
        if history.counted and not files.keys() - {labels.TIMESTAMP_FILE, labels.SECRET_FILE}:
            continue  # Deleting the files hands nothing in.
        was_ours = bool(history.counted) and (folder / labels.INTAKE_FILE).exists()
        exchange.examine(course, folder, is_new=not was_ours)
        with scratch_folder() as workspace:
            submission = read_submitted(
                folder, record.assignment, releases, workspace, course.settings.time_zone
            )
            hand_in = keep(course, submission, student, by_hand=True)
        secret = files.get(labels.SECRET_FILE, b"").decode(errors="replace")
        facts = [fact for fact in record.facts_of(student) if isinstance(fact, HandIn | Details)]
        # nbgrader's exchange collects its latest again whenever it finds something else in that place.
        is_collected_again = any(
            isinstance(fact, HandIn)
            and fact.intake not in record.terms.undone
            and (fact.exchange_secret, fact.contents, fact.time) == (secret, hand_in.contents, hand_in.time)
            for fact in facts
        )
        if secret and is_collected_again and not was_ours:
            continue
        # A mended file lies beside a time that we wrote there, which may have been corrected since.
        if was_ours and hand_in.time in {fact.time for fact in facts}:
            hand_in = replace(hand_in, time=None)
        is_only_saved = was_ours and not hand_in.time and _has_same_cells(course, hand_in, history.counted)
        found[student] = (
            history.counted if is_only_saved and history.counted else replace(hand_in, exchange_secret=secret)
        )
    return found


def _has_same_cells(course: Course, new: HandIn, old: HandIn | None) -> bool:
    """An editor in which someone looked at the work has written it again."""

    def cells(hand_in: HandIn) -> dict[str, list[object]]:
        return {
            name: [
                (cell["cell_type"], cell["source"], cell.get("attachments"))
                for cell in parse(data, name)["cells"]
            ]
            for name, data in store_of(course).get(hand_in.notebooks).items()
        }

    with suppress(Lost, Unreadable):
        return bool(old and new.notebooks and new.files == old.files and cells(new) == cells(old))
    return False
