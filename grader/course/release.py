"""From the solutions to the student version, through nbgrader."""

import copy
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment
from nbgrader.utils import find_all_files, is_solution

from grader.course.complaints import listening
from grader.course.folder import CONFIG_FILE, Course
from grader.files import digest_of
from grader.notebook.cells import is_test


@dataclass(frozen=True)
class Master:
    """The trusted form of an assignment, as its source stands now."""

    assignment: str
    notebooks: Mapping[str, NotebookNode]  # The student version, by name.
    solutions: Mapping[str, NotebookNode]
    tests: Mapping[tuple[str, str], str]  # Test cells with their hidden parts, by notebook and grade id.
    files: Mapping[str, bytes]  # Supporting files.
    digest: str


def release(course: Course, assignment: str) -> Path:
    """Writes the student version. If nbgrader refuses the source, the last release stays."""
    with course.lock():
        load_master(course, assignment)
        shutil.rmtree(course.release(assignment), ignore_errors=True)
        shutil.copytree(_master_folder(course, assignment), course.release(assignment))
    return course.release(assignment)


def load_master(course: Course, assignment: str) -> Master:
    """Also brings the gradebook's record of the cells and their points up to date."""
    source = _contents(course, course.source(assignment))
    digest = digest_of({**source, f"../{CONFIG_FILE}": (course.root / CONFIG_FILE).read_bytes()})
    folder = _master_folder(course, assignment)
    stamp = course.private / f"{assignment}.stamp"
    with course.lock():
        cells = _recorded_cells(course, assignment)
        if not (folder.is_dir() and stamp.is_file() and stamp.read_text("utf-8") == _stamp(digest, cells)):
            _generate(course, assignment, course.private / "masters", no_database=False)
            cells = _recorded_cells(course, assignment)
            stamp.write_text(_stamp(digest, cells), "utf-8")
        notebooks = read_notebooks(folder)
        files = {name: data for name, data in _contents(course, folder).items() if not _is_notebook(name)}
    tests = {
        (name, cell.metadata.nbgrader.grade_id): cells[name, cell.metadata.nbgrader.grade_id]
        for name, notebook in notebooks.items()
        for cell in notebook.cells
        if is_test(cell)
    }
    return Master(assignment, notebooks, read_notebooks(course.source(assignment)), tests, files, digest)


def solved_notebook(master: Master, name: str) -> NotebookNode:
    """The student version with the solution in every answer cell, as a perfect student would hand it in."""
    answers = {
        cell.metadata.nbgrader.grade_id: re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", cell.source).rstrip()
        for cell in master.solutions[name].cells
        if is_solution(cell)
    }
    notebook = copy.deepcopy(master.notebooks[name])
    for cell in filter(is_solution, notebook.cells):
        cell.source = answers.get(cell.metadata.nbgrader.grade_id, cell.source)
    return notebook


def is_stale(course: Course, assignment: str) -> bool:
    """Whether the released files differ from what the source gives now. Changes nothing."""
    with TemporaryDirectory(dir=course.private) as scratch:
        _generate(course, assignment, Path(scratch), no_database=True)
        fresh = _contents(course, course.path(scratch, ".", assignment))
    return _comparable(fresh) != _comparable(_contents(course, course.release(assignment)))


def read_notebooks(folder: Path) -> dict[str, NotebookNode]:
    return {file.stem: nbformat.read(file, as_version=4) for file in sorted(folder.glob("*.ipynb"))}


def _master_folder(course: Course, assignment: str) -> Path:
    return course.path(str(course.private / "masters"), ".", assignment)


def _generate(course: Course, assignment: str, into: Path, no_database: bool) -> None:
    layout = course.layout_for(assignment, release_directory=str(into))
    with listening(f"release {assignment}") as (parent, _):
        converter = GenerateAssignment(layout, parent=parent, config=course.config.copy())
        converter.force, converter.no_database = True, no_database
        if no_database:
            steps = converter.preprocessors
            converter.preprocessors = [step for step in steps if getattr(step, "__name__", "") != "SaveCells"]
        converter.start()


def _recorded_cells(course: Course, assignment: str) -> dict[tuple[str, str], str]:
    with course.gradebook() as gradebook:
        try:
            notebooks = gradebook.find_assignment(assignment).notebooks
        except MissingEntry:
            return {}
        return {(each.name, cell.name): cell.source for each in notebooks for cell in each.source_cells}


def _stamp(digest: str, cells: Mapping[tuple[str, str], str]) -> str:
    # With the gradebook's side in it, so that a deleted or restored gradebook is noticed.
    return digest_of({digest: repr(sorted(cells.items())).encode()})


def _contents(course: Course, folder: Path) -> dict[str, bytes]:
    files = [Path(file) for file in find_all_files(str(folder), course.layout.ignore)]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _is_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def _comparable(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: data.replace(b"\r\n", b"\n") for name, data in files.items()}
