"""What the server keeps between requests. Every fact is in the record, so none of this needs saving."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from grader.course.exchange import exchange_root
from grader.course.folder import Busy, Course, open_course
from grader.course.links import Links
from grader.course.release import load_source
from grader.desk.grading import Grading
from grader.desk.holds import Holds
from grader.desk.notebooks import Asked, TeachersNotebooks
from grader.desk.public import PublicPart
from grader.desk.queues import ClassWork
from grader.desk.throttle import Throttle
from grader.errors import UsageError
from grader.layout import CONFIG_FILE
from grader.nbgrader_io.opening import handed_in, import_changes
from grader.pages.similarity import Pair
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record
from grader.record.facts import Question
from grader.record.runs import Runs
from grader.record.term import Term

LOOK_SECONDS = 2.0  # Between looks at the source and the settings, which the teacher may edit.


class Desk:
    def __init__(self, database: Record) -> None:
        self._database, self._lock, self._loading = database, threading.RLock(), threading.Lock()
        self._term = Term(database)
        self.links, self.holds = Links(self.course), Holds(self.course.private / "desk" / "holds.json")
        self.grading = Grading(self.course.root)
        self.throttle = Throttle()
        self.downloads: dict[str, tuple[str, bytes]] = {}  # Files that wait to be fetched, by key.
        self.pairs: dict[str, tuple[object, list[Pair]]] = {}  # The last search for similar work.
        self.takes_hand_ins = False
        self.news = threading.Event()  # For the queue: look at the record again.
        self._classes: dict[tuple[str, str], ClassWork] = {}
        self._public: dict[str, tuple[object, PublicPart]] = {}
        self._names: list[str] = []
        self._looked_at = -math.inf
        self._settings = self._read_settings()

    @property
    def course(self) -> Course:
        return self._database.course

    def assignments(self) -> list[str]:
        with self.term():
            return self._names

    @contextmanager
    def term(self) -> Iterator[Term]:
        """One thread at a time has the record. Whoever needs the course's lock too takes that first."""
        with self._lock:
            if time.monotonic() >= self._looked_at + LOOK_SECONDS:
                self._look_at_files()
            yield self._term

    @contextmanager
    def record(self, assignment: str) -> Iterator[AssignmentRecord]:
        with self.term() as term:
            yield term.of(assignment)

    @contextmanager
    def open(self, assignment: str, section: str = "") -> Iterator[ClassWork]:
        """The work of one section, or of the whole class."""
        with self.record(assignment) as record:
            work = self._classes.get((assignment, section))
            if work is None or work.record is not record:
                work = self._classes[assignment, section] = ClassWork(record, section, self.links.sign)
            work.catch_up()
            yield work

    def take_in_outside_changes(self, assignment: str) -> None:
        """Record what was done with nbgrader's own tools, or put into its folders. Nobody waits for this."""
        with suppress(Busy), self.course.lock(wait=False), self.record(assignment) as record:
            import_changes(record)

    def public_part(self, assignment: str) -> PublicPart:
        """Loading a source takes seconds, so nobody who has the record may call this."""
        with self.record(assignment) as record:
            course = self.course
            version = id(course), record.terms.digest, _saved_times(course.source(assignment))
        with self._loading:
            loaded_for, part = self._public.get(assignment, (None, None))
            if part is None or loaded_for != version:
                part = PublicPart(
                    Runs(course, load_source(course, assignment), (course.root, exchange_root(course)))
                )
                self._public[assignment] = version, part
            return part

    def last_public_part(self, assignment: str) -> PublicPart | None:
        """The one that was loaded last: a source in the middle of an edit must keep no student waiting."""
        if self.takes_hand_ins and assignment in self._public:
            return self._public[assignment][1]
        with suppress(UsageError):
            return self.public_part(assignment)
        return None

    def teachers_notebooks(self, assignment: str) -> TeachersNotebooks:
        source = self.course.source(assignment)
        return _teachers_notebooks(source, _saved_times(source))

    def asked(self, work: ClassWork, question: Question) -> Asked:
        return self.teachers_notebooks(work.record.assignment).asked(question)

    def close(self) -> None:
        """Wait for the request that has the record, and let no other begin."""
        self._lock.acquire()

    def _look_at_files(self) -> None:
        if (settings := self._read_settings()) != self._settings:
            self._database.course, self._settings = open_course(self.course.root), settings
            self._term = Term(self._database)
        self._names = sorted({*self.course.assignments(), *handed_in(self._database)})
        for name in self._names[:1]:
            self._term.of(name).look_at_source()  # And so do all the others of its term.
        self._looked_at = time.monotonic()

    def _read_settings(self) -> bytes:
        file = self.course.root / CONFIG_FILE
        return file.read_bytes() if file.exists() else b""


@lru_cache(maxsize=16)
def _teachers_notebooks(source: Path, _saved: object) -> TeachersNotebooks:
    return TeachersNotebooks(source)


def _saved_times(source: Path) -> frozenset[tuple[Path, int]]:
    """Corrected prose changes no digest, but must reach the markers and the students."""
    return frozenset((file, file.stat().st_mtime_ns) for file in source.glob("*") if file.is_file())
