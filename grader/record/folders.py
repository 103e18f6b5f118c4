"""Keeps nbgrader's folders and the record in step, both ways. Hold the course's lock."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from grader.course.release import AssignmentSource, load_source
from grader.files import remove, scratch_folder
from grader.record import noticing, views
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, Details, HandIn, Intake
from grader.record.grades import StudentGrade
from grader.record.receiving import keep, receive_by_hand, releases_of, take
from grader.submissions.collecting import catalogue_for, read_submitted
from grader.submissions.store import Lost


def student_folders(book: AssignmentRecord) -> dict[str, Path]:
    """Those in submitted/ that are for this assignment, by student."""
    course = book.course
    students = sorted(each.name for each in course.submitted(".", ".").glob("[!.]*"))
    return {each: folder for each in students if (folder := course.submitted(each, book.assignment)).is_dir()}


def notice_submitted(book: AssignmentRecord) -> None:
    """A folder that a person or nbgrader's exchange has changed becomes a hand-in."""
    course, secret = book.course, book.course.secret()
    known = {fact.key for fact in book.record.read(book.assignment, [HandIn]) if isinstance(fact, HandIn)}
    changed, forgotten = {}, {}
    for student, folder in student_folders(book).items():
        if (shown := views.labelled(folder, secret)) is None:
            changed[student] = folder
        elif shown[0].key not in known:  # An older gradebook was restored.
            forgotten[shown[0].key] = replace(shown[0], who="")
            mend_store(book, student)
    if forgotten:
        take(
            book, Intake(source=f"{course.layout.submitted_directory}/, after a restore"), forgotten.values()
        )
    if changed and book.has_source:
        found = _read(book, changed)
        receive_by_hand(book, f"{course.layout.submitted_directory}/", filter(None, found.values()))
        for student, hand_in in found.items():
            counted = book.history(student).counted
            if (
                hand_in
                and counted
                and (counted.work, counted.time) == (hand_in.work, hand_in.time or counted.time)
            ):
                views.label_submitted(changed[student], counted, secret)


def mend_store(book: AssignmentRecord, student: str) -> None:
    """The store and submitted/ hold the same files, so each can mend the other."""
    for data in views.files_in(book.course.submitted(student, book.assignment)).values():
        views.store_of(book.course).put(data)


def refresh_submitted(book: AssignmentRecord, standings: Iterable[StudentGrade]) -> None:
    course, secret = book.course, book.course.secret()
    for standing in _with_folders(standings):
        folder, hand_in = course.submitted(standing.student, book.assignment), standing.hand_in
        shown = views.labelled(folder, secret)
        has_time = (folder / views.TIMESTAMP_FILE).exists() or not hand_in.time
        if not (shown and has_time and (shown[0].key, shown[0].time) == (hand_in.key, hand_in.time)):
            with suppress(Lost):  # Grading says so.
                views.write_submitted(course, folder, hand_in, secret)


def refresh_autograded(
    book: AssignmentRecord, master: AssignmentSource, standings: Iterable[StudentGrade]
) -> list[StudentGrade]:
    """Returns those whose folder cannot be rebuilt without running them again."""
    lost = []
    for standing in _with_folders(standings):
        folder = book.course.autograded(standing.student, book.assignment)
        if standing.run and not views.shows(folder, standing.hand_in, standing.run):
            try:
                views.write_autograded(book.course, folder, master, standing.hand_in, standing.run)
            except Lost:
                lost.append(standing)
    return lost


def clear_withdrawn(book: AssignmentRecord, standings: Sequence[StudentGrade]) -> None:
    """Someone whose every hand-in is undone, or who has left the group that handed in, has no folder."""
    course, secret = book.course, book.course.secret()
    with book.record.transaction():
        had_rows = noticing.read_seen(book.record.db, book.assignment, None).keys()
    others = {*had_rows, *student_folders(book)} - {standing.student for standing in standings}
    for student in others - book.roster.dropped:
        folder = course.submitted(student, book.assignment)
        if student in had_rows or views.labelled(folder, secret):
            views.set_aside(course, folder, secret)
            for view in (course.submitted, course.autograded, course.feedback):
                remove(view(student, book.assignment))
                with suppress(OSError):
                    view(student, book.assignment).parent.rmdir()
            book.remove_rows(student)


def refresh(book: AssignmentRecord) -> list[StudentGrade]:
    """Makes the folders show what the record says, without running anything."""
    standings = book.standings()
    clear_withdrawn(book, standings)
    refresh_submitted(book, standings)
    if book.has_source and any(standing.run for standing in standings):
        refresh_autograded(book, load_source(book.course, book.assignment), standings)
    return standings


def _read(book: AssignmentRecord, folders: dict[str, Path]) -> dict[str, HandIn | None]:
    course, found = book.course, dict[str, HandIn | None].fromkeys(folders)
    releases = catalogue_for(releases_of(course, load_source(course, book.assignment)), book.assignment)
    for student, folder in folders.items():
        files, history = views.files_in(folder), book.history(student)
        if history.counted and not files.keys() - {views.TIMESTAMP_FILE, views.SECRET_FILE}:
            continue  # Deleting the files hands nothing in.
        with scratch_folder() as workspace:
            submission = read_submitted(
                folder, book.assignment, releases, workspace, course.settings.time_zone
            )
            hand_in = keep(course, submission, student, by_hand=True)
        secret = files.get(views.SECRET_FILE, b"").decode(errors="replace")
        facts = [fact for fact in book.facts_of(student) if isinstance(fact, HandIn | Details)]
        # nbgrader's exchange collects its latest again whenever it finds something else in that place.
        is_collected_again = (
            secret
            and not (folder / views.INTAKE_FILE).exists()
            and any(
                isinstance(each, HandIn)
                and each.intake not in book.terms.undone
                and each.exchange_secret == secret
                and (each.contents, each.time) == (hand_in.contents, hand_in.time)
                for each in facts
            )
        )
        if not is_collected_again:
            # A mended file lies beside a time that we wrote there, which may have been corrected since.
            is_ours = (folder / views.INTAKE_FILE).exists() and hand_in.time in {each.time for each in facts}
            found[student] = replace(hand_in, exchange_secret=secret, time=None if is_ours else hand_in.time)
    return found


def _with_folders(standings: Iterable[StudentGrade]) -> list[StudentGrade]:
    return [standing for standing in standings if not standing.student.startswith(GROUP)]
