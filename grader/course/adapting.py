"""What the release does beyond nbgrader's own steps. It is one of them, so stock nbgrader can run it."""

import ast
import re
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from grader.course.gate import removal
from grader.course.recording import refresh_record
from grader.course.settings import read_settings
from grader.files import remove
from grader.layout import BORROWED_FOLDER, RECORD_FILE
from grader.notebook.cells import (
    checked_name,
    code_of,
    grading,
    is_answer,
    is_extra_credit,
    is_test,
    is_threshold,
    tags_of,
)
from grader.notebook.translation import with_worth

_STEP = f"{__name__}.AdaptAssignment"
SETTING = f'c.GenerateAssignment.preprocessors.insert(4, "{_STEP}")'
_HEADING = re.compile(r"^(#+) .*", re.MULTILINE)
_FENCED = re.compile(r"```.*?```", re.DOTALL)
_RAISES = re.compile(r"^raise NotImplementedError\(\)$", re.MULTILINE)


class AdaptAssignment(NbGraderPreprocessor):
    """Runs after `ClearSolutions`, and before checksums are taken."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        converter, names = self.parent.parent, resources["nbgrader"]
        source = Path(converter._format_source(names["assignment"], "."))
        release = Path(converter._format_dest(names["assignment"], "."))
        refresh_record(source, converter.coursedir.ignore)
        if (source / BORROWED_FOLDER).is_dir():
            shutil.copytree(source / BORROWED_FOLDER, release / BORROWED_FOLDER, dirs_exist_ok=True)
        _remove_kept_back(source, release)
        (release / RECORD_FILE).unlink(missing_ok=True)
        if (source / RECORD_FILE).is_file():
            shutil.copy(source / RECORD_FILE, release)
        removal.prepare(nb, self.config)
        _weigh_going_further(nb, read_settings(self.config).going_further, source)
        # An ordinary nbgrader notebook stays as nbgrader makes it.
        if "grader.checks" in code_of(nb.cells):
            nb.cells = [cell for cell in nb.cells if not is_threshold(cell)]
            _blank_variables(nb, nbformat.read(source / f"{names['notebook']}.ipynb", as_version=4))
            _restate_points(nb)
        return nb, resources


def is_configured(config: Config) -> bool:
    return _STEP in GenerateAssignment(config=config.copy()).preprocessors


def with_adapting(steps: list[Any]) -> list[Any]:
    """The release's steps with ours among them, whether or not the course's settings name it."""
    names = [getattr(step, "__name__", str(step)).rpartition(".")[2] for step in steps]
    if AdaptAssignment.__name__ in names:
        return steps
    place = names.index("ComputeChecksums") if "ComputeChecksums" in names else len(steps)
    return [*steps[:place], AdaptAssignment, *steps[place:]]


def _remove_kept_back(source: Path, release: Path) -> None:
    """nbgrader has copied every file by the time that its steps run."""
    names = {file.name for file in source.iterdir()}
    for place in sorted(release.rglob("*")):
        name = place.relative_to(release).as_posix()
        if not removal.may_leave(f"{name}/" if place.is_dir() else name, names):
            remove(place)


def _blank_variables(notebook: NotebookNode, solution: NotebookNode) -> None:
    """`answer = ...` shows what to write, and does not stop "Run All Cells" as nbgrader's stub would."""
    asked = {checked_name(cell.source) for cell in notebook.cells if cell.cell_type == "code"}
    solutions = {grading(cell)["grade_id"]: cell.source for cell in solution.cells if is_answer(cell)}
    for cell in notebook.cells:
        if cell.cell_type == "code" and is_answer(cell):
            given = _assigned(cell.source)
            whole = _assigned(solutions.get(grading(cell)["grade_id"], ""))
            if names := [name for name in whole if name in asked and name not in given]:
                cell.source = _RAISES.sub("\n".join(f"{name} = ..." for name in names), cell.source, count=1)


def _assigned(source: str) -> list[str]:
    try:
        statements = [line for line in ast.parse(source).body if isinstance(line, ast.Assign | ast.AnnAssign)]
    except SyntaxError:
        return []
    nodes = [node for line in statements if not isinstance(line.value, ast.Lambda) for node in ast.walk(line)]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return list(dict.fromkeys(names))


def _weigh_going_further(notebook: NotebookNode, weight: str, source: Path) -> None:
    if weight == "count":
        return
    for cell in notebook.cells:
        if "points" in grading(cell) and _goes_further(cell, source):
            if weight == "ungraded":
                cell.metadata.nbgrader.points = 0
            elif not is_extra_credit(cell):
                cell.metadata.tags = [*tags_of(cell), "extra-credit"]


def _goes_further(cell: NotebookNode, source: Path) -> bool:
    if "going-further" in tags_of(cell):
        return True
    if not (is_test(cell) and (name := checked_name(cell.source))):
        return False
    from grader.checks import catalogue  # Only here, since it imports torch.

    found = catalogue.by_name(catalogue.chapters(source)).get(name)
    return found is not None and not found[1].core


def _restate_points(notebook: NotebookNode) -> None:
    """A heading such as `### ridge (core, 3 points)` follows the one graded cell of its section."""
    headings = [
        (place, found)
        for place, cell in enumerate(notebook.cells)
        if cell.cell_type == "markdown"
        for found in _HEADING.finditer(_FENCED.sub("", cell.source))
    ]
    for number, (place, heading) in enumerate(headings, 1):
        ends = (end for end, other in headings[number:] if len(other[1]) <= len(heading[1]))
        graded = [cell for cell in notebook.cells[place : next(ends, None)] if "points" in grading(cell)]
        if len(graded) == 1:
            restated = with_worth(heading[0], float(grading(graded[0])["points"]), is_extra_credit(graded[0]))
            notebook.cells[place].source = notebook.cells[place].source.replace(heading[0], restated)
