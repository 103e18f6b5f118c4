"""The class: who is on its list, and under which gradebook id each one's work is filed.

Work is never moved to another id, so no mark is ever orphaned. Someone whose work was filed under
several ids before the class list came is put together whenever the roster is read.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any

from grader.course.people import Directory, Filing, Person, known_as, owners, squashed, with_account
from grader.errors import UsageError
from grader.record.database import Record
from grader.record.facts import Account, Drop, Extension, HandIn, Listed, Member, Undone, undone
from grader.record.rows import TABLE, add_student

_student = TABLE["student"]


@dataclass(frozen=True)
class Roster:
    listed: tuple[Person, ...]  # On a class list.
    unlisted: tuple[Person, ...]  # Known only to the gradebook.
    people: Mapping[str, Person]  # Both, by each of their gradebook ids.
    work: Mapping[str, frozenset[str]]  # The assignments handed in, by gradebook id.
    dropped: frozenset[str]  # Every id of those who are left out.
    participants: Mapping[tuple[Person, str], str]  # Moodle's id of a person in an assignment.

    @cached_property
    def directory(self) -> Directory:
        return Directory([*self.listed, *self.unlisted])

    def missing(self, graded: Collection[str]) -> list[Person]:
        """Who is not among these. Someone known only by a Moodle id has another in the next assignment."""
        done = {self.people[student] for student in {*graded, *self.dropped} if student in self.people}
        expected = {*self.listed, *(person for person in self.unlisted if not person.participants)}
        return _by_id(expected - done)

    def fitting(self, text: str) -> list[str]:
        """The ids of those whom a teacher may mean by an id, an address or a name."""
        if text in self.people:
            return [self.people[text].student]
        found = {person for student, person in self.people.items() if student.casefold() == text.casefold()}
        found = found or self.directory.with_any_id(text) or self.directory.with_name_of(Person(name=text))
        return [person.student for person in _by_id(found)]

    def meant_by(self, row: Person) -> list[str]:
        """The same for a row of a table, whose `student` is any id or name."""
        if found := self.directory.with_ids_of(replace(row, participants=())):
            return [person.student for person in _by_id(found)]
        for text in filter(None, (row.student, row.canvas_id, row.login, row.number)):
            fitting = [self.people[each] for each in self.fitting(text)]
            if found := {each for each in fitting if not (each.name and row.name) or each.shares_a_name(row)}:
                return [person.student for person in _by_id(found)]
        return [person.student for person in _by_id(self.directory.with_name_of(row))]

    def find(self, text: str) -> str:
        found = self.fitting(text.strip())
        if len(found) > 1:
            raise UsageError(f"{text!r} fits several students: {', '.join(found)}. Name one by id.")
        if not found:
            alike = [
                f"{each.student} ({each.name})"
                for each in _by_id(set(self.people.values()))
                if squashed(text) and squashed(text) in squashed(each.name)
            ]
            cure = (
                f"Did you mean {' or '.join(alike[:5])}?" if alike else "`grader roster FILE` adds students."
            )
            raise UsageError(f"No student has the id, address or name {text!r}. {cure}")
        return found[0]


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    renamed: tuple[tuple[Person, str], ...]  # With the name that they had.
    absent: tuple[Person, ...]  # On an earlier list, and not in this file.


def read_roster(record: Record) -> Roster:
    with record.transaction():
        students, people_listed = _students(record), _listed(record)
        filings, accounts = _filings(record, students), _accounts(record)
        drops = [fact for fact in record.read("", [Drop]) if isinstance(fact, Drop)]
        ever = {fact.student for fact in record.read(kinds=[HandIn])}
    by_id = {person.student: person for person in people_listed if person.student in filings}
    for account in accounts:
        if account.student in by_id and account.lms != "moodle":
            by_id[account.student] = with_account(by_id[account.student], account.lms, account.lms_id)
    listed = list(by_id.values())
    people = {person.student: person for person in listed}
    # Someone who is known only from an intake that was undone is not in the class.
    strays = [
        each
        for each in filings.values()
        if each.student not in people and (each.work or each.student not in ever)
    ]
    people |= owners({person: filings[person.student].work for person in listed}, strays)
    unlisted = [
        _stranger(filing, students[filing.student]) for filing in strays if filing.student not in people
    ]
    people |= {person.student: person for person in unlisted}
    excluded = dict.fromkeys(record.course.layout.student_id_exclude.split(","), True)
    is_out = {
        people[student].student: out
        for student, out in [*((fact.student, not fact.reversed) for fact in drops), *excluded.items()]
        if student in people
    }
    dropped = frozenset(student for student, person in people.items() if is_out.get(person.student))
    participants = {
        (people[account.student], account.seen_in): account.lms_id
        for account in accounts
        if account.lms == "moodle" and account.student in people
    }
    work = {each: filings[each].work for each in people}
    return Roster(tuple(listed), tuple(unlisted), people, work, dropped, participants)


def identify(
    record: Record, assignment: str, names: Iterable[str | None] = ()
) -> Callable[[str, str, Person], str]:
    """From an LMS, an id in it and what came with that id, to a gradebook id, which it then remembers.

    Namesakes in an assignment's downloads never share an id. Given all the `names` in a download, none of
    them is taken for the person on the list.
    """
    roster = read_roster(record)
    # Moodle numbers the participants afresh in each assignment.
    accounts = [each for each in _accounts(record) if each.lms != "moodle" or each.seen_in == assignment]
    filed = {(account.lms, account.lms_id): account.student for account in accounts}
    listed, directory = set(roster.listed), roster.directory
    holders = {student.casefold(): person for student, person in roster.people.items()}
    with record.transaction():
        taken = {student.casefold() for student in _students(record)}
    bearers = Counter(squashed(name) for name in names if name)
    claimed = {
        (account.lms, roster.people[account.student].student)
        for account in accounts
        if account.student in roster.people and account.seen_in == assignment
    }

    def newcomer(lms: str, lms_id: str, someone: Person) -> str:
        holder, owner = holders.get(lms_id.casefold()), directory.owner(lms, lms_id, someone)
        if owner and owner in directory.with_ids_of(someone):
            return owner.student
        is_free = owner and bearers[squashed(someone.name)] < 2 and (lms, owner.student) not in claimed
        if owner and is_free and (owner in listed or owner == holder):
            return owner.student
        # An id from a plain folder or from stock nbgrader is this student's, unless the name says no.
        is_plain = holder and not (holder.participants or holder.canvas_id or holder.brightspace_id)
        if (
            holder
            and is_plain
            and holder not in listed
            and (lms in ("canvas", "blackboard") or not holder.name)
        ):
            return holder.student
        return _free(lms_id if lms_id.casefold() not in taken else f"{lms}-{lms_id}", taken)

    def student_of(lms: str, lms_id: str, someone: Person) -> str:
        if (lms, lms_id) not in filed:
            student = filed[lms, lms_id] = newcomer(lms, lms_id, with_account(someone, lms, lms_id))
            claimed.add((lms, student))
            record.add(Account(student=student, lms=lms, lms_id=lms_id, seen_in=assignment))
        if someone.email or someone.participants:  # From a worksheet, which has those without work too.
            enrol(record, filed[lms, lms_id], someone)
        return filed[lms, lms_id]

    return student_of


def enrol(record: Record, student: str, someone: Person) -> None:
    """Makes a student known without putting them on the class list. What is known already stays."""
    with record.transaction():
        add_student(record.db, student, someone.name or None)
        blank = _student.update().filter_by(id=student)
        record.db.execute(blank.filter_by(email=None), {"email": someone.email or None})
        record.db.execute(
            blank.filter_by(first_name=None, last_name=None), {"last_name": someone.name or None}
        )


def _free(wanted: str, taken: set[str]) -> str:
    """Takes this id, or the first like it that is not taken."""
    options = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    student = next(option for option in options if option.casefold() not in taken)
    taken.add(student.casefold())
    return student


def import_roster(record: Record, rows: Mapping[int, Person], file: str) -> Imported:
    """Adds and updates students from a file's rows, by line: all of them, or none."""
    db = record.db
    with record.transaction():
        students = _students(record)
        earlier = [person for person in _listed(record) if person.student in students]
        decided = {fact.student for fact in record.read(kinds=[Extension, Member, Drop])}
        known, new, absent = _compare(earlier, rows, file)
        listed = _filed([*known, *absent], new, _filings(record, students), students, decided)
        for student in sorted({each.student for each in earlier} - {each.student for each in listed}):
            record.add(Listed(student=student, person=None))  # Their work was found under another id.
            if not db.scalar(TABLE["submitted_assignment"].select().filter_by(student_id=student)):
                db.execute(_student.delete().filter_by(id=student))
        for person in _by_id(set(listed) - set(earlier)):
            record.add(Listed(student=person.student, person=person))
            add_student(db, person.student, None)
            row = {"email": person.email, "lms_user_id": person.canvas_id}
            row = {name: value for name, value in row.items() if value}
            names = (
                {"first_name": person.first_name or None, "last_name": person.last_name}
                if person.name
                else {}
            )
            db.execute(_student.update().filter_by(id=person.student), {"id": person.student, **row, **names})
    before = {person.student: person for person in earlier}
    renamed = tuple(
        (person, old.name)
        for person in known
        if (old := before[person.student]).name and not old.spellings() & person.spellings()
    )
    return Imported(len(new), len(known), renamed, tuple(absent))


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


