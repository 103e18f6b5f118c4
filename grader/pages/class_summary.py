"""How a class did, in numbers."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.course.people import Person
from grader.engine.results import Cell
from grader.lms.entries import Entry
from grader.messages import tr
from grader.pages.verdicts import WAITING, ShownScore, exercise_name
from grader.record.facts import Question

_MOST_BARS, _MOST_WEAKEST = 20, 10
_SYNTAX_ERROR, _TIMEOUT = "syntax-error", "timeout"  # The engine's names for them, as mistakes.


@dataclass(frozen=True)
class Spread:
    is_autograded: bool  # The scores leave out whatever a person marks, and late penalties.
    scores: Sequence[tuple[Person, float]]  # The lowest first.
    most: float

    @property
    def median(self) -> float:
        return statistics.median(score for _, score in self.scores)

    @property
    def mean(self) -> float:
        return statistics.mean(score for _, score in self.scores)

    @property
    def weakest(self) -> list[tuple[Person, float]]:
        """The lowest of those below the median. A tie is not cut, unless it is with half the class."""
        median = self.median
        below = [(person, score) for person, score in self.scores if score < median]
        return [(person, score) for person, score in below if score <= below[:_MOST_WEAKEST][-1][1]]

    @property
    def bars(self) -> list[tuple[int, int]]:
        """The least score of each bar, and the number of students from there to the next."""
        top = max(self.most, self.scores[-1][1])
        step = math.ceil(top / _MOST_BARS) or 1
        counts = Counter(int(round(max(score, 0), 6) // step) for _, score in self.scores)
        return [(place * step, counts[place]) for place in range(int(round(top, 6) // step) + 1)]


@dataclass(frozen=True)
class PassCount:
    """How many students are in each state on one exercise."""

    cell: Cell
    exercise: str
    states: Counter[str]

    @property
    def pass_rate(self) -> float | None:
        """None until all are marked: the blank answers, which need no marker, would stand for the class."""
        return None if self.states[WAITING] else self.states["right"] / self.states.total()


@dataclass(frozen=True)
class Loss:
    """Points that the class lost to one named mistake, or else in one exercise."""

    explanation: str
    exercises: Sequence[str]
    students: Sequence[Person]
    points: float


@dataclass(frozen=True)
class Summary:
    entries: Sequence[Entry]
    spread: Spread
    tallies: Sequence[PassCount]
    losses: Sequence[Loss]  # The largest first.
    syntax_errors: Sequence[Person]
    timeouts: Sequence[Person]

    @property
    def handed_in(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.grade]

    @property
    def outdated(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.grade and not entry.grade.run]


def summarise(entries: Sequence[Entry], questions: Sequence[Question]) -> Summary:
    labels = _labels(questions)
    states: dict[Cell, Counter[str]] = {cell: Counter() for cell in labels}
    cases: dict[tuple[str, Cell | None], list[tuple[Cell, Person, float]]] = defaultdict(list)
    stopped: dict[str, set[Person]] = {_SYNTAX_ERROR: set(), _TIMEOUT: set()}
    for person, verdict in _verdicts(entries):
        question, result = verdict.score.question, verdict.score.result
        states[question.cell][verdict.state] += 1
        if result and result.mistake in stopped:
            stopped[result.mistake].add(person)
        if verdict.points is not None and verdict.points < question.points and not question.is_extra:
            causes = _causes(verdict)
            for cause in causes:
                cases[cause].append((question.cell, person, (question.points - verdict.points) / len(causes)))
    losses = [
        Loss(
            explanation,
            [labels[cell] for cell, _ in Counter(cell for cell, _, _ in found).most_common()],
            _by_id({person for _, person, _ in found}),
            sum(lost for _, _, lost in found),
        )
        for (explanation, _), found in cases.items()
    ]
    return Summary(
        entries,
        spread(entries),
        [PassCount(cell, labels[cell], counts) for cell, counts in states.items() if counts],
        sorted(losses, key=lambda loss: (-round(loss.points, 6), loss.exercises, loss.explanation)),
        _by_id(stopped[_SYNTAX_ERROR]),
        _by_id(stopped[_TIMEOUT]),
    )


def spread(entries: Sequence[Entry]) -> Spread:
    """Totals once the marking is done. Until then they would count an unmarked answer as nothing."""
    is_autograded = any(entry.status == "needs_marking" and entry.auto_max for entry in entries)
    scores = [(entry.person, entry.auto_score if is_autograded else entry.score) for entry in entries]
    return Spread(
        is_autograded,
        sorted(((who, score) for who, score in scores if score is not None), key=lambda pair: pair[1]),
        max((entry.auto_max if is_autograded else entry.max_score for entry in entries), default=0),
    )


def _causes(verdict: ShownScore) -> list[tuple[str, Cell | None]]:
    """What cost the points. A named mistake is one cause in whichever exercise it is made."""
    result, cell = verdict.score.result, verdict.score.question.cell
    named = [
        cause for cause in (result.causes if result else ()) if cause.id not in (_SYNTAX_ERROR, _TIMEOUT)
    ]
    if named:
        return [(str(cause.why) or cause.id, None) for cause in named]
    if verdict.state == "not attempted":
        return [(tr("Not attempted."), None)]
    return [(tr("Wrong, with no mistake named.") if result else tr("Marked down by hand."), cell)]


def _verdicts(entries: Sequence[Entry]) -> Iterator[tuple[Person, ShownScore]]:
    """Unreadable and outdated work says nothing of what the class can do."""
    for entry in entries:
        if (grade := entry.grade) and grade.run and grade.status != "unreadable":
            doubted = {reason.cell for reason in grade.reasons}
            for score in grade.graded_scores:
                yield entry.person, ShownScore(score, score.question.cell in doubted)


def _labels(questions: Sequence[Question]) -> dict[Cell, str]:
    cells = [question.cell for question in questions if question.kind != "code"]
    is_one_notebook = len({notebook for notebook, _ in cells}) == 1
    return {
        cell: exercise_name(cell[1]) if is_one_notebook else f"{cell[0]}: {exercise_name(cell[1])}"
        for cell in cells
    }


def _by_id(people: set[Person]) -> list[Person]:
    return sorted(people, key=lambda person: person.student)
