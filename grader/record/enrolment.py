"""How people enter the record: by a class list, or by an account in a download.

An id outranks a name. A match by name is a guess, which any id that contradicts it undoes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, combinations, count

from nbgrader.api import SubmittedAssignment

from grader.course.people import (
    PER_ASSIGNMENT,
    SEEN_BY_TEACHERS,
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
from grader.record.facts import Account, Drop, Excused, Extension, Listed, Member, Scored
from grader.record.roster import (
    STUDENTS,
    by_id,
    enrol,
    read_accounts,
    read_filings,
    read_listed,
    read_roster,
    student_rows,
)


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    renamed: tuple[tuple[Person, str], ...]  # With the name that they had.
    absent: tuple[Person, ...]  # On an earlier list, and not in this file.


def identify(
    record: Record, assignment: str, names: Iterable[str | None] = ()
) -> Callable[[str, str, Person], str]:
    """From an LMS, an id in it and what came with that id, to a gradebook id, which it then remembers.

    Namesakes in an assignment's downloads never share an id. Given all the `names` in a download, none of
    them is taken for the person on the list.
    """
    roster = read_roster(record)
    accounts = [
        one for one in read_accounts(record) if one.lms not in PER_ASSIGNMENT or one.seen_in == assignment
    ]
    filed = {(account.lms, account.lms_id): account.student for account in accounts}
    listed, directory = set(roster.listed), roster.directory
    holders = {student.casefold(): person for student, person in roster.people.items()}
    taken = {student.casefold() for student in student_rows(record)}
    # An id that only undone work had is free again, so that the same download gives the same ids.
    taken -= {one.student.casefold() for one in record.ledger.ever(Account) if one.student == one.lms_id} - {
        student.casefold()
        for student in (*roster.people, *(m.student for m in record.ledger.standing(Member)))
    }
    bearers = Counter(squashed(name) for name in names if name)
    claimed = {
        (account.lms, roster.people[account.student].student)
        for account in accounts
        if account.student in roster.people and account.seen_in == assignment
    }

    def newcomer(lms: str, lms_id: str, someone: Person) -> tuple[str, bool]:
        """The student, and whether that is a guess."""
        holder, owner = holders.get(lms_id.casefold()), directory.owner(lms, lms_id, someone)
        if owner and owner in directory.with_ids_of(someone):
            return owner.student, False
        is_free = owner and bearers[squashed(someone.name)] < 2 and (lms, owner.student) not in claimed
        if owner and is_free and (owner in listed or owner == holder):
            return owner.student, True
        # An id from a plain folder or from stock nbgrader is this student's, unless the name says no.
        is_plain = holder and not (holder.participants or holder.canvas_id or holder.brightspace_id)
        if holder and is_plain and holder not in listed and (lms in SEEN_BY_TEACHERS or not holder.name):
            return holder.student, False
        return _new_id(lms, lms_id, taken), False

    def student_of(lms: str, lms_id: str, someone: Person) -> str:
        if (lms, lms_id) not in filed:
            student, is_guess = newcomer(lms, lms_id, with_account(someone, lms, lms_id))
            filed[lms, lms_id] = student
            claimed.add((lms, student))
            record.add(
                Account(student=student, lms=lms, lms_id=lms_id, seen_in=assignment, is_guess=is_guess)
            )
        if someone.email or someone.participants:  # From a worksheet, which has those without work too.
            enrol(record, filed[lms, lms_id], someone)
        return filed[lms, lms_id]

    return student_of


def recheck(record: Record, people: Iterable[Person]) -> None:
    """Holds the accounts of those on the class list against a table that has the LMS's ids."""
    table, listed = Directory(people), {person.student: person for person in read_listed(record)}
    class_list, taken = Directory(listed.values()), {student.casefold() for student in student_rows(record)}
    for account in read_accounts(record):
        holder = listed.get(account.student)
        if holder is None or account.lms_id in holder.lms_ids():
            continue
        bare = known_as(account.lms, account.lms_id, None)
        row = min(table.with_ids_of(bare), default=None, key=repr)
        if account.lms in PER_ASSIGNMENT and row and not row.shares_a_name(holder):
            continue  # The same number in another assignment.
        own_rows = table.with_ids_of(replace(holder, participants=()))
        if row in own_rows:
            if account.is_guess:
                record.add(replace(account, is_guess=False, was="", who="", intake=0))
        elif (row and (own_rows or row.contradicts(holder))) or any(
            bare.contradicts(own) for own in own_rows
        ):
            known = by_id(class_list.with_ids_of(row) - {holder}) if row else []
            student = known[0].student if known else _new_id(account.lms, account.lms_id, taken)
            with record.transaction():
                enrol(record, student, row or Person(name=holder.name))
                record.add(
                    replace(account, student=student, is_guess=False, was=holder.student, who="", intake=0)
                )


