"""Grades work as it arrives. The queue is the hand-ins that have no run, so a restart loses nothing."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

from grader.course.spec import solution_task
from grader.desk.public import PublicPart
from grader.desk.state import LOOK_SECONDS, Desk
from grader.engine.batch import after_fault, shortfalls_of, where_sound
from grader.engine.pools import Pool, cores, open_pool
from grader.engine.results import Cell, CellResult, Graded
from grader.errors import UsageError
from grader.jobs.batch import record_run, task_for
from grader.jobs.serving import offer_of
from grader.layout import CONFIG_FILE
from grader.messages import tr
from grader.nbgrader_io.export_rows import define
from grader.record.facts import HandIn, Preview
from grader.runner import start_kernels

RETRY_SECONDS = 15.0  # After trouble of ours, such as a full disk or a source that is being edited.
_log = logging.getLogger(__name__)

Turn = tuple[str, str]  # An assignment and a student.


@dataclass
class _Prepared:
    """One assignment as its source stands now, ready to be graded."""

    public: PublicPart
    solution: Future[Graded]  # The proof that the tests can pass here.
    shortfalls: dict[Cell, CellResult] | None = None
    last_fact: int | None = None


@dataclass(frozen=True)
class _Running:
    prepared: _Prepared
    hand_in: HandIn
    is_preview: bool
    result: Future[Graded]


class Arrivals:
    """A student has one place in line and one kernel at a time, and only their work that counts is run."""

    def __init__(self, desk: Desk, pool: Pool) -> None:
        self._desk, self._pool = desk, pool
        self._prepared: dict[str, _Prepared] = {}
        self._waiting: dict[Turn, None] = {}  # Ordered sets. New work goes before
        self._backlog: dict[Turn, None] = {}  # work that a changed assignment has outdated.
        self._running: dict[Turn, _Running] = {}
        self._paused: dict[str, float] = {}
        self._looked_at = 0.0
        self.is_stopped = False

    def work(self) -> None:
        while not self.is_stopped:
            self._desk.news.clear()
            self.step()
            self._desk.news.wait(LOOK_SECONDS)

    @property
    def is_idle(self) -> bool:
        return not (self._waiting or self._backlog or self._running)

    def step(self) -> None:
        """Record what has finished, and start what can start. It waits for no kernel."""
        if time.monotonic() >= self._looked_at + LOOK_SECONDS:
            self._looked_at = time.monotonic()
            for assignment in filter(self._is_ready, self._desk.course.assignments()):
                with self._surviving(assignment):
                    self._look_at(assignment)
        for turn, running in list(self._running.items()):
            if running.result.done() and (running.is_preview or running.prepared.solution.done()):
                del self._running[turn]
                self._waiting[turn] = None  # They may have handed in again meanwhile.
                with self._surviving(turn[0]):
                    self._record(turn, running)
        for assignment in filter(self._is_ready, list(self._prepared)):
            with self._surviving(assignment):
                self._line_up(assignment)
        for turn in list(chain(self._waiting, self._backlog)):
            if len(self._running) >= self._pool.capacity():
                break
            is_free = all(student != turn[1] for _, student in self._running)
            if is_free and turn[0] in self._prepared and self._is_ready(turn[0]):
                with self._surviving(turn[0]):
                    self._start(turn)
                    self._waiting.pop(turn, None)
                    self._backlog.pop(turn, None)

    def _look_at(self, assignment: str) -> None:
        with self._desk.record(assignment) as record:
            if not offer_of(record).opened:
                return
        public = self._desk.public_part(assignment)
        if assignment in self._prepared and self._prepared[assignment].public is public:
            return
        runs = public.runs
        _require_sandbox(self._desk)
        self._pool.prepare(runs.spec)
        with self._desk.record(assignment) as record:
            define(record, public.source)
        solution = self._pool.submit(runs.spec, solution_task(public.source, runs.key))
        solution.add_done_callback(lambda _: self._desk.news.set())
        self._prepared[assignment] = _Prepared(public, solution)

    def _line_up(self, assignment: str) -> None:
        prepared = self._prepared[assignment]
        with self._desk.record(assignment) as record:
            last = record.record.last_id()
            changed = {""} if prepared.last_fact is None else record.since(prepared.last_fact)
            if "" in changed:
                self._backlog |= dict.fromkeys((assignment, student) for student in record.roster.people)
            self._waiting |= dict.fromkeys((assignment, student) for student in sorted(changed - {""}))
            prepared.last_fact = last

    def _start(self, turn: Turn) -> None:
        assignment, student = turn
        prepared = self._prepared[assignment]
        with self._desk.record(assignment) as record:
            grade = record.grade_of(student)
            if not grade or record.terms.digest != prepared.public.source.digest:
                return  # The changed source lines everyone up again.
            if any(running.hand_in.key == grade.hand_in.key for running in self._running.values()):
                return  # It is their group's.
            preview = prepared.public.own_spec if prepared.public.results(record, grade) is None else None
            if grade.run and not preview:
                return
            task = task_for(record, prepared.public.runs, student, grade.hand_in)
        if isinstance(task, Graded):
            result: Future[Graded] = Future()
            result.set_result(task)
        else:
            result = self._pool.submit(preview or prepared.public.runs.spec, task)
        self._running[turn] = _Running(prepared, grade.hand_in, bool(preview), result)
        result.add_done_callback(lambda _: self._desk.news.set())

    def _record(self, turn: Turn, running: _Running) -> None:
        (assignment, student), prepared, hand_in = turn, running.prepared, running.hand_in
        graded = self._outcome(student, prepared, running.result)
        if not running.is_preview and prepared.shortfalls is None:
            prepared.shortfalls = shortfalls_of(self._outcome("", prepared, prepared.solution))
        with self._desk.course.lock(), self._desk.record(assignment) as record:
            if hand_in.key not in (known.key for known in record.history(student).hand_ins):
                return  # The student was erased meanwhile.
            if running.is_preview:
                digest = prepared.public.source.digest
                record.append(
                    [Preview(student=hand_in.student, work=hand_in.work, source=digest, cells=graded.cells)]
                )
            else:
                record_run(
                    record, prepared.public.runs, hand_in, where_sound(graded, prepared.shortfalls or {})
                )

    def _outcome(self, student: str, prepared: _Prepared, result: Future[Graded]) -> Graded:
        error = result.exception()
        if isinstance(error, UsageError):  # There is no sandbox just now, say. The work must wait for one.
            self._prepared.pop(prepared.public.source.assignment, None)
            raise error
        return after_fault(student, prepared.public.runs.spec, error) if error else result.result()

    def _is_ready(self, assignment: str) -> bool:
        return not self.is_stopped and time.monotonic() >= self._paused.get(assignment, 0)

    @contextmanager
    def _surviving(self, assignment: str) -> Iterator[None]:
        """Whatever goes wrong with one assignment, its work stays in line and the others go on."""
        try:
            yield
        except Exception as error:
            self._paused[assignment] = time.monotonic() + RETRY_SECONDS
            text = tr(
                "{assignment} is not being graded just now: {cause}", assignment=assignment, cause=error
            )
            _log.error("%s", text, exc_info=not isinstance(error, UsageError | OSError))


@contextmanager
def grading_on_arrival(desk: Desk, scheduler: str | None = None) -> Iterator[None]:
    """Let the desk take hand-ins, for as long as the context lasts. Without a proven sandbox it refuses."""
    _require_sandbox(desk)
    if scheduler is None:
        with start_kernels():
            pass
    # One more than the cores, so that an endless loop leaves the others as many as `grade` has.
    with open_pool(cores() + 1, scheduler) as pool:
        arrivals = Arrivals(desk, pool)
        thread = threading.Thread(target=arrivals.work, name="arrivals", daemon=True)
        desk.takes_hand_ins = True
        thread.start()
        try:
            yield
        finally:
            desk.takes_hand_ins, arrivals.is_stopped = False, True
            desk.news.set()
            thread.join()


def _require_sandbox(desk: Desk) -> None:
    if not desk.course.settings.sandbox:
        raise UsageError(
            tr(
                "The server runs students' code unread, so it needs the sandbox. Remove c.Grader.sandbox "
                "from {file}. `grader mark` needs none.",
                file=CONFIG_FILE,
            )
        )
