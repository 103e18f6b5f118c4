"""One assignment's part of the record: the one way to read a grade, and the one way to change it."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from grader.course.people import Person
from grader.course.release import AssignmentSource
from grader.course.sources import assignment_digest, same_digests, shaping_files
from grader.engine.results import Cell
from grader.messages import Message
from grader.record import facts as kinds
from grader.record.database import Record
from grader.record.doubts import doubts_about_name, doubts_about_owner, former_names, unclaimed
from grader.record.facts import GROUP, Comment, Fact, HandIn, Mark, Member, Run, Stray
from grader.record.grades import StudentGrade, Timing, derive, settlements_in, time_work
from grader.record.handins import History
from grader.record.lateness import Policy, read_policy, with_slip_days
from grader.record.ledger import LedgerRow
from grader.record.questions import questions_in, wordings_in
from grader.record.roster import Roster, enrol, read_roster
from grader.record.sheet_facts import Adopted, Column, Exported, Sighted, Worksheet
from grader.record.teams import Teams
from grader.record.terms import Reason, Terms

_ON_EVERYONE = (kinds.Listed, kinds.Account, kinds.Drop, Member, kinds.Undone, kinds.Erased, kinds.Renamed)
_PERSONAL = (Exported, Adopted, Sighted, kinds.Scored)  # Not shared with a group.


class AssignmentRecord:
    """Reading takes no lock and writes nothing, and one student costs the same in any class.

    A student may be named by any of their ids.
    """

    def __init__(
        self, record: Record, assignment: str, term: "dict[str, AssignmentRecord] | None" = None
    ) -> None:
        self.record, self.course, self.assignment = record, record.course, assignment
        self._term = {} if term is None else term  # The other assignments, on which slip days are spent too.
        self._term[assignment] = self
        self._log: list[LedgerRow] = []
        self._read = 0  # How much of that log the cached properties know.
        self._unrun: tuple[int, object, dict[str, HandIn]] = -1, "", {}
        # What each folder in submitted/ showed at the last import, for the refresh that follows it.
        self.found_intact: dict[str, HandIn] = {}

    def look_at_source(self) -> None:
        """Call it in a long sitting: the teacher may have edited the assignment."""
        for other in self._term.values():
            other._forget("has_source", "_source", "_terms")

    @cached_property
    def has_source(self) -> bool:
        return any(self.course.source(self.assignment).glob("*.ipynb"))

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
        return read_roster(self.record)

    def facts_of(self, student: str) -> list[Fact]:
        """The student's own and their group's, in order, undone or not. For "", those about the class."""
        with self._caught_up():
            if student:
                return self._facts_of(student, with_undone=True)
            about = self.record.ledger.about
            return sorted([*about(self.assignment, ""), *about("", "")], key=lambda fact: fact.id)

    def timing(self, student: str) -> Timing:
        with self._caught_up():
            return self._timing(student, self._facts_of(student, with_runs=False))

    def history(self, student: str) -> History:
        return self.timing(student).history

    def is_excused(self, student: str) -> bool:
        return self.timing(student).is_excused

    def exports(self, student: str) -> list[Exported]:
        """The oldest first."""
        return [fact for fact in self.about_lms(student) if isinstance(fact, Exported)]

    def about_lms(self, student: str) -> list[Exported | Adopted | Sighted]:
        """What exports have found and decided about them, in order."""
        with self._caught_up():
            ledger, ids = self.record.ledger, self.roster.ids_of(student)
            facts = [fact for one in ids for fact in ledger.about(self.assignment, one)]
            found = [fact for fact in facts if isinstance(fact, Exported | Adopted | Sighted)]
            return sorted((f for f in found if f.intake not in ledger.undone), key=lambda fact: fact.id)

    def strays(self) -> list[Stray]:
        """The files that still belong to nobody."""
        with self._caught_up():
            return self._strays

    def grades(self, students: Collection[str] | None = None) -> list[StudentGrade]:
        """The grades of everyone who has handed in and is not dropped, by id; or of these among them."""
        with self._caught_up():
            ids = sorted(self._teams.everyone()) if students is None else map(self._teams.id_of, students)
            return [grade for student in ids if (grade := self._derive(student))]

    def grade_of(self, student: str) -> StudentGrade | None:
        return next(iter(self.grades([student])), None)

    def since(self, fact: int, known: Collection[int] = ()) -> set[str]:
        """Whose grade a later fact than this one may have changed, the `known` aside. "" is everyone."""
        with self._caught_up():
            news = self._log[bisect_right(self._log, fact, key=lambda entry: entry.id) :]
            return {student for entry in news if entry.id not in known for student in self._touched_by(entry)}

    def unrun(self) -> dict[str, HandIn]:
        """The hand-ins that count and have no run, the oldest first, each by one of its students."""
        with self._caught_up():
            last, source, found = self._unrun
            is_continued = source == self._source and 0 <= last <= self.record.ledger.last_id
            changed = self.since(last) if is_continued else {""}
            found = {} if "" in changed else {s: work for s, work in found.items() if s not in changed}
            grades = self.grades(None if "" in changed else changed)
            found |= {grade.student: grade.hand_in for grade in grades if grade.run is None}
            self._unrun = self.record.ledger.last_id, self._source, found
            by_key = {work.key: (student, work) for student, work in sorted(found.items(), reverse=True)}
            return dict(sorted(by_key.values(), key=lambda pair: pair[1].id))

    def slip_days_left(self, student: str, is_whole_term: bool = False) -> tuple[int, str]:
        """Before this assignment, and the name of any earlier one whose lateness is in doubt."""
        with self._caught_up():
            left, with_facts = self._policy.slip_days, self.record.ledger.assignments_with
            others = sorted(with_facts(kinds.Defined) - {self.assignment})
            doubtful = next((name for name in others if self._other(name).terms.maybe_was), "")
            names = with_facts(kinds.Due) | {self.assignment}
            term = [self._other(name) for name in names]
            for other in sorted(term, key=lambda one: (one.terms.due is None, one.terms.due, one.assignment)):
                if other is self and not is_whole_term:
                    break
                facts = other._facts_of(student, with_runs=False)
                timing = other._timing(student, facts)
                settlements = settlements_in(other._terms, facts)
                if left and not timing.is_excused:
                    if not all(doubt.is_settled_by(settlements) for doubt in timing.doubts):
                        doubtful = doubtful or other.assignment
                    left -= with_slip_days(timing.lateness, left).slip_days
            return left, doubtful

    def add(self, *facts: Fact) -> list[StudentGrade]:
        """Records them and nbgrader's rows in one transaction. Returns the grades that they touch."""
        with self.record.transaction(), self._caught_up():
            entries = [LedgerRow(0, self.assignment, fact.student, fact) for fact in facts]
            touched = {student for entry in entries for student in self._touched_by(entry)}
            students = None if "" in touched else sorted(touched)
            with self.record.mirror(self, students):
                self.append(facts)
            return self.grades(students)

    def append(self, facts: Iterable[Fact], is_found: bool = False) -> list[Fact]:
        """Leaves nbgrader's rows as they are."""
        with self.record.transaction():
            complete = [self._completed(fact) for fact in facts]
            for fact in complete:
                if isinstance(fact, HandIn | Member) and not fact.student.startswith(GROUP):
                    enrol(self.record, fact.student, Person(name=getattr(fact, "name", None) or ""))
            return [self.record.add(fact, self.assignment, is_found) for fact in complete]

    def define(self, source: AssignmentSource) -> None:
        """Makes the record say what the cells and their points are now. Marks stay."""
        if self.terms.digest != source.digest:
            self.look_at_source()
        known, questions = self.record.ledger.ever(kinds.Defined, self.assignment), questions_in(source)
        if not known or (known[-1].digest, known[-1].questions) != (source.digest, questions):
            instead_of = () if known else tuple(self.terms.maybe_was)
            self.append([kinds.Defined(digest=source.digest, questions=questions, instead_of=instead_of)])

    def _derive(self, student: str) -> StudentGrade | None:
        teams, roster, facts = self._teams, self._teams.roster, self._facts_of(student)
        timing = self._timing(student, facts)
        if student in roster.dropped or not (hand_in := timing.history.counted):
            return None
        doubts, slip_days = (
            [*doubts_about_owner(self, student, hand_in), *doubts_about_name(self._terms)],
            None,
        )
        if self._policy.slip_days and timing.lateness.days:
            slip_days, doubtful = self.slip_days_left(student)
            if doubtful and self._policy and not timing.lateness.is_cut_off:
                doubts.append(
                    Reason(
                        "slip-days",
                        Message.of(
                            "The slip days left for this depend on {assignment}. Settle its lateness first.",
                            assignment=doubtful,
                        ),
                    )
                )
        name = roster.people[student].name if student in roster.people else ""
        grade = derive(
            self._terms, student, facts, name, teams.group_behind(hand_in), doubts, slip_days, timing
        )
        # Until it is settled whether they belong to the group, they are shown apart from it.
        is_apart = grade and any(reason.kind == "regrouped" for reason in grade.reasons)
        return replace(grade, group="") if grade and is_apart else grade

    def _timing(self, student: str, facts: list[Fact]) -> Timing:
        teams, roster = self._teams, self._teams.roster
        participants = {
            (teams.id_of(one), roster.participants.get((roster.people[one], self.assignment), ""))
            for one in (teams.pooled(student) if self._terms.worksheets else ())
            if one in roster.people
        }
        return time_work(self._terms, teams.id_of(student), facts, sorted(participants))

    def _facts_of(self, student: str, with_runs: bool = True, with_undone: bool = False) -> list[Fact]:
        ledger, teams = self.record.ledger, self._teams
        ids, keys, own = teams.pooled(student), teams.keys_of(student), teams.roster.ids_of(student)
        found = [fact for one in ids for place in (self.assignment, "") for fact in ledger.about(place, one)]
        found += ledger.runs(self.assignment, ids) if with_runs else []
        # Those who were once in a group together, or were taken for each other, have other work too.
        works = {fact.work for fact in found if isinstance(fact, HandIn) and fact.key in keys}
        others = {f.work for f in found if isinstance(f, HandIn) and f.intake not in ledger.undone} - works
        answers: dict[bool, set[str]] = {True: set(), False: set()}
        for run in found if others else ():
            if isinstance(run, Run):
                answers[run.work in others] |= {answer for _, answer in run.answers}
        facts = []
        for _, fact in sorted({fact.id: fact for fact in found}.items()):
            if fact.intake in ledger.undone:
                facts += [fact] if with_undone else []
            elif isinstance(fact, HandIn):
                holder = teams.roster.holder_of(fact)
                if fact.key in keys:
                    team = teams.owners_of(fact)
                    is_same = (holder, team) == (fact.student, fact.team)
                    facts.append(fact if is_same else replace(fact, student=holder, team=team))
            elif isinstance(fact, Mark | Comment):
                facts += [fact] if fact.answer in answers[False] or fact.answer not in answers[True] else []
            elif isinstance(fact, kinds.Extension | kinds.Excused | kinds.Drop):
                if fact.student in own or not isinstance(fact, kinds.Excused):
                    facts.append(replace(fact, student=teams.id_of(fact.student)))
            elif fact.student in own or not isinstance(fact, _PERSONAL):
                facts.append(fact)
        return facts

    def _completed(self, fact: Fact) -> Fact:
        """With what a marker was shown, and with the group, so that a mark stays when a member leaves."""
        if isinstance(fact, Mark | Comment | kinds.RubricItem) and not fact.asked:
            fact = replace(fact, asked=self.terms.wordings.get(fact.cell, ""))
        if isinstance(fact, Mark) and not fact.result and (grade := self.grade_of(fact.student)):
            score = grade.scores.get(fact.cell)
            if score and score.question.kind == "test" and score.answer == fact.answer:
                fact = replace(fact, result=kinds.share_of(score.auto, score.question.points))
        is_markers = fact.student and isinstance(fact, Mark | Comment | kinds.Settled | kinds.Flag)
        team = self.teams.team(fact.student) if is_markers else []
        return replace(fact, team=tuple(team)) if len(team) > 1 else fact

    def _touched_by(self, entry: LedgerRow) -> list[str]:
        fact, teams = entry.fact, self._teams
        if isinstance(fact, kinds.Intake | kinds.Download | Exported | Sighted | Column):
            return []
        if isinstance(fact, _ON_EVERYONE) or (
            isinstance(fact, HandIn) and fact.student in teams.roster.contested
        ):
            return [""]
        if entry.assignment in (self.assignment, ""):
            if not entry.student or (
                isinstance(fact, HandIn) and self.record.ledger.ever(Stray, self.assignment)
            ):
                return [""] if not entry.student else [*teams.team(entry.student), *self._suspects()]
            return [*teams.team(entry.student), *teams.members(entry.student)]
        if not self._policy.slip_days or fact is None or isinstance(fact, Mark | Comment | kinds.Defined):
            return []
        if not entry.student:
            return [""]
        return [teams.id_of(student) for student in self._other(entry.assignment).teams.team(entry.student)]

    def _suspects(self) -> list[str]:
        strays = self.record.ledger.ever(Stray, self.assignment)
        return [self._teams.id_of(student) for stray in strays for student in stray.suspects]

    def _other(self, assignment: str) -> "AssignmentRecord":
        return self._term.get(assignment) or AssignmentRecord(self.record, assignment, self._term)

    @cached_property
    def _policy(self) -> Policy:
        return read_policy(self.course)

    @cached_property
    def _source(self) -> tuple[str, dict[Cell, str]]:
        """Its digest, and the wordings of its questions."""
        files = shaping_files(self.course, self.assignment) if self.has_source else {}
        return assignment_digest(files) if files else "", wordings_in(files)

    @cached_property
    def _terms(self) -> Terms:
        ledger, (digest, wordings) = self.record.ledger, self._source
        known = ledger.ever(kinds.Defined, self.assignment)
        digest = digest or (known[-1].digest if known else "")
        digests = same_digests(self.course, digest)
        # The one of today's source. Failing that the latest, as for a source that is being edited.
        defined = max(known, key=lambda fact: (fact.digest in digests, fact.id), default=None)
        first = {question.cell[1]: fact.id for fact in reversed(known) for question in fact.questions}
        questions = defined.questions if defined else ()
        due = next(reversed(ledger.standing(kinds.Due, self.assignment)), kinds.Due(time=None))
        settled = [fact for fact in ledger.standing(kinds.Settled, self.assignment) if not fact.student]
        terms = Terms(
            assignment=self.assignment,
            digest=digest,
            questions=questions,
            due=due.time,
            lms_zone=self._policy.zone or due.zone,
            policy=self._policy,
            rubric={},
            undone=ledger.undone,
            settled=settled,
            earlier_digests=digests,
            wordings=wordings,
            added_at={question.cell: first[question.cell[1]] for question in questions},
            columns={fact.lms: fact.heading for fact in ledger.standing(Column, self.assignment)},
            is_dated=bool(due.id),
            maybe_was=former_names(self.record, known, wordings, settled),
            worksheets=ledger.standing(Worksheet, self.assignment),
        )
        items = {(terms.cell_of(f), f.key): f for f in ledger.standing(kinds.RubricItem, self.assignment)}
        return replace(terms, rubric={key: item for key, item in items.items() if not item.removed})

    @cached_property
    def _teams(self) -> Teams:
        ledger = self.record.ledger
        facts: list[Member | HandIn] = [
            *ledger.standing(Member, self.assignment),
            *ledger.standing(HandIn, self.assignment),
        ]
        return Teams(read_roster(self.record), self.assignment, sorted(facts, key=lambda fact: fact.id))

    @cached_property
    def _strays(self) -> list[Stray]:
        return unclaimed(self.record.ledger, self._terms)

    @contextmanager
    def _caught_up(self) -> Iterator[None]:
        with self.record.held():
            ledger = self.record.ledger
            if ledger.log is not self._log:
                self._forget("_terms", "_teams", "_strays")
                self._log, self._read, self._unrun = ledger.log, len(ledger.log), (-1, "", {})
            if "_teams" in vars(self) and self._teams.roster is not ledger.roster:
                self._forget("_teams")
            news, self._read = self._log[self._read :], len(self._log)
            for _, assignment, student, fact in news:
                if isinstance(fact, kinds.Undone) or (assignment == self.assignment and not student):
                    self._forget("_terms", "_strays")
                elif isinstance(fact, HandIn) and assignment == self.assignment:
                    self._forget("_strays")
                    if "_teams" in vars(self):
                        self._teams.place(fact)
            yield

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)
