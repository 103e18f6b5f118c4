"""One repaired notebook, in as many attempts as it takes to be sure that a lost point is the student's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode

from grader.engine import wordings
from grader.engine.attempt import Attempt, Job
from grader.engine.demos import excuse_scratch_cells, misses_a_demo
from grader.engine.earlier_errors import explain
from grader.engine.results import CellResult
from grader.engine.spec import is_skipped
from grader.notebook.notes import Note
from grader.notebook.repair import as_handed_in


@dataclass(frozen=True)
class Scored:
    attempt: Attempt
    notes: tuple[Note, ...]
    in_doubt: bool  # The machine may have stopped it, and so kept files from the next notebook.


def score_notebook(job: Job, notebook: NotebookNode, submitted: Mapping[str, Any], in_doubt: bool) -> Scored:
    # Demonstrations are a convention of courses with checks. Elsewhere every cell runs, as under nbgrader.
    with_demos = not job.spec.checks
    attempt = job.attempt(notebook, with_demos)
    if not with_demos and misses_a_demo(job, notebook, attempt):
        attempt = job.attempt(notebook, with_demos := True)
    doubtful: list[int] = []
    if (stopped := _stopped(attempt)) and not job.spec.for_learner:
        attempt = job.attempt(notebook, with_demos)
        doubtful = [at for at in _stopped(attempt) if at not in stopped or attempt.outcomes[at].doubtful]
    results, notes = explain(job, notebook, attempt)
    if not job.spec.checks:
        literal = as_handed_in(submitted, job.spec.notebooks[job.name])
        if _code(job, literal) != _code(job, notebook):
            notes += _undo_harm(job, literal, results)
    for place, result in results.items():
        if (in_doubt or (doubtful and place >= doubtful[0])) and result.state != "right":
            results[place] = result.withheld(wordings.MACHINE_BUSY())
        elif result.state == "recorded" and not job.spec.for_learner:
            results[place] = result.withheld(wordings.NO_PRIVATE_CHECK())
    outcomes = attempt.outcomes if with_demos else excuse_scratch_cells(job, notebook, attempt)
    return Scored(
        replace(attempt, outcomes=outcomes, results=results), tuple(notes), in_doubt or bool(doubtful)
    )


def _stopped(attempt: Attempt) -> list[int]:
    return [place for place, outcome in attempt.outcomes.items() if outcome.was_stopped]


def _code(job: Job, notebook: NotebookNode) -> list[str]:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [text for cell in cells if (text := cell.source.strip()) and not is_skipped(cell, job.spec.rules)]


def _undo_harm(job: Job, literal: NotebookNode, results: dict[int, CellResult]) -> list[Note]:
    """A repair can change what code does. No test may get less than from nbgrader, which makes none."""
    short = {each.grade_id: place for place, each in results.items() if each.state != "right"}
    raised = []
    for result in job.attempt(literal, with_demos=True).results.values() if short else ():
        if (place := short.get(result.grade_id)) is not None and (result.score or 0) > (
            results[place].score or 0
        ):
            results[place] = result
            raised.append(result.grade_id)
    return [Note(wordings.AS_HANDED_IN(tests=", ".join(raised)), kind="as-handed-in")] if raised else []
