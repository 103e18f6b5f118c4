"""The facts' tables inside nbgrader's gradebook: one transaction writes both, and one file restores both."""

import getpass
import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
import sqlalchemy as sql
from nbgrader.api import Base, SubmittedAssignment
from nbgrader.api import Course as CourseRow
from nbgrader.dbutil import ALEMBIC_DIR

from grader.course.folder import Course
from grader.errors import UsageError
from grader.files import whole
from grader.record.facts import KINDS, Defined, Fact
from grader.record.snapshots import last_fact_in, list_snapshots, take_snapshot

FORMAT = 2
_WAIT_SECONDS = 20  # For another program's transaction.
_SNAPSHOT_SECONDS = 600  # In a long sitting at the desk.
_F = TypeVar("_F", bound=Fact)
_log = logging.getLogger(__name__)

TABLES = sql.MetaData()
_format = sql.Table("grader_format", TABLES, sql.Column("version", sql.Integer, nullable=False))
_facts = sql.Table(
    "grader_fact",
    TABLES,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.String(128), nullable=False, index=True),
    sql.Column("student", sql.String(256), nullable=False),
    sql.Column("kind", sql.String(32), nullable=False, index=True),
    sql.Column("body", sql.Text, nullable=False),
)
# nbgrader's rows as they were last seen, so that a change by another program can be noticed.
SEEN = sql.Table(
    "grader_seen",
    TABLES,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("body", sql.Text, nullable=False),
)


class Record:
    """One connection. Threads that share it must take turns."""

    def __init__(self, course: Course, db: sql.Connection) -> None:
        self.course, self.db = course, db
        self._snapshot_at = time.monotonic()
        self._is_changed = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it or none, with other writers kept out. An inner one is part of the outer."""
        if self.db.in_transaction():
            yield
            return
        with _explained(self.course):
            with self.db.begin():
                yield
            if time.monotonic() > self._snapshot_at + _SNAPSHOT_SECONDS:
                self.snapshot()

    def add(self, fact: _F, assignment: str = "") -> _F:
        with self.transaction():
            now = datetime.now(UTC).replace(tzinfo=None)
            fact = replace(
                fact, assignment=assignment, id=self.last_id() + 1, who=fact.who or _user(), at=now
            )
            row = {"assignment": assignment, "student": fact.student, "kind": type(fact).__name__}
            self.db.execute(
                _facts.insert(), {**row, "id": fact.id, "body": msgspec.json.encode(fact).decode()}
            )
        self._is_changed |= not isinstance(fact, Defined)
        return fact

    def read(
        self, assignment: str | None = None, kinds: Iterable[type[Fact]] = (), since: int = 0
    ) -> list[Fact]:
        """In order, from the id `since` on. With an assignment: its facts, and those of the whole course."""
        query = _reading(assignment, tuple(kind.__name__ for kind in kinds), by_id=bool(since))
        with self.transaction():
            rows = self.db.execute(query, {"since": since})
            return [msgspec.json.decode(body, type=KINDS[kind]) for kind, body in rows]

    def last_id(self) -> int:
        with self.transaction():
            return self.db.scalar(sql.select(sql.func.max(_facts.c.id))) or 0

    def has_tables(self) -> bool:
        with self.transaction():
            return sql.inspect(self.db).has_table(_format.name)

    def make_tables(self) -> None:
        with self.transaction():
            TABLES.create_all(self.db)
            self.db.execute(_format.insert(), {"version": FORMAT})

    def snapshot(self) -> None:
        self._snapshot_at = time.monotonic()
        if self._is_changed and (file := self.course.gradebook_file):
            take_snapshot(file, _snapshot_folder(self.course), self.last_id())
            self._is_changed = False

    def verify(self) -> None:
        """Refuses a gradebook that is not this course's whole one, rather than start afresh."""
        with self.transaction():
            inspector = sql.inspect(self.db)
            found = {
                name: {each["name"] for each in inspector.get_columns(name)}
                for name in inspector.get_table_names()
            }
            if not found:
                raise _lost(self.course, "is empty")
            if any(
                set(table.columns.keys()) - found.get(name, set())
                for name, table in Base.metadata.tables.items()
            ):
                raise UsageError(
                    "The gradebook was made by an older nbgrader. Run `nbgrader db upgrade`, which first "
                    "makes a backup of it."
                )
            if _format.name not in found:
                if _was_used(self.course) and not self.db.scalar(
                    sql.select(SubmittedAssignment.__table__.c.id)
                ):
                    raise _lost(self.course, "has lost its students")
            elif (self.db.scalar(sql.select(_format.c.version)) or 0) > FORMAT:
                raise UsageError("The gradebook was written by a newer grader. Upgrade this one.")
            snapshots = list_snapshots(_snapshot_folder(self.course))
            if snapshots and last_fact_in(snapshots[-1]) > (self.last_id() if _format.name in found else 0):
                _log.warning(
                    "The gradebook is older than its snapshot %s, so marks and decisions since then are "
                    "missing. If you did not mean to restore it, copy that snapshot over it.",
                    snapshots[-1],
                )
                self._is_changed = True


