"""What a worker is given and what it returns. All of it is pickled, and none of it names a shared file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import Master, digest_of
from grader.grading.results import Cell, CellResult
from grader.intake import Note
from grader.runner import Limits
from grader.student.cells import checked_name, is_demo, is_test

# With the parts that they import on first use, which takes longer than grading a notebook.
_TORCH = ("torch", "torch._dynamo", "torch.fx.experimental.symbolic_shapes")
_SYMPY = ("sympy", "sympy.assumptions.wrapper", "sympy.sets.setexpr", "sympy.tensor.tensor")
_PRELOADED_WITH = {
    "grader.checks": ("grader.checks.remote", *_TORCH, *_SYMPY),
    "torch": _TORCH,
    "matplotlib": ("matplotlib.pyplot",),
    "numpy": ("numpy",),
    "pandas": ("pandas",),
    "scipy": ("scipy",),
    "sklearn": ("sklearn",),
    "sympy": _SYMPY,
}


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


@dataclass(frozen=True)
class Graded:
    student: str
    cells: tuple[CellResult, ...]
    notes: tuple[Note, ...] = ()
    notebooks: Mapping[str, str] = field(default_factory=dict)  # Repaired and run, as JSON.
    answers: Mapping[Cell, str | None] = field(default_factory=dict)  # A digest of each; None if untouched.
    notice: str = ""  # Why the kernels were not isolated.


def make_brief(course: Course, master: Master, hidden: tuple[Path, ...]) -> Brief:
    code = "\n".join(
        cell.source
        for notebook in master.notebooks.values()
        for cell in notebook.cells
        if cell.cell_type == "code" and not is_demo(cell)
    )
    imported = [name for name in _PRELOADED_WITH if re.search(rf"^\s*(from|import) {name}\b", code, re.M)]
    calls = {cell: checked_name(test) for cell, test in master.tests.items()}
    kernel = next(iter(master.notebooks.values())).metadata.get("kernelspec", {})
    return Brief(
        notebooks=master.notebooks,
        tests=master.tests,
        checks={cell: name for cell, name in calls.items() if name and "grader.checks" in imported},
        files=master.files,
        limits=course.limits(),
        preload=tuple(dict.fromkeys(module for name in imported for module in _PRELOADED_WITH[name])),
        kernel_name=None if kernel.get("language", "python").lower() == "python" else kernel["name"],
        sandbox=bool(course.config.Grader.get("sandbox", True)),
        hidden=hidden,
        code=code_digest(),
    )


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
    parts = ("checks", "datasets", "grading", "intake", "runner", "student")
    files = {
        file.relative_to(package).as_posix(): file.read_bytes().replace(b"\r\n", b"\n")
        for part in parts
        for file in (package / part).rglob("*.py")
    }
    return digest_of({**files, "torch": version("torch").partition("+")[0].encode()})
