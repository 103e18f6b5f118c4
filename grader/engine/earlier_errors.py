"""Tells a failed test what had gone wrong in the cells above it."""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from grader import full_width
from grader.engine import wordings
from grader.engine.attempt import Job, NotebookRun
from grader.engine.errors import missing_modules, undefined_names
from grader.engine.habits import prompt_notes
from grader.engine.results import SYNTAX_ERROR, TIMEOUT, CellResult, NamedMistake
from grader.engine.signals import EQUALS_EVERYTHING
from grader.messages import Message
from grader.notebook.cells import checked_name, first_words, grading, is_answer, is_demo
from grader.notebook.notes import Note
from grader.notebook.repair.statements import bound_by, statements
from grader.runner import Outcome

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_WHERE = re.compile(r"(?P<what>.*) \([^()]*line (?P<line>\d+)\)", re.DOTALL)
_ASSIGNED = re.compile(r"^(\w+) *=", re.MULTILINE)
_NEEDS_TMP = re.compile(r"(?<![\w/])/(tmp|dev/shm)\b(?!\S*/grader-scratch)|shared memory object")
_FULL_WIDTH = NamedMistake(full_width.MISTAKE, full_width.WHY)


@dataclass(frozen=True)
class _EarlierError:
    lines: tuple[Message, ...]
    causes: tuple[NamedMistake, ...]
    names: frozenset[str]  # What the cell was to define.

    @property
    def is_syntax_error(self) -> bool:
        return SYNTAX_ERROR in self.causes or _FULL_WIDTH in self.causes


def with_earlier_errors(notebook: NotebookNode, attempt: NotebookRun) -> dict[int, CellResult]:
    results = dict(attempt.results)
    errors: list[_EarlierError] = []
    recent = None
    for place, outcome in attempt.outcomes.items():
        cell = notebook.cells[place]
        if place in results:
            # After a syntax error, a question's variable has no value, or still the stub's.
            is_unrun = results[place].state == "not attempted" and recent and recent.is_syntax_error
            if results[place].state == "wrong" or is_unrun:
                results[place] = _with_cause(
                    replace(results[place], state="wrong"), cell, outcome, errors, recent
                )
            recent = None
        elif error := _error_in(cell, outcome):
            errors.append(error)
            recent = error if is_answer(cell) or outcome.was_stopped else recent
    return results


def notes_on(job: Job, notebook: NotebookNode, attempt: NotebookRun) -> list[Note]:
    """They quote the notebook's text and never its kernel, which may have had something private."""
    cells = {place: notebook.cells[place] for place in attempt.outcomes}
    tests = {result.grade_id: attempt.outcomes.get(place) for place, result in attempt.results.items()}
    notes = [
        Note(wordings.STOPPED(cell=_label(cell)), kind="stopped")
        for place, cell in cells.items()
        if attempt.outcomes[place].was_stopped and place not in attempt.results
    ]
    if unrun := [name for name, outcome in tests.items() if outcome and outcome.ending == "not_run"]:
        notes.append(Note(wordings.OUT_OF_TIME(tests=", ".join(unrun)), review=True, kind="out-of-time"))
    if lied := [name for name, outcome in tests.items() if outcome and outcome.error[1] == EQUALS_EVERYTHING]:
        claim = wordings.CLAIMS_EQUALITY(tests=", ".join(lied))
        notes.append(Note(claim, review=True, kind="equals-everything"))
    notes += prompt_notes(cells, attempt.outcomes, attempt.results)
    return [*notes, *attempt.notes, *_missing_parts(job, notebook, attempt)]


