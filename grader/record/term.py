"""The whole term: each student's outcome in each assignment, and their final grade."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from grader.course.folder import names_fitting
from grader.course.people import Directory, Person
from grader.course.settings import Category, in_two_categories, setting_error
from grader.errors import UsageError
from grader.layout import CONFIG_FILE
from grader.messages import QUOTED, Message, tr
from grader.record import grades
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record, now
from grader.record.doubts import doubts_about_missing, doubts_about_name, listed_twice
from grader.record.facts import HandIn, Scored
from grader.record.in_lms import read_in_lms
from grader.record.lateness import OwnDeadline, days_after
from grader.record.policy import Final, State, WorkResult, final_grade, missing_work
from grader.record.roster import Roster, by_id, read_roster
from grader.submissions.zones import ZONES_APART


@dataclass(frozen=True)
class TermGrade(Final):
    person: Person
    work: Mapping[str, WorkResult]  # By assignment.
    slip_days_left: int

    def having(self, *states: State) -> tuple[str, ...]:
        return tuple(name for name, outcome in self.work.items() if outcome.state in states)


class Term:
    """It may be kept for long, and catches up by itself. One student costs the same in any class."""

    def __init__(self, record: Record) -> None:
        self.record, self.course = record, record.course
        self._assignments: dict[str, AssignmentRecord] = {}

    @property
    def names(self) -> list[str]:
        """Of the assignments that have a source, any work, or scores from elsewhere."""
        return sorted({*self.course.assignments(), *self._with_work()})

    @property
    def roster(self) -> Roster:
        return read_roster(self.record)

    def of(self, assignment: str) -> AssignmentRecord:
        return self._assignments.get(assignment) or AssignmentRecord(
            self.record, assignment, self._assignments
        )

    def deadline(self, assignment: str, student: str) -> datetime | None:
        """The student's own, with any extension or accommodation, be it given here or in the LMS."""
        terms, timing = self.of(assignment).terms, self.of(assignment).timing(student)
        if not terms.due:
            return None
        own = timing.own_deadline
        return max(
            days_after(terms.due, timing.extension, terms.lms_zone), (not own.doubt and own.due) or terms.due
        )

    def slip_days_left(self, student: str) -> int:
        if not (names := self._with_work()):
            return self.course.settings.slip_days
        record = self.of(min(names))
        return record.terms.policy.slip_days and record.slip_days_left(student, is_whole_term=True)[0]

    def categories(self) -> dict[str, Category]:
        """With the assignments' whole names. A name that fits none stays, as work that is yet to come."""
        found: dict[str, Category] = {}
        homes: dict[str, str] = {}
        known, file = self.names, self.course.root / CONFIG_FILE
        for title, category in self.course.settings.categories.items():
            names = []
            for given in category.assignments:
                name, *others = names_fitting(given, known) or [given]
                if others:
                    problem = Message.of(
                        "Several assignments begin with {name!r}: {known}. Write the whole name; or, if one "
                        "was renamed, run `grader rename OLD NEW`.",
                        name=given,
                        known=", ".join([name, *others]),
                    )
                    raise setting_error(file, "categories", problem, given)
                if name in homes:
                    raise setting_error(
                        file, "categories", in_two_categories(name, homes[name], title), given
                    )
                homes[name] = title
                names.append(name)
            found[title] = replace(category, assignments=tuple(names))
        return found

    def require_categories(self) -> dict[str, Category]:
        """Final grades need a category for all work."""
        if not (categories := self.categories()):
            raise UsageError(tr("Final grades need c.Grader.categories in {file}.", file=CONFIG_FILE))
        if loose := self._with_work().difference(*(one.assignments for one in categories.values())):
            problem = Message.of(
                "c.Grader.categories lacks {names}, in which there is work. A category may have the "
                "weight 0.",
                names=", ".join(sorted(loose)),
            )
            raise setting_error(self.course.root / CONFIG_FILE, "categories", problem)
        return categories

    def grades(
        self,
        names: Sequence[str] | None = None,
        tests_only: bool = False,
        students: Sequence[str] | None = None,
    ) -> list[TermGrade]:
        """Of everyone who is not dropped, or of these students; in all assignments, or in these."""
        with self.record.held():
            roster, categories, letters = self.roster, self.categories(), self.course.settings.letters
            awaited = {name for category in categories.values() for name in category.assignments}
            people = by_id(
                {roster.people[one] for one in students or roster.people if one not in roster.dropped}
            )
            columns = {
                name: self._outcomes(name, people, tests_only)
                for name in names or sorted({*self.names, *awaited})
            }
            found = []
            for row, person in enumerate(people):
                work = {name: outcomes[row] for name, outcomes in columns.items()}
                final, left = final_grade(categories, letters, work), self.slip_days_left(person.student)
                found.append(TermGrade(**vars(final), person=person, work=work, slip_days_left=left))
            return found

    def _with_work(self) -> set[str]:
        return self.record.ledger.assignments_with(HandIn) | self.record.ledger.assignments_with(Scored)

    def _outcomes(self, name: str, people: Sequence[Person], tests_only: bool) -> list[WorkResult]:
        record, roster, ledger = self.of(name), self.roster, self.record.ledger
        terms, teams, moment = record.terms, record.teams, now()
        scores = {teams.id_of(fact.student): fact for fact in ledger.standing(Scored, name)}
        out_of = max((fact.out_of for fact in scores.values()), default=terms.most(tests_only))

        @cache
        def has_work() -> bool:
            """Whether anyone who is still in the class has any."""
            return bool(scores) or any(teams.keys_of(one) for one in roster.people.keys() - roster.dropped)

        @cache
        def doubts() -> tuple[Message | None, Directory]:
            """Why any missing work is in doubt, and those whose work is under an id that is on no list."""
            strangers = (
                [] if roster.listed else [p for p in roster.unlisted if name in roster.work[p.student]]
            )
            return next((doubt.message for doubt in doubts_about_missing(record)), None), Directory(strangers)

        def outcome(person: Person) -> WorkResult:
            student = teams.id_of(person.student)
            if doubles := roster.doubles_of(student):
                return WorkResult("withheld", out_of, why=listed_twice(student, doubles[0]))
            grade = record.grade_of(student)
            if grade.is_excused if grade else record.is_excused(student):
                return WorkResult("excused", out_of)
            in_lms = read_in_lms(record, student, grade)
            if in_lms.doubt:
                return WorkResult("withheld", out_of, why=in_lms.doubt)
            if in_lms.points is not None and not tests_only:
                return WorkResult("graded", terms.most(), in_lms.points)
            if student in scores:
                return WorkResult("graded", scores[student].out_of, scores[student].score)
            if grade:
                grade = grades.tests_only(terms, grade) if tests_only else grade
                if grade.score is None:
                    return WorkResult(
                        "withheld", out_of, None, QUOTED(text=grade.why), grade.lateness.is_late
                    )
                return WorkResult("graded", grade.max_score, grade.score, None, grade.lateness.is_late)
            if renamed := next(doubts_about_name(terms), None):
                return WorkResult("withheld", out_of, why=renamed.message)
            if not (name in self._with_work() or record.has_source):
                return WorkResult(
                    "withheld",
                    out_of,
                    why=Message.of(
                        "Nothing is known of {name} yet. Run `grader scores {name} FILE --max N`.",
                        name=name,
                    ),
                )
            doubt, strangers = doubts()
            # Without a class list, Moodle's numbers make another person of a student in each assignment.
            if strangers.with_name_of(Person(name=person.name)) or (person.participants and not person.name):
                doubt = Message.of("Their work may lie under another id. `grader roster FILE` joins ids.")
            own = record.timing(student).own_deadline if terms.worksheets else OwnDeadline()
            if own.doubt and (not own.due or moment < own.due + ZONES_APART):
                doubt = own.doubt
            return missing_work(name, out_of, self.deadline(name, student), moment, has_work(), doubt)

        return [outcome(person) for person in people]
