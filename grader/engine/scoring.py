"""One repaired notebook, in as many attempts as it takes to be sure that a lost point is the student's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from grader.engine import wordings
from grader.engine.attempt import Job, NotebookRun
from grader.engine.demos import excuse_scratch_cells, misses_a_demo
from grader.engine.earlier_errors import notes_on, with_earlier_errors
from grader.engine.privacy import fit_to_show, without_words
from grader.engine.results import CellResult
from grader.engine.signals import REACHED
from grader.engine.spec import is_skipped
from grader.notebook.notes import Note
from grader.notebook.repair import as_handed_in
from grader.runner import Folder, Outcome


@dataclass(frozen=True)
class Carried:
    """What one notebook of an assignment leaves to the next."""

    folder: Folder
    public_folder: Folder  # The very same, unless something private has come near `folder`.
    in_doubt: bool = False  # The machine may have stopped a notebook, and so kept files from the next.


@dataclass(frozen=True)
class ScoredNotebook:
    outcomes: Mapping[int, Outcome]
    results: Mapping[int, CellResult]
    notes: tuple[Note, ...]
    carried: Carried
    reached: tuple[str, ...]  # What tripped a wire; see tripwires.py.


def score_notebook(
    job: Job, notebook: NotebookNode, submitted: Mapping[str, Any], carried: Carried
) -> ScoredNotebook:
    # Demonstrations are a convention of courses with checks. Elsewhere every cell runs, as under nbgrader.
    with_demos = job.spec.with_demos or not job.spec.checks
    attempt = job.attempt(notebook, with_demos)
    if not with_demos and misses_a_demo(job, notebook, attempt):
        attempt = job.attempt(notebook, with_demos := True)
    doubtful: list[int] = []
    if (stopped := _stopped(attempt)) and not job.spec.for_learner:
        attempt = job.attempt(notebook, with_demos)
        doubtful = [at for at in _stopped(attempt) if at not in stopped or attempt.outcomes[at].doubtful]

    shown = fit_to_show(job, carried.public_folder, notebook, attempt, with_demos)
    is_public = shown is attempt
    results, notes = with_earlier_errors(notebook, shown), notes_on(job, notebook, attempt)
    if better := _better_as_handed_in(job, notebook, submitted, results):
        results |= {place: result if is_public else without_words(result) for place, result in better.items()}
        tests = ", ".join(result.grade_id for result in better.values())
        notes.append(Note(wordings.AS_HANDED_IN(tests=tests), kind="as-handed-in"))
    for place, result in results.items():
        if (carried.in_doubt or (doubtful and place >= doubtful[0])) and result.state != "right":
            results[place] = result.withheld(wordings.MACHINE_BUSY())
        elif result.state == "recorded" and not job.spec.for_learner:
            results[place] = result.withheld(wordings.NO_PRIVATE_CHECK())
        elif job.is_solution and result.state != "right" and not is_public:
            notes.append(
                Note(
                    wordings.PRIVATE_SAID(test=result.grade_id, text=attempt.results[place].message),
                    private=True,
                )
            )
    outcomes = shown.outcomes if with_demos else excuse_scratch_cells(job, notebook, shown)
    left = Carried(attempt.folder, shown.folder, carried.in_doubt or bool(doubtful))
    reached = (_reached(shown) or ("…",)) if _reached(attempt) else ()
    return ScoredNotebook(outcomes, results, tuple(notes), left, reached)


def _reached(attempt: NotebookRun) -> tuple[str, ...]:
    reports = [text for outcome in attempt.outcomes.values() for text in outcome.data]
    return tuple(text.removeprefix(REACHED)[:80] for text in reports if text.startswith(REACHED))


def _stopped(attempt: NotebookRun) -> list[int]:
    return [place for place, outcome in attempt.outcomes.items() if outcome.was_stopped]


def _code(job: Job, notebook: NotebookNode) -> list[str]:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [text for cell in cells if (text := cell.source.strip()) and not is_skipped(cell, job.spec.rules)]


def _better_as_handed_in(
    job: Job, notebook: NotebookNode, submitted: Mapping[str, Any], results: Mapping[int, CellResult]
) -> dict[int, CellResult]:
    """A repair can change what code does. No test may get less than from nbgrader, which makes none."""
    short = {result.grade_id: place for place, result in results.items() if result.state != "right"}
    if job.spec.checks or not short:
        return {}
    literal = as_handed_in(submitted, job.spec.notebooks[job.name])
    if _code(job, literal) == _code(job, notebook):
        return {}
    attempt = job.attempt(literal, with_demos=True)
    return {
        short[result.grade_id]: result
        for place, result in attempt.results.items()
        if result.grade_id in short
        and place not in attempt.repeated
        and (result.score or 0) > (results[short[result.grade_id]].score or 0)
    }
