"""One assignment's part of the record: the one way to read a grade, and the one way to change it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from grader.course.release import AssignmentSource
from grader.course.sources import assignment_digest, shaping_files
from grader.record import noticing
from grader.record.database import Record
from grader.record.facts import (
    GROUP,
    Account,
    Comment,
    Defined,
    Drop,
    Due,
    Extension,
    Fact,
    Flag,
    HandIn,
    Listed,
    Mark,
    Member,
    RubricItem,
    Settled,
    Undone,
    undone,
)
from grader.record.grades import StudentGrade, Terms, derive, moved
from grader.record.handins import History, read_history
from grader.record.lateness import read_policy
from grader.record.noticing import Seen
from grader.record.roster import Roster, read_roster
from grader.record.rows import AssignmentRows, Rows, add_student, questions_in, rows_for
from grader.record.teams import Teams
from grader.record.views import shown_in

_ON_TEAMS = (Listed, Account, Drop, Member, HandIn, Undone)


class AssignmentRecord:
    """It keeps the facts in memory and reads only new ones, so one student costs the same in any class.

    Get one from `opening.open_book`, which first notices what was put into the course's folders.
    A student may be named by any of their ids.
    """

    def __init__(self, record: Record, assignment: str) -> None:
        self.record, self.course, self.assignment = record, record.course, assignment
        self.rows = AssignmentRows(record.db, assignment)
        self._facts: dict[str, list[Fact]] = defaultdict(list)  # By student.
        self._last: Fact | None = None
        self._policy = read_policy(self.course)
        self.look_at_source()

    def look_at_source(self) -> None:
        """Call it again in a long sitting: the teacher may have edited the assignment."""
        self.has_source = self.assignment in self.course.assignments()
        self._digest = (
            assignment_digest(shaping_files(self.course, self.assignment)) if self.has_source else ""
        )
        self._forget("_terms")

    def look_at_class(self) -> None:
        """Call it after adding a student to nbgrader's table, which is no fact."""
        self._forget("_teams")

    @property
    def terms(self) -> Terms:
        with self._caught_up():
            return self._terms

    @property
    def teams(self) -> Teams:
        with self._caught_up():
            return self._teams

    @property
    def roster(self) -> Roster:
        return self.teams.roster

    def facts_of(self, student: str) -> list[Fact]:
        """The student's own and their group's, in order. For "", those about the whole class."""
        with self._caught_up():
            return self._facts_of(student)

    def history(self, student: str) -> History:
        with self._caught_up():
            return read_history(self._facts_of(student), self._terms.undone)

    def since(self, fact: int) -> set[str]:
        """Whose standing may have changed after the fact with this id. "" stands for everyone."""
        with self._caught_up():
            facts = self.record.read(self.assignment, since=fact + 1)
            return {member for each in facts for member in self._touched_by(each)}

    def standings(self, students: Collection[str] | None = None) -> list[StudentGrade]:
        """Of everyone who has handed in and is not dropped, by id; or of these students among them.

        What was done in Formgrader is noticed first, and nbgrader's rows are brought up to date.
        """
        return self._update(students, ())

    def standing(self, student: str) -> StudentGrade | None:
        return next(iter(self.standings([student])), None)

    def add(self, *facts: Fact) -> list[StudentGrade]:
        """Records them and nbgrader's rows in one transaction. Returns the standings that they touch."""
        with self._caught_up():
            touched = {member for fact in facts for member in self._touched_by(fact)}
            return self._update(None if "" in touched else sorted(touched), facts)

    def append(self, facts: Iterable[Fact]) -> list[Fact]:
        """Leaves nbgrader's rows to the next `standings`."""
        with self.record.transaction():
            added = [self.record.add(self._with_team(fact), self.assignment) for fact in facts]
            for fact in added:
                if isinstance(fact, HandIn | Member) and not fact.student.startswith(GROUP):
                    add_student(self.record.db, fact.student, getattr(fact, "name", None))
            return added

    def define(self, master: AssignmentSource) -> None:
        """Makes the record and nbgrader's rows say what the cells and their points are now. Marks stay."""
        with self.record.transaction():
            self.notice(self.rows.read(), noticing.read_seen(self.record.db, self.assignment, None))
            self.rows.define(self.course.layout.course_id or "default_course", master.with_hidden)
            self.note_definition(master)

    def note_definition(self, master: AssignmentSource) -> None:
        with self._caught_up():
            self._digest = master.digest
            self._forget("_terms")
            defined, questions = self._definition(), questions_in(master.with_hidden)
            if not defined or (defined.digest, defined.questions) != (master.digest, questions):
                self.append([Defined(digest=master.digest, questions=questions)])

    def notice(self, rows: Mapping[str, Rows], seen: dict[str, Seen]) -> None:
        """Turns each difference between nbgrader's rows and what was last seen of them into a fact."""
        with self._caught_up():
            facts: list[Fact] = []
            if (due := self.rows.due) != self._terms.due:
                facts.append(Due(time=due, who="nbgrader"))
            changed = [student for student in rows if rows[student] != seen.get(student, Seen()).rows]
            points = {each.cell: each.points for each in self.rows.questions()} if changed else {}
            for student in changed:
                before = seen.get(student, Seen())
                # After a restore, or a run that was cut off, the folder may show other work than the rows do.
                is_other = shown_in(self.course.autograded(student, self.assignment)) not in (
                    None,
                    before.work,
                )
                known = replace(before, answers=(), reasons=()) if is_other and before.work else before
                facts += noticing.changes(student, known, rows[student], points)
                seen[student] = replace(before, rows=rows[student], rerun=None)
                if before.rerun is not None:
                    seen[student] = replace(seen[student], answers=before.rerun, points=())
                noticing.write_seen(self.record.db, self.assignment, student, seen[student])
            if self.append([*facts, *noticing.disagreements(facts, self._teams)]):
                self._read_new_facts()

    def remove_rows(self, student: str) -> None:
        """Of someone whose every hand-in is undone."""
        with self.record.transaction():
            self.rows.remove(student)
            noticing.write_seen(self.record.db, self.assignment, student, None)

    def _update(self, students: Collection[str] | None, facts: Sequence[Fact]) -> list[StudentGrade]:
        with self._caught_up():
            chosen = None if students is None else self._members(students)
            rows, seen = self.rows.read(chosen), noticing.read_seen(self.record.db, self.assignment, chosen)
            self.notice(rows, seen)
            if self.append(facts):
                self._read_new_facts()
            ids = (
                self._members({*self._facts, *self._teams.roster.people} - {""}) if chosen is None else chosen
            )
            standings = {each: found for each in ids if (found := self._derive(each))}
            for student, standing in standings.items():
                self._write_rows(standing, rows.get(student), seen.get(student))
            wanted = ids if students is None else [self._teams.id_of(student) for student in students]
            return [standings[student] for student in wanted if student in standings]

    def _members(self, students: Iterable[str]) -> list[str]:
        return sorted({member for student in students for member in self._teams.team(student)})

    def _write_rows(self, standing: StudentGrade, rows: Rows | None, seen: Seen | None) -> None:
        """While work is outdated, Formgrader still shows its last run, so the rows stay as they are."""
        student, db = standing.student, self.record.db
        if standing.run is None or student.startswith(GROUP):
            return
        wanted = rows_for(standing, has_due_date=self._terms.due is not None)
        if wanted != rows and self.rows.exists:
            add_student(db, student, standing.name)
            is_exact = self.rows.write(student, wanted, rows)
            rows = wanted if is_exact else self.rows.read([student])[student]
        if rows and (shown := noticing.shown_with(rows, standing)) != seen:
            noticing.write_seen(db, self.assignment, student, shown)

    def _derive(self, student: str) -> StudentGrade | None:
        roster = self._teams.roster
        if student in roster.dropped:
            return None
        name = roster.people[student].name if student in roster.people else ""
        return derive(self._terms, student, self._facts_of(student), name, self._teams.group_of(student))

    def _facts_of(self, student: str) -> list[Fact]:
        facts = {fact.id: fact for each in self._teams.pooled(student) for fact in self._facts.get(each, ())}
        # A person's extension takes the place of their earlier one, under whichever id it was given.
        return [
            replace(fact, student=self._teams.id_of(fact.student)) if isinstance(fact, Extension) else fact
            for _, fact in sorted(facts.items())
        ]

    def _with_team(self, fact: Fact) -> Fact:
        """So that a mark on a group's work stays with it when a member leaves."""
        is_markers = fact.student and isinstance(fact, Mark | Comment | Settled | Flag)
        team = self.teams.team(fact.student) if is_markers else []
        return replace(fact, team=tuple(team)) if len(team) > 1 else fact

    def _touched_by(self, fact: Fact) -> list[str]:
        return [""] if isinstance(fact, _ON_TEAMS) else self._teams.team(fact.student)

    def _definition(self) -> Defined | None:
        """The one of today's source. Failing that the latest, as for a source that is being edited."""
        known = [fact for fact in self._facts[""] if isinstance(fact, Defined)]
        return max(known, key=lambda fact: (fact.digest == self._digest, fact.id), default=None)

    @cached_property
    def _terms(self) -> Terms:
        facts, defined = self._facts[""], self._definition()
        questions = defined.questions if defined else self.rows.questions()
        items = {
            (moved(questions, fact.cell), fact.key): fact for fact in facts if isinstance(fact, RubricItem)
        }
        due = next((fact for fact in reversed(facts) if isinstance(fact, Due)), Due(time=None))
        return Terms(
            assignment=self.assignment,
            digest=self._digest or (defined.digest if defined else ""),
            questions=questions,
            due=due.time,
            lms_zone=self.course.settings.time_zone or due.zone,
            policy=self._policy,
            rubric={key: item for key, item in items.items() if not item.removed},
            undone=frozenset(undone(facts)),
            settled=frozenset((fact.kind, fact.subject) for fact in facts if isinstance(fact, Settled)),
        )

    @cached_property
    def _teams(self) -> Teams:
        members = [fact for facts in self._facts.values() for fact in facts if isinstance(fact, Member)]
        return Teams(read_roster(self.record), self.assignment, sorted(members, key=lambda fact: fact.id))

    @contextmanager
    def _caught_up(self) -> Iterator[None]:
        with self.record.transaction():
            self._read_new_facts()
            yield

    def _read_new_facts(self) -> None:
        facts = self.record.read(self.assignment, since=self._last.id if self._last else 0)
        if self._last and (not facts or facts.pop(0) != self._last):  # Rolled back, or restored meanwhile.
            self._facts.clear()
            self._forget("_terms", "_teams")
            facts, self._last = self.record.read(self.assignment), None
        for fact in facts:
            for student in {fact.student, *fact.team}:
                self._facts[student].append(fact)
            self._last = fact
            if not fact.student:
                self._forget("_terms")
            if isinstance(fact, _ON_TEAMS):
                self._forget("_teams")

    def _forget(self, *names: str) -> None:
        for name in names:
            self.__dict__.pop(name, None)
