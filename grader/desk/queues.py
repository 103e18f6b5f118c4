"""A class's answers, by question. The index follows the record, so the next costs the same in any class."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager

from grader.course.people import Person
from grader.desk.marks import fingerprint, given_in
from grader.desk.regrades import regrades_of
from grader.engine.results import Cell
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, RegradeRequest
from grader.record.grades import StudentGrade
from grader.record.scores import Score


def _likeness(grade: StudentGrade, score: Score) -> str:
    """The same for answers that can be marked as one: equal ones, and code with the same named mistake."""
    if grade.hand_in.problem:
        return f"unreadable {grade.hand_in.key}"
    if score.result and score.result.mistake:
        return f"mistakes {score.result.mistakes} {score.auto}"
    return f"answer {score.answer} {score.auto}"


def is_waiting(grade: StudentGrade, score: Score) -> bool:
    """Whether it has no points, or a mark that is in doubt."""
    return score.points is None or any(reason.cell == score.question.cell for reason in grade.reasons)


class Queue:
    """One question's readable answers, each by its handle and in that order."""

    def __init__(self) -> None:
        self.handles: list[str] = []
        self.waiting: list[str] = []
        self.alike: dict[str, set[str]] = defaultdict(set)
        self.comments: Counter[str] = Counter()
        self.first_used: dict[str, int] = {}  # For each comment, the id of a fact.

    def add(self, handle: str, grade: StudentGrade, score: Score) -> None:
        insort(self.handles, handle)
        if is_waiting(grade, score):
            insort(self.waiting, handle)
        self.alike[_likeness(grade, score)].add(handle)
        if score.comment:
            text, fact = score.comment.text, score.comment.id
            self.comments[text] += 1
            self.first_used[text] = min(self.first_used.get(text, fact), fact)

    def remove(self, handle: str, grade: StudentGrade, score: Score) -> None:
        del self.handles[bisect_left(self.handles, handle)]
        if is_waiting(grade, score):
            del self.waiting[bisect_left(self.waiting, handle)]
        self.alike[_likeness(grade, score)].remove(handle)
        if score.comment:
            self.comments[score.comment.text] -= 1

    def place(self, handle: str) -> int:
        """From 1."""
        return bisect_left(self.handles, handle) + 1

    def beside(self, handle: str, step: int) -> str:
        return self.handles[(self.place(handle) - 1 + step) % len(self.handles)] if self.handles else handle

    def waiting_after(self, handle: str) -> Iterator[str]:
        """Once round, ending with this one."""
        start, count = bisect_right(self.waiting, handle), len(self.waiting)
        return (self.waiting[(start + step) % count] for step in range(count))


def sections_of(person: Person) -> list[str]:
    """Canvas lists a student's several sections as `A, B, and C`."""
    return [name for name in re.split(r",? and |, ", person.section) if name]


def is_in_section(person: Person | None, section: str) -> bool:
    return not section or (person is not None and section in (person.section, *sections_of(person)))


class ClassWork:
    """One grade for each student or group of a section, under a handle that gives no name away."""

    def __init__(self, record: AssignmentRecord, section: str, sign: Callable[..., str]) -> None:
        self.record, self.section, self._sign = record, section, sign
        self.grades: dict[str, StudentGrade] = {}
        self.students: set[str] = set()
        self.queues: dict[Cell, Queue] = defaultdict(Queue)
        self._version = ""
        self._last_fact = 0

    @property
    def version(self) -> str:
        """A digest of the assignment with the wording of its questions, which outdates no run."""
        return fingerprint((self.record.terms.digest, self.record.terms.wordings))

    def transaction(self) -> AbstractContextManager[None]:
        return self.record.record.transaction()

    def handle(self, grade: StudentGrade) -> str:
        owner = GROUP + grade.group if grade.group else grade.student
        return self._sign("handle", self.record.assignment, owner)[:12]

    def catch_up(self) -> None:
        last, version = self.record.record.last_id(), self.version
        is_other = version != self._version or last < self._last_fact
        changed = {""} if is_other else self.record.since(self._last_fact)
        found = self.record.grades(None if "" in changed else changed) if changed else []
        if "" in changed:
            self.grades.clear()
            self.students.clear()
            self.queues.clear()
        people = self.record.roster.people if found else {}
        self._put(grade for grade in found if is_in_section(people.get(grade.student), self.section))
        self._version, self._last_fact = version, last

    def reworded(self) -> Counter[Cell]:
        """How many marks wait because their question was reworded."""
        reasons = (reason for grade in self.grades.values() for reason in grade.reasons)
        return Counter(reason.cell for reason in reasons if reason.kind == "reworded" and reason.cell)

    def requests(self) -> dict[str, list[RegradeRequest]]:
        """The requests for a regrade that have no reply, by handle."""
        found = defaultdict(list)
        for regrade in regrades_of(self.record):
            grade = None if regrade.reply else self.record.grade_of(regrade.request.student)
            if grade and (handle := self.handle(grade)) in self.grades:
                found[handle].append(regrade.request)
        return found

    def likeness(self, handle: str, cell: Cell) -> str:
        return _likeness(self.grades[handle], self.grades[handle].scores[cell])

    def peers(self, handle: str, cell: Cell) -> list[str]:
        """The others who can be marked with this one: alike, and so far marked alike."""
        alike = self.queues[cell].alike.get(self.likeness(handle, cell), set()) - {handle}
        given = given_in(self.grades[handle].scores[cell])
        return sorted(peer for peer in alike if given_in(self.grades[peer].scores[cell]) == given)

    def in_review(self) -> list[str]:
        """Work that only waits to be graded again is not for a person."""
        waiting = ("needs_review", "unreadable")
        doubted = {handle for handle, grade in self.grades.items() if grade.run and grade.status in waiting}
        return sorted(doubted | self.requests().keys(), key=lambda handle: self.grades[handle].student)

    def _put(self, grades: Iterable[StudentGrade]) -> None:
        for grade in grades:
            handle = self.handle(grade)
            if old := self.grades.get(handle):
                for score in _queued(old):
                    self.queues[score.question.cell].remove(handle, old, score)
            self.grades[handle] = grade
            self.students.add(grade.student)
            for score in _queued(grade):
                self.queues[score.question.cell].add(handle, grade, score)


def _queued(grade: StudentGrade) -> list[Score]:
    return grade.graded_scores if grade.run and not grade.hand_in.problem else []
