"""How a class did, in numbers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.engine.results import Cell
from grader.gradebook.standings import Standing
from grader.reports.export import Entry
from grader.reports.verdicts import Verdict, exercise_name


@dataclass(frozen=True)
class Spread:
    of: str
    scores: Sequence[float]
    most: float


@dataclass(frozen=True)
class Tally:
    """How many students are in each state on one exercise."""

    exercise: str
    states: Counter[str]

    @property
    def pass_rate(self) -> float | None:
        """None until all are marked: the blank answers, which need no marker, would stand for the class."""
        return None if self.states["awaiting a marker"] else self.states["right"] / self.states.total()


@dataclass(frozen=True)
class Misconception:
    explanation: str
    exercises: Sequence[str]
    students: Sequence[str]


def spread(entries: Sequence[Entry]) -> Spread:
    """Totals once the marking is done. Until then they would count an unmarked answer as nothing."""
    if any(entry.status == "needs_marking" for entry in entries) and entries[0].auto_max:
        scores = [entry.auto_score for entry in entries if entry.auto_score is not None]
        return Spread("Autograded points", scores, entries[0].auto_max)
    totals = [entry.score for entry in entries if entry.score is not None]
    return Spread("Total points", totals, max(entry.max_score for entry in entries))


def tallies(standings: Sequence[Standing], cells: Mapping[Cell, bool]) -> list[Tally]:
    """`cells` are the graded ones in the assignment's order, each with whether it is a test."""
    states: dict[Cell, Counter[str]] = {cell: Counter() for cell in cells}
    for standing in standings:
        for cell, verdict in _verdicts(standing, cells).items():
            states[cell][verdict.state] += 1
    return [Tally(_label(cell, cells), counts) for cell, counts in states.items() if counts]


def misconceptions(standings: Sequence[Standing], cells: Mapping[Cell, bool]) -> list[Misconception]:
    """The commonest first. A student who makes one mistake in two exercises counts once."""
    cases: dict[str, list[tuple[Cell, str]]] = defaultdict(list)
    for standing in standings:
        for cell, verdict in _verdicts(standing, cells).items():
            if (result := verdict.score.result) and result.mistake and verdict.state != "right":
                cases[result.misconception or result.mistake].append((cell, standing.student))
    found = [
        Misconception(
            explanation,
            [_label(cell, cells) for cell, _ in Counter(cell for cell, _ in each).most_common()],
            sorted({student for _, student in each}),
        )
        for explanation, each in cases.items()
    ]
    return sorted(found, key=lambda each: (-len(each.students), each.exercises, each.explanation))


def _verdicts(standing: Standing, cells: Mapping[Cell, bool]) -> dict[Cell, Verdict]:
    if standing.status == "unreadable":
        return {}
    return {cell: Verdict(standing.scores[cell]) for cell in cells if cell in standing.scores}


def _label(cell: Cell, cells: Mapping[Cell, bool]) -> str:
    notebook, grade_id = cell
    is_only_notebook = all(other == notebook for other, _ in cells)
    return exercise_name(grade_id) if is_only_notebook else f"{notebook}: {exercise_name(grade_id)}"
