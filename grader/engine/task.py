"""A worker's whole job for one submission: repair, run, judge. It touches no gradebook and no course file."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from nbformat import NotebookNode, from_dict

from grader.engine import wordings
from grader.engine.answers import answers_in, read_work
from grader.engine.attempt import Attempt, Job
from grader.engine.judges import Judge, judge_for
from grader.engine.reaching import reaching
from grader.engine.results import CellResult, Graded
from grader.engine.scoring import score_notebook
from grader.engine.spec import GradingSpec, Task, points_by_test
from grader.notebook.notes import Note
from grader.notebook.repair import Repaired
from grader.runner import Folder, Kernels

_PROGRAMS = (b"#!", b"\x7fELF")


def perform(spec: GradingSpec, task: Task, kernels: Kernels, judge: Judge | None = None) -> Graded:
    """One `judge` for many tasks loads the teacher's checks only once."""
    work = read_work(spec, task)
    folder = working_folder(spec, task, {name: repaired for name, (_, repaired) in work.items()})
    cells: list[CellResult] = []
    notes: list[Note] = []
    notebooks, in_doubt = {}, False
    with nullcontext(judge) if judge else judge_for(spec, kernels) as judge:
        for name, notebook in spec.notebooks.items():
            if name in work:
                submitted, repaired = work[name]
                job = Job(name, spec, task.key, folder, kernels, judge)
                scored = score_notebook(job, repaired.notebook, submitted, in_doubt)
                notebook, folder = repaired.notebook, scored.attempt.folder
                notes += [*repaired.notes, *scored.notes, *_reaching(job, task, notebook, scored.attempt)]
                in_doubt = scored.in_doubt
                cells += scored.attempt.results.values()
                _write_in(name, notebook, scored.attempt, spec)
            else:
                cells += [
                    CellResult(*cell, "not attempted", 0.0, points, (wordings.NOT_HANDED_IN(),))
                    for cell, points in points_by_test({name: notebook}).items()
                ]
            notebooks[name] = json.dumps(spec.finish(notebook))
    answers = answers_in(spec, task, work)
    return Graded(task.student, tuple(cells), tuple(dict.fromkeys(notes)), notebooks, answers, kernels.notice)


def working_folder(spec: GradingSpec, task: Task, work: Mapping[str, Repaired]) -> Folder:
    """As under nbgrader: the student's files, the teacher's over them, and all of the notebooks."""
    given = {name: data for name, data in spec.files.items() if name not in spec.rules.own_files}
    if any("private" in test for cell, test in spec.tests.items() if cell not in spec.checks):
        given |= {name: data for name, data in spec.private_files.items() if "course_checks" not in name}
    # Nobody hands in a notebook of helpers that has nothing to answer.
    notebooks = {**spec.notebooks, **{name: each.notebook for name, each in work.items()}}
    given |= {f"{name}.ipynb": _without_outputs(each) for name, each in notebooks.items()}
    # A zip may lose its files' modes.
    programs = spec.executable | {
        name for name, data in (*task.files.items(), *given.items()) if data.startswith(_PROGRAMS)
    }
    return Folder(task.files, programs).beneath(Folder(given, programs))


def _without_outputs(notebook: NotebookNode) -> bytes:
    cells = [{**cell, "outputs": []} if cell.cell_type == "code" else cell for cell in notebook.cells]
    return json.dumps({**notebook, "cells": cells}).encode()


def _reaching(job: Job, task: Task, notebook: NotebookNode, attempt: Attempt) -> list[Note]:
    if not job.spec.checks:
        return []
    cells = [notebook.cells[place].source for place in attempt.outcomes]
    files = [data.decode(errors="replace") for name, data in task.files.items() if name.endswith(".py")]
    return reaching([*cells, *files], job.given_code, attempt.outcomes.values())


def _write_in(name: str, notebook: NotebookNode, attempt: Attempt, spec: GradingSpec) -> None:
    """Makes the notebook what a marker reads in Formgrader: outputs, verdicts and hidden tests."""
    for count, (place, outcome) in enumerate(attempt.outcomes.items(), 1):
        cell, result = notebook.cells[place], attempt.results.get(place)
        outputs: list[dict[str, Any]] = list(outcome.outputs)
        if result and (name, result.grade_id) in spec.checks:
            outputs = [_as_output(f"{result.state}\n{result.message}".strip(), result.state == "right")]
        elif outcome.reason:
            outputs.append(_as_output(outcome.reason, passed=False))
        cell.outputs, cell.execution_count = from_dict(outputs), count
    for place, result in attempt.results.items():
        notebook.cells[place].source = spec.tests[name, result.grade_id]


def _as_output(text: str, passed: bool) -> dict[str, Any]:
    if passed:
        return {"output_type": "stream", "name": "stdout", "text": text}
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": text.splitlines()}