@contextmanager
def connect(course: Course) -> Iterator[Record]:
    """Use `opening.open_record`, which also migrates."""
    file = course.gradebook_file
    with _explained(course):
        if file and not file.exists():
            if _was_used(course):
                raise _lost(course, "is missing")
            with course.lock():
                if not file.exists():
                    with whole(file) as draft, _connection(course, draft) as db, db.begin():
                        _create(course, db)
        with _connection(course, file) as db:
            record = Record(course, db)
            with record.transaction():
                if not file and not sql.inspect(db).get_table_names():
                    _create(course, db)
            record.verify()
            try:
                yield record
            except BaseException:
                with suppress(OSError, sqlite3.Error, UsageError):
                    record.snapshot()
                raise
            record.snapshot()


def _connection(course: Course, file: Path | None) -> sql.Connection:
    return _engine(file or course.layout.db_url, _WAIT_SECONDS).connect()


@lru_cache(maxsize=4)  # An engine keeps the statements that it has compiled, and no connection.
def _engine(place: Path | str, wait: float) -> sql.Engine:
    if isinstance(place, str):
        return sql.create_engine(place, isolation_level="SERIALIZABLE", poolclass=sql.NullPool)
    options = {"timeout": wait, "isolation_level": None, "check_same_thread": False}
    address = sql.URL.create("sqlite", database=str(place))
    engine = sql.create_engine(address, connect_args=options, poolclass=sql.NullPool)
    # Take the write lock at once, so that what a transaction read still holds when it writes.
    sql.event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine


def _create(course: Course, db: sql.Connection) -> None:
    """What nbgrader's own `Gradebook` makes, without the second that it spends on starting Alembic."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    Base.metadata.create_all(db)
    MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    db.execute(CourseRow.__table__.insert(), {"id": course.layout.course_id or "default_course"})
    Record(course, db).make_tables()


@contextmanager
def _explained(course: Course) -> Iterator[None]:
    try:
        yield
    except (sql.exc.OperationalError, sql.exc.DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if isinstance(cause, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        code = getattr(cause, "sqlite_errorname", "SQLITE_CORRUPT" if course.gradebook_file else "")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise _lost(course, "is damaged or cut off") from error
        cures = {
            "BUSY": "is locked by another program. Close that program, and try again",
            "FULL": "cannot be written, as the disk is full. Free some space, and try again",
            "IOERR": "cannot be written: is the disk or your quota full? Free some space, and try again",
            "READONLY": "is read-only. Make it and its folder writable, or work in a copy of the folder",
            "CANTOPEN": "cannot be opened. Make it and its folder writable, or work in a copy of the folder",
        }
        cure = cures.get(code.partition("_")[2].partition("_")[0], f"cannot be used: {cause}")
        raise UsageError(f"The gradebook {cure}. What was recorded before is safe.") from error


def _lost(course: Course, state: str) -> UsageError:
    file, snapshots = course.gradebook_file, list_snapshots(_snapshot_folder(course))
    restore = (
        f"Copy the latest snapshot, {snapshots[-1]}, to that name."
        if snapshots
        else "Restore it from a backup."
    )
    return UsageError(
        f"The gradebook {file} {state}. Nothing was changed.\n{restore}\n"
        f"Or, to give up all marks and start afresh, delete it together with {_snapshot_folder(course)} "
        f"and {course.autograded('.', '.')}."
    )


def _was_used(course: Course) -> bool:
    results = course.autograded(".", ".").glob("*/*/grader-result.json")
    return bool(list_snapshots(_snapshot_folder(course))) or any(results)


def _snapshot_folder(course: Course) -> Path:
    return course.private / "snapshots"


@lru_cache(maxsize=64)  # Building it takes longer than running it, and a book asks before every use.
def _reading(assignment: str | None, kinds: tuple[str, ...], by_id: bool) -> sql.Select[str, str]:
    query = sql.select(_facts.c.kind, _facts.c.body).where(_facts.c.id >= sql.bindparam("since"))
    if assignment is not None:
        # As an expression, so that SQLite goes by the id and not by the index.
        column = _facts.c.assignment + "" if by_id else _facts.c.assignment
        query = query.where((column == assignment) | (column == ""))
    if kinds:
        query = query.where(_facts.c.kind.in_(kinds))
    return query.order_by(_facts.c.id)


@cache
def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "teacher"
