"""What the desk keeps between requests. Every mark is in the record, so none of this needs saving."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from grader.course.folder import Busy, Course, open_course
from grader.course.release import read_notebooks
from grader.course.settings import CONFIG_FILE
from grader.desk.grading import Grading
from grader.desk.holds import Holds
from grader.desk.links import Links
from grader.desk.notebooks import Asked, asked_in
from grader.desk.queues import ClassWork
from grader.notebook.cells import is_answer
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record
from grader.record.facts import Question
from grader.record.opening import handed_in, open_book

LOOK_SECONDS = 2.0  # Between looks at the source and the settings, which the teacher may edit.


@dataclass
class _Source:
    digest: str
    notebooks: dict[str, NotebookNode]
    asked: dict[Question, Asked] = field(default_factory=dict)


class Desk:
    def __init__(self, record: Record) -> None:
        self._record, self._lock = record, threading.RLock()
        folder = self.course.private / "desk"
        self.links, self.holds = Links(folder / "links.json"), Holds(folder / "holds.json")
        self.grading = Grading(self.course.root)
        self._classes: dict[str, ClassWork] = {}
        self._sources: dict[str, _Source] = {}
        self._looked_at: dict[str, float] = {}
        self._settings = _contents(self.course.root / CONFIG_FILE)

    @property
    def course(self) -> Course:
        return self._record.course

    def assignments(self) -> list[str]:
        with self._lock:
            return sorted({*self.course.assignments(), *handed_in(self._record)})

    def has(self, assignment: str) -> bool:
        return assignment in self._classes or assignment in self.assignments()

    @contextmanager
    def open(self, assignment: str, everyone: bool = False) -> Iterator[ClassWork]:
        """One request at a time has the record. `everyone` reads the whole class afresh."""
        with self._lock:
            if everyone or time.monotonic() > self._looked_at.get(assignment, 0) + LOOK_SECONDS:
                self._look_at_files(assignment)
            if assignment not in self._classes:
                self._classes[assignment] = ClassWork(
                    AssignmentRecord(self._record, assignment), self.links.sign
                )
            self._classes[assignment].catch_up(everyone)
            yield self._classes[assignment]

    def asked(self, work: ClassWork, question: Question) -> Asked:
        source = self._source(work.book)
        if question not in source.asked:
            folder = self.course.source(work.book.assignment)
            source.asked[question] = asked_in(source.notebooks, question, folder)
        return source.asked[question]

    def given_texts(self, work: ClassWork) -> set[str]:
        cells = [cell for notebook in self._source(work.book).notebooks.values() for cell in notebook.cells]
        return {cell.source.strip() for cell in cells if not is_answer(cell)}

    def notice_folders(self, assignment: str) -> bool:
        """False if a command is at work, which has noticed them itself. No marker waits for this."""
        try:
            with self.course.lock(wait=False), open_book(self.course, assignment):
                return True
        except Busy:
            return False

    def close(self) -> None:
        """Waits for the request that has the record, and lets no other begin."""
        self._lock.acquire()

    def _source(self, book: AssignmentRecord) -> _Source:
        assignment, digest = book.assignment, book.terms.digest
        if assignment not in self._sources or self._sources[assignment].digest != digest:
            notebooks = {}
            with suppress(ValueError):  # The teacher is in the middle of an edit.
                notebooks = read_notebooks(self.course.source(assignment))
            self._sources[assignment] = _Source(digest, notebooks)
        return self._sources[assignment]

    def _look_at_files(self, assignment: str) -> None:
        if (settings := _contents(self.course.root / CONFIG_FILE)) != self._settings:
            self._record.course, self._settings = open_course(self.course.root), settings
            self._classes.clear()
        if assignment in self._classes:
            self._classes[assignment].book.look_at_source()
        self._looked_at[assignment] = time.monotonic()


def _contents(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""
