"""The true grades, in fractions. It follows the rules of a syllabus, and has none of the grader's code."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction

from tests.lms.sites import Student
from tests.record.paper import Paper, Question, Work, merit

DAY = timedelta(days=1)
EXAM, EXAM_POINTS = "exam", 50
LETTERS = {"A": 90, "B": 75, "C": 50, "D": 25, "F": 0}


@dataclass(frozen=True)
class Syllabus:
    late_percent_per_day: int = 0
    grace_minutes: int = 0
    cutoff_days: int | None = None
    slip_days: int = 0
    homework_weight: int = 60
    drop_lowest: int = 0


@dataclass(eq=False)
class HandIn:
    sent: datetime  # The last one sent counts.
    time: datetime  # Its lateness goes by this. It differs only where the teacher put an earlier file back.
    owners: tuple[Student, ...]
    work: Work | None  # None if the file is cut off.
    file: bytes
    is_in_lms: bool = True
    is_draft: bool = False  # Until the teacher accepts it.


@dataclass(eq=False)
class Assignment:
    name: str
    due: datetime
    paper: Paper
    hand_ins: list[HandIn] = field(default_factory=list)
    extensions: dict[Student, int] = field(default_factory=dict)
    own_deadlines: list[tuple[datetime, Student, datetime]] = field(default_factory=list)  # Set in the LMS.
    excused: set[Student] = field(default_factory=set)
    kept: dict[Student, tuple] = field(
        default_factory=dict
    )  # The LMS's grade, its share, and the work by then.
    overrides: dict[object, Fraction] = field(default_factory=dict)  # By `tested`.
    # What happened in the LMS is true of the course once the teacher has graded a download that shows it.
    hand_ins_until: datetime = datetime.min
    deadlines_until: datetime = datetime.min

    def handed_in(self, student: Student | None = None) -> list[HandIn]:
        return [
            hand_in
            for hand_in in self.hand_ins
            if student in (None, *hand_in.owners)
            and (hand_in.sent <= self.hand_ins_until or not hand_in.is_in_lms)
        ]

    def tested(self, test: Question, work: Work) -> object:
        """What an override is about: this version of the test, and the code above it."""
        return test.key, test.meaning, work.code[: self.paper.tests.index(test) + 1]

    def share(self, question: Question, work: Work) -> Fraction:
        if question in self.paper.written:
            return merit(question, work.points_made[question.key])
        quality = work.code[self.paper.tests.index(question)][0]
        passes = quality == "right" or (quality == "positive" and question.meaning % 2 == 0)
        return self.overrides.get(self.tested(question, work), Fraction(passes))

    def questions(self, tests_only: bool = False) -> Sequence[Question]:
        return self.paper.tests if tests_only else (*self.paper.tests, *self.paper.written)

    def most(self, tests_only: bool = False) -> int:
        return sum(question.points for question in self.questions(tests_only))


@dataclass
class Truth:
    syllabus: Syllabus
    assignments: list[Assignment]
    students: list[Student]  # Without those who have left.
    accommodations: dict[Student, int] = field(default_factory=dict)
    exam: dict[Student, Fraction] = field(default_factory=dict)
    excused_from_exam: set[Student] = field(default_factory=set)

    def deadline(self, assignment: Assignment, team: Sequence[Student]) -> datetime:
        """The longest that any of them has."""
        days = [given.get(one, 0) for one in team for given in (assignment.extensions, self.accommodations)]
        own = {one: due for at, one, due in assignment.own_deadlines if at <= assignment.deadlines_until}
        return max(assignment.due + max(days) * DAY, *(own.get(one, assignment.due) for one in team))

    def days_late(self, assignment: Assignment, hand_in: HandIn) -> int | None:
        """None past the cut-off."""
        late, cutoff = hand_in.time - self.deadline(assignment, hand_in.owners), self.syllabus.cutoff_days
        if late <= timedelta(minutes=self.syllabus.grace_minutes):
            return 0
        if cutoff is not None and late > cutoff * DAY:
            return None
        return math.ceil(Fraction(late // timedelta(seconds=1), 86_400))

    def counted(self, assignment: Assignment, student: Student) -> HandIn | None:
        own = assignment.handed_in(student)
        in_time = [hand_in for hand_in in own if self.days_late(assignment, hand_in) is not None]
        return max(in_time or own, key=lambda hand_in: hand_in.sent, default=None)

    def is_kept(self, assignment: Assignment, student: Student) -> bool:
        return student in assignment.kept and assignment.kept[student][2] is self.counted(assignment, student)

    def days_charged(self, assignment: Assignment, student: Student) -> int:
        left, charged = self.syllabus.slip_days, {}
        for other in sorted(self.assignments, key=lambda one: one.due):
            hand_in = None if student in other.excused else self.counted(other, student)
            days = (hand_in and self.days_late(other, hand_in)) or 0
            charged[other], left = max(days - left, 0), max(left - days, 0)
        return charged[assignment]

    def score(self, assignment: Assignment, student: Student, tests_only: bool = False) -> Fraction | None:
        """None where there is no grade to give: the work is missing, excused, unreadable or a draft."""
        hand_in = self.counted(assignment, student)
        if hand_in is None or student in assignment.excused:
            return None
        if self.days_late(assignment, hand_in) is None:
            return Fraction(0)
        if hand_in.work is None or hand_in.is_draft:
            return None
        questions = assignment.questions(tests_only)
        earned = sum(assignment.share(question, hand_in.work) * question.points for question in questions)
        rate = Fraction(self.syllabus.late_percent_per_day, 100)
        return max(earned - rate * self.days_charged(assignment, student) * assignment.most(tests_only), 0)

    def final(
        self, student: Student, now: datetime, teams: Mapping[Assignment, Sequence[Student]]
    ) -> dict[str, Fraction | str] | None:
        """Each category, the percentage and the letter; None if they must be withheld."""
        homework = []
        for assignment in self.assignments:
            hand_in = self.counted(assignment, student)
            if student in assignment.excused:
                continue
            if self.is_kept(assignment, student):
                homework.append(100 * assignment.kept[student][1])
            elif hand_in:
                if (score := self.score(assignment, student)) is None:
                    return None
                homework.append(100 * Fraction(score) / assignment.most())
            elif now > self.deadline(assignment, teams[assignment]):
                if not any(assignment.handed_in(one) for one in self.students):
                    return None
                homework.append(Fraction(0))
        kept = sorted(homework)[min(self.syllabus.drop_lowest, len(homework) - 1) :]
        means = {"Homework": sum(kept) / len(kept)} if kept else {}
        if student not in self.excused_from_exam:
            if student not in self.exam:  # It has no due date.
                return None
            means["Exam"] = 100 * self.exam[student] / EXAM_POINTS
        if not means:
            return None
        weights = {"Homework": self.syllabus.homework_weight, "Exam": 100 - self.syllabus.homework_weight}
        percent = sum(weights[name] * means[name] for name in means) / sum(weights[name] for name in means)
        letter = next(letter for letter, lowest in LETTERS.items() if percent >= lowest)
        return {**means, "percent": percent, "letter": letter}
