"""A class through the engine, with the teacher's solution as the proof that the tests can pass here."""

import logging
from collections.abc import Generator, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain

from grader.engine.brief import Brief, Task, points_by_test
from grader.engine.pools import Pool, finished, local_pool
from grader.engine.results import Cell, CellResult, Graded
from grader.errors import UsageError
from grader.notebook.notes import Note

_log = logging.getLogger(__name__)


def score_class(
    brief: Brief, solution: Task, tasks: Iterable[Task], jobs: int, scheduler: str | None = None
) -> Generator[Graded, None, None]:
    """Each task's result, as they finish. None is let through until the solution's own is known."""
    held, unsound, notices = [], None, {""}
    with _pool(brief, jobs, scheduler) as pool:
        for student, outcome in finished(pool, chain([solution], tasks)):
            graded = outcome if isinstance(outcome, Graded) else _after_fault(student, brief, outcome)
            if graded.notice not in notices:
                notices.add(graded.notice)
                _log.warning("%s", graded.notice)
            if student == solution.student:
                unsound = _unsound_tests(graded)
                for (_, test), message in unsound.items():
                    _log.warning("Your own solution fails %s here. %s", test, " ".join(message.split()))
            else:
                held.append(graded)
            while held and unsound is not None:
                yield _without_unsound(held.pop(0), unsound)


def _after_fault(student: str, brief: Brief, error: BaseException) -> Graded:
    cells = [
        CellResult(*cell, "not graded", None, most) for cell, most in points_by_test(brief.notebooks).items()
    ]
    cause = f"The grader failed on this submission, so it has no score yet: {type(error).__name__}: {error}"
    return Graded(student, tuple(cells), (Note(cause, True),))


def _unsound_tests(solution: Graded) -> dict[Cell, str]:
    """The tests that the teacher's own solution fails here: a missing library, a limit set too low."""
    return {
        (cell.notebook, cell.grade_id): cell.message
        for cell in solution.cells
        if cell.state == "wrong" and cell.max_score
    }


def _without_unsound(graded: Graded, unsound: Mapping[Cell, str]) -> Graded:
    why = "The teacher's solution fails this test too."
    cells = [
        CellResult(cell.notebook, cell.grade_id, "not graded", None, cell.max_score, why)
        if cell.state == "wrong" and (cell.notebook, cell.grade_id) in unsound
        else cell
        for cell in graded.cells
    ]
    return replace(graded, cells=tuple(cells))


def _pool(brief: Brief, jobs: int, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(brief, jobs)
    try:
        from grader.engine.cluster import cluster_pool
    except ImportError as error:
        raise UsageError(
            "--scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    return cluster_pool(brief, scheduler)
