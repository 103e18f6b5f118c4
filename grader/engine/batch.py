"""A class through the engine, with the teacher's solution as the proof that the tests can pass here."""

import logging
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import replace
from itertools import chain

from grader.engine import wordings
from grader.engine.pools import finished, open_pool
from grader.engine.results import Cell, CellResult, Graded, not_graded
from grader.engine.spec import GradingSpec, Task, points_by_test
from grader.messages import tr
from grader.notebook.notes import Note

_log = logging.getLogger(__name__)


def score_class(
    spec: GradingSpec,
    solution: Task,
    tasks: Iterable[Task],
    jobs: int,
    scheduler: str | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> Generator[Graded, None, None]:
    """Each task's result, as they finish. None is let through until the solution's own is known.

    The first kernel takes seconds to warm up, and `meanwhile` is called in them.
    """
    held, shortfalls, notices = [], None, {""}
    with open_pool(jobs, scheduler) as pool:
        pool.prepare(spec)
        meanwhile()
        for student, outcome in finished(pool, spec, chain([solution], tasks)):
            graded = outcome if isinstance(outcome, Graded) else after_fault(student, spec, outcome)
            if graded.notice not in notices:
                notices.add(graded.notice)
                _log.warning("%s", graded.notice)
            if student == solution.student:
                shortfalls = shortfalls_of(graded)
            else:
                held.append(graded)
            while held and shortfalls is not None:
                yield where_sound(held.pop(0), shortfalls)


def after_fault(student: str, spec: GradingSpec, error: BaseException) -> Graded:
    cause = wordings.GRADER_FAILED(error=f"{type(error).__name__}: {error}")
    tests = points_by_test(spec.notebooks)
    return Graded(student, tuple(not_graded(cell, tests[cell], cause) for cell in tests))


def shortfalls_of(solution: Graded) -> dict[Cell, CellResult]:
    """The tests in which the teacher's own solution falls short here: a missing library, a low limit."""
    short = {(cell.notebook, cell.grade_id): cell for cell in solution.cells if cell.score != cell.max_score}
    causes: dict[tuple[bool, str], list[str]] = {}
    for cell in short.values():
        causes.setdefault((cell.score is None, " ".join(cell.message.split())), []).append(cell.grade_id)
    for (unrun, message), tests in causes.items():
        named = ", ".join(tests)
        if unrun:
            _log.warning(
                "%s %s", tr("Your own solution could not be run for {tests} here.", tests=named), message
            )
        else:
            _log.warning("%s %s", tr("Your own solution fails {tests} here.", tests=named), message)
    for note in solution.notes:
        if note.private:
            _log.warning("%s", note.text)
    return short


def where_sound(graded: Graded, shortfalls: Mapping[Cell, CellResult]) -> Graded:
    """Points that were earned stand. Points that were lost where the solution loses them prove nothing."""
    cells, partial = [], []
    for cell in graded.cells:
        solution = shortfalls.get((cell.notebook, cell.grade_id))
        is_blank = cell.state == "not attempted" and solution and solution.state in ("wrong", "partly right")
        if solution is None or cell.score is None or cell.score == cell.max_score or is_blank:
            cells.append(cell)
        elif solution.score is None:
            cells.append(cell.withheld(wordings.SOLUTION_NOT_RUN()))
        elif not solution.score:
            cells.append(cell.withheld(wordings.SOLUTION_FAILS()))
        else:
            cells.append(cell)
            partial.append(cell.grade_id)
    doubt = Note(wordings.SOLUTION_PARTLY(tests=", ".join(partial)), review=True, kind="unsound-test")
    return replace(graded, cells=tuple(cells), notes=(*graded.notes, doubt) if partial else graded.notes)
