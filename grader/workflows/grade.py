"""The teacher's main job: grade a class and write each student's feedback."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from grader.course.folder import Course
from grader.gradebook.results import Result
from grader.gradebook.standings import Standing
from grader.reports.feedback import write_feedback
from grader.submissions.model import Unmatched
from grader.workflows.batch import open_batch


@dataclass(frozen=True)
class ClassResult:
    assignment: str
    results: list[Result]
    unmatched: Sequence[Unmatched]
    unchanged: int
    awaiting_marks: int


def grade_class(
    course: Course,
    assignment: str,
    source: Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResult:
    results, awaiting_marks = [], 0
    with open_batch(course, assignment, source, jobs, scheduler) as batch:
        on_progress(0, batch.pending)
        for done, standing in enumerate(chain(batch.unchanged, batch.graded), 1 - len(batch.unchanged)):
            write_feedback(course, standing)
            results.append(_as_it_stands(standing))
            awaiting_marks += standing.status == "needs_marking"
            if done > 0:
                on_progress(done, batch.pending)
    results.sort(key=lambda result: result.student)
    return ClassResult(assignment, results, batch.unmatched, len(batch.unchanged), awaiting_marks)


def _as_it_stands(standing: Standing) -> Result:
    """A review is over once the teacher has cleared its flag and every test has a score."""
    result = standing.result
    assert result is not None
    scored = all(standing.marks[cell.notebook, cell.grade_id].score is not None for cell in result.cells)
    reviewed = result.status == "needs_review" and scored and not standing.flagged
    return replace(result, status="graded" if reviewed else result.status, late=standing.late)


def as_json(outcome: ClassResult) -> dict[str, Any]:
    """The `--json` file; docs/reference.md describes it."""
    return {
        "version": 1,
        "assignment": outcome.assignment,
        "submissions": [_submission_json(result) for result in outcome.results],
        "unmatched": [asdict(file) for file in outcome.unmatched],
    }


def _submission_json(result: Result) -> dict[str, Any]:
    uses = Counter(cell.grade_id for cell in result.cells)
    cells = {
        cell.grade_id if uses[cell.grade_id] == 1 else f"{cell.notebook}/{cell.grade_id}": {
            name: getattr(cell, name) for name in ("score", "max_score", "state", "mistake", "message")
        }
        for cell in result.cells
    }
    shown = ("student", "name", "status", "late", "auto_score", "auto_max", "notes", "receipts")
    return {**{name: getattr(result, name) for name in shown}, "cells": cells}
