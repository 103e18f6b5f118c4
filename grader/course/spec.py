"""What the engine is told of an assignment and of the course's settings."""

import base64
import io
import json
import logging
import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.course.folder import Course
from grader.course.release import AssignmentSource, solved_notebook
from grader.course.rules import own_files, rules_for
from grader.course.settings import CONFIG_FILE
from grader.engine.code_digest import code_digest
from grader.engine.spec import GradingSpec, Task, checks_among, kernel_of
from grader.errors import UsageError
from grader.layout import SAMPLES_FILE, own_name
from grader.notebook.cells import is_demo
from grader.notebook.sanitise import sanitise

# With the parts that they import on first use, which takes longer than grading a notebook.
_TORCH = ("torch", "torch.fx.experimental.symbolic_shapes")
_SYMPY = (
    "sympy",
    "sympy.assumptions.wrapper",
    "sympy.sets.setexpr",
    "sympy.tensor.tensor",
    "sympy.physics.units",
)
_PRELOADED_WITH = {
    "grader.checks": ("grader.checks.remote", "grader.engine.tripwires", *_TORCH, *_SYMPY),
    "torch": _TORCH,
    "matplotlib": ("matplotlib.pyplot",),
    "numpy": ("numpy",),
    "pandas": ("pandas",),
    "scipy": ("scipy",),
    "sklearn": ("sklearn",),
    "sympy": _SYMPY,
}
_NEEDS_DYNAMO = re.compile(r"optim|torch\.compile|checkpoint")
_LOOKS_AT_MODULES = re.compile(r"^(?!.*colab).*\bsys(\.| import .*)modules\b", re.MULTILINE)
_WARM_BYTES = 1_000_000
_log = logging.getLogger(__name__)


def make_spec(course: Course, master: AssignmentSource, hidden: tuple[Path, ...]) -> GradingSpec:
    checks = checks_among(master.notebooks, master.tests)
    code = "\n".join(
        cell.source
        for notebook in master.notebooks.values()
        for cell in notebook.cells
        if cell.cell_type == "code" and not (checks and is_demo(cell))
    )
    imported = [name for name in _PRELOADED_WITH if re.search(rf"^\s*(from|import) {name}\b", code, re.M)]
    helpers = [data.decode(errors="replace") for name, data in master.files.items() if name.endswith(".py")]
    if not checks and any(map(_LOOKS_AT_MODULES.search, [code, *master.tests.values(), *helpers])):
        imported = []  # A test that forbids a library must find only what the notebook has imported.
    preload = [
        "grader.engine.assert_monitor",
        *(module for name in imported for module in _PRELOADED_WITH[name]),
    ]
    solved = (cell for each in master.solutions.values() for cell in each.cells if cell.cell_type == "code")
    if "torch" in preload and any(
        _NEEDS_DYNAMO.search(cell.source) for cell in solved if not (checks and is_demo(cell))
    ):
        preload.append("torch._dynamo")
    files = {**master.files, **master.references}
    if checks:
        preload.append(f"grader.engine.warming warm_up {_packed(files)} {' '.join(checks.values())}")
    for steps in {"sanitize_preprocessors", "autograde_preprocessors"} & course.config.Autograde.keys():
        _log.warning("c.Autograde.%s is for `nbgrader autograde`; `grader grade` does not run those.", steps)
    return GradingSpec(
        notebooks=master.notebooks,
        tests=master.tests,
        checks=checks,
        files=files,
        executable=master.executable,
        private_files={
            name: data for name, data in master.private_files.items() if own_name(name) != SAMPLES_FILE
        },
        rules=rules_for(course, master.assignment, master.notebooks),
        limits=course.settings.limits,
        preload=tuple(dict.fromkeys(preload)),
        kernel_name=kernel_of(master.notebooks),
        sandbox=bool(course.settings.sandbox),
        hidden=hidden,
        shared=_shared_folders(course),
        finish=sanitise,
        code=code_digest(bool(checks)),
    )


def make_task(
    course: Course,
    master: AssignmentSource,
    student: str,
    key: bytes,
    notebooks: Mapping[str, bytes],
    files: Mapping[str, bytes],
) -> Task:
    """`notebooks` go by the release's names. Of the other `files`, the teacher's version comes first."""
    theirs = own_files(course, master.assignment)
    own = {name: data for name, data in files.items() if name in theirs or name not in master.files}
    return Task(student, key, dict(notebooks), own)


def solution_task(master: AssignmentSource, key: bytes) -> Task:
    """What a perfect student would hand in. No student has its empty id."""
    solved = {name: json.dumps(solved_notebook(master, name)).encode() for name in master.notebooks}
    return Task("", key, solved, master.files)


def _packed(files: Mapping[str, bytes]) -> str:
    """The checks, for the warm parent. With much data beside them, each kernel loads them itself."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files) if sum(map(len, files.values())) <= _WARM_BYTES else ():
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED, 1)
    return base64.b64encode(buffer.getvalue()).decode()


def _shared_folders(course: Course) -> dict[str, Path]:
    shared = {}
    for name in course.settings.shared_folders:
        path = Path(os.path.normpath(course.root / Path(name).expanduser()))
        if not path.exists():
            raise UsageError(f"{CONFIG_FILE}: c.Grader.shared_folders names {path}, which does not exist.")
        if path.resolve() == course.root.resolve():
            raise UsageError(
                f"{CONFIG_FILE}: c.Grader.shared_folders names the course folder, which holds the solutions "
                "and the grades. Name the folder with the data."
            )
        shared[str(path.relative_to(course.root) if path.is_relative_to(course.root) else path)] = path
    return shared
