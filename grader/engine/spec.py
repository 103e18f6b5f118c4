"""What a worker is given. All of it is pickled."""

import copy
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from nbformat import NotebookNode

from grader.engine.results import Cell
from grader.notebook.cells import checked_name, grading, is_test, tags_of
from grader.notebook.reading import part
from grader.notebook.translation import language_in
from grader.runner import Limits

_IMPORTS_CHECKS = re.compile(r"^\s*(from|import) grader\.checks\b", re.MULTILINE)
_LONG_TAG, _LONG_FACTOR = "long", 4
_A_YEAR = 365 * 24 * 3600  # JSON has no infinity.


@dataclass(frozen=True)
class Rules:
    """What nbgrader's settings say about running one assignment."""

    own_files: tuple[str, ...] = ()  # Supporting files that students hand in, in place of the teacher's.
    skip_tag: str = "skip-execution"
    ignored_stderr: str = ""  # A regular expression.
    seconds: Mapping[str, float] = field(default_factory=dict)  # Cells' own limits, by `cell_key`.

    def as_metadata(self) -> dict[str, Any]:
        """What a released notebook carries as `metadata.grader.rules`, for the learner's engine."""
        told = replace(self, seconds={key: min(limit, _A_YEAR) for key, limit in self.seconds.items()})
        return {name: value for name, value in vars(told).items() if value != getattr(Rules(), name)}

    @classmethod
    def of(cls, released: NotebookNode) -> Self:
        told = part(part(released.metadata, "grader"), "rules")
        return cls(**{name: value for name, value in told.items() if name in vars(cls())})


@dataclass(frozen=True, kw_only=True)
class GradingSpec:
    """The same for every student. It holds neither the solutions nor the course secret."""

    notebooks: Mapping[str, NotebookNode]  # As released, in the order in which they run.
    editions: Mapping[str, Mapping[str, NotebookNode]] = field(default_factory=dict)  # The same, by language.
    tests: Mapping[Cell, str]  # With their hidden parts.
    checks: Mapping[Cell, str]  # The tests that are one call of `check`, with the exercise's name.
    files: Mapping[str, bytes]
    executable: frozenset[str] = frozenset()
    private_files: Mapping[str, bytes] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    limits: Limits = field(default_factory=Limits)
    preload: tuple[str, ...] = ()
    kernel_name: str | None = None  # None for Python.
    sandbox: bool = True
    kernel_user: str = ""
    hidden: tuple[Path, ...] = ()
    shared: Mapping[str, Path] = field(default_factory=dict)
    # On the learner's own machine nothing is at stake, so the kernel judges too and is not tried twice.
    for_learner: bool = False
    with_demos: bool = False  # Run every demonstration, for its figures.
    finish: Callable[[NotebookNode], NotebookNode] = copy.copy  # Makes a notebook fit to be stored.
    code: str = ""  # `code_digest` on the teacher's machine.

    def seconds_for(self, cell: NotebookNode) -> float:
        usual = self.limits.cell_seconds * (_LONG_FACTOR if _LONG_TAG in tags_of(cell) else 1)
        return self.rules.seconds.get(cell_key(cell), usual)


@dataclass(frozen=True)
class Task:
    student: str
    key: bytes  # The checks' seeds derive from it.
    notebooks: Mapping[str, bytes]
    files: Mapping[str, bytes]  # The student's own.


def in_students_language(spec: GradingSpec, task: Task) -> GradingSpec:
    """Each notebook is repaired on the edition that it came from."""
    notebooks = dict(spec.notebooks)
    for name in notebooks.keys() & task.notebooks.keys():
        if edition := spec.editions.get(language_in(task.notebooks[name])):
            notebooks[name] = edition[name]
    return replace(spec, notebooks=notebooks, editions={})


def checks_among(notebooks: Mapping[str, NotebookNode], tests: Mapping[Cell, str]) -> dict[Cell, str]:
    """Another course may well have a function of its own called `check`."""
    code = [
        cell.source for notebook in notebooks.values() for cell in notebook.cells if cell.cell_type == "code"
    ]
    if not any(map(_IMPORTS_CHECKS.search, code)):
        return {}
    return {cell: name for cell, test in tests.items() if (name := checked_name(test))}


def kernel_of(notebooks: Mapping[str, NotebookNode]) -> str | None:
    kernel = next(iter(notebooks.values())).metadata.get("kernelspec", {})
    return None if kernel.get("language", "python").lower() == "python" else kernel["name"]


def cell_key(cell: NotebookNode) -> str:
    return grading(cell).get("grade_id") or cell.source


def is_skipped(cell: NotebookNode, rules: Rules) -> bool:
    return rules.skip_tag in tags_of(cell)


def points_by_test(notebooks: Mapping[str, NotebookNode]) -> dict[Cell, float]:
    return {
        (name, cell.metadata.nbgrader.grade_id): float(cell.metadata.nbgrader.points)
        for name, notebook in notebooks.items()
        for cell in filter(is_test, notebook.cells)
    }
