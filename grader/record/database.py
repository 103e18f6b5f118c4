"""The facts' tables inside nbgrader's gradebook: one transaction writes both, and one file restores both."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import msgspec
import sqlalchemy as sql
from nbgrader.api import Base, SubmittedAssignment
from nbgrader.api import Course as CourseRow
from nbgrader.dbutil import ALEMBIC_DIR

from grader.course.folder import Course, user_name
from grader.errors import UsageError
from grader.files import whole
from grader.messages import Message, tr
from grader.record.facts import Defined, Fact, Intake, Run, Undone
from grader.record.ledger import Ledger
from grader.record.sheet_facts import Exported, Sighted
from grader.record.snapshots import last_fact_in, list_snapshots, take_snapshot

if TYPE_CHECKING:
    from grader.record.assignment import AssignmentRecord

# Surrounds a write about these students, or about all, so that nbgrader's rows stay in step with it.
Mirror = Callable[["AssignmentRecord", Collection[str] | None], AbstractContextManager[None]]

FORMAT = 3
_WAIT_SECONDS = 20  # For another program's transaction.
_SNAPSHOT_SECONDS = 600  # In a long sitting at the desk.
_NEVER_UNDONE = (Intake, Undone, Defined, Run, Exported, Sighted)
_TROUBLES = {
    "BUSY": Message.of("The gradebook is locked by another program. Close that program, and try again."),
    "FULL": Message.of(
        "The gradebook cannot be written, as the disk is full. Free some space and try again."
    ),
    "IOERR": Message.of("The gradebook cannot be written: is the disk or your quota full?"),
    **dict.fromkeys(
        ("READONLY", "CANTOPEN"),
        Message.of("The gradebook cannot be written. Make it and its folder writable, or work in a copy."),
    ),
}
_COLUMNS = "select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table'"
_F = TypeVar("_F", bound=Fact)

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
    """One connection, and the facts that it has read. Threads that share it must take turns."""

    def __init__(self, course: Course, db: sql.Connection, mirror: Mirror) -> None:
        self.course, self.db, self.mirror = course, db, mirror
        self._ledger = Ledger(cast(sqlite3.Connection, db.connection.driver_connection))
        self._snapshot_at = time.monotonic()
        self._is_changed = self._is_held = self._is_caught_up = False
        self._deciding: Intake | None = None
        self._decided: Intake | None = None  # The last that this connection added.

    @property
    def ledger(self) -> Ledger:
        """The facts as they are now, or as they were when `held` began."""
        if not (self._is_held and self._is_caught_up):
            with _explained(self.course):
                self._ledger.catch_up()
            self._is_caught_up = True
        return self._ledger

    @contextmanager
    def held(self) -> Iterator[None]:
        """Within it, every read is of one state of the whole term. It takes no lock, and stops no writer."""
        was_held, self._is_held = self._is_held, True
        self._is_caught_up &= was_held
        try:
            yield
        finally:
            self._is_held = was_held

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For reading nbgrader's tables, without the write lock. Write nothing within it."""
        with self._begun("BEGIN"):
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it or none, with other writers kept out. An inner one is part of the outer."""
        if self.db.in_transaction():
            yield
            return
        self._is_caught_up = False
        try:
            # Take the write lock at once, so that what a transaction read still holds when it writes.
            with self._begun("BEGIN IMMEDIATE"), self.held():
                yield
        finally:
            self._is_caught_up = False
        if time.monotonic() > self._snapshot_at + _SNAPSHOT_SECONDS:
            with _explained(self.course):
                self.snapshot()

    @contextmanager
    def deciding(self, source: str, assignment: str = "", goes_on: bool = False) -> Iterator[None]:
        """A transaction whose facts one `undo` takes back. An inner one is part of the outer.

        With `goes_on`, they join those that this connection decided last.
        """
        outer = self._deciding
        self._deciding = (
            outer or (self._decided if goes_on else None) or Intake(source=source, assignment=assignment)
        )
        try:
            with self.transaction():
                yield
        finally:
            self._deciding = self._deciding if outer else None

    def add(self, fact: _F, assignment: str = "", is_found: bool = False) -> _F:
        """What `is_found` was decided elsewhere, and so is not taken back with this command."""
        with self.transaction():
            is_decision = not (is_found or isinstance(fact, _NEVER_UNDONE))
            if is_decision and self._deciding and not self._deciding.id:
                self._deciding = self._decided = self.add(self._deciding, self._deciding.assignment)
            fact = replace(
                fact,
                assignment=assignment,
                id=self.last_id() + 1,
                intake=self._deciding.id if is_decision and self._deciding else fact.intake,
                who=fact.who or user_name(),
                at=now(),
            )
            self.db.exec_driver_sql(
                "insert into grader_fact (id, assignment, student, kind, body) values (?, ?, ?, ?, ?)",
                (fact.id, assignment, fact.student, type(fact).__name__, msgspec.json.encode(fact).decode()),
            )
        self._is_caught_up = False
        self._is_changed |= not isinstance(fact, Defined)
        return fact

    def last_id(self) -> int:
        with self.reading():
            return self.db.exec_driver_sql("select max(id) from grader_fact").scalar() or 0

    def format(self) -> int:
        """1 for a gradebook that only the first version or nbgrader has used."""
        with self.reading():
            if not sql.inspect(self.db).has_table(_format.name):
                return 1
            return self.db.scalar(sql.select(_format.c.version)) or 1

    def set_format(self) -> None:
        with self.transaction():
            _make_tables(self.db)
        self._is_changed |= bool(self.last_id())

    def vacuum(self) -> None:
        """Rewrites the file, so that nothing of what was deleted stays in it."""
        with _explained(self.course), self.db.begin():
            self.db.exec_driver_sql("vacuum")

    def snapshot(self) -> None:
        self._snapshot_at = time.monotonic()
        if self._is_changed:
            take_snapshot(self.course.gradebook_file, snapshot_folder(self.course), self.last_id())
            self._is_changed = False

    @contextmanager
    def _begun(self, statement: str) -> Iterator[None]:
        if self.db.in_transaction():
            yield
            return
        with _explained(self.course), self.db.begin():
            self.db.exec_driver_sql(statement)
            yield

    def verify(self, is_restored: bool) -> None:
        """Refuses a gradebook that is not this course's whole one, rather than start afresh."""
        snapshots = list_snapshots(snapshot_folder(self.course))  # First, as others may be adding to both.
        with self.reading():
            found = defaultdict(set)
            for name, column in self.db.exec_driver_sql(_COLUMNS):
                found[name].add(column)
            if not found:
                raise _lost(self.course, "The gradebook {file} is empty.")
            if any(
                set(table.columns.keys()) - found.get(name, set())
                for name, table in Base.metadata.tables.items()
            ):
                raise UsageError(
                    tr(
                        "The gradebook was made by an older nbgrader. Run `nbgrader db upgrade`, which first "
                        "makes a backup of it."
                    )
                )
            if _format.name not in found:
                has_work = self.db.scalar(sql.select(SubmittedAssignment.__table__.c.id))
                if _was_used(self.course) and not has_work:
                    raise _lost(self.course, "The gradebook {file} has lost its students.")
            elif self.format() > FORMAT:
                raise UsageError(tr("The gradebook was written by a newer grader. Upgrade this one."))
            if snapshots and last_fact_in(snapshots[-1]) > (self.last_id() if _format.name in found else 0):
                if not is_restored:
                    raise UsageError(
                        tr(
                            "The gradebook is older than its snapshot {snapshot}, so it lacks later marks "
                            "and decisions. Copy that snapshot over {file}; or, to give them up, run "
                            "`grader accept-restore`.",
                            snapshot=snapshots[-1],
                            file=self.course.gradebook_file,
                        )
                    )
                self._is_changed = True  # Its own snapshot is then the newest.


