"""nbgrader's own rows, which Formgrader and `nbgrader export` show. They mirror the record."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, cached_property
from typing import Any

import sqlalchemy as sql
from nbformat import NotebookNode
from nbgrader.api import Base, new_uuid
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from grader.record.facts import UNTOUCHED, Question
from grader.record.grades import StudentGrade

TABLE = Base.metadata.tables
_submission, _submitted, _notebook = (
    TABLE["submitted_assignment"],
    TABLE["submitted_notebook"],
    TABLE["notebook"],
)
_cell, _grade, _comment = TABLE["base_cell"], TABLE["grade"], TABLE["comment"]
_CELL_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}


@dataclass(frozen=True)
class GradeRow:
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_manual_grade: bool = True


@dataclass(frozen=True)
class CommentRow:
    auto_comment: str | None = None
    manual_comment: str | None = None


@dataclass(frozen=True)
class NotebookRows:
    flagged: bool = False
    late_submission_penalty: float | None = None
    grades: dict[str, GradeRow] = field(default_factory=dict)
    comments: dict[str, CommentRow] = field(default_factory=dict)


@dataclass(frozen=True)
class Rows:
    """One student's in one assignment."""

    timestamp: datetime | None = None
    extension: timedelta | None = None
    notebooks: dict[str, NotebookRows] = field(default_factory=dict)

    @property
    def flagged(self) -> bool:
        return any(notebook.flagged for notebook in self.notebooks.values())


def rows_for(grade: StudentGrade, has_due_date: bool) -> Rows:
    notebooks: dict[str, NotebookRows] = {}
    for (name, grade_id), score in grade.scores.items():
        flagged = grade.status == "needs_review"
        rows = notebooks.setdefault(name, NotebookRows(flagged, grade.penalties.get(name)))
        if score.question.kind != "code":
            extra = score.mark.extra if score.mark else None
            rows.grades[grade_id] = GradeRow(score.auto, score.by_hand, extra or None, score.points is None)
        if score.question.kind != "test":
            auto = "No response." if score.answer == UNTOUCHED and score.question.kind != "task" else None
            rows.comments[grade_id] = CommentRow(auto, score.comment.text if score.comment else None)
    # nbgrader fails on an extension of no due date.
    extension = timedelta(days=grade.extension) if grade.extension and has_due_date else None
    return Rows(grade.hand_in.time, extension, notebooks)


