"""The class: who is on its list, and under which gradebook ids each one's work is filed.

No fact is ever moved to another id. Someone whose work lies under several is put together whenever the
roster is read, and work that was taken for a namesake's goes to its holder in the same way.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from nbgrader.api import Student

from grader.course.people import (
    PER_ASSIGNMENT,
    Directory,
    Filing,
    Person,
    known_as,
    owners,
    squashed,
    with_account,
)
from grader.errors import UsageError
from grader.messages import tr
from grader.record.database import Record
from grader.record.facts import Account, Drop, HandIn, Listed, Member

STUDENTS = Student.__table__


@dataclass(frozen=True)
class Roster:
    listed: tuple[Person, ...]  # On a class list.
    unlisted: tuple[Person, ...]  # Known only to the gradebook.
    people: Mapping[str, Person]  # Both, by each of their gradebook ids.
    work: dict[str, frozenset[str]]  # The assignments handed in, by gradebook id.
    dropped: frozenset[str]  # Every id of those who are left out.
    participants: Mapping[tuple[Person, str], str]  # Moodle's id of a person in an assignment.
    refiled: Mapping[tuple[str, str | None, str], str]  # By the id that was taken for an account's holder.
    namesakes: Mapping[tuple[str, str], str]  # For an account that only a name ties to someone: a rival.
    contested: frozenset[str]  # Ids whose holder depends on what was handed in under them.

    @cached_property
    def directory(self) -> Directory:
        return Directory([*self.listed, *self.unlisted])

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for student, person in self.people.items():
            ids[person.student].append(student)
        return ids

    def ids_of(self, student: str) -> list[str]:
        return self._ids[self.people[student].student] if student in self.people else [student]

    def holder_of(self, hand_in: HandIn) -> str:
        return self.refiled.get((hand_in.student, hand_in.lms, hand_in.lms_id), hand_in.student)

    def doubles_of(self, student: str) -> list[str]:
        """Other entries of the class list with their name, and no id that tells the two apart."""
        if student not in self._doubles:
            person = self.people.get(student)
            others = by_id(self._listed.with_name_of(person) - {person}) if person else []
            self._doubles[student] = [other.student for other in others if other.student not in self.dropped]
        return self._doubles[student]

    @cached_property
    def _doubles(self) -> dict[str, list[str]]:
        """Each of a student's grades asks for them."""
        return {}

    @cached_property
    def _listed(self) -> Directory:
        return Directory(self.listed)

    def is_certain_of(self, student: str) -> bool:
        """Whether a hand-in under this id leaves it as it was who is who."""
        return student in self.people and student not in self.contested

    def missing(self, graded: Collection[str]) -> list[Person]:
        """Who is not among these. Someone known only by a Moodle id has another in the next assignment."""
        done = {self.people[student] for student in {*graded, *self.dropped} if student in self.people}
        expected = {*self.listed, *(person for person in self.unlisted if not person.participants)}
        return by_id(expected - done)

    def fitting(self, text: str) -> list[str]:
        """The ids of those whom a teacher may mean by an id, an address or a name."""
        if text in self.people:
            return [self.people[text].student]
        found = self._by_folded_id.get(text.casefold()) or self.directory.with_any_id(text)
        return [person.student for person in by_id(found or self.directory.with_name_of(Person(name=text)))]

    @cached_property
    def _by_folded_id(self) -> dict[str, set[Person]]:
        found = defaultdict(set)
        for student, person in self.people.items():
            found[student.casefold()].add(person)
        return found

    def meant_by(self, row: Person) -> list[str]:
        """The same for a row of a table, whose `student` is any id or name."""
        if found := self.directory.with_ids_of(replace(row, participants=())):
            return [person.student for person in by_id(found)]
        for text in filter(None, (row.student, row.canvas_id, row.login, row.number)):
            fitting = [self.people[student] for student in self.fitting(text)]
            if found := {one for one in fitting if not (one.name and row.name) or one.shares_a_name(row)}:
                return [person.student for person in by_id(found)]
        return [person.student for person in by_id(self.directory.with_name_of(row))]

    def find(self, text: str) -> str:
        found = self.fitting(text.strip())
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(
                tr("{text!r} fits several students: {ids}. Name one by id.", text=text, ids=", ".join(found))
            )
        raise self.unknown(text, tr("`grader roster FILE` adds students."))

    def unknown(self, text: str, cure: str) -> UsageError:
        """The refusal of a text that fits nobody, with those whom it may mean."""
        typed = squashed(text)
        alike = [
            f"{person.student} ({person.name})" if person.name else person.student
            for person in by_id(set(self.people.values()))
            if (typed and typed in squashed(person.name))
            or get_close_matches(typed, map(squashed, (person.student, person.name, person.email)), 1, 0.75)
        ]
        sentences = [tr("No student has the id, address or name {text!r}.", text=text)]
        if alike:
            sentences.append(tr("Did you mean {students}?", students=", ".join(alike[:5])))
        return UsageError(" ".join([*sentences, cure]))


def read_roster(record: Record) -> Roster:
    with record.held():
        ledger = record.ledger
        ledger.roster = ledger.roster or _read(record)
        return ledger.roster


