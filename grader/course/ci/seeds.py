"""Runs a solution over many seeds, to show how near each of its thresholds comes to failing."""

import ast
import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import load_source
from grader.course.sources import contents
from grader.course.spec import make_spec
from grader.engine import comparisons
from grader.engine.comparisons import Assertion, Reading
from grader.engine.pools import cores
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.messages import tr, trn
from grader.notebook.cells import is_test, is_threshold
from grader.runner import Kernels, Limits, Step, run

_SEEDERS = ("seed", "manual_seed", "default_rng", "RandomState", "Random")
_SAFE_DEVIATIONS = 4  # A normal quantity passes that limit once in 30,000 runs.
# A forked kernel imported the checks in another folder.
_BEGIN = "getattr(__import__('sys').modules.get('grader.checks.remote'), 'begin', bool)()"
_STRIDE = 10_007  # Between runs, so that seeds 0, 1, 2 of one run are not those of the next.


@dataclass(frozen=True)
class Threshold:
    """One comparison, or one assert without any, over all the runs."""

    text: str
    failures: int
    values: tuple[float, ...] = ()
    rooms: tuple[float, ...] = ()  # In each run, how far the value was from its limit.

    @property
    def deviations(self) -> float:
        """The mean room, in standard deviations of the room. Infinite if no seed moves it."""
        if len(self.rooms) < 2 or not all(map(math.isfinite, self.rooms)) or len(set(self.rooms)) == 1:
            return math.inf
        return statistics.mean(self.rooms) / statistics.stdev(self.rooms)


def thresholds_over_seeds(course: Course, assignment: str, runs: int) -> list[Threshold]:
    """Run 0 has the seeds as they are written. Each other run shifts every seed that the notebook sets."""
    source = load_source(course, assignment)
    spec = make_spec(course, source, (course.root,))
    files = contents(course.source(assignment), course.layout.ignore)
    # Demonstrations run too, which the limits for grading do not allow for.
    limits = replace(spec.limits, cell_seconds=600, notebook_seconds=3600)
    notebooks = [notebook for notebook in source.solutions.values() if any(map(is_threshold, notebook.cells))]
    if not notebooks:
        return []
    with kernels_for(spec, trusted=True) as kernels, ThreadPoolExecutor(cores()) as threads:
        found = [
            assertion
            for notebook in notebooks
            for assertions in threads.map(partial(_assertions, kernels, files, limits, notebook), range(runs))
            for assertion in assertions
        ]
    return list(_gathered(found))


def described(threshold: Threshold) -> str:
    is_near = threshold.deviations < _SAFE_DEVIATIONS
    lines = [f"{'✗' if threshold.failures else '!' if is_near else '✓'} {threshold.text}"]
    if threshold.values:
        lines.append(
            tr(
                "It ran from {low:.4g} to {high:.4g}; the least room to the limit was {room:.3g}.",
                low=min(threshold.values),
                high=max(threshold.values),
                room=min(threshold.rooms),
            )
        )
    if threshold.failures:
        lines.append(trn("It failed on {count} seed.", "It failed on {count} seeds.", threshold.failures))
    elif is_near:
        lines.append(
            tr(
                "The limit is only {deviations:.1f} standard deviations from the mean, so it may flake.",
                deviations=threshold.deviations,
            )
        )
    elif math.isfinite(threshold.deviations):
        lines.append(
            tr(
                "The limit is {deviations:.1f} standard deviations from the mean.",
                deviations=threshold.deviations,
            )
        )
    return "\n    ".join(lines)


def _assertions(
    kernels: Kernels, files: dict[str, bytes], limits: Limits, notebook: NotebookNode, number: int
) -> list[Assertion]:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and not is_test(cell)]
    cells = cells[: max((place for place, cell in enumerate(cells, 1) if is_threshold(cell)), default=0)]
    steps = [Step(_BEGIN)]
    for cell in cells:
        code = _reseeded(cell.source, number * _STRIDE)
        steps.append(Step(comparisons.call(comparisons.report, code) if is_threshold(cell) else code))
    assertions = []
    for cell, outcome in zip(cells, run(kernels, steps, files, limits)[1:], strict=True):
        if outcome.ending != "ok":
            raise UsageError(
                tr(
                    "In run {number}, the cell that begins `{line}` stopped: {cause}",
                    number=number,
                    line=cell.source.strip().partition("\n")[0],
                    cause=outcome.reason or ": ".join(outcome.error),
                )
            )
        if is_threshold(cell):
            printed = "".join(output["text"] for output in outcome.outputs if output.get("name") == "stdout")
            assertions += [
                Assertion(**fields | {"readings": tuple(Reading(**part) for part in fields["readings"])})
                for fields in json.loads(printed.splitlines()[-1])
            ]
    return assertions


def _reseeded(source: str, shift: int) -> str:
    try:
        tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return source
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            seeds = getattr(node.func, "attr", getattr(node.func, "id", "")) in _SEEDERS
            if seeds and node.args:
                node.args[0] = _shifted(node.args[0], shift)
            for keyword in node.keywords:
                if keyword.arg == "random_state" or (seeds and keyword.arg == "seed"):
                    keyword.value = _shifted(keyword.value, shift)
    return ast.unparse(tree)


def _shifted(seed: ast.expr, shift: int) -> ast.expr:
    code = f"(lambda seed: seed + {shift} if isinstance(seed, int) else seed)({ast.unparse(seed)})"
    return ast.parse(code, mode="eval").body


def _gathered(assertions: Sequence[Assertion]) -> Iterator[Threshold]:
    seen: dict[tuple[str, str], list[tuple[Assertion, Reading | None]]] = defaultdict(list)
    for assertion in assertions:
        for reading in assertion.readings:
            seen[assertion.source, f"{reading.quantity} {reading.sign} {reading.bound}"].append(
                (assertion, reading)
            )
        if not assertion.readings or (not assertion.holds and all(one.holds for one in assertion.readings)):
            seen[assertion.source, assertion.source].append((assertion, None))
    for (_, text), runs in seen.items():
        readings = [reading for _, reading in runs if reading]
        yield Threshold(
            text,
            sum(not assertion.holds and not (reading and reading.holds) for assertion, reading in runs),
            tuple(reading.value for reading in readings),
            tuple(reading.room for reading in readings),
        )