@dataclass(frozen=True)
class AssignmentRows:
    """Use it within one transaction."""

    db: sql.Connection
    name: str

    @cached_property
    def _row(self) -> Any:
        return self._find(TABLE["assignment"], name=self.name).first()

    @property
    def exists(self) -> bool:
        return self._row is not None

    @property
    def due(self) -> datetime | None:
        return row.duedate if (row := self._row) else None

    def set_due(self, time: datetime | None) -> None:
        self.db.execute(TABLE["assignment"].update().filter_by(name=self.name).values(duedate=time))
        vars(self).pop("_row", None)

    def questions(self) -> tuple[Question, ...]:
        """As nbgrader has them, which is in no order."""
        kinds: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        for kind, table in _CELL_TABLES.items():
            query = sql.select(_notebook.c.name.label("notebook"), _cell.c.name, TABLE[table])
            query = query.select_from(TABLE[table].join(_cell).join(_notebook).join(TABLE["assignment"]))
            for row in self.db.execute(query.where(TABLE["assignment"].c.name == self.name)):
                kinds[row.notebook, row.name][kind] = row
        return tuple(
            Question(cell, "task", found["TaskCell"].max_score)
            if "TaskCell" in found
            else Question(cell, "written" if len(found) > 1 else "test", found["GradeCell"].max_score)
            if "GradeCell" in found
            else Question(cell, "code")
            for cell, found in sorted(kinds.items())
        )

    def read(self, students: Collection[str] | None = None) -> dict[str, Rows]:
        if not (assignment := self._row):
            return {}
        chosen = [_submission.c.assignment_id == assignment.id]
        chosen += [] if students is None else [_submission.c.student_id.in_(students)]
        query = sql.select(_submission.c["student_id", "timestamp", "extension"]).where(*chosen)
        found = {student: Rows(*values) for student, *values in self.db.execute(query)}
        if not found:
            return {}
        query = sql.select(
            _submission.c.student_id,
            _notebook.c.name,
            _submitted.c["id", "flagged", "late_submission_penalty"],
        )
        by_id = {}
        joined = _submitted.join(_submission).join(_notebook, _notebook.c.id == _submitted.c.notebook_id)
        for student, name, key, flagged, penalty in self.db.execute(query.select_from(joined).where(*chosen)):
            by_id[key] = found[student].notebooks[name] = NotebookRows(bool(flagged), penalty)
        notebooks = self._find(_notebook, assignment_id=assignment.id).all()
        names = {cell.id: cell.name for one in notebooks for cell in self._find(_cell, notebook_id=one.id)}
        for table, kind, part in (_grade, GradeRow, "grades"), (_comment, CommentRow, "comments"):
            query = sql.select(table.c["notebook_id", "cell_id", *kind.__annotations__])
            if students is None:
                query = query.select_from(table.join(_submitted).join(_submission)).where(*chosen)
            else:
                # nbgrader's only index here begins with the cell.
                query = query.where(table.c.cell_id.in_(names), table.c.notebook_id.in_(by_id))
            for notebook, cell, *values in self.db.execute(query):
                if notebook in by_id and cell in names:
                    getattr(by_id[notebook], part)[names[cell]] = kind(*values)
        return found

    def write(self, student: str, rows: Rows, old: Rows | None) -> bool:
        """Adds and changes what differs from the `old`. False if nbgrader knows of other cells than these."""
        assignment, old = self._row.id, old or Rows()
        submission = self._put(
            _submission,
            {"assignment_id": assignment, "student_id": student},
            {"timestamp": rows.timestamp, "extension": rows.extension},
        )
        notebooks = self._find(_notebook, assignment_id=assignment).all()
        is_exact = {notebook.name for notebook in notebooks} == rows.notebooks.keys()
        for notebook in notebooks:
            new, was = (side.notebooks.get(notebook.name, NotebookRows()) for side in (rows, old))
            submitted = self._put(
                _submitted,
                {"notebook_id": notebook.id, "assignment_id": submission},
                {"flagged": new.flagged, "late_submission_penalty": new.late_submission_penalty},
            )
            cells = self._find(_cell, notebook_id=notebook.id).all()
            parts: list[tuple[sql.Table, str, Mapping[str, Any], Mapping[str, Any]]] = [
                (_grade, "SolutionCell", new.grades, was.grades),
                (_comment, "GradeCell", new.comments, was.comments),
            ]
            for table, other_type, wanted, present in parts:
                ids = {c.name: c.id for c in cells if c.type != other_type}
                is_exact &= wanted.keys() == ids.keys()
                added = []
                for name in wanted.keys() & ids.keys():
                    key = {"cell_id": ids[name], "notebook_id": submitted}
                    if name not in present:
                        added.append({"id": new_uuid(), **key, **vars(wanted[name])})
                    elif wanted[name] != present[name]:
                        self.db.execute(table.update().filter_by(**key), vars(wanted[name]))
                if added:
                    self.db.execute(_insertion(table), added)
        return is_exact

    def rename(self, name: str) -> None:
        self.db.execute(TABLE["assignment"].update().filter_by(name=self.name).values(name=name))

    def remove(self, student: str) -> None:
        submission = sql.select(_submission.c.id).filter_by(assignment_id=self._row.id, student_id=student)
        self._remove_submitted(_submitted.c.assignment_id.in_(submission))
        self.db.execute(_submission.delete().where(_submission.c.id.in_(submission)))

    def define(self, course_id: str, notebooks: Mapping[str, NotebookNode]) -> None:
        """What `nbgrader generate_assignment` saves. Unlike it, this adds and removes cells at any time."""
        self._put(TABLE["course"], {"id": course_id}, {})
        assignment = self._put(TABLE["assignment"], {"name": self.name}, {"course_id": course_id})
        for old in self._find(_notebook, assignment_id=assignment).all():
            if old.name not in notebooks:
                self._remove_submitted(_submitted.c.notebook_id == old.id)
                self._define_cells(old.id, [])
                self.db.execute(_notebook.delete().filter_by(id=old.id))
        for name, notebook in notebooks.items():
            kernel = {"kernelspec": json.dumps(notebook.metadata.get("kernelspec", {}))}
            key = self._put(_notebook, {"name": name, "assignment_id": assignment}, kernel)
            self._define_cells(key, notebook.cells)

    def _define_cells(self, notebook: str, cells: Sequence[NotebookNode]) -> None:
        kept, sources = [], []
        for cell in cells:
            roles = {
                "GradeCell": is_grade(cell),
                "SolutionCell": is_solution(cell),
                "TaskCell": is_task(cell),
            }
            if not (any(roles.values()) or is_locked(cell)):
                continue
            role, key = (
                cell.metadata.nbgrader,
                {"name": cell.metadata.nbgrader.grade_id, "notebook_id": notebook},
            )
            source = {"source": cell.source, "checksum": role.get("checksum"), "locked": is_locked(cell)}
            sources.append(self._put(TABLE["source_cell"], key, {**source, "cell_type": cell.cell_type}))
            for kind in filter(roles.get, roles):
                kept.append(self._put(_cell, {**key, "type": kind}, {}))
                points = (
                    {}
                    if kind == "SolutionCell"
                    else {"max_score": float(role.points), "cell_type": cell.cell_type}
                )
                self._put(TABLE[_CELL_TABLES[kind]], {"id": kept[-1]}, points)
        gone = self.db.scalars(
            sql.select(_cell.c.id).filter_by(notebook_id=notebook).where(_cell.c.id.not_in(kept))
        ).all()
        for column in (
            _grade.c.cell_id,
            _comment.c.cell_id,
            *(TABLE[table].c.id for table in _CELL_TABLES.values()),
            _cell.c.id,
        ):
            self.db.execute(column.table.delete().where(column.in_(gone)))
        table = TABLE["source_cell"]
        self.db.execute(table.delete().filter_by(notebook_id=notebook).where(table.c.id.not_in(sources)))

    def _find(self, table: sql.Table, **key: Any) -> sql.CursorResult[Any]:
        return self.db.execute(_selection(table, *key), key)

    def _remove_submitted(self, which: sql.ColumnElement[bool]) -> None:
        for table in (_grade, _comment):
            self.db.execute(
                table.delete().where(table.c.notebook_id.in_(sql.select(_submitted.c.id).where(which)))
            )
        self.db.execute(_submitted.delete().where(which))

    def _put(self, table: sql.Table, key: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        """Adds or updates a row, and returns its id."""
        row = self._find(table, **key).first()
        if row is None:
            new = {"id": new_uuid(), **key, **values}
            self.db.execute(_insertion(table), new)
            return new["id"]
        if any(row._mapping[name] != value for name, value in values.items()):
            self.db.execute(table.update().filter_by(**key), dict(values))
        return row.id


# Building a statement takes longer than running it.
_insertion = cache(sql.insert)


@cache
def _selection(table: sql.Table, *columns: str) -> sql.Select[Any]:
    return table.select().filter_by(**{column: sql.bindparam(column) for column in columns})


def submitted_assignments(db: sql.Connection) -> set[str]:
    return set(db.scalars(sql.select(TABLE["assignment"].c.name).join(_submission).distinct()))