def _read(record: Record) -> Roster:
    ledger, rows, accounts = record.ledger, student_rows(record), read_accounts(record)
    filings = read_filings(record, rows)
    as_listed = {person.student: person for person in read_listed(record) if person.student in filings}
    people = dict(as_listed)
    for account in accounts:
        if account.student in people and account.lms not in PER_ASSIGNMENT:
            people[account.student] = with_account(people[account.student], account.lms, account.lms_id)
    listed = list(people.values())
    # Someone who is known only from what was undone is not in the class.
    mentions = [fact for kind in (HandIn, Listed, Account) for fact in ledger.ever(kind)]
    gone = {fact.student for fact in mentions} - {
        fact.student for fact in mentions if fact.intake not in ledger.undone
    }
    strays = [filing for student, filing in filings.items() if not (student in people or student in gone)]
    directory = Directory(listed)
    claims = {f.student: owner for f in strays if (owner := directory.owner(f.lms, f.lms_id, f.someone))}
    found = owners({person: filings[person.student].work for person in listed}, strays)
    # Those whom an id has told apart are not joined again by their name.
    parted = {(account.student, account.was) for account in ledger.standing(Account)}
    people |= {student: owner for student, owner in found.items() if (student, owner.student) not in parted}
    unlisted = [_stranger(filing, rows[filing.student]) for filing in strays if filing.student not in people]
    people |= {person.student: person for person in unlisted}
    is_out = {
        people[student].student: out
        for student, out in [
            *((fact.student, not fact.reversed) for fact in ledger.standing(Drop)),
            *((student, True) for student in record.course.layout.student_id_exclude.split(",")),
        ]
        if student in people
    }
    refiled = _refiled(record)
    return Roster(
        listed=tuple(listed),
        unlisted=tuple(unlisted),
        people=people,
        work={student: filings[student].work for student in people},
        dropped=frozenset(student for student, person in people.items() if is_out.get(person.student)),
        participants={
            (people[account.student], account.seen_in): account.lms_id
            for account in accounts
            if account.lms in PER_ASSIGNMENT and account.student in people
        },
        refiled=refiled,
        namesakes=_namesakes(accounts, as_listed, unlisted),
        contested=frozenset(
            {*claims, *(one.student for one in claims.values()), *(key[0] for key in refiled)}
        ),
    )


def _namesakes(
    accounts: Collection[Account], listed: Mapping[str, Person], unlisted: Iterable[Person]
) -> dict[tuple[str, str], str]:
    strangers, found = Directory(unlisted), {}
    scopes = {(account.student, *_scope(account)) for account in accounts}
    for account in accounts:
        person = listed.get(account.student)
        if person and account.is_guess and account.lms_id not in person.lms_ids():
            for rival in by_id(strangers.with_name_of(Person(name=person.name))):
                if (rival.student, *_scope(account)) in scopes:
                    found[account.lms, account.lms_id] = rival.student
    return found


def _scope(account: Account) -> tuple[str, str]:
    """Within it, a person has one account."""
    return account.lms, account.seen_in if account.lms in PER_ASSIGNMENT else ""


def _refiled(record: Record) -> dict[tuple[str, str | None, str], str]:
    moves = [account for account in record.ledger.standing(Account) if account.was]
    holders = {(account.lms, account.lms_id): account.student for account in moves}
    return {(move.was, move.lms, move.lms_id): holders[move.lms, move.lms_id] for move in moves}


def read_filings(record: Record, rows: Mapping[str, Any]) -> dict[str, Filing]:
    work, refiled = defaultdict(set), _refiled(record)
    for fact in record.ledger.standing(HandIn):
        work[refiled.get((fact.student, fact.lms, fact.lms_id), fact.student)].add(fact.assignment)
    origins = {account.student: (*_scope(account), account.lms_id) for account in read_accounts(record)}
    filings, stand_ins = {}, _stand_ins(record)
    for student, row in rows.items():
        name = f"{row.first_name or ''} {row.last_name or ''}".strip()
        lms, scope, lms_id = origins.get(student, (None, "", student))
        someone = known_as(lms, lms_id, name, row.email or "")
        if student not in stand_ins:
            filings[student] = Filing(student, someone, lms, lms_id, frozenset(work[student]), scope)
    return filings


def read_listed(record: Record) -> list[Person]:
    latest = {fact.student: fact.person for fact in record.ledger.standing(Listed)}
    return by_id(filter(None, latest.values()))


def read_accounts(record: Record) -> list[Account]:
    """The latest word on each."""
    latest = {(*_scope(account), account.lms_id): account for account in record.ledger.standing(Account)}
    stand_ins = _stand_ins(record)
    return [account for account in latest.values() if account.student not in stand_ins]


def student_rows(record: Record) -> dict[str, Any]:
    with record.reading():
        return {row.id: row for row in record.db.execute(STUDENTS.select().order_by(STUDENTS.c.id))}


def enrol(record: Record, student: str, someone: Person) -> None:
    """Makes a student known without putting them on the class list. What is known already stays."""
    with record.transaction():
        changed = record.db.exec_driver_sql(
            "insert into student (id, last_name, email) values (:id, :name, :email)"
            " on conflict (id) do update set email = coalesce(email, :email),"
            " last_name = coalesce(last_name, iif(first_name is null, :name, null))"
            " where (email is null and :email is not null)"
            " or (last_name is null and first_name is null and :name is not null)",
            {"id": student, "name": someone.name or None, "email": someone.email or None},
        )
        if changed.rowcount:
            record.ledger.roster = None


def by_id(people: Iterable[Person]) -> list[Person]:
    return sorted(people, key=lambda person: person.student)


def _stranger(filing: Filing, row: Any) -> Person:
    if filing.lms:
        return replace(filing.someone, student=row.id)
    name = filing.someone.name if row.first_name or row.last_name else ""
    return replace(filing.someone, student=row.id, name=name, login=row.id, canvas_id=row.lms_user_id or "")


def _stand_ins(record: Record) -> set[str]:
    return {fact.student for fact in record.ledger.standing(Member) if fact.stands_in}
