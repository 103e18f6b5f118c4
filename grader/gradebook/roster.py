"""The class: who is on its list, and under which gradebook id each one's work is filed.

Work is never moved to another id, so no mark is ever orphaned. Someone whose work was filed under
several ids before the class list came is put together whenever the roster is read.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment

from grader.course.folder import Course
from grader.course.people import Directory, Filing, Person, known_as, owners
from grader.errors import UsageError
from grader.lms.class_list import read_class_list
from grader.lms.spreadsheet import squashed

_PEOPLE, _ACCOUNTS = "roster.jsonl", "lms-accounts.jsonl"
_VERSION = 1


@dataclass(frozen=True)
class Roster:
    listed: tuple[Person, ...]  # On a class list.
    unlisted: tuple[Person, ...]  # Known only to the gradebook.
    people: Mapping[str, Person]  # Both, by each of their gradebook ids.
    work: Mapping[str, frozenset[str]]  # The assignments handed in, by gradebook id.

    def assignments(self) -> list[str]:
        """Those that have submissions."""
        return sorted(frozenset().union(*self.work.values()))

    def missing(self, assignment: str) -> list[Person]:
        """Who handed in nothing. Someone known only by a Moodle id has another in the next assignment."""
        done = {self.people[student] for student, work in self.work.items() if assignment in work}
        expected = {*self.listed, *(person for person in self.unlisted if not person.participants)}
        return _by_id(expected - done)


@dataclass(frozen=True)
class Imported:
    kind: str
    added: int
    known: int
    renamed: tuple[tuple[Person, str], ...]  # With the name that they had.
    absent: tuple[Person, ...]  # On an earlier list, and not in this file.


@dataclass(frozen=True)
class _Account:
    """An id that was seen in an LMS download, and the student whom its work is filed under."""

    lms: str
    lms_id: str
    student: str
    assignment: str


def read_roster(course: Course) -> Roster:
    with course.gradebook() as gradebook:
        students = {student.id: student for student in gradebook.db.query(Student)}
        filings = _filings(course, gradebook, students.values())
    listed = [
        _with_canvas_id(person, filings[person.student])
        for person in _listed(course)
        if person.student in filings
    ]
    people = {person.student: person for person in listed}
    strays = [filing for filing in filings.values() if filing.student not in people]
    people |= owners({person: filings[person.student].work for person in listed}, strays)
    unlisted = [
        _stranger(filing, students[filing.student]) for filing in strays if filing.student not in people
    ]
    people |= {person.student: person for person in unlisted}
    return Roster(tuple(listed), tuple(unlisted), people, {each: filings[each].work for each in filings})


def identify(
    course: Course, assignment: str = "", names: Iterable[str | None] = ()
) -> Callable[[str | None, str, str | None], str]:
    """From (LMS, id, name) in one download to the student's gradebook id, which it then remembers.

    Namesakes in the download never share an id. Given all its `names`, none of them is taken for the
    person on the list; given the `assignment`, they stay apart from those in its earlier downloads too.
    """
    roster, accounts = read_roster(course), _accounts(course)
    listed, directory = set(roster.listed), Directory([*roster.listed, *roster.unlisted])
    filed = {(account.lms, account.lms_id): account.student for account in accounts}
    holders = {student.casefold(): person for student, person in roster.people.items()}
    bearers = Counter(squashed(name) for name in names if name)
    claimed = {
        (account.lms, roster.people[account.student].student)
        for account in accounts
        if account.student in roster.people and assignment and account.assignment == assignment
    }

    def newcomer(lms: str, lms_id: str, name: str | None) -> str:
        holder, owner = holders.get(lms_id.casefold()), directory.owner(lms, lms_id, name)
        if owner and owner in directory.with_ids_of(known_as(lms, lms_id, None)):
            return owner.student
        is_free = owner and bearers[squashed(name or "")] < 2 and (lms, owner.student) not in claimed
        if owner and is_free and (owner in listed or owner == holder):
            return owner.student
        if holder is None:
            return lms_id
        # An id from a plain folder or from stock nbgrader is this student's, unless the name says no.
        is_plain = not (holder in listed or holder.participants or holder.canvas_id)
        if is_plain and (lms == "canvas" or not holder.name):
            return holder.student
        return f"{lms}-{lms_id}"

    def student_of(lms: str | None, lms_id: str, name: str | None) -> str:
        if lms is None:
            return lms_id  # A folder's name stays: nbgrader's exchange goes by it.
        if (lms, lms_id) not in filed:
            student = filed[lms, lms_id] = newcomer(lms, lms_id, name)
            claimed.add((lms, student))
            with course.lock(), (course.private / _ACCOUNTS).open("a", encoding="utf-8") as file:
                file.write(_line(_Account(lms, lms_id, student, assignment)))
        return filed[lms, lms_id]

    return student_of


def import_roster(course: Course, file: Path) -> Imported:
    """Adds and updates students: all of the file, or none of it."""
    class_list = read_class_list(file)
    with course.lock(), course.gradebook() as gradebook:
        students = {student.id: student for student in gradebook.db.query(Student)}
        earlier = [person for person in _listed(course) if person.student in students]
        known, new, absent = _compare(earlier, class_list.people, file.name)
        listed = _filed([*known, *absent], new, _filings(course, gradebook, students.values()))
        for student in {each.student for each in earlier} - {each.student for each in listed}:
            gradebook.db.delete(students[student])  # It has no work: that was found under another id.
        for person in listed:
            row = students.get(person.student) or Student(id=person.student)
            if person.name:
                row.first_name, row.last_name = person.first_name or None, person.last_name
            row.email, row.lms_user_id = person.email or row.email, person.canvas_id or row.lms_user_id
            gradebook.db.add(row)
        draft = course.private / f"{_PEOPLE}.new"
        draft.write_text("".join(map(_line, listed)), "utf-8")
        gradebook.db.commit()
        draft.replace(course.private / _PEOPLE)
    before = {person.student: person for person in earlier}
    renamed = tuple(
        (person, old.name)
        for person in known
        if (old := before[person.student]).name and not old.spellings() & person.spellings()
    )
    return Imported(class_list.kind, len(new), len(known), renamed, tuple(absent))


def _compare(
    earlier: Sequence[Person], rows: Mapping[int, Person], file: str
) -> tuple[list[Person], list[Person], list[Person]]:
    """Those whom the file updates, those whom it adds, and those whom it lacks."""
    before, now = Directory(earlier), Directory(rows.values())
    lines: dict[Person, int] = {}
    new = []
    for line, row in rows.items():
        if len(same := before.with_ids_of(row)) > 1:
            ids = " and ".join(person.student for person in _by_id(same))
            raise UsageError(f"{file}, line {line}: this row mixes the ids of the students {ids}.")
        old = before.find(row)
        if old is None or not (same or now.find(old) == row):
            new.append(row)
        elif lines.setdefault(old, line) != line:
            raise UsageError(f"{file}, line {line}: this row and line {lines[old]} are both {old.student}.")
    known = [_updated(old, rows[line]) for old, line in lines.items()]
    return known, new, [person for person in earlier if person not in lines]


def _updated(old: Person, row: Person) -> Person:
    news = {field: value for field, value in asdict(row).items() if value}
    news |= {
        "student": old.student,
        "participants": tuple(dict.fromkeys(old.participants + row.participants)),
    }
    if row.name and not row.first_name:
        # The same name in one piece says less than its two parts did.
        parts = old if row.spellings() & old.spellings() else row
        news |= {"first_name": parts.first_name, "last_name": parts.last_name}
    return replace(old, **news)


def _filed(known: Sequence[Person], new: Sequence[Person], filings: Mapping[str, Filing]) -> list[Person]:
    """Gives each person the id under which their work already lies, or else one that is free."""
    work = {person: filings[person.student].work for person in known} | dict.fromkeys(new, frozenset[str]())
    listed = {person.student: person for person in known}
    found = defaultdict(list)
    for student, person in owners(work, [filings[each] for each in filings if each not in listed]).items():
        found[person].append(student)
    taken = {student.casefold() for student in filings}
    people = []
    for person, own_work in work.items():
        student = person.student
        if found[person] and not own_work:
            student = student if student in found[person] else found[person][0]
        elif listed.get(student) is not person:
            options = chain([student], (f"{student}-{number}" for number in count(2)))
            student = next(option for option in options if option.casefold() not in taken)
            taken.add(student.casefold())
        people.append(replace(person, student=student))
    return _by_id(people)


def _filings(course: Course, gradebook: Gradebook, students: Iterable[Student]) -> dict[str, Filing]:
    work = defaultdict(set)
    handed_in = gradebook.db.query(SubmittedAssignment.student_id, Assignment.name)
    for student, assignment in handed_in.filter(SubmittedAssignment.assignment_id == Assignment.id):
        work[student].add(assignment)
    origins = {account.student: (account.lms, account.lms_id) for account in _accounts(course)}
    filings = {}
    for student in sorted(students, key=lambda student: student.id):
        name = f"{student.first_name or ''} {student.last_name or ''}".strip()
        lms, lms_id = origins.get(student.id, (None, student.id))
        filings[student.id] = Filing(student.id, name, lms, lms_id, frozenset(work[student.id]))
    return filings


def _with_canvas_id(person: Person, filing: Filing) -> Person:
    return (
        replace(person, canvas_id=filing.lms_id)
        if filing.lms == "canvas" and not person.canvas_id
        else person
    )


def _stranger(filing: Filing, row: Student) -> Person:
    origin = known_as(filing.lms, filing.lms_id, None)
    if filing.lms is None:
        origin = Person(login=row.id, canvas_id=row.lms_user_id or "")
    return replace(origin, student=row.id, name=filing.name, email=row.email or "")


def _by_id(people: Iterable[Person]) -> list[Person]:
    return sorted(people, key=lambda person: person.student)


def _listed(course: Course) -> list[Person]:
    people = [Person(**record) for record in _records(course.private / _PEOPLE)]
    return [replace(person, participants=tuple(person.participants)) for person in people]


def _accounts(course: Course) -> list[_Account]:
    return [_Account(**record) for record in _records(course.private / _ACCOUNTS)]


def _line(record: Person | _Account) -> str:
    return json.dumps({"version": _VERSION, **asdict(record)}) + "\n"


def _records(file: Path) -> list[dict[str, Any]]:
    try:
        records = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    except FileNotFoundError:
        return []
    except ValueError as error:
        raise UsageError(f"{file} is damaged ({error}). Restore it from a backup.") from error
    if max((record.pop("version") for record in records), default=0) > _VERSION:
        raise UsageError(f"{file} was written by a newer grader; upgrade this one.")
    return records
