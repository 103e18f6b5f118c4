"""What a person did to nbgrader's rows, in Formgrader or by script, turned into facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta

import msgspec
import sqlalchemy as sql

from grader.engine.results import Cell
from grader.nbgrader_io.labels import shown_in
from grader.nbgrader_io.rows import AssignmentRows, CommentRow, GradeRow, NotebookRows, Rows
from grader.record.assignment import AssignmentRecord
from grader.record.database import SEEN
from grader.record.facts import Comment, Details, Due, Extension, Fact, Flag, Mark, Settled, share_of
from grader.record.grades import StudentGrade
from grader.record.teams import Teams
from grader.record.wordings import MARKED_TWICE

WHO = "Formgrader"


_REPLACE_SEEN = SEEN.insert().prefix_with("or replace")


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
    wordings: tuple[tuple[Cell, str], ...] = ()


def shown_with(rows: Rows, grade: StudentGrade, wordings: Mapping[Cell, str]) -> Seen:
    return Seen(
        rows,
        grade.hand_in.key,
        grade.hand_in.work,
        tuple((cell, score.answer) for cell, score in grade.scores.items()),
        tuple((score.question.cell, score.question.points) for score in grade.graded_scores),
        tuple(score.mark for score in grade.scores.values() if score.mark and score.items),
        tuple((reason.kind, reason.subject) for reason in grade.reasons if reason.subject),
        wordings=tuple(wordings.items()),
    )


def import_rows(
    record: AssignmentRecord, table: AssignmentRows, rows: Mapping[str, Rows], seen: dict[str, Seen]
) -> None:
    """Turns each difference between the rows and what was last seen of them into a fact."""
    facts: list[Fact] = []
    if table.exists and table.due != record.terms.due:
        facts.append(Due(time=table.due, who="nbgrader"))
    changed = [student for student in rows if differs(rows[student], seen.get(student))]
    points = {question.cell: question.points for question in table.questions()} if changed else {}
    for student in changed:
        before = seen.get(student, Seen())
        # After a restore, or a run that was cut off, the folder may show other work than the rows do.
        is_other = shown_in(record.course.autograded(student, record.assignment)) not in (None, before.work)
        known = replace(before, answers=(), reasons=()) if is_other and before.work else before
        facts += changes(student, known, rows[student], points)
        seen[student] = replace(before, rows=rows[student], rerun=None)
        if before.rerun is not None:
            seen[student] = replace(seen[student], answers=before.rerun, points=(), wordings=())
        write_seen(table.db, record.assignment, student, seen[student])
    record.append([*facts, *disagreements(facts, record.teams)], is_found=True)


def differs(rows: Rows, seen: Seen | None) -> bool:
    return rows != (seen.rows if seen else Rows())


def changes(student: str, seen: Seen, rows: Rows, points: Mapping[Cell, float]) -> Iterator[Fact]:
    before, itemised = dict(seen.answers), {mark.cell: mark for mark in seen.marks}
    asked = dict(seen.wordings)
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
            if not is_fresh:
                result = "" if was.auto_score is None else share_of(was.auto_score, out_of)
                mark = replace(mark, asked=asked.get(cell, ""), result=result)
            if grade.manual_score == was.manual_score and cell in itemised:
                mark = replace(mark, score=itemised[cell].score, items=itemised[cell].items)
            yield replace(mark, extra=grade.extra_credit or 0, student=student, who=WHO)
        for grade_id, comment in notebook.comments.items():
            cell, text = (name, grade_id), comment.manual_comment or ""
            if text != (old.comments.get(grade_id, CommentRow()).manual_comment or ""):
                answer, wording = shown.get(cell, ""), asked.get(cell, "")
                yield Comment(cell=cell, answer=answer, asked=wording, text=text, student=student, who=WHO)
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
            yield Flag(student=student, who=WHO, why=MARKED_TWICE(question=grade_id))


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
    if seen:
        body = msgspec.json.encode(seen).decode()
        db.execute(_REPLACE_SEEN, {"assignment": assignment, "student": student, "body": body})
    else:
        db.execute(SEEN.delete().filter_by(assignment=assignment, student=student))


def students_seen(db: sql.Connection, assignment: str) -> set[str]:
    return set(db.scalars(sql.select(SEEN.c.student).filter_by(assignment=assignment)))
