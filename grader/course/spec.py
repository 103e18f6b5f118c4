"""What the engine is told of an assignment and of the course's settings."""

import base64
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import AssignmentSource, solved_notebook
from grader.course.rules import own_files, rules_for
from grader.engine.code_digest import code_digest
from grader.engine.course_tests import seed_for
from grader.engine.results import Cell
from grader.engine.spec import GradingSpec, Task, checks_among, kernel_of
from grader.errors import UsageError
from grader.files import zipped
from grader.layout import CONFIG_FILE, SAMPLES_FILE, own_name
from grader.messages import tr
from grader.notebook.cells import code_of, is_demo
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


def make_spec(
    course: Course, source: AssignmentSource, hidden: tuple[Path, ...], key: bytes = b""
) -> GradingSpec:
    """Tasks with this `key` find their inputs already drawn."""
    _refuse_own_preprocessors(course)
    checks = checks_among(source.notebooks, source.tests)
    files = {**source.files, **source.references}
    return GradingSpec(
        notebooks=source.notebooks,
        editions=source.editions,
        tests=source.tests,
        checks=checks,
        files=files,
        executable=source.executable,
        private_files={
            name: data for name, data in source.private_files.items() if own_name(name) != SAMPLES_FILE
        },
        rules=rules_for(course, source.assignment, source.notebooks),
        limits=course.settings.limits,
        preload=_preload(source, checks, files, key),
        kernel_name=kernel_of(source.notebooks),
        sandbox=bool(course.settings.sandbox),
        hidden=hidden,
        shared=_shared_folders(course),
        finish=sanitise,
        code=code_digest(bool(checks)),
    )


def make_task(
    course: Course,
    source: AssignmentSource,
    student: str,
    key: bytes,
    notebooks: Mapping[str, bytes],
    files: Mapping[str, bytes],
) -> Task:
    """`notebooks` go by the release's names. Of the other `files`, the teacher's version comes first."""
    theirs = own_files(course, source.assignment)
    own = {name: data for name, data in files.items() if name in theirs or name not in source.files}
    return Task(student, key, dict(notebooks), own)


def solution_task(source: AssignmentSource, key: bytes) -> Task:
    """What a perfect student would hand in. No student has its empty id."""
    solved = {name: json.dumps(solved_notebook(source, name)).encode() for name in source.notebooks}
    return Task("", key, solved, source.files)


def _refuse_own_preprocessors(course: Course) -> None:
    """They may decide a score, and need the course folder and the gradebook, which a worker lacks."""
    for setting in sorted(
        {"sanitize_preprocessors", "autograde_preprocessors"} & course.config.Autograde.keys()
    ):
        raise UsageError(
            tr(
                "{file} sets c.Autograde.{setting}, which only `nbgrader autograde` can run. Remove the "
                "line, or move it to a file of its own for `nbgrader autograde --config FILE`.",
                file=CONFIG_FILE,
                setting=setting,
            )
        )


def _preload(
    source: AssignmentSource, checks: Mapping[Cell, str], files: Mapping[str, bytes], key: bytes
) -> tuple[str, ...]:
    def graded_code(notebooks: Mapping[str, NotebookNode]) -> str:
        cells = (cell for notebook in notebooks.values() for cell in notebook.cells)
        return code_of(cell for cell in cells if not (checks and is_demo(cell)))

    code = graded_code(source.notebooks)
    imported = [name for name in _PRELOADED_WITH if re.search(rf"^\s*(from|import) {name}\b", code, re.M)]
    helpers = [data.decode(errors="replace") for name, data in source.files.items() if name.endswith(".py")]
    if not checks and any(map(_LOOKS_AT_MODULES.search, [code, *source.tests.values(), *helpers])):
        imported = []  # A test that forbids a library must find only what the notebook has imported.
    preload = [
        "grader.engine.assert_monitor",
        *(module for name in imported for module in _PRELOADED_WITH[name]),
    ]
    if "torch" in preload and _NEEDS_DYNAMO.search(graded_code(source.solutions)):
        preload.append("torch._dynamo")
    if checks:
        seeds = " ".join(f"{name}={seed_for(key, name)}" for name in checks.values())
        preload.append(f"grader.engine.warming warm_up {_packed(files)} {seeds}")
    return tuple(dict.fromkeys(preload))


def _packed(files: Mapping[str, bytes]) -> str:
    """The checks, for the warm parent. With much data beside them, each kernel loads them itself."""
    is_small = sum(map(len, files.values())) <= _WARM_BYTES
    return base64.b64encode(zipped(sorted(files.items()) if is_small else ())).decode()


def _shared_folders(course: Course) -> dict[str, Path]:
    shared = {}
    for name in course.settings.shared_folders:
        path = Path(os.path.normpath(course.root / Path(name).expanduser()))
        if not path.exists():
            raise UsageError(
                tr(
                    "{file}: c.Grader.shared_folders names {path}, which does not exist.",
                    file=CONFIG_FILE,
                    path=path,
                )
            )
        if path.resolve() == course.root.resolve():
            raise UsageError(
                tr(
                    "{file}: c.Grader.shared_folders names the course folder, which holds the solutions "
                    "and the grades. Name the folder with the data.",
                    file=CONFIG_FILE,
                )
            )
        shared[str(path.relative_to(course.root) if path.is_relative_to(course.root) else path)] = path
    return shared
