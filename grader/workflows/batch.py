"""Grades a class: gathers the submissions, passes over the unchanged, and records the rest as they finish."""

import hashlib
import hmac
import json
import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course import exchange
from grader.course.brief import make_brief
from grader.course.folder import Course
from grader.course.release import Master, load_master, read_notebooks, solved_notebook
from grader.engine.batch import score_class
from grader.engine.brief import Brief, Task
from grader.engine.pools import cores
from grader.engine.results import Cell, Graded
from grader.gradebook.conclusion import conclude
from grader.gradebook.handins import HandIn, Releases, gather
from grader.gradebook.recording import record, withdraw
from grader.gradebook.standings import Standing, read_standings
from grader.submissions.model import Unmatched

_SOLUTION = ""  # The student id under which the teacher's solution is graded.
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    unmatched: Sequence[Unmatched]
    unchanged: Sequence[Standing]
    pending: int
    graded: Iterator[Standing]  # Iterating does the work.


@contextmanager
def open_batch(
    course: Course, assignment: str, source: Path | None, jobs: int | None, scheduler: str | None
) -> Iterator[Batch]:
    with course.lock(), TemporaryDirectory(prefix="grader-") as workspace:
        master = load_master(course, assignment)
        brief = make_brief(course, master, _private_places(course, source))
        if source is None:
            for warning in exchange.collect(course, assignment):
                _log.warning("%s", warning)
        handins, unmatched = gather(course, assignment, source, _releases(course, master), Path(workspace))
        excluded = course.layout.student_id_exclude.split(",")
        standings = {standing.student: standing for standing in read_standings(course, assignment)}
        run = _Run(course, master, brief, course.secret())
        unchanged, pending = [], []
        for handin in handins:
            standing = standings.get(handin.submission.student)
            if handin.submission.student in excluded:
                continue
            if standing and standing.result:
                if standing.result.fingerprint == run.fingerprint(handin):
                    unchanged.append(standing)
                    continue
                withdraw(course, standing.result)
            pending.append(handin)
        work = run.grade(pending, min(jobs or cores(), len(pending) + 1), scheduler)
        try:
            yield Batch(unmatched, unchanged, len(pending), work)
        finally:
            work.close()


@dataclass(frozen=True)
class _Run:
    course: Course
    master: Master
    brief: Brief
    secret: bytes

    def fingerprint(self, handin: HandIn) -> str:
        each = handin.submission
        told = (each.notes, each.problem, each.late, each.timestamp, each.name, handin.lms_id)
        parts = (handin.digest, told, self.master.digest, self.brief.code, self.brief.limits)
        return hmac.new(self.secret, repr(parts).encode(), hashlib.sha256).hexdigest()

    def grade(
        self, pending: Sequence[HandIn], jobs: int, scheduler: str | None
    ) -> Generator[Standing, None, None]:
        handins = {handin.submission.student: handin for handin in pending}
        readable = [handin for handin in pending if not handin.submission.problem]
        unreadable: list[tuple[Graded, dict[Cell, str]]] = [
            (Graded(student, ()), {}) for student, each in handins.items() if each.submission.problem
        ]
        with self.course.gradebook() as gradebook:
            for graded, unsound in chain(unreadable, self._run(readable, jobs, scheduler)):
                handin = handins[graded.student]
                result = conclude(
                    self.master.assignment, self.brief, handin, graded, unsound, self.fingerprint(handin)
                )
                yield record(self.course, gradebook, self.brief, handin, graded, result)

    def _run(
        self, handins: Sequence[HandIn], jobs: int, scheduler: str | None
    ) -> Iterator[tuple[Graded, dict[Cell, str]]]:
        """The solution goes first, and no student's result is let through until its own is known."""
        if not handins:
            return
        solved = {
            name: json.dumps(solved_notebook(self.master, name)).encode() for name in self.master.notebooks
        }
        solution = Task(_SOLUTION, self._key(_SOLUTION), solved, {})
        for graded in score_class(self.brief, solution, map(self._task, handins), jobs, scheduler):
            yield graded, {}

    def _task(self, handin: HandIn) -> Task:
        submission = handin.submission
        theirs = self.course.config.Autograde.get("exclude_overwriting", {}).get(self.master.assignment, [])
        return Task(
            submission.student,
            self._key(submission.student),
            {name: upload.path.read_bytes() for name, upload in submission.notebooks.items()},
            {
                name: path.read_bytes()
                for name, path in submission.files.items()
                if name in theirs or name not in self.master.files
            },
        )

    def _key(self, student: str) -> bytes:
        return hmac.digest(self.secret, f"{self.master.assignment}/{student}".encode(), hashlib.sha256)


def _private_places(course: Course, source: Path | None) -> tuple[Path, ...]:
    download = [source.resolve()] if source and source.is_dir() else []
    return course.root, exchange.exchange_root(course), *download


def _releases(course: Course, master: Master) -> Releases:
    """The others only serve to name a notebook handed in by mistake, so a broken draft is passed over."""
    releases = {master.assignment: master.notebooks}
    for other in course.assignments():
        with suppress(ValueError):
            releases.setdefault(other, read_notebooks(course.source(other)))
    return releases