def _filed(
    known: Sequence[Person],
    new: Sequence[Person],
    filings: Mapping[str, Filing],
    ids: Iterable[str],
    decided: Collection[str],
) -> list[Person]:
    """Gives each person the id under which their work already lies, or else one that is free.

    An id about which something was `decided` stays.
    """
    work = {person: filings[person.student].work for person in known} | dict.fromkeys(new, frozenset[str]())
    listed = {person.student: person for person in known}
    found = defaultdict(list)
    for student, person in owners(work, [filings[each] for each in filings if each not in listed]).items():
        found[person].append(student)
    taken = {student.casefold() for student in ids}
    people = []
    for person, own_work in work.items():
        student = person.student
        if found[person] and not own_work and not (listed.get(student) is person and student in decided):
            student = student if student in found[person] else found[person][0]
        elif listed.get(student) is not person:
            student = _free(student, taken)
        people.append(replace(person, student=student))
    return _by_id(people)


def _filings(record: Record, students: Mapping[str, Any]) -> dict[str, Filing]:
    facts, work = record.read(kinds=[HandIn, Undone]), defaultdict(set)
    taken_back = undone(facts)
    for fact in facts:
        if isinstance(fact, HandIn) and fact.intake not in taken_back:
            work[fact.student].add(fact.assignment)
    origins = {account.student: (account.lms, account.lms_id) for account in _accounts(record)}
    filings, stand_ins = {}, _stand_ins(record)
    for student in students.values():
        name = f"{student.first_name or ''} {student.last_name or ''}".strip()
        lms, lms_id = origins.get(student.id, (None, student.id))
        someone = known_as(lms, lms_id, name, student.email or "")
        if student.id not in stand_ins:
            filings[student.id] = Filing(student.id, someone, lms, lms_id, frozenset(work[student.id]))
    return filings


def _stranger(filing: Filing, row: Any) -> Person:
    if filing.lms:
        return replace(filing.someone, student=row.id)
    name = filing.someone.name if row.first_name or row.last_name else ""
    return replace(filing.someone, student=row.id, name=name, login=row.id, canvas_id=row.lms_user_id or "")


def _stand_ins(record: Record) -> set[str]:
    return {
        fact.student for fact in record.read(kinds=[Member]) if isinstance(fact, Member) and fact.stands_in
    }


def _by_id(people: Iterable[Person]) -> list[Person]:
    return sorted(people, key=lambda person: person.student)


def _students(record: Record) -> dict[str, Any]:
    return {row.id: row for row in record.db.execute(_student.select().order_by(_student.c.id))}


def _listed(record: Record) -> list[Person]:
    latest = {fact.student: fact.person for fact in record.read("", [Listed]) if isinstance(fact, Listed)}
    return _by_id(filter(None, latest.values()))


def _accounts(record: Record) -> list[Account]:
    facts, stand_ins = record.read("", [Account]), _stand_ins(record)
    return [fact for fact in facts if isinstance(fact, Account) and fact.student not in stand_ins]
