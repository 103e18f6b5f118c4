"""Where each student stands now: the autograder's result together with the markers' work."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import Query

from grader.course.folder import Course
from grader.engine.results import Cell
from grader.gradebook.results import Result, load_result


@dataclass(frozen=True)
class Mark:
    """One graded cell in the gradebook."""

    score: float | None  # The marker's if there is one, with extra credit. None: nobody has given one.
    max_score: float
    by_hand: bool
    awaits_marker: bool


@dataclass(frozen=True)
class Standing:
    student: str
    assignment: str
    result: Result | None  # None if stock nbgrader graded it, or our run was cut off at this student.
    marks: Mapping[Cell, Mark]
    comments: Mapping[Cell, str]
    flagged: bool  # Formgrader's flag. We set it for review, and the teacher clears it.
    timestamp: datetime | None
    seconds_late: float
    penalties: Mapping[str, float]  # For lateness, by notebook.

    @property
    def status(self) -> Literal["graded", "needs_marking", "needs_review", "unreadable"]:
        waiting = any(mark.awaits_marker for mark in self.marks.values())
        if waiting and self.result and self.result.status == "unreadable":
            return "unreadable"
        if self.flagged or (self.result and self.result.outdated):
            return "needs_review"
        return "needs_marking" if waiting else "graded"

    @property
    def late(self) -> bool:
        return self.seconds_late > 0 or bool(self.result and self.result.late)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks.values())

    @property
    def points_so_far(self) -> float:
        """After the late penalty. It is the grade only when the status is `graded`."""
        return sum(mark.score or 0 for mark in self.marks.values()) - sum(self.penalties.values())


def read_standings(course: Course, assignment: str) -> list[Standing]:
    """Everyone who handed the assignment in, by student id."""
    with course.gradebook() as gradebook:
        return standings_in(gradebook, course, assignment)


def standings_in(gradebook: Gradebook, course: Course, assignment: str, student: str = "") -> list[Standing]:
    def rows(query: Query) -> Query:
        query = query.filter(
            SubmittedAssignment.assignment_id == Assignment.id, Assignment.name == assignment
        )
        return query.filter(SubmittedAssignment.student_id == student) if student else query

    def per_notebook(*columns: object) -> Query:
        return rows(gradebook.db.query(SubmittedAssignment.student_id, Notebook.name, *columns)).filter(
            SubmittedNotebook.assignment_id == SubmittedAssignment.id,
            SubmittedNotebook.notebook_id == Notebook.id,
        )

    def per_cell(table: type[Grade | Comment], *columns: object) -> Query:
        query = per_notebook(BaseCell.name, *columns)
        return query.filter(table.notebook_id == SubmittedNotebook.id, table.cell_id == BaseCell.id)

    marks: dict[str, dict[Cell, Mark]] = defaultdict(dict)
    scores = (Grade.auto_score, Grade.manual_score, Grade.score, Grade.max_score, Grade.needs_manual_grade)
    for who, notebook, cell, auto, manual, score, most, waiting in per_cell(Grade, *scores):
        given = auto is not None or manual is not None
        marks[who][notebook, cell] = Mark(
            score if given else None, most, manual is not None, waiting or not given
        )
    comments: dict[str, dict[Cell, str]] = defaultdict(dict)
    for who, notebook, cell, text in per_cell(Comment, Comment.comment):
        if text:
            comments[who][notebook, cell] = text
    flagged = {who for who, _, flag in per_notebook(SubmittedNotebook.flagged) if flag}
    return [
        Standing(
            student=(who := submission.student_id),
            assignment=assignment,
            result=load_result(course.autograded(who, assignment)),
            marks=dict(sorted(marks[who].items())),
            comments=dict(sorted(comments[who].items())),
            flagged=who in flagged,
            timestamp=submission.timestamp,
            seconds_late=submission.total_seconds_late,
            penalties=late_penalties(course, who, marks[who], submission.total_seconds_late),
        )
        for submission in rows(gradebook.db.query(SubmittedAssignment)).order_by(
            SubmittedAssignment.student_id
        )
    ]


def late_penalties(
    course: Course, student: str, marks: Mapping[Cell, Mark], seconds_late: float
) -> dict[str, float]:
    """nbgrader's late policy, on today's marks and due date: either may have changed since the grading."""
    if not seconds_late:
        return {}
    policy = AssignLatePenalties(config=course.config)
    policy.init_plugin()
    scores: dict[str, float] = defaultdict(float)
    for (notebook, _), mark in marks.items():
        scores[notebook] += mark.score or 0
    return {
        notebook: min(
            max(policy.plugin_inst.late_submission_penalty(student, score, seconds_late) or 0, 0), score
        )
        for notebook, score in sorted(scores.items())
    }
