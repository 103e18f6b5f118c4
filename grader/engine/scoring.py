"""One repaired notebook: which cells run, and what each test earns. Points need positive evidence."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.engine import course_tests, plain_tests
from grader.engine.brief import Brief, Task
from grader.engine.results import CellResult
from grader.notebook.cells import is_demo, is_test
from grader.notebook.notes import Note
from grader.runner import Kernels, Outcome, RunnerError, Step, run

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


@dataclass(frozen=True)
class Sitting:
    outcomes: Mapping[int, Outcome]  # By the cell's place in the notebook.
    cells: Mapping[int, CellResult]
    notes: tuple[Note, ...]


def sit(name: str, notebook: NotebookNode, brief: Brief, task: Task, kernels: Kernels) -> Sitting:
    sitting = _sit(name, notebook, brief, task, kernels, with_demos=False)
    if _misses_a_demo(notebook, sitting, brief):
        return _sit(name, notebook, brief, task, kernels, with_demos=True)
    return sitting


def _misses_a_demo(notebook: NotebookNode, sitting: Sitting, brief: Brief) -> bool:
    """Whether the student's code uses a name from a skipped cell. It worked for them, so it must here."""
    complaints = [cell.message for cell in sitting.cells.values()]
    complaints += [plain_tests.last_error(outcome)[1] for outcome in sitting.outcomes.values()]
    missing = set(_UNDEFINED.findall("\n".join(complaints))) - set(brief.checks.values())
    demos = "\n".join(cell.source for cell in notebook.cells if is_demo(cell)) if missing else ""
    return not missing.isdisjoint(re.findall(r"\w+", demos))


def _sit(
    name: str, notebook: NotebookNode, brief: Brief, task: Task, kernels: Kernels, with_demos: bool
) -> Sitting:
    receipt = secrets.token_hex(16)
    steps = {
        place: _step(name, cell, brief, task, receipt)
        for place, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and (with_demos or not is_demo(cell))
    }
    prelude = [Step(course_tests.BEGIN)] if brief.checks else []
    files = {**brief.files, **task.files}
    ran = run(kernels, [*prelude, *steps.values()], files, brief.limits, {"NBGRADER_EXECUTION": "autograde"})
    if prelude and ran[0].ending != "ok":
        raise RunnerError(
            f"the checks would not load: {ran[0].reason or ': '.join(plain_tests.last_error(ran[0]))}"
        )
    outcomes = dict(zip(steps, ran[len(prelude) :], strict=True))
    cells, notes, mishap = {}, [], ""
    for place, outcome in outcomes.items():
        cell = notebook.cells[place]
        if is_test(cell):
            result = _score(name, cell, outcome, brief, task, receipt)
            if mishap and result.state == "wrong":
                result = replace(result, message=f"{mishap}\n{result.message}")
            cells[place], mishap = result, ""
        elif outcome.ending in ("timeout", "died"):
            mishap = f"{_called(cell)} did not finish. {outcome.reason}"
            notes.append(Note(mishap))
        elif is_solution(cell) and (error := plain_tests.last_error(outcome))[0] not in (
            "",
            "NotImplementedError",
        ):
            mishap = f"{_called(cell)} stopped at {': '.join(error)[:300]}"
    if unrun := [result.grade_id for place, result in cells.items() if outcomes[place].ending == "not_run"]:
        notes.append(Note(f"The notebook used up its time before {', '.join(unrun)} could run.", review=True))
    return Sitting(outcomes, cells, tuple(notes))


def _step(name: str, cell: NotebookNode, brief: Brief, task: Task, receipt: str) -> Step:
    if not is_test(cell):
        return Step(cell.source)
    key = name, cell.metadata.nbgrader.grade_id
    if exercise := brief.checks.get(key):
        return Step(
            course_tests.probe_source(exercise, course_tests.seed_for(task.key, exercise)), replay=False
        )
    return Step(brief.tests[key] if brief.kernel_name else plain_tests.instrument(brief.tests[key], receipt))


def _score(
    name: str, cell: NotebookNode, outcome: Outcome, brief: Brief, task: Task, receipt: str
) -> CellResult:
    key = name, cell.metadata.nbgrader.grade_id
    points = float(cell.metadata.nbgrader.points)
    result = partial(CellResult, *key, max_score=points)
    if outcome.ending not in ("ok", "error"):
        return result("wrong", 0.0, message=outcome.reason)
    try:
        if exercise := brief.checks.get(key):
            if outcome.ending != "ok" or not outcome.data:
                cause = outcome.reason or ": ".join(plain_tests.last_error(outcome)).strip(": ")
                return result(
                    "not graded", None, message=f"The check reported nothing. {cause[:300]}".strip()
                )
            seed = course_tests.seed_for(task.key, exercise)
            verdict = course_tests.verdict_on(exercise, seed, outcome.data[-1], brief.files)
            mistake = (verdict.mistake.name, verdict.mistake.why) if verdict.mistake else ("", "")
            return CellResult(
                *key, verdict.state, points * verdict.passed, points, "\n".join(verdict.lines), *mistake
            )
        if outcome.ending == "ok" and (brief.kernel_name or receipt in outcome.data):
            score = plain_tests.earned(cell, outcome)
            return result("right" if score == points else "partly right" if score else "wrong", score)
    except Exception as error:
        return result("not graded", None, message=f"The grader failed here: {type(error).__name__}: {error}")
    if plain_tests.last_error(outcome)[0] == "NotImplementedError":
        return result("not attempted", 0.0)
    return result("wrong", 0.0, message=plain_tests.explain_failure(outcome, brief.tests[key] != cell.source))


def _called(cell: NotebookNode) -> str:
    if is_solution(cell):
        return f"The answer cell {cell.metadata.nbgrader.grade_id}"
    return f"The cell that begins `{cell.source.strip().partition(chr(10))[0][:40]}`"
