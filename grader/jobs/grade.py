"""The teacher's main job: grade a class and write each student's feedback."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.course.release import load_source
from grader.engine.results import CellResult
from grader.jobs.batch import outdated, run_all
from grader.jobs.intake import Delivery, take_in
from grader.nbgrader_io.export_folders import refresh_class
from grader.nbgrader_io.export_rows import define
from grader.nbgrader_io.opening import open_assignment
from grader.pages.feedback import write_feedback
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, Run, Stray
from grader.record.grades import StudentGrade
from grader.record.runs import Runs
from grader.submissions.model import Unmatched


@dataclass(frozen=True)
class Result:
    """A grade, as `--json` gives it."""

    student: str
    assignment: str
    name: str | None
    status: str
    late: bool
    auto_score: float | None
    auto_max: float
    notes: tuple[str, ...]
    reasons: tuple[str, ...]
    receipts: Mapping[str, str]
    cells: tuple[CellResult, ...]


@dataclass(frozen=True)
class ClassResult:
    assignment: str
    grades: Sequence[StudentGrade]
    unmatched: Sequence[Unmatched]
    ran: Collection[str]
    rescored: Mapping[str, tuple[float, float]]  # The tests' points before and now, for the same files,
    resubmitted: Mapping[str, tuple[float, float]]  # and for others.
    strays: Sequence[Stray]  # Of any download, not only of this one.
    has_work: bool = True  # Be it only that of dropped students.

    @property
    def unchanged(self) -> int:
        return len(self.grades) - len(self.ran)

    @property
    def results(self) -> list[Result]:
        return [_result(grade) for grade in self.grades]


def grade_class(
    course: Course,
    assignment: str,
    source: Path | Delivery | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResult:
    """Takes the source in, and then brings everyone up to date, whoever was in it."""
    delivery = source if isinstance(source, Delivery) else Delivery(source)
    with open_assignment(course, assignment) as record:
        with course.lock():
            runs = Runs(course, load_source(course, assignment), _private_places(course, delivery.source))
            define(record, runs.source)
            unmatched = take_in(record, runs.source, delivery)
            is_again = delivery.student and not delivery.source
            again = [record.teams.id_of(record.roster.find(delivery.student or ""))] if is_again else []
            grades = {grade.student: grade for grade in record.grades()}
            due = outdated(record, runs, list(grades.values()), again)
            before = {grade.student: _last_run(record, grade) for grade in due}
            last_fact = record.record.last_id()
        on_progress(0, len(due))
        written: dict[str, StudentGrade] = {}

        def refresh_the_rest() -> None:
            with course.lock():
                rest = [grade for grade in refresh_class(record) if grade.student not in before]
            written.update((grade.student, _with_page(course, grade)) for grade in rest)

        with closing(run_all(record, runs, due, jobs, scheduler, refresh_the_rest)) as work:
            for done, grade in enumerate(work, 1):
                written[grade.student] = _with_page(course, grade)
                on_progress(min(done, len(due)), len(due))
        grades |= written
        # Others may have marked, or handed in, meanwhile.
        ours = {run.id for student, grade in written.items() if student in before and (run := grade.run)}
        if changed := record.since(last_fact, ours):
            grades = {} if "" in changed else {one: grades[one] for one in grades.keys() - changed}
            grades |= {grade.student: grade for grade in record.grades(None if "" in changed else changed)}
        found = [
            grade if written.get(one) == grade else _with_page(course, grade)
            for one, grade in sorted(grades.items())
        ]
        rescored: dict[str, tuple[float, float]] = {}
        resubmitted: dict[str, tuple[float, float]] = {}
        for grade in found:
            run = before.get(grade.student)
            old, new = _total(run), _total(grade.run)
            if run and old is not None and new is not None and old != new:
                (rescored if run.work == grade.hand_in.work else resubmitted)[grade.student] = old, new
        ran = before.keys() & grades.keys()
        has_work = bool(record.teams.everyone())
        return ClassResult(
            assignment, found, unmatched, ran, rescored, resubmitted, record.strays(), has_work
        )


def as_json(outcome: ClassResult) -> dict[str, Any]:
    """The `--json` file; docs/reference.md describes it."""
    return {
        "version": 1,
        "assignment": outcome.assignment,
        "submissions": [_submission_json(result) for result in outcome.results],
        "unmatched": [{"file": file.file, "reason": file.reason} for file in outcome.unmatched],
    }


def _with_page(course: Course, grade: StudentGrade) -> StudentGrade:
    if not grade.student.startswith(GROUP):
        write_feedback(course, grade)
    return grade


def _private_places(course: Course, source: Path | None) -> tuple[Path, ...]:
    download = [source.resolve()] if source and source.is_dir() else []
    return course.root, exchange_root(course), *download


def _last_run(record: AssignmentRecord, grade: StudentGrade) -> Run | None:
    """Of the files that count, or else of any."""
    runs = [fact for fact in record.facts_of(grade.student) if isinstance(fact, Run)]
    return max(runs, key=lambda run: (run.work == grade.hand_in.work, run.id), default=None)


def _total(run: Run | None) -> float | None:
    scores = [cell.score for cell in run.cells if cell.score is not None] if run else []
    return sum(scores) if scores else None


def _result(grade: StudentGrade) -> Result:
    hand_in, cells = grade.hand_in, grade.run.cells if grade.run else ()
    texts = [
        str(hand_in.problem or ""),
        *(note.text for note in grade.notes),
        *(reason.text for reason in grade.reasons),
    ]
    tests = [score.question for score in grade.scores.values() if score.question.kind == "test"]
    return Result(
        student=grade.student,
        assignment=grade.assignment,
        name=hand_in.name if hand_in.student == grade.student else grade.name or None,
        status="graded" if grade.status == "needs_marking" else grade.status,
        late=grade.lateness.is_late,
        auto_score=_total(grade.run) if tests or hand_in.problem else 0,
        auto_max=sum(test.points for test in tests if not test.is_extra),
        notes=tuple(dict.fromkeys(filter(None, texts))),
        reasons=tuple(reason.text for reason in grade.reasons),
        receipts=hand_in.notebooks,
        cells=cells,
    )


def _submission_json(result: Result) -> dict[str, Any]:
    uses = Counter(cell.grade_id for cell in result.cells)
    cells = {
        cell.grade_id if uses[cell.grade_id] == 1 else f"{cell.notebook}/{cell.grade_id}": {
            name: getattr(cell, name)
            for name in ("score", "max_score", "state", "mistake", "mistakes", "message")
        }
        for cell in result.cells
    }
    return {**vars(result), "cells": cells}
