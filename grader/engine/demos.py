"""Demonstrations take far longer than all the rest, so they run only where a score may depend on them."""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

from grader.engine.attempt import Job, NotebookRun
from grader.engine.errors import undefined_names
from grader.messages import tr
from grader.notebook.cells import is_answer, is_demo, is_test
from grader.notebook.repair.statements import statements
from grader.runner import Outcome

_CHANGED = re.compile(
    r"^\s*(\w+)(?:(?:\[.*\]|\.\w+) *[-+*/]?=[^=]|\.(?:append|extend|update|\w+_)\()", re.MULTILINE
)
_NOT_FOUND = re.compile("ModuleNotFoundError|FileNotFoundError")


def misses_a_demo(job: Job, notebook: NotebookNode, attempt: NotebookRun) -> bool:
    """Whether the student's code may rest on a skipped cell. It worked for them, so it must here."""
    exercises = set(job.spec.checks.values())
    stuck = [notebook.cells[place] for place in _stuck(notebook, attempt, exercises)]
    if any(is_test(cell) or is_answer(cell) for cell in stuck):
        return True
    edited = [cell for cell in notebook.cells if is_demo(cell) and cell.source not in job.given_code]
    failed = any(result.state != "right" for result in attempt.results.values())
    if failed and _resets_an_input(notebook):
        return True
    if not failed or not (stuck or edited):
        return False
    if any(
        _NOT_FOUND.search(text)
        for outcome in attempt.outcomes.values()
        for text in (outcome.error[0], *outcome.data)
    ):
        return True
    ran = [notebook.cells[place].source for place in attempt.outcomes if notebook.cells[place] not in stuck]
    needed = exercises.union(*(statement.needs for source in ran for statement in statements(source)))
    return any(needed & _touched(cell.source, job.given_code) for cell in (*stuck, *edited))


def excuse_scratch_cells(job: Job, notebook: NotebookNode, attempt: NotebookRun) -> dict[int, Outcome]:
    """The outcomes, without the errors that only the skipping has caused."""
    text = tr("This cell uses a name from a demonstration, which grading skips. That cost no points.") + "\n"
    excuse = Outcome("ok", outputs=({"output_type": "stream", "name": "stdout", "text": text},))
    places = _stuck(notebook, attempt, job.spec.checks.values())
    return {**attempt.outcomes, **dict.fromkeys(places, excuse)}


def _stuck(notebook: NotebookNode, attempt: NotebookRun, exercises: Iterable[str]) -> list[int]:
    """The cells that asked in vain for a name that occurs in a demonstration."""
    missing = {
        place: names for place, outcome in attempt.outcomes.items() if (names := undefined_names(outcome))
    }
    demos = "\n".join(cell.source for cell in notebook.cells if is_demo(cell)) if missing else ""
    words = set(re.findall(r"\w+", demos)).difference(exercises)
    return [place for place, names in missing.items() if names & words]


def _resets_an_input(notebook: NotebookNode) -> bool:
    """Whether a demonstration sets a variable of the other cells that a function in an answer reads."""
    run = [cell for cell in notebook.cells if cell.cell_type == "code" and not is_demo(cell)]
    shared = _variables(run) & _variables(filter(is_demo, notebook.cells))
    functions = (s for cell in run if is_answer(cell) for s in statements(cell.source) if s.defines)
    return bool(shared) and any(shared & function.needs for function in functions)


def _variables(cells: Iterable[NotebookNode]) -> set[str]:
    found = [s for cell in cells if cell.cell_type == "code" for s in statements(cell.source)]
    return set().union(*(s.binds for s in found if not (s.defines or s.is_import)))


def _touched(code: str, given: str) -> frozenset[str]:
    """What the student's own statements bind, and the variables that they may change in place."""
    own = [statement for statement in statements(code) if statement.text.strip() not in given]
    changed = _CHANGED.findall("\n".join(statement.text for statement in own))
    return frozenset(changed).union(*(statement.binds for statement in own))
