"""Scores a notebook as the teacher will: through the engine, in a clean kernel, on a copy of its folder."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode, from_dict

from grader.engine.answers import read_work
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec
from grader.engine.task import perform, working_folder
from grader.errors import UsageError
from grader.messages import tr
from grader.notebook.cells import (
    checked_name,
    first_words,
    grading,
    is_answer,
    is_demo,
    is_extra_credit,
    is_test,
    is_unwritten,
)
from grader.runner import Outcome, Runner, RunnerError, Step
from grader.student.confinement import kernels_to_validate
from grader.student.local_spec import prepare
from grader.student.scorecard import ExerciseScore, Scorecard

_HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)


def score_notebook(file: Path, cell_seconds: float) -> Scorecard:
    """The card has no rows if the notebook has nothing to check."""
    spec, task, name, warnings = prepare(file, cell_seconds)
    if not any(notebook == name for notebook, _ in spec.tests):
        return Scorecard(file)
    try:
        with kernels_to_validate(file, spec) as kernels:
            graded = perform(spec, task, kernels)
    except RunnerError as error:
        doubt = tr(
            "Is a file in {folder} named like a library, such as torch.py?", folder=file.parent.resolve()
        )
        raise _no_score(file, f"{str(error).rstrip('.')}. {doubt}") from error
    extra = {grading(cell).get("grade_id") for cell in spec.notebooks[name].cells if is_extra_credit(cell)}
    rows = []
    for result in (result for result in graded.cells if result.notebook == name):
        if result.state == "not graded":
            raise _no_score(file, result.message)
        row = ExerciseScore(
            spec.checks.get((name, result.grade_id), result.grade_id),
            result.state,
            result.score or 0,
            result.max_score,
            "" if result.state == "not attempted" else result.message,
            stopped=result.mistake == "timeout",
            extra=result.grade_id in extra,
        )
        rows.append(row)
    return Scorecard(file, tuple(rows), (*warnings, *_warnings(spec, name, graded, rows)))


def run_cells(file: Path, steps: Sequence[Step], cell_seconds: float) -> list[Outcome]:
    """Runs these in a clean kernel, among the files that `score_notebook` gives the notebook."""
    spec, task, _, _ = prepare(file, cell_seconds)
    work = {name: repaired for name, (_, repaired) in read_work(spec, task).items()}
    try:
        with (
            kernels_to_validate(file, spec) as kernels,
            Runner(kernels, working_folder(spec, task, work), spec.limits) as runner,
        ):
            return runner.run(steps)
    except RunnerError as error:
        raise UsageError(tr("{file} could not be run. {error}", file=file, error=error)) from error


def _no_score(file: Path, cause: str) -> UsageError:
    return UsageError(tr("{file} has no score: {cause}", file=file, cause=cause))


def _warnings(spec: GradingSpec, name: str, graded: Graded, rows: Sequence[ExerciseScore]) -> Iterator[str]:
    yield from (note.text for note in graded.notes if not note.private)
    cells = from_dict(json.loads(graded.notebooks[name])["cells"])
    explained = {line.params.get("cell") for result in graded.cells for line in result.lines}
    for cell in cells:
        errors: list[Mapping[str, str]] = [output for output in cell.get("outputs", ()) if "ename" in output]
        if errors and not (is_test(cell) or is_demo(cell) or checked_name(cell.source)):
            error, value = errors[0]["ename"], errors[0]["evalue"]
            told = is_answer(cell) and f"`{grading(cell)['grade_id']}`" in explained
            if error not in ("NotImplementedError", "CheckFailed", "Failed") and not told:
                trouble = textwrap.shorten(f"{error}: {value}", 200)
                yield tr("The cell {cell} failed. {error}", cell=first_words(cell.source), error=trouble)
    if untouched := [row.name for row in rows if row.state == "not attempted"]:
        yield tr("Not attempted: {exercises}.", exercises=", ".join(untouched))
    yield from _empty_answers(cells)
    if any(test not in spec.checks for test in spec.tests):
        yield tr("The teacher's copy of a plain test cell may hold hidden tests, which cannot be run here.")


def _empty_answers(cells: Sequence[NotebookNode]) -> Iterator[str]:
    """With the heading above each: a learner sees headings in the notebook, and ids only in the feedback."""
    place = ""
    for cell in cells:
        if is_unwritten(cell):
            if name := grading(cell).get("grade_id"):
                yield tr("Your written answer `{name}` is still empty.", name=name) + place
            else:
                yield tr("A written answer is still empty.") + place
        elif cell.cell_type == "markdown" and not is_answer(cell):
            for heading in _HEADING.findall(cell.source):
                place = " " + tr('It is under "{heading}".', heading=heading)