def _missing_parts(job: Job, notebook: NotebookNode, attempt: NotebookRun) -> list[Note]:
    """What may have been there when the student ran their code, or when the teacher wrote the test."""
    failed = [place for place, result in attempt.results.items() if result.state in ("wrong", "partly right")]
    undefined = set().union(*(undefined_names(attempt.outcomes[place]) for place in failed))
    unanswered = {checked_name(notebook.cells[place].source) for place in failed}
    modules = set()
    for place, outcome in attempt.outcomes.items():
        found = missing_modules(outcome)
        is_needed = found and bound_by(notebook.cells[place].source) & (undefined | unanswered)
        if place in failed or is_needed:
            modules.update(found)
    modules -= {name.removesuffix(".py").split("/")[0] for name in job.spec.rules.own_files}
    notes = []
    if modules:
        words = {word for cell in notebook.cells for word in re.findall(r"\w+", cell.source)}
        missing = wordings.MISSING_LIBRARY(modules=", ".join(sorted(modules & words)[:3]) or "…")
        notes.append(Note(missing, review=True, kind="missing-library"))
    errors = [outcome.error[1] for outcome in attempt.outcomes.values()]
    errors += [attempt.results[place].message for place in failed]
    if failed and not job.kernels.has_tmp and any(map(_NEEDS_TMP.search, errors)):
        notes.append(Note(wordings.NO_TMP(), review=True, kind="no-tmp"))
    if undefined:
        theirs = {cell.source for cell in notebook.cells}
        release = [cell for cell in job.spec.notebooks[job.name].cells if cell.cell_type == "code"]
        changed = [
            cell.source
            for cell in release
            if cell.source not in theirs and not (is_answer(cell) or is_demo(cell))
        ]
        if lost := sorted(undefined & frozenset().union(*map(bound_by, changed))):
            differs = wordings.GIVEN_CELL_DIFFERS(names=", ".join(lost))
            notes.append(Note(differs, review=True, kind="given-cell-differs"))
    return notes


def _error_in(cell: NotebookNode, outcome: Outcome) -> _EarlierError | None:
    name, value = outcome.error
    lines: tuple[Message, ...]
    causes: tuple[NamedMistake, ...] = ()
    if outcome.was_stopped:
        lines = wordings.CELL_STOPPED(cell=_label(cell)), *outcome.reasons
        causes = (TIMEOUT,) if outcome.ending == "timeout" else ()
    elif name in _SYNTAX_ERRORS and (explained := full_width.explain(cell.source)):
        lines, causes = (wordings.CELL_SYNTAX(cell=_label(cell)), *explained), (_FULL_WIDTH,)
    elif name in _SYNTAX_ERRORS:
        lines, causes = (wordings.CELL_SYNTAX(cell=_label(cell)), _place(cell, value)), (SYNTAX_ERROR,)
    elif name not in ("", "NotImplementedError"):
        lines = (wordings.CELL_FAILED(cell=_label(cell), error=f"{name}: {value[:300]}"),)
    else:
        return None
    names = {
        name
        for found in statements(full_width.narrowed(cell.source))
        for name in (found.defines, *found.binds)
        if name
    }
    return _EarlierError(
        lines, causes, frozenset(names.union(_ASSIGNED.findall(full_width.narrowed(cell.source))))
    )


def _with_cause(
    result: CellResult,
    test: NotebookNode,
    outcome: Outcome,
    errors: list[_EarlierError],
    recent: _EarlierError | None,
) -> CellResult:
    missing = undefined_names(outcome)
    exercise = checked_name(test.source)
    # An answer with a syntax error has defined nothing. After another error, it may have.
    lacking = next(
        (
            error
            for error in reversed(errors)
            if error.names & missing or (exercise in error.names and error.causes and not result.causes)
        ),
        None,
    )
    if lacking and lacking.is_syntax_error and (lacking is recent or lacking.names & missing):
        return replace(result, lines=lacking.lines, causes=lacking.causes)
    if error := lacking or recent:
        causes = result.causes or (
            error.causes if error is lacking or missing or error.is_syntax_error else ()
        )
        return replace(result, lines=error.lines + result.lines, causes=causes)
    return result


def _place(cell: NotebookNode, error: str) -> Message:
    lines = cell.source.lstrip("\n").split("\n")
    found = _WHERE.fullmatch(error)
    if not found or not 0 < int(found["line"]) <= len(lines):
        return wordings.SYNTAX_SOMEWHERE(error=error[:300])
    return wordings.SYNTAX_AT_LINE(
        line=lines[int(found["line"]) - 1].strip()[:200], error=found["what"][:300]
    )


def _label(cell: NotebookNode) -> str:
    return f"`{grading(cell)['grade_id']}`" if is_answer(cell) else first_words(cell.source)