def import_roster(record: Record, rows: Mapping[int, Person], file: str) -> Imported:
    """Adds and updates students from a file's rows, by line: all of them, or none."""
    db, submissions = record.db, SubmittedAssignment.__table__
    with record.deciding(file):
        students = student_rows(record)
        earlier = [person for person in read_listed(record) if person.student in students]
        kinds = (Extension, Member, Drop, Excused, Scored)
        decided = {fact.student for kind in kinds for fact in record.ledger.standing(kind)}
        known, new, absent = _compare(earlier, rows, file)
        filings = read_filings(record, students)
        listed = _filed([*known, *absent], new, filings, students, decided)
        for student in sorted({one.student for one in earlier} - {one.student for one in listed}):
            record.add(Listed(student=student, person=None))  # Their work was found under another id.
            is_used = student in decided or filings[student].work
            if not (is_used or db.scalar(submissions.select().filter_by(student_id=student))):
                db.execute(STUDENTS.delete().filter_by(id=student))
        for person in by_id(set(listed) - set(earlier)):
            record.add(Listed(student=person.student, person=person))
            write_row(record, person)
        recheck(record, listed)
    before = {person.student: person for person in earlier}
    renamed = tuple(
        (person, old.name)
        for person in known
        if (old := before[person.student]).name and not old.spellings() & person.spellings()
    )
    return Imported(len(new), len(known), renamed, tuple(absent))


def write_row(record: Record, person: Person) -> None:
    """Makes nbgrader's table of students say what the class list does."""
    enrol(record, person.student, Person())
    row = {"id": person.student, "email": person.email, "lms_user_id": person.canvas_id}
    names = {"first_name": person.first_name or None, "last_name": person.last_name} if person.name else {}
    row = {name: value for name, value in row.items() if value}
    record.db.execute(STUDENTS.update().filter_by(id=person.student), {**row, **names})


def _new_id(lms: str, lms_id: str, taken: set[str]) -> str:
    return _free(lms_id if lms_id.casefold() not in taken else f"{lms}-{lms_id}", taken)


def _free(wanted: str, taken: set[str]) -> str:
    """Takes this id, or the first like it that is not taken."""
    options = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    student = next(option for option in options if option.casefold() not in taken)
    taken.add(student.casefold())
    return student


def _compare(
    earlier: Sequence[Person], rows: Mapping[int, Person], file: str
) -> tuple[list[Person], list[Person], list[Person]]:
    """Those whom the file updates, those whom it adds, and those whom it lacks."""
    before, now = Directory(earlier), Directory(rows.values())
    lines: dict[Person, int] = {}
    known, new = [], []
    for line, row in rows.items():
        same = by_id(before.with_ids_of(row))
        if any(one.contradicts(other) for one, other in combinations(same, 2)):
            raise UsageError(
                tr(
                    "{file}, line {line}: this row mixes the ids of the students {one} and {other}.",
                    file=file,
                    line=line,
                    one=same[0].student,
                    other=same[-1].student,
                )
            )
        if not same and (old := before.find(row)) and now.find(old) == row:
            same = [old]
        for old in same:
            if lines.setdefault(old, line) != line:
                raise UsageError(
                    tr(
                        "{file}, line {line}: this row and line {other} are both {student}.",
                        file=file,
                        line=line,
                        other=lines[old],
                        student=old.student,
                    )
                )
        if same:  # Several are one person, whom two lists knew by different ids.
            person = same[0]
            for news in (*same[1:], row):
                person = _updated(person, news)
            known.append(person)
        else:
            new.append(row)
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
    for student, person in owners(work, [filings[one] for one in filings if one not in listed]).items():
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
    return by_id(people)
