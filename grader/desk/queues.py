"""A class's answers, by question. The index follows the record, so the next costs the same in any class."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from grader.desk.marks import given_in
from grader.engine.results import Cell
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP
from grader.record.grades import Score, StudentGrade


def _likeness(standing: StudentGrade, score: Score) -> str:
    """The same for answers that can be marked as one: equal ones, and code with the same named mistake."""
    if standing.hand_in.problem:
        return f"unreadable {standing.hand_in.key}"
    if score.result and score.result.mistake:
        return f"mistake {score.result.mistake} {score.auto}"
    return f"answer {score.answer} {score.auto}"


def is_waiting(standing: StudentGrade, score: Score) -> bool:
    """Whether it has no points, or a mark that is in doubt."""
    return score.points is None or any(reason.cell == score.question.cell for reason in standing.reasons)


class Queue:
    """One question's readable answers, each by its handle and in that order."""

    def __init__(self) -> None:
        self.handles: list[str] = []
        self.waiting: list[str] = []
        self.alike: dict[str, set[str]] = defaultdict(set)
        self.comments: Counter[str] = Counter()
        self.first_used: dict[str, int] = {}  # For each comment, the id of a fact.

    def add(self, handle: str, standing: StudentGrade, score: Score) -> None:
        insort(self.handles, handle)
        if is_waiting(standing, score):
            insort(self.waiting, handle)
        self.alike[_likeness(standing, score)].add(handle)
        if score.comment:
            text, fact = score.comment.text, score.comment.id
            self.comments[text] += 1
            self.first_used[text] = min(self.first_used.get(text, fact), fact)

    def remove(self, handle: str, standing: StudentGrade, score: Score) -> None:
        del self.handles[bisect_left(self.handles, handle)]
        if is_waiting(standing, score):
            del self.waiting[bisect_left(self.waiting, handle)]
        self.alike[_likeness(standing, score)].remove(handle)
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


class ClassWork:
    """One standing for each student or group, under a handle that gives no name away."""

    def __init__(self, book: AssignmentRecord, sign: Callable[..., str]) -> None:
        self.book, self._sign = book, sign
        self.standings: dict[str, StudentGrade] = {}
        self.queues: dict[Cell, Queue] = defaultdict(Queue)
        self._digest: str | None = None
        self._last_fact = 0

    def handle(self, standing: StudentGrade) -> str:
        owner = GROUP + standing.group if standing.group else standing.student
        return self._sign("handle", self.book.assignment, owner)[:12]

    def catch_up(self, everyone: bool = False) -> None:
        """A mark from Formgrader is no fact until it is noticed: by `fresh`, or here with `everyone`."""
        with self.book.record.transaction():
            last, digest = self.book.record.last_id(), self.book.terms.digest
            everyone |= digest != self._digest or last < self._last_fact
            changed = {""} if everyone else self.book.since(self._last_fact)
            found = self.book.standings(None if "" in changed else changed) if changed else []
            last = self.book.record.last_id() if "" in changed else last
        if "" in changed:
            self.standings.clear()
            self.queues.clear()
        self._put(found)
        self._digest, self._last_fact = digest, last

    def fresh(self, *handles: str) -> list[StudentGrade]:
        self._put(self.book.standings([self.standings[handle].student for handle in handles]))
        return [self.standings[handle] for handle in handles]

    def likeness(self, handle: str, cell: Cell) -> str:
        return _likeness(self.standings[handle], self.standings[handle].scores[cell])

    def peers(self, handle: str, cell: Cell) -> list[str]:
        """The others who can be marked with this one: alike, and so far marked alike."""
        alike = self.queues[cell].alike.get(self.likeness(handle, cell), set()) - {handle}
        given = given_in(self.standings[handle].scores[cell])
        return sorted(each for each in alike if given_in(self.standings[each].scores[cell]) == given)

    def in_review(self) -> list[str]:
        """Work that only waits to be graded again is not for a person."""
        return sorted(
            (
                handle
                for handle, standing in self.standings.items()
                if standing.run and standing.status in ("needs_review", "unreadable")
            ),
            key=lambda handle: self.standings[handle].student,
        )

    def _put(self, standings: Iterable[StudentGrade]) -> None:
        for standing in standings:
            handle = self.handle(standing)
            if old := self.standings.get(handle):
                for score in _queued(old):
                    self.queues[score.question.cell].remove(handle, old, score)
            self.standings[handle] = standing
            for score in _queued(standing):
                self.queues[score.question.cell].add(handle, standing, score)


def _queued(standing: StudentGrade) -> list[Score]:
    return standing.graded_scores if standing.run and not standing.hand_in.problem else []
