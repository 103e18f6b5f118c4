"""Who works with whom on an assignment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.folder import Course
from grader.errors import UsageError
from grader.lms.class_list import Mention, read_groups
from grader.lms.columns import is_safe
from grader.lms.downloads import group_called
from grader.messages import tr
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.opening import open_assignment
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Account, Member, Order
from grader.record.roster import Roster, enrol
from grader.record.sheet_facts import Worksheet
from grader.record.worksheets import least, order_of, order_to


@dataclass(frozen=True)
class Grouping:
    groups: Mapping[str, Sequence[str]]  # The members of each.
    alone: Sequence[str]  # On the class list, and in no group.
    waiting: bool  # Whether some grade has yet to follow.


def import_groups(
    course: Course, assignment: str, file: Path | None, encoding: str | None = None, correct: bool = False
) -> Grouping:
    """With `correct`, the groups were so all along. Without a file nothing changes."""
    rows = read_groups(file, encoding) if file else None
    with open_assignment(course, assignment) as record:
        if file and rows is not None:
            with record.record.deciding(file.name, assignment):
                set_groups(record, _memberships(record, rows), correct)
            refresh(record)
        teams, roster = record.teams, record.roster
        ids = [person.student for person in roster.listed if person.student not in roster.dropped]
        return Grouping(teams.groups(), [one for one in ids if not teams.group_of(one)], bool(record.unrun()))


def set_groups(
    record: AssignmentRecord,
    groups: Mapping[str, str],
    correct: bool = False,
    sheet: Worksheet | None = None,
) -> None:
    """By student; "" is none. It gives the whole of each group that it names, and other groups stay.

    They may be those of a `sheet` that is not in the record yet. In it, a group's name is no other group's.
    """
    note_stand_ins(record, {*groups.values()}, but=groups.keys())
    teams = record.teams
    named, spellings = {teams.id_of(student) for student in groups}, {g.casefold(): g for g in teams.groups()}
    wanted = {teams.id_of(one): spellings.get(group.casefold(), group) for one, group in groups.items()}
    given = set(wanted.values())
    for group, members in teams.groups().items():
        if group in given:
            if not (correct or sheet or named & set(members)):
                raise UsageError(
                    tr(
                        "The group {group} is {members}, and this list has none of them. If it is another "
                        "group of that name, as in a second section, rename it. Otherwise list all its "
                        "members.",
                        group=group,
                        members=", ".join(members),
                    )
                )
            wanted |= {member: "" for member in members if member not in named}
    moved = {student for student, group in wanted.items() if teams.group_of(student) != group}
    order = _order(record, sheet, {*moved, *teams.in_doubt()}) if sheet else None
    confirmed = teams.in_doubt() if order in (None, "later") else set()
    record.append(
        Member(
            student=student,
            group=group,
            is_correction=correct,
            order="later" if order and not teams.membership(student) else order,
        )
        for student, group in wanted.items()
        if correct or student in moved or student in confirmed
    )


def _order(record: AssignmentRecord, sheet: Worksheet, students: Collection[str]) -> Order:
    """Of the sheet, to the other worksheets and to the lists that gave these students a group."""
    members, teams = record.record.ledger.standing(Member, record.assignment), record.teams
    listed = {fact.at for fact in members if not fact.order and teams.id_of(fact.student) in students}
    others = [old for old in record.terms.worksheets if old.rows.keys() & sheet.rows.keys()]
    return least([*(order_of(sheet, old) for old in others), *(order_to(sheet, at) for at in listed)])


def note_stand_ins(record: AssignmentRecord, groups: Collection[str], but: Collection[str] = ()) -> None:
    """Work that came under a group's name before the group was known was filed as a student's."""
    roster = record.roster
    # Canvas names a group's files after the group too, but the id in them is a member's.
    strangers = [
        person
        for person in roster.unlisted
        if not (person.student in but or person.canvas_id or person.email)
    ]
    record.append(
        Member(student=person.student, group=group, stands_in=True)
        for person in strangers
        if record.assignment in roster.work[person.student]
        and (group := group_called(person.name or person.student, groups))
    )


def _memberships(record: AssignmentRecord, rows: Sequence[Mention[str]]) -> dict[str, str]:
    roster, teams = record.roster, record.teams
    spellings: dict[str, str] = {}
    found: dict[str, str] = {}
    for row in rows:
        student = teams.id_of(only_student(roster, row) or _newcomer(record, roster, row))
        group = spellings.setdefault(row.value.casefold(), row.value)
        if found.setdefault(student, group) != group:
            raise UsageError(
                tr(
                    "{place}: {student} is in {group} on an earlier line. Keep one.",
                    place=row.place,
                    student=student,
                    group=found[student] or "-",
                )
            )
    return found


def only_student(roster: Roster, row: Mention) -> str | None:
    """None if the row fits nobody."""
    found = roster.meant_by(row.person)
    if len(found) > 1:
        raise UsageError(
            tr(
                "{place}: {called!r} fits {one} and {others}. Name one by id.",
                place=row.place,
                called=row.called,
                one=found[0],
                others=", ".join(found[1:]),
            )
        )
    return min(found, default=None)


def unknown_students(rows: Sequence[Mention]) -> UsageError:
    """Each may be a slip for a known student, who would be left without what the row says."""
    faults = [
        tr("{place}: {called!r} is no known student.", place=row.place, called=row.called) for row in rows
    ]
    return UsageError(
        "\n".join([*faults, tr("Correct or delete such rows; `grader roster FILE` adds students.")])
    )


def _newcomer(record: AssignmentRecord, roster: Roster, row: Mention[str]) -> str:
    person = row.person
    if roster.listed:
        raise unknown_students([row])
    student = row.called
    if not student or not is_safe(student):
        raise UsageError(
            tr("{place}: {student!r} cannot be a student's id.", place=row.place, student=student)
        )
    enrol(record.record, student, person)
    if person.canvas_id:
        record.record.add(
            Account(student=student, lms="canvas", lms_id=person.canvas_id, seen_in=record.assignment)
        )
    return student
