"""Tells a failed test what had gone wrong in the cells above it."""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from grader.engine.attempt import Attempt, Job
from grader.engine.results import CellResult
from grader.engine.signals import EQUALS_EVERYTHING
from grader.notebook.cells import checked_name, grading, is_answer, is_demo
from grader.notebook.notes import Note
from grader.notebook.repair.statements import bound_by, statements
from grader.runner import Outcome

_UNDEFINED = re.compile(r"name \\?'(\w+)\\?' is not defined")
_NO_MODULE = re.compile(r"No module named \\?'(\w{1,60})")
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_WHERE = re.compile(r"(?P<what>.*) \([^()]*line (?P<line>\d+)\)", re.DOTALL)
_ASSIGNED = re.compile(r"^(\w+) *=", re.MULTILINE)
_MISCONCEPTIONS = {
    "syntax-error": "The code has a syntax error, so Python could not run it.",
    "timeout": "The code did not finish in time.",
}


@dataclass(frozen=True)
class _Mishap:
    text: str
    mistake: str
    names: frozenset[str]  # What the cell was to define.


def undefined_names(outcome: Outcome) -> set[str]:
    """Those that a cell, or a function that a check called, asked for in vain."""
    said = [outcome.error[1], *outcome.data]
    return {name for text in said if "is not defined" in text for name in _UNDEFINED.findall(text)}


def explain(job: Job, notebook: NotebookNode, attempt: Attempt) -> tuple[dict[int, CellResult], list[Note]]:
    results, notes = dict(attempt.results), []
    mishaps: list[_Mishap] = []
    recent = None
    for place, outcome in attempt.outcomes.items():
        cell = notebook.cells[place]
        if place in results:
            if results[place].state == "wrong":
                results[place] = _with_cause(results[place], cell, outcome, mishaps, recent)
            recent = None
        elif mishap := _mishap(cell, outcome):
            mishaps.append(mishap)
            recent = mishap if is_answer(cell) or outcome.was_stopped else recent
            if outcome.was_stopped:
                cost = "Only the tests that need what it did not get to lose their points."
                notes.append(Note(f"{mishap.text} {cost}", kind="stopped"))
    return results, notes + _reviews(job, notebook, attempt)


def _reviews(job: Job, notebook: NotebookNode, attempt: Attempt) -> list[Note]:
    tests = {each.grade_id: attempt.outcomes.get(place) for place, each in attempt.results.items()}
    notes = []
    if unrun := [name for name, outcome in tests.items() if outcome and outcome.ending == "not_run"]:
        text = f"The notebook used up its time before {', '.join(unrun)} could run, so they earned nothing."
        notes.append(Note(text, review=True, kind="out-of-time"))
    if lied := [name for name, outcome in tests.items() if outcome and outcome.error[1] == EQUALS_EVERYTHING]:
        text = f"An answer claims to equal everything, so it earned nothing in {', '.join(lied)}."
        notes.append(Note(text, review=True, kind="equals-everything"))
    return notes + _missing_parts(job, notebook, attempt)


def _missing_parts(job: Job, notebook: NotebookNode, attempt: Attempt) -> list[Note]:
    """What may have been there when the student ran their code, or when the teacher wrote the test."""
    failed = [place for place, each in attempt.results.items() if each.state in ("wrong", "partly right")]
    undefined = set().union(*(undefined_names(attempt.outcomes[place]) for place in failed))
    unanswered = {checked_name(notebook.cells[place].source) for place in failed}
    modules = set()
    for place, outcome in attempt.outcomes.items():
        found = _NO_MODULE.findall(" ".join([outcome.error[1], *outcome.data]))
        if found and (place in failed or bound_by(notebook.cells[place].source) & (undefined | unanswered)):
            modules.update(found)
    modules -= {name.removesuffix(".py").split("/")[0] for name in job.spec.rules.own_files}
    notes = []
    if modules:
        text = f"Your code imports {', '.join(sorted(modules)[:3])}, which the grader does not have."
        notes.append(Note(f"{text} A person checks what that cost.", review=True, kind="missing-library"))
    if undefined:
        theirs = {cell.source for cell in notebook.cells}
        release = [cell for cell in job.spec.notebooks[job.name].cells if cell.cell_type == "code"]
        changed = [
            cell.source
            for cell in release
            if cell.source not in theirs and not (is_answer(cell) or is_demo(cell))
        ]
        if lost := sorted(undefined & frozenset().union(*map(bound_by, changed))):
            text = f"A given cell defines {', '.join(lost)}, but your version of that cell does not."
            notes.append(
                Note(f"{text} A person checks what that cost.", review=True, kind="given-cell-differs")
            )
    return notes


def _mishap(cell: NotebookNode, outcome: Outcome) -> _Mishap | None:
    name, value = outcome.error
    if outcome.was_stopped:
        text, mistake = f"did not finish. {outcome.reason}", "timeout" * (outcome.ending == "timeout")
    elif name in _SYNTAX_ERRORS:
        text, mistake = (
            f"has a syntax error, so Python could not run it. {_place(cell, value)}",
            "syntax-error",
        )
    elif name not in ("", "NotImplementedError"):
        text, mistake = f"stopped at {name}: {value[:300]}", ""
    else:
        return None
    names = {name for each in statements(cell.source) for name in (each.defines, *each.binds) if name}
    return _Mishap(f"{_called(cell)} {text}", mistake, frozenset(names.union(_ASSIGNED.findall(cell.source))))


def _with_cause(
    result: CellResult, test: NotebookNode, outcome: Outcome, mishaps: list[_Mishap], recent: _Mishap | None
) -> CellResult:
    missing = undefined_names(outcome)
    exercise = checked_name(test.source)
    # An answer with a syntax error has defined nothing. After another error, it may have.
    lacking = next(
        (
            each
            for each in reversed(mishaps)
            if each.names & missing or (exercise in each.names and each.mistake and not result.mistake)
        ),
        None,
    )
    if lacking and lacking.mistake == "syntax-error" and (lacking is recent or lacking.names & missing):
        result = replace(result, message=lacking.text, mistake=lacking.mistake)
    elif cause := lacking or recent:
        mistake = result.mistake or (cause.mistake if cause is lacking or missing else "")
        result = replace(result, message=f"{cause.text}\n{result.message}".strip(), mistake=mistake)
    return replace(result, misconception=_MISCONCEPTIONS.get(result.mistake, result.misconception))


def _place(cell: NotebookNode, error: str) -> str:
    lines = cell.source.lstrip("\n").split("\n")
    found = _WHERE.fullmatch(error)
    if not found or not 0 < int(found["line"]) <= len(lines):
        return f"Python says: {error[:300]}"
    return f"At the line `{lines[int(found['line']) - 1].strip()[:200]}` it says: {found['what'][:300]}"


def _called(cell: NotebookNode) -> str:
    if is_answer(cell):
        return f"Your answer cell {grading(cell)['grade_id']}"
    return f"The cell that begins `{cell.source.strip().partition(chr(10))[0][:40]}`"
