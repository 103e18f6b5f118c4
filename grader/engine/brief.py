"""What a worker is given and what it returns. All of it is pickled, and none of it names a shared file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from nbformat import NotebookNode

from grader.engine.results import Cell
from grader.files import digest_of
from grader.notebook.cells import is_test
from grader.runner import Limits


@dataclass(frozen=True)
class Brief:
    """The same for every student. It holds neither the solutions nor the course secret."""

    notebooks: Mapping[str, NotebookNode]
    tests: Mapping[Cell, str]
    checks: Mapping[Cell, str]  # The tests that are one call of `check`, with the exercise's name.
    files: Mapping[str, bytes]
    limits: Limits
    preload: tuple[str, ...]
    kernel_name: str | None  # None for Python.
    sandbox: bool
    hidden: tuple[Path, ...]
    code: str  # `code_digest` on the teacher's machine.


@dataclass(frozen=True)
class Task:
    student: str
    key: bytes  # The student's seeds derive from it.
    notebooks: Mapping[str, bytes]
    files: Mapping[str, bytes]


def points_by_test(notebooks: Mapping[str, NotebookNode]) -> dict[Cell, float]:
    return {
        (name, cell.metadata.nbgrader.grade_id): float(cell.metadata.nbgrader.points)
        for name, notebook in notebooks.items()
        for cell in filter(is_test, notebook.cells)
    }


@cache
def code_digest() -> str:
    """Of the code that decides a score. When it changes, everyone is graded again."""
    package = Path(__file__).parents[1]
    parts = ("chapters", "checks", "datasets", "engine", "notebook", "runner")
    files = {
        file.relative_to(package).as_posix(): file.read_bytes().replace(b"\r\n", b"\n")
        for part in parts
        for file in (package / part).rglob("*.py")
    }
    return digest_of({**files, "torch": version("torch").partition("+")[0].encode()})
