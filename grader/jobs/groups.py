"""Who works with whom on an assignment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.folder import Course
from grader.errors import UsageError
from grader.lms.class_list import Mention, read_groups
from grader.lms.columns import is_safe
from grader.lms.downloads import group_called
from grader.record import folders
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Account, Member
from grader.record.opening import open_book
from grader.record.roster import Roster, enrol


@dataclass(frozen=True)
class Grouping:
    groups: Mapping[str, Sequence[str]]  # The members of each.
    alone: Sequence[str]  # On the class list, and in no group.
    waiting: bool  # Whether some grade has yet to follow.


def import_groups(
    course: Course, assignment: str, file: Path | None, encoding: str | None = None
) -> Grouping:
    """The file takes the place of any earlier one. Without a file nothing changes."""
    rows = read_groups(file, encoding) if file else None
    with open_book(course, assignment) as book:
        if rows is not None:
            with book.record.transaction():
                earlier = {member: "" for members in book.teams.groups().values() for member in members}
                set_groups(book, earlier | _memberships(book, rows))
            folders.refresh(book)
        teams, roster = book.teams, book.roster
        ids = [person.student for person in roster.listed if person.student not in roster.dropped]
        waiting = any(standing.run is None for standing in book.standings())
        return Grouping(teams.groups(), [each for each in ids if not teams.group_of(each)], waiting)


def set_groups(book: AssignmentRecord, groups: Mapping[str, str]) -> None:
    """By student; "" is none. Those who are not named stay where they are."""
    note_stand_ins(book, {*groups.values()}, but=groups.keys())
    teams = book.teams
    changed = {student: group for student, group in groups.items() if teams.group_of(student) != group}
    book.append([Member(student=student, group=group) for student, group in changed.items()])


def note_stand_ins(book: AssignmentRecord, groups: Collection[str], but: Collection[str] = ()) -> None:
    """Work that came under a group's name before the group was known was filed as a student's."""
    roster = book.roster
    # Canvas names a group's files after the group too, but the id in them is a member's.
    strangers = [
        each for each in roster.unlisted if not (each.student in but or each.canvas_id or each.email)
    ]
    book.append(
        Member(student=each.student, group=group, stands_in=True)
        for each in strangers
        if book.assignment in roster.work[each.student]
        and (group := group_called(each.name or each.student, groups))
    )


def _memberships(book: AssignmentRecord, rows: Sequence[Mention[str]]) -> dict[str, str]:
    roster, teams = book.roster, book.teams
    spellings: dict[str, str] = {}
    found: dict[str, str] = {}
    for row in rows:
        student = teams.id_of(only_student(roster, row) or _newcomer(book, roster, row))
        group = spellings.setdefault(row.value.casefold(), row.value)
        if found.setdefault(student, group) != group:
            raise UsageError(
                f"{row.place}: {student} is in {found[student] or 'no group'} on an earlier line. "
                "A student has one group in an assignment."
            )
    return found


def only_student(roster: Roster, row: Mention) -> str | None:
    """None if the row fits nobody."""
    found = roster.meant_by(row.person)
    if len(found) > 1:
        raise UsageError(f"{row.place}: {row.called!r} fits {' and '.join(found)}. Name one by id.")
    return min(found, default=None)


def _newcomer(book: AssignmentRecord, roster: Roster, row: Mention[str]) -> str:
    person = row.person
    if roster.listed:
        raise UsageError(
            f"{row.place}: {row.called!r} is not on the class list. `grader roster FILE` adds students."
        )
    student = row.called
    if not student or not is_safe(student):
        raise UsageError(f"{row.place}: {student!r} cannot be a student's id.")
    enrol(book.record, student, person)
    if person.canvas_id:
        book.record.add(
            Account(student=student, lms="canvas", lms_id=person.canvas_id, seen_in=book.assignment)
        )
    return student
