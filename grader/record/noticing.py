"""What a person did to nbgrader's rows, in Formgrader or by script, turned into facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta

import msgspec
import sqlalchemy as sql

from grader.engine.results import Cell
from grader.record.database import SEEN
from grader.record.facts import Comment, Details, Extension, Fact, Flag, Mark, Settled
from grader.record.grades import StudentGrade
from grader.record.rows import CommentRow, GradeRow, NotebookRows, Rows
from grader.record.teams import Teams

WHO = "Formgrader"


@dataclass(frozen=True)
class Seen:
    """A student's rows as we last left them, and what a marker was shown with them."""

    rows: Rows = field(default_factory=Rows)
    hand_in: str = ""
    work: str = ""
    answers: tuple[tuple[Cell, str], ...] = ()
    points: tuple[tuple[Cell, float], ...] = ()
    marks: tuple[Mark, ...] = ()  # Those that are made of rubric items.
    reasons: tuple[tuple[str, str], ...] = ()  # What clearing the flag would settle.
    rerun: tuple[tuple[Cell, str], ...] | None = None  # The answers shown since another program graded them.


def shown_with(rows: Rows, standing: StudentGrade) -> Seen:
    return Seen(
        rows,
        standing.hand_in.key,
        standing.hand_in.work,
        tuple((cell, score.answer) for cell, score in standing.scores.items()),
        tuple((score.question.cell, score.question.points) for score in standing.graded_scores),
        tuple(score.mark for score in standing.scores.values() if score.mark and score.items),
        tuple((reason.kind, reason.subject) for reason in standing.reasons if reason.subject),
    )


def changes(student: str, seen: Seen, rows: Rows, points: Mapping[Cell, float]) -> Iterator[Fact]:
    before, itemised = dict(seen.answers), {mark.cell: mark for mark in seen.marks}
    shown = before if seen.rerun is None else dict(seen.rerun)
    for name, notebook in rows.notebooks.items():
        old = seen.rows.notebooks.get(name, NotebookRows())
        for grade_id, grade in notebook.grades.items():
            cell, was = (name, grade_id), old.grades.get(grade_id, GradeRow())
            if (grade.manual_score, grade.extra_credit or 0) == (was.manual_score, was.extra_credit or 0):
                continue
            # nbgrader asks for a marker again where it autogrades over a mark; Formgrader takes that back.
            answer = (before if grade.needs_manual_grade else shown).get(cell, "")
            is_fresh = seen.rerun is not None and not grade.needs_manual_grade
            out_of = (points if is_fresh else {**points, **dict(seen.points)}).get(cell, 0)
            mark = Mark(cell=cell, answer=answer, out_of=out_of, score=grade.manual_score)
            if grade.manual_score == was.manual_score and cell in itemised:
                mark = replace(mark, score=itemised[cell].score, items=itemised[cell].items)
            yield replace(mark, extra=grade.extra_credit or 0, student=student, who=WHO)
        for grade_id, comment in notebook.comments.items():
            cell, text = (name, grade_id), comment.manual_comment or ""
            if text != (old.comments.get(grade_id, CommentRow()).manual_comment or ""):
                yield Comment(cell=cell, answer=shown.get(cell, ""), text=text, student=student, who=WHO)
    flags = [
        (seen.rows.notebooks.get(name, NotebookRows()).flagged, new.flagged)
        for name, new in rows.notebooks.items()
    ]
    if (False, True) in flags and not seen.rows.flagged:
        yield Flag(student=student, who=WHO)
    if (True, False) in flags:
        yield from (
            Settled(kind=kind, subject=about, student=student, who=WHO) for kind, about in seen.reasons
        )
    if rows.extension != seen.rows.extension:
        yield Extension(
            days=(rows.extension or timedelta()) / timedelta(days=1), student=student, who="nbgrader"
        )
    if rows.timestamp and rows.timestamp != seen.rows.timestamp and seen.hand_in and seen.rerun is None:
        yield Details(hand_in=seen.hand_in, time=rows.timestamp, student=student, who="nbgrader")


def disagreements(facts: Iterable[Fact], teams: Teams) -> Iterator[Flag]:
    """Formgrader shows a group's work once for each member, so it can be marked twice."""
    given = defaultdict(set)
    for fact in facts:
        if isinstance(fact, Mark):
            given[teams.team(fact.student)[0], fact.cell].add((fact.score, fact.extra))
    for (student, (_, grade_id)), marks in given.items():
        if len(marks) > 1:
            why = f"Members of the group got different marks for {grade_id}. One of them is shown for all."
            yield Flag(student=student, who=WHO, why=why)


def unmarked(notebook: NotebookRows, flagged: bool) -> NotebookRows:
    """As they were before any marker came."""
    return NotebookRows(
        flagged, grades={name: GradeRow(row.auto_score) for name, row in notebook.grades.items()}
    )


def auto_scores(rows: Rows) -> dict[Cell, float]:
    return {
        (name, grade_id): grade.auto_score
        for name, notebook in rows.notebooks.items()
        for grade_id, grade in notebook.grades.items()
        if grade.auto_score is not None
    }


def read_seen(db: sql.Connection, assignment: str, students: Collection[str] | None) -> dict[str, Seen]:
    query = sql.select(SEEN.c.student, SEEN.c.body).filter_by(assignment=assignment)
    query = query if students is None else query.where(SEEN.c.student.in_(students))
    return {student: msgspec.json.decode(body, type=Seen) for student, body in db.execute(query)}


def write_seen(db: sql.Connection, assignment: str, student: str, seen: Seen | None) -> None:
    db.execute(SEEN.delete().filter_by(assignment=assignment, student=student))
    if seen:
        body = msgspec.json.encode(seen).decode()
        db.execute(SEEN.insert(), {"assignment": assignment, "student": student, "body": body})
