"""What an assignment's demonstrations show once it is solved: for the site, and for feedback."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course.folder import Course
from grader.course.release import AssignmentSource
from grader.course.spec import make_spec, solution_task
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.files import sha256, write_whole
from grader.messages import tr
from grader.notebook.cells import grading, is_answer, is_demo
from grader.notebook.markup import alt_texts
from grader.runner import Limits, RunnerError

Output = Mapping[str, Any]
Drawn = Mapping[str, Sequence[Output]]  # Each demonstration's outputs, by its `key_of`.

_LIMITS = Limits(cell_seconds=600, notebook_seconds=3600)


def key_of(cell: Mapping[str, Any]) -> str:
    """Name a demonstration by its code, since not every notebook has cell ids."""
    return sha256("".join(cell["source"]).strip().encode(errors="replace"))[:16]


def run_demonstrations(course: Course, source: AssignmentSource) -> Drawn:
    """Run the teacher's solution through the engine, with the cells that grading skips."""
    demos = {
        key_of(cell) for notebook in source.notebooks.values() for cell in notebook.cells if is_demo(cell)
    }
    if not demos:
        return {}
    spec = replace(make_spec(course, source, ()), with_demos=True, limits=_LIMITS, sandbox=False)
    try:
        with kernels_for(spec) as kernels:
            graded = perform(spec, solution_task(source, b"figures"), kernels)
    except RunnerError as error:
        text = tr("{name} could not be run for its figures. {cause}", name=source.assignment, cause=error)
        raise UsageError(text) from error
    cells = (cell for text in graded.notebooks.values() for cell in json.loads(text)["cells"])
    return {key_of(cell): cell.get("outputs", []) for cell in cells if key_of(cell) in demos}


def figures_asked_about(cells: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Each question that is answered in words or by a choice, with the figure that was drawn last before it.

    An exercise in code, or a new section, changes the subject.
    """
    figure = ""
    for cell in cells:
        if is_demo(cell) and any(alt_texts(cell)):
            figure = key_of(cell)
        elif is_answer(cell) and not any(
            line.startswith(("def ", "class ")) for line in cell.source.split("\n")
        ):
            if figure:
                yield grading(cell)["grade_id"], figure
        elif is_answer(cell) or (cell.cell_type == "markdown" and cell.source.startswith("## ")):
            figure = ""


def draw_figures(course: Course, source: AssignmentSource) -> None:
    """Keep the figures that questions are about, for students who handed in a notebook without them."""
    wanted = {key for notebook in source.notebooks.values() for _, key in figures_asked_about(notebook.cells)}
    kept = kept_figures(course, source.assignment)
    if source.digest not in kept:  # The same demonstration draws another figure from another solution.
        kept = {source.digest: []}
    if wanted - kept.keys():
        drawn = run_demonstrations(course, source)
        new = {key: [output for output in drawn.get(key, ()) if "data" in output] for key in wanted}
        write_whole(figures_file(course, source.assignment), json.dumps({**kept, **new}).encode())


def kept_figures(course: Course, assignment: str) -> Drawn:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(figures_file(course, assignment).read_bytes())
    return {}


def figures_file(course: Course, assignment: str) -> Path:
    return course.private / "figures" / f"{assignment}.json"
