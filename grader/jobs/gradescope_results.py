"""Gradescope's results.json: what a student sees at once, what waits for the teacher, and lateness.

Gradescope shows a student no total while any test is `after_published`.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from grader.engine import tripwires
from grader.engine.results import Cell, CellResult, Graded
from grader.engine.spec import GradingSpec
from grader.errors import UsageError
from grader.messages import tr, trn
from grader.notebook.cells import grading, is_extra_credit

Entry = dict[str, Any]
NOW, LATER = "visible", "after_published"


@dataclass(frozen=True)
class LateRules:
    percent_per_day: float = 0
    grace_minutes: float = 0
    cutoff_days: float | None = None
    needs_teacher: bool = False  # Slip days and nbgrader's plug-ins need more than one hand-in tells.

    def __bool__(self) -> bool:
        return bool(self.percent_per_day or self.needs_teacher) or self.cutoff_days is not None


@dataclass(frozen=True)
class BothRuns:
    """Of one hand-in. They are the same run if the assignment has no secrets."""

    public: Graded
    whole: Graded
    shown: Collection[Cell]  # The tests whose public result is the one that counts,
    shown_in_part: Collection[Cell] = ()  # and those that also have a hidden part.


def lateness_in(metadata: Mapping[str, Any]) -> timedelta | None:
    """By `submission_metadata.json`, in which an extension is a due date. None if it lacks a time."""
    try:
        own = [(user.get("assignment") or {}).get("due_date") for user in metadata.get("users", ())]
        due = [date or metadata["assignment"]["due_date"] for date in own or [None]]
        return datetime.fromisoformat(metadata["created_at"]) - max(map(datetime.fromisoformat, due))
    except (KeyError, TypeError, ValueError):
        return None


def as_results(
    spec: GradingSpec,
    runs: BothRuns,
    heading: Sequence[str],
    rules: LateRules = LateRules(),  # noqa: B008
    late: timedelta | None = None,
    screen: Callable[[str], str] = str,
) -> Entry:
    """Raises UsageError if a test could not be graded."""
    public = {(cell.notebook, cell.grade_id): cell for cell in runs.public.cells}
    tests = []
    for cell in runs.whole.cells:
        test = cell.notebook, cell.grade_id
        if test in runs.shown:
            tests.append(_entry(spec, public[test], runs.public, NOW))
            continue
        if test in runs.shown_in_part and public[test].score is not None:
            part = _entry(spec, public[test], runs.public, NOW)
            tests.append(
                part | {"name": tr("{test}, visible part", test=part["name"]), "score": 0, "max_score": 0}
            )
        tests.append(_entry(spec, cell, runs.whole, LATER))
    total_shows = NOW if all(test["visibility"] == NOW for test in tests) else LATER
    notes = [note for note in runs.public.notes if not note.private]
    doubts = {
        NOW: [note.text for note in notes if note.review],
        LATER: [
            note.text for note in runs.whole.notes if note.review and not (note.private or note in notes)
        ],
    }
    lines = [*heading, *(note.text for note in notes)]
    if rules and late is None:
        doubts[NOW].append(tr("Gradescope did not say when this was handed in, or when it was due."))
    elif rules and late and late > timedelta(minutes=rules.grace_minutes):
        days = math.ceil(late / timedelta(days=1))
        lines.append(trn("This counts as {count} day late.", "This counts as {count} days late.", days))
        earned = sum(test["score"] for test in tests)
        if rules.cutoff_days is not None and late > timedelta(days=rules.cutoff_days):
            lines.append(tr("It came after the cut-off and earns nothing. Activate an earlier submission."))
            tests.append(_penalty(earned, total_shows))
        elif rules.needs_teacher:
            doubts[NOW].append(tr("This is late, and your teacher has yet to apply the course's rules."))
        elif rules.percent_per_day:
            tests.append(
                _penalty(min(earned, _all_points(spec) * rules.percent_per_day / 100 * days), total_shows)
            )
    title = tr("Provisional score: ask your teacher to look")
    tests[:0] = [_alert(title, reasons, when) for when, reasons in doubts.items() if reasons]
    tests = [test | {"output": screen(test["output"])} for test in tests]
    return _page("needs_review" if any(doubts.values()) else "graded", list(map(screen, lines)), tests)


def not_graded(cause: str) -> Entry:
    lines = [tr("NOT GRADED. The 0 says nothing of your work: hand in the notebook again."), cause]
    return _page("unreadable", lines, [_alert(tr("Not graded: hand in the notebook again"), [cause], NOW)])


def _entry(spec: GradingSpec, cell: CellResult, run: Graded, visibility: str) -> Entry:
    if cell.score is None:
        raise UsageError(f"{cell.grade_id}: {cell.message}")
    released = spec.notebooks[cell.notebook].cells if cell.notebook in spec.notebooks else ()
    is_extra = any(
        grading(extra).get("grade_id") == cell.grade_id for extra in filter(is_extra_credit, released)
    )
    # Gradescope has no state between graded and not, and nobody is sure to look.
    is_held = any(note.kind == tripwires.KIND for note in run.notes)
    return {
        "name": cell.grade_id.removeprefix("check_"),
        "score": 0 if is_held else cell.score,
        "max_score": 0 if is_extra else cell.max_score,
        "status": "passed" if cell.state == "right" and not is_held else "failed",
        "output": cell.message,
        "visibility": visibility,
    }


def _all_points(spec: GradingSpec) -> float:
    """With those of the written answers, as in `grader grade`."""
    cells = [cell for notebook in spec.notebooks.values() for cell in notebook.cells]
    return sum(float(grading(cell).get("points") or 0) for cell in cells if not is_extra_credit(cell))


def _penalty(points: float, visibility: str) -> Entry:
    return _alert(tr("Late penalty"), [], visibility) | {"score": -points}


def _alert(name: str, lines: Sequence[str], visibility: str) -> Entry:
    shown = {"status": "failed", "output": "\n".join(lines), "visibility": visibility}
    return {"name": name, "score": 0, "max_score": 0, **shown}


def _page(status: str, lines: Sequence[str], tests: list[Entry]) -> Entry:
    # Gradescope's default for `output` renders some HTML, and these lines quote the student's file names.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {
        "score": round(sum(test["score"] for test in tests), 6),
        "output": "\n".join(lines),
        **formats,
        "tests": tests,
        "extra_data": {"status": status},
    }
