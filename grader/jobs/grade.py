"""The teacher's main job: grade a class and write each student's feedback."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.course.release import load_source
from grader.engine.results import CellResult
from grader.jobs.batch import outdated, run_all
from grader.jobs.intake import Delivery, take_in
from grader.pages.feedback import write_feedback
from grader.record import folders
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, Run
from grader.record.grades import StudentGrade, remarks_on_lateness
from grader.record.opening import open_book
from grader.record.runs import Runs
from grader.submissions.model import Unmatched


@dataclass(frozen=True)
class Result:
    """A standing, as `--json` gives it."""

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
    standings: Sequence[StudentGrade]
    unmatched: Sequence[Unmatched]
    ran: Collection[str]
    rescored: Mapping[str, tuple[float, float]]  # The tests' points before and now, for the same files,
    resubmitted: Mapping[str, tuple[float, float]]  # and for others.
    remarks: Sequence[str]

    @property
    def unchanged(self) -> int:
        return len(self.standings) - len(self.ran)

    @property
    def results(self) -> list[Result]:
        return [_result(standing) for standing in self.standings]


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
    with open_book(course, assignment) as book:
        master = load_source(course, assignment)
        book.define(master)
        unmatched = take_in(book, master, delivery)
        standings = {standing.student: standing for standing in book.standings()}
        folders.clear_withdrawn(book, list(standings.values()))
        folders.refresh_submitted(book, standings.values())
        runs = Runs(course, master, _private_places(course, delivery.source))
        is_again = delivery.student and not delivery.source
        again = [book.teams.id_of(book.roster.find(delivery.student or ""))] if is_again else []
        due = outdated(book, runs, list(standings.values()), again)
        before = {each.student: _last_run(book, each) for each in due}
        on_progress(0, len(due))
        with closing(run_all(book, runs, due, jobs, scheduler)) as work:
            for done, standing in enumerate(work, 1):
                standings[standing.student] = standing
                _write_page(course, standing)
                on_progress(done, len(due))
        for student in standings.keys() - before.keys():
            _write_page(course, standings[student])
        rescored: dict[str, tuple[float, float]] = {}
        resubmitted: dict[str, tuple[float, float]] = {}
        for student, run in sorted(before.items()):
            old, new = _total(run), _total(standings[student].run)
            if run and old is not None and new is not None and old != new:
                (rescored if run.work == standings[student].hand_in.work else resubmitted)[student] = old, new
        found = list(standings.values())
        remarks = remarks_on_lateness(book.terms, found)
        return ClassResult(assignment, found, unmatched, set(before), rescored, resubmitted, remarks)


def as_json(outcome: ClassResult) -> dict[str, Any]:
    """The `--json` file; docs/reference.md describes it."""
    return {
        "version": 1,
        "assignment": outcome.assignment,
        "submissions": [_submission_json(result) for result in outcome.results],
        "unmatched": [asdict(file) for file in outcome.unmatched],
    }


def _write_page(course: Course, standing: StudentGrade) -> None:
    if not standing.student.startswith(GROUP):
        write_feedback(course, standing)


def _private_places(course: Course, source: Path | None) -> tuple[Path, ...]:
    download = [source.resolve()] if source and source.is_dir() else []
    return course.root, exchange_root(course), *download


def _last_run(book: AssignmentRecord, standing: StudentGrade) -> Run | None:
    """Of the files that count, or else of any."""
    runs = [fact for fact in book.facts_of(standing.student) if isinstance(fact, Run)]
    return max(runs, key=lambda run: (run.work == standing.hand_in.work, run.id), default=None)


def _total(run: Run | None) -> float | None:
    scores = [cell.score for cell in run.cells if cell.score is not None] if run else []
    return sum(scores) if scores else None


def _result(standing: StudentGrade) -> Result:
    hand_in, cells = standing.hand_in, standing.run.cells if standing.run else ()
    texts = [
        hand_in.problem,
        *(note.text for note in standing.notes),
        *(each.text for each in standing.reasons),
    ]
    tests = [score.question for score in standing.scores.values() if score.question.kind == "test"]
    return Result(
        student=standing.student,
        assignment=standing.assignment,
        name=hand_in.name if hand_in.student == standing.student else standing.name or None,
        status="graded" if standing.status == "needs_marking" else standing.status,
        late=standing.lateness.is_late,
        auto_score=_total(standing.run) if tests or hand_in.problem else 0,
        auto_max=sum(test.points for test in tests if not test.is_extra),
        notes=tuple(dict.fromkeys(filter(None, texts))),
        reasons=tuple(reason.text for reason in standing.reasons),
        receipts=hand_in.notebooks,
        cells=cells,
    )


def _submission_json(result: Result) -> dict[str, Any]:
    uses = Counter(cell.grade_id for cell in result.cells)
    cells = {
        cell.grade_id if uses[cell.grade_id] == 1 else f"{cell.notebook}/{cell.grade_id}": {
            name: getattr(cell, name) for name in ("score", "max_score", "state", "mistake", "message")
        }
        for cell in result.cells
    }
    return {**vars(result), "cells": cells}
