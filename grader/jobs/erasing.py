"""Deleting all that the course holds of one student. It is the one thing that cannot be undone."""

import glob
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec

from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.course.links import Holder, Links
from grader.course.people import Person
from grader.files import remove
from grader.jobs.serving import strike_from_invitations
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.export_rows import remove_rows
from grader.nbgrader_io.opening import handed_in, import_changes, open_record
from grader.record import facts as kinds
from grader.record.database import Record, snapshot_folder
from grader.record.facts import Fact, HandIn, Run
from grader.record.ledger import KINDS
from grader.record.roster import STUDENTS, read_roster
from grader.record.sheet_facts import Worksheet
from grader.record.stored import store_of
from grader.record.term import Term

_ABOUT_WORK = (kinds.Details, kinds.Chosen, kinds.Mark, kinds.Comment, kinds.Settled, kinds.Flag)
_ARRIVING_SECONDS = 60  # The server stores a file a moment before the fact that names it.


def person_called(course: Course, text: str) -> Person:
    with open_record(course) as record:
        if text not in read_roster(record).people:
            for assignment in handed_in(record):
                import_changes(Term(record).of(assignment))
        roster = read_roster(record)
        if text not in roster.people and any(entry.student == text for entry in record.ledger.log):
            return Person(text)  # Known only from what was undone.
        return roster.people[roster.find(text)]


def erase(course: Course, student: str) -> None:
    """Work of a group stays with its other members. The snapshots and backups give way to a new snapshot."""
    with course.lock(), open_record(course) as record:
        term, assignments = Term(record), handed_in(record)
        for assignment in assignments:
            import_changes(term.of(assignment))
        ids = set(term.roster.ids_of(student))
        # The files first: if this is cut off, the record still knows whom to erase.
        _remove_files(term, assignments, ids)
        with record.transaction():
            record.db.exec_driver_sql("pragma secure_delete = on")
            facts = _all_facts(record)
            changes = list(_changes(term, facts, ids))
            touched = _touched(term, assignments, ids, [old for old, _ in changes])
            for old, new in changes:
                if new:
                    change = "update grader_fact set student = ?, body = ? where id = ?"
                    record.db.exec_driver_sql(
                        change, (new.student, msgspec.json.encode(new).decode(), old.id)
                    )
                else:
                    record.db.exec_driver_sql("delete from grader_fact where id = ?", (old.id,))
            for assignment in assignments:
                for own in ids:
                    remove_rows(term.of(assignment), own)
            record.db.execute(STUDENTS.delete().where(STUDENTS.c.id.in_(ids)))
            record.add(kinds.Erased())
            _remove_stored(course, _digests(facts), _digests(_all_facts(record)))
            for name in (snapshot_folder(course).name, "backups", "roster.jsonl", "lms-accounts.jsonl"):
                remove(course.private / name)
        record.vacuum()
        for assignment in assignments:
            refresh(Term(record).of(assignment), touched)


def _touched(term: Term, assignments: Collection[str], ids: set[str], changed: Collection[Fact]) -> set[str]:
    """Those whose grades or folders may change: who shared work, a name or a doubt with the student."""
    named = {one for fact in changed for one in (fact.student, *fact.team) if one}
    named |= {one for fact in changed if isinstance(fact, kinds.Stray) for one in fact.suspects}
    named |= {one for own in ids for one in (own, *term.roster.doubles_of(own))}
    return named | {one for name in assignments for own in named for one in term.of(name).teams.team(own)}


def _all_facts(record: Record) -> list[Fact]:
    rows = record.db.exec_driver_sql("select kind, body from grader_fact order by id")
    return [msgspec.json.decode(body, type=KINDS[kind]) for kind, body in rows]


