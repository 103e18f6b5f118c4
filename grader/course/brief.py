"""What the engine is told of an assignment and of the course's settings."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from grader.course.folder import Course
from grader.course.release import Master, solved_notebook
from grader.engine.brief import Brief, Task, code_digest
from grader.notebook.cells import checked_name, is_demo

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
        limits=course.settings.limits,
        preload=tuple(dict.fromkeys(module for name in imported for module in _PRELOADED_WITH[name])),
        kernel_name=None if kernel.get("language", "python").lower() == "python" else kernel["name"],
        sandbox=bool(course.settings.sandbox),
        hidden=hidden,
        code=code_digest(),
    )


def make_task(
    course: Course,
    master: Master,
    student: str,
    key: bytes,
    notebooks: Mapping[str, bytes],
    files: Mapping[str, bytes],
) -> Task:
    """`notebooks` go by the release's names. Of the other `files`, the teacher's version comes first."""
    theirs = course.config.Autograde.get("exclude_overwriting", {}).get(master.assignment, [])
    own = {name: data for name, data in files.items() if name in theirs or name not in master.files}
    return Task(student, key, dict(notebooks), own)


def solution_task(master: Master, key: bytes) -> Task:
    """What a perfect student would hand in. No student has its empty id."""
    solved = {name: json.dumps(solved_notebook(master, name)).encode() for name in master.notebooks}
    return Task("", key, solved, master.files)