@contextmanager
def connect(course: Course, mirror: Mirror, is_restored: bool = False) -> Iterator[Record]:
    """Use `open_record`, which also migrates."""
    file = course.gradebook_file
    with _explained(course):
        if not file.exists():
            with course.lock():
                if not file.exists():
                    _create(course)
        with _engine(file, _WAIT_SECONDS).connect() as db:
            record = Record(course, db, mirror)
            record.verify(is_restored)
            try:
                yield record
            except BaseException:
                with suppress(OSError, sqlite3.Error, UsageError):
                    record.snapshot()
                raise
            record.snapshot()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def snapshot_folder(course: Course) -> Path:
    return course.private / "snapshots"


@lru_cache(maxsize=4)  # An engine keeps the statements that it has compiled, and no connection.
def _engine(file: Path, wait: float) -> sql.Engine:
    options = {"timeout": wait, "isolation_level": None, "check_same_thread": False}
    address = sql.URL.create("sqlite", database=str(file))
    return sql.create_engine(address, connect_args=options, poolclass=sql.NullPool)


def _create(course: Course) -> None:
    """What nbgrader's own `Gradebook` makes, without the second that it spends on starting Alembic."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    if _was_used(course):
        raise _lost(course, "The gradebook {file} is missing.")
    with whole(course.gradebook_file) as draft, _engine(draft, _WAIT_SECONDS).begin() as db:
        db.exec_driver_sql("BEGIN")
        Base.metadata.create_all(db)
        MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        db.execute(CourseRow.__table__.insert(), {"id": course.layout.course_id or "default_course"})
        _make_tables(db)


def _make_tables(db: sql.Connection) -> None:
    TABLES.create_all(db)
    db.execute(_format.delete())
    db.execute(_format.insert(), {"version": FORMAT})


@contextmanager
def _explained(course: Course) -> Iterator[None]:
    try:
        yield
    except (sql.exc.OperationalError, sql.exc.DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if isinstance(cause, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        code = getattr(cause, "sqlite_errorname", "SQLITE_CORRUPT").partition("_")[2].partition("_")[0]
        if code in ("CORRUPT", "NOTADB"):
            raise _lost(course, "The gradebook {file} is damaged or cut off.") from error
        trouble = _TROUBLES.get(code) or Message.of("The gradebook cannot be used: {cause}.", cause=cause)
        raise UsageError(f"{trouble} {tr('What was recorded before is safe.')}") from error


def _lost(course: Course, state: str) -> UsageError:
    snapshots = list_snapshots(snapshot_folder(course))
    lines = (
        f"{tr(state, file=course.gradebook_file)} {tr('Nothing was changed.')}",
        tr("Copy the latest snapshot, {snapshot}, to that name.", snapshot=snapshots[-1])
        if snapshots
        else tr("Restore it from a backup."),
        tr(
            "Or, to give up all marks and start afresh, delete it together with {snapshots} and {results}.",
            snapshots=snapshot_folder(course),
            results=course.autograded(".", "."),
        ),
    )
    return UsageError("\n".join(lines))


def _was_used(course: Course) -> bool:
    results = course.autograded(".", ".").glob("*/*/grader-result.json")
    return bool(list_snapshots(snapshot_folder(course))) or any(results)