def _changes(term: Term, facts: list[Fact], ids: Collection[str]) -> Iterator[tuple[Fact, Fact | None]]:
    """Each fact that names them, and what takes its place."""
    roster, undone = term.roster, term.record.ledger.undone
    heirs: dict[
        tuple[str, str], str
    ] = {}  # Of work that is others' too: by its key or digest, or "" for any.
    own = set[object]()
    for fact in facts:
        if isinstance(fact, HandIn) and {fact.student, roster.holder_of(fact)} & set(ids):
            teams, holder = term.of(fact.assignment).teams, roster.holder_of(fact)
            team = [] if fact.intake in undone else teams.team(holder)
            if others := [one for one in team if one not in ids and fact.key in teams.keys_of(one)]:
                heirs |= {(fact.assignment, name): others[0] for name in (fact.key, fact.work, "")}
            else:
                own |= {fact.key, (fact.assignment, fact.student, fact.work)}
    in_use = {fact.intake for fact in facts if fact.student and fact.student not in ids}
    their_files = {fact.intake for fact in facts if fact.student in ids} - in_use
    accounts = {(f.seen_in, f.lms_id) for f in facts if isinstance(f, kinds.Account) and f.student in ids}
    for fact in facts:
        new: Fact | None = replace(
            fact,
            team=tuple(one for one in fact.team if one not in ids),
            who="-" if fact.who in ids else fact.who,
        )
        assert new
        if fact.student in ids:
            name = fact.key if isinstance(fact, HandIn) else fact.work if isinstance(fact, Run) else ""
            heir = heirs.get((fact.assignment, name)) if name or isinstance(fact, _ABOUT_WORK) else None
            if heir and isinstance(new, HandIn) and roster.holder_of(new) in ids:
                new = replace(new, name=None, lms_id="", uploads=(), exchange_secret="")
            new = replace(new, student=heir) if heir else None
        elif _is_theirs(fact, own, ids):
            new = None
        elif isinstance(new, kinds.Account) and new.was in ids:
            new = replace(new, was="")
        elif isinstance(new, Worksheet):
            rows = {one: row for one, row in new.rows.items() if (new.assignment, one) not in accounts}
            new = replace(new, rows=rows)
        elif isinstance(new, kinds.Intake) and new.id in their_files:
            new = replace(new, source="-")
        if new != fact:
            yield fact, new


def _is_theirs(fact: Fact, work: Collection[object], ids: Collection[str]) -> bool:
    """Of a fact under another id: it was taken for a namesake's, or for nobody's."""
    if isinstance(fact, kinds.Stray):
        return bool(set(fact.suspects) & set(ids))
    if isinstance(fact, Run):
        return (fact.assignment, fact.student, fact.work) in work
    return isinstance(fact, HandIn) and fact.key in work


def _remove_files(term: Term, assignments: Collection[str], ids: Collection[str]) -> None:
    course = term.course
    exchange = exchange_root(course) / course.layout.course_id
    for student in ids:
        pages = {page.read_bytes() for page in course.feedback(student, ".").glob("*/*.html")}
        for place in (
            *(view(student, ".") for view in (course.submitted, course.autograded, course.feedback)),
            *(course.private / name / student for name in ("set-aside", "replaced")),
            *exchange.glob(f"inbound/{glob.escape(student)}+*"),
            *(page for page in exchange.glob("feedback/*.html") if page.read_bytes() in pages),
            # The label of a group's folder says who uploaded the work. It is written anew.
            *(
                course.submitted(member, assignment)
                for assignment in assignments
                for member in term.of(assignment).teams.team(student)
            ),
        ):
            remove(place)
        Links(course).revoke(Holder(name=student, role="student"))
    strike_from_invitations(course, ids)
    remove(course.root / "reports")  # Each is made anew on request.


def _digests(facts: Collection[Fact]) -> set[str]:
    files = [fact.notebooks for fact in facts if isinstance(fact, HandIn | Run)]
    files += [fact.files for fact in facts if isinstance(fact, HandIn)]
    return {digest for named in files for digest in named.values()}


def _remove_stored(course: Course, before: set[str], kept: set[str]) -> None:
    """Files that no fact names go too, as those of a download that was refused."""
    store = store_of(course)
    old = set()
    for file in store.folder.glob("??/[!.]*"):
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < time.time() - _ARRIVING_SECONDS:
                old.add(file.parent.name + file.name)
    store.remove((before | old) - kept)
