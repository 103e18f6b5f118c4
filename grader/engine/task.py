"""A worker's whole job for one submission: repair, run, judge. It touches no gradebook and no course file."""

import hashlib
import json
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.utils import compute_checksum, is_solution

from grader.engine.brief import Brief, Task, points_by_test
from grader.engine.results import Cell, CellResult, Graded
from grader.engine.scoring import Sitting, sit
from grader.notebook.notes import Note
from grader.notebook.reading import read_notebook
from grader.notebook.repair import repair
from grader.notebook.sanitise import sanitise
from grader.runner import Kernels


def perform(brief: Brief, task: Task, kernels: Kernels) -> Graded:
    cells: list[CellResult] = []
    notes: list[Note] = []
    notebooks = {}
    answers: dict[Cell, str | None] = {}
    for name, release in brief.notebooks.items():
        if name in task.notebooks:
            repaired = repair(read_notebook(task.notebooks[name], f"{name}.ipynb"), release)
            notebook = repaired.notebook
            sitting = sit(name, notebook, brief, task, kernels)
            _write_in(name, notebook, sitting, brief)
            cells += sitting.cells.values()
            notes += [*repaired.notes, *sitting.notes]
        else:
            notebook = release
            cells += [
                CellResult(*cell, "not attempted", 0.0, points, "This notebook was not handed in.")
                for cell, points in points_by_test({name: release}).items()
            ]
        for cell in filter(is_solution, notebook.cells):
            untouched = compute_checksum(cell) == cell.metadata.nbgrader.get("checksum")
            digest = hashlib.sha256("".join(cell.source.split()).encode()).hexdigest()[:16]
            answers[name, cell.metadata.nbgrader.grade_id] = None if untouched else digest
        notebooks[name] = json.dumps(sanitise(notebook))
    return Graded(task.student, tuple(cells), tuple(notes), notebooks, answers, kernels.notice)


def _write_in(name: str, notebook: NotebookNode, sitting: Sitting, brief: Brief) -> None:
    """Makes the notebook what a marker reads in Formgrader: outputs, verdicts and hidden tests."""
    for count, (place, outcome) in enumerate(sitting.outcomes.items(), 1):
        cell = notebook.cells[place]
        outputs: list[dict[str, Any]] = list(outcome.outputs)
        if result := sitting.cells.get(place):
            cell.source = brief.tests[name, result.grade_id]
            if (name, result.grade_id) in brief.checks:
                outputs = [_as_output(f"{result.state}\n{result.message}".strip(), result.state == "right")]
        if outcome.reason and not (result and (name, result.grade_id) in brief.checks):
            outputs.append(_as_output(outcome.reason, passed=False))
        cell.outputs, cell.execution_count = from_dict(outputs), count


def _as_output(text: str, passed: bool) -> dict[str, Any]:
    if passed:
        return {"output_type": "stream", "name": "stdout", "text": text}
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": text.splitlines()}
