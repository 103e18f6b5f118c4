"""Scores a notebook as the teacher will: through the engine, in a clean kernel, on a copy of its folder."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode, from_dict

from grader.engine.answers import read_work
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec
from grader.engine.task import perform, working_folder
from grader.errors import UsageError
from grader.notebook.cells import (
    checked_name,
    grading,
    is_answer,
    is_demo,
    is_extra_credit,
    is_test,
    is_unwritten,
)
from grader.runner import Outcome, Runner, RunnerError, Step
from grader.student.briefing import prepare
from grader.student.confinement import kernels_to_validate
from grader.student.scorecard import Mark, Scorecard

_HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)


def score_notebook(file: Path, cell_seconds: float) -> Scorecard:
    """The card has no marks if the notebook has nothing to check."""
    spec, task, name, warnings = prepare(file, cell_seconds)
    if not any(notebook == name for notebook, _ in spec.tests):
        return Scorecard(file)
    try:
        with kernels_to_validate(file, spec) as kernels:
            graded = perform(spec, task, kernels)
    except RunnerError as error:
        raise _no_score(file, str(error)) from error
    extra = {grading(cell).get("grade_id") for cell in spec.notebooks[name].cells if is_extra_credit(cell)}
    marks = []
    for each in (each for each in graded.cells if each.notebook == name):
        if each.state == "not graded":
            raise _no_score(file, each.message)
        label = spec.checks.get((name, each.grade_id), each.grade_id)
        message = "" if each.state == "not attempted" else each.message
        mark = Mark(label, each.state, each.score or 0, each.max_score, message, each.mistake == "timeout")
        marks.append(replace(mark, extra=each.grade_id in extra))
    return Scorecard(file, tuple(marks), (*warnings, *_warnings(spec, name, graded, marks)))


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
        raise UsageError(f"{file} could not be run. {error}") from error


def _no_score(file: Path, cause: str) -> UsageError:
    doubt = f"Is a file in {file.parent.resolve()} named like a library, such as torch.py?"
    return UsageError(f"{file} has no score: {cause.rstrip('.')}. {doubt * ('would not' in cause)}".strip())


def _warnings(spec: GradingSpec, name: str, graded: Graded, marks: Sequence[Mark]) -> Iterator[str]:
    yield from (note.text for note in graded.notes if not note.private)
    cells = from_dict(json.loads(graded.notebooks[name])["cells"])
    explained = "\n".join(mark.message for mark in marks)
    for cell in cells:
        errors: list[Mapping[str, str]] = [each for each in cell.get("outputs", ()) if "ename" in each]
        if errors and not (is_test(cell) or is_demo(cell) or checked_name(cell.source)):
            error, value = errors[0]["ename"], errors[0]["evalue"]
            told = is_answer(cell) and f"cell {grading(cell)['grade_id']} " in explained
            if error not in ("NotImplementedError", "CheckFailed", "Failed") and not told:
                trouble = textwrap.shorten(f"{error}: {value}", 200)
                yield f"The cell that begins `{cell.source.strip().splitlines()[0][:60]}` failed. {trouble}"
    if untouched := [mark.name for mark in marks if mark.state == "not attempted"]:
        yield f"Not attempted: {', '.join(untouched)}."
    yield from _empty_answers(cells)
    if any(test not in spec.checks for test in spec.tests):
        yield "The teacher's copy of a plain test cell may hold hidden tests, which cannot be run here."


def _empty_answers(cells: Sequence[NotebookNode]) -> Iterator[str]:
    """With the heading above each: a learner sees headings in the notebook, and ids only in the feedback."""
    place = ""
    for cell in cells:
        if is_unwritten(cell):
            name = grading(cell).get("grade_id")
            answer = f"Your written answer `{name}`" if name else "A written answer"
            yield f"{answer} is still empty.{place}"
        elif cell.cell_type == "markdown" and not is_answer(cell):
            for heading in _HEADING.findall(cell.source):
                place = f' It is under "{heading}".'
