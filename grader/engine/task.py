"""A worker's whole job for one submission: repair, run, judge. It touches no gradebook and no course file."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from nbformat import NotebookNode, from_dict

from grader.engine import tripwires, wordings
from grader.engine.answers import answers_in, read_work
from grader.engine.attempt import Job
from grader.engine.judges import Judge, judge_for
from grader.engine.privacy import with_private_files
from grader.engine.results import CellResult, Graded
from grader.engine.scoring import Carried, ScoredNotebook, score_notebook
from grader.engine.spec import GradingSpec, Task, in_students_language, points_by_test
from grader.notebook.notes import Note
from grader.notebook.repair import Repaired
from grader.notebook.translation import in_its_language
from grader.runner import Folder, Kernels

_PROGRAMS = (b"#!", b"\x7fELF")


def perform(spec: GradingSpec, task: Task, kernels: Kernels, judge: Judge | None = None) -> Graded:
    """One `judge` for many tasks loads the teacher's checks only once."""
    spec = in_students_language(spec, task)
    work = read_work(spec, task)
    folder = working_folder(spec, task, {name: repaired for name, (_, repaired) in work.items()})
    carried = Carried(with_private_files(spec, folder), folder)
    cells: list[CellResult] = []
    notes: list[Note] = []
    notebooks = {}
    with nullcontext(judge) if judge else judge_for(spec, kernels) as judge:
        for name, notebook in spec.notebooks.items():
            if name in work:
                submitted, repaired = work[name]
                job = Job(name, spec, task.key, carried.folder, kernels, judge, is_solution=not task.student)
                with in_its_language(notebook):
                    scored = score_notebook(job, repaired.notebook, submitted, carried)
                notebook, carried = repaired.notebook, scored.carried
                notes += [*repaired.notes, *scored.notes, *_reaching(job, task, notebook, scored)]
                cells += scored.results.values()
                _write_in(name, notebook, scored, spec)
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
    # Nobody hands in a notebook of helpers that has nothing to answer.
    notebooks = {**spec.notebooks, **{name: repaired.notebook for name, repaired in work.items()}}
    given |= {f"{name}.ipynb": _without_outputs(notebook) for name, notebook in notebooks.items()}
    # A zip may lose its files' modes.
    programs = spec.executable | {
        name for name, data in (*task.files.items(), *given.items()) if data.startswith(_PROGRAMS)
    }
    return Folder(task.files, programs).beneath(Folder(given, programs))


def _without_outputs(notebook: NotebookNode) -> bytes:
    cells = [{**cell, "outputs": []} if cell.cell_type == "code" else cell for cell in notebook.cells]
    return json.dumps({**notebook, "cells": cells}).encode()


def _reaching(job: Job, task: Task, notebook: NotebookNode, scored: ScoredNotebook) -> list[Note]:
    if not job.spec.checks:
        return []
    cells = [notebook.cells[place].source for place in scored.outcomes]
    files = [data.decode(errors="replace") for name, data in task.files.items() if name.endswith(".py")]
    return tripwires.notes([*cells, *files], job.given_code, scored.reached)


def _write_in(name: str, notebook: NotebookNode, scored: ScoredNotebook, spec: GradingSpec) -> None:
    """Makes the notebook what a marker reads: outputs, verdicts and hidden tests."""
    for count, (place, outcome) in enumerate(scored.outcomes.items(), 1):
        cell, result = notebook.cells[place], scored.results.get(place)
        outputs: list[dict[str, Any]] = list(outcome.outputs)
        if result and (name, result.grade_id) in spec.checks:
            said = "" if result.score is None else result.message  # The judge's error may quote a key.
            outputs = [_as_output(f"{result.state}\n{said}".strip(), result.state == "right")]
        elif outcome.reasons:
            with in_its_language(spec.notebooks[name]):
                outputs.append({"output_type": "stream", "name": "stderr", "text": outcome.reason})
        cell.outputs, cell.execution_count = from_dict(outputs), count
    for place, result in scored.results.items():
        notebook.cells[place].source = spec.tests[name, result.grade_id]


def _as_output(text: str, passed: bool) -> dict[str, Any]:
    if passed:
        return {"output_type": "stream", "name": "stdout", "text": text}
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": text.splitlines()}
