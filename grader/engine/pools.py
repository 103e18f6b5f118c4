"""Where tasks run. A pool lasts as long as a batch or a server, and takes tasks of any assignment."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress

import psutil

from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task
from grader.engine.workers import PickledSpec, Sandboxes, UnknownSpec, perform_pickled
from grader.errors import UsageError
from grader.files import sha256
from grader.messages import tr

# A dying worker takes the others' tasks with it, so one task may be unlucky twice.
_ATTEMPTS = 3
_SECONDS_TO_FINISH_DYING = 0.3
_SPECS_KEPT = 16


class Pool(ABC):
    """Any thread may use it. A subclass overrides `capacity` and `_perform`."""

    def __init__(self, most_at_once: int) -> None:
        self._lock = threading.RLock()
        self._threads = ThreadPoolExecutor(most_at_once, "pool")
        self._pickles: list[tuple[GradingSpec, PickledSpec]] = []

    def prepare(self, spec: GradingSpec) -> None:
        """Get ready for this spec's tasks, in the background. Raises NoSandbox if they would be refused."""
        self._pickled(spec)

    def submit(self, spec: GradingSpec, task: Task) -> Future[Graded]:
        """Tasks start in the order in which they come. One that loses its worker or sandbox is run again."""
        return self._threads.submit(self._persist, spec, task)

    @abstractmethod
    def capacity(self) -> int:
        """How many tasks can run at once, just now."""

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    @abstractmethod
    def _perform(self, spec: GradingSpec, task: Task) -> Graded: ...

    def _persist(self, spec: GradingSpec, task: Task) -> Graded:
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._perform(spec, task)
            except UsageError:
                raise
            except Exception:
                time.sleep(_SECONDS_TO_FINISH_DYING)
        return self._perform(spec, task)

    def _pickled(self, spec: GradingSpec) -> PickledSpec:
        with self._lock:
            for known, pickled in self._pickles:
                if known is spec:
                    return pickled
            data = pickle.dumps(spec)
            self._pickles = [(spec, PickledSpec(sha256(data), data)), *self._pickles][:_SPECS_KEPT]
            return self._pickles[0][1]


class _LocalPool(Pool):
    """Worker processes repair and judge, and all get their kernels from this process's sandboxes."""

    def __init__(self, jobs: int) -> None:
        # A second task waits at each worker, so that none is idle while this process records a result.
        super().__init__(2 * jobs)
        self._jobs = jobs
        self._sandboxes = Sandboxes()
        self._workers: ProcessPoolExecutor | None = None

    def prepare(self, spec: GradingSpec) -> None:
        self._sandboxes.kernels(spec)

    def capacity(self) -> int:
        return self._jobs

    def close(self) -> None:
        super().close()
        with self._lock:
            self._sandboxes.close()
            if self._workers:
                self._workers.shutdown(wait=False, cancel_futures=True)

    def _perform(self, spec: GradingSpec, task: Task) -> Graded:
        kernels = self._sandboxes.kernels(spec)
        with self._lock:
            workers = self._workers = self._workers or _start_workers(self._jobs, spec, kernels.isolated)
        pickled = self._pickled(spec)
        try:
            with suppress(UnknownSpec):  # It is six times the size of a task.
                return workers.submit(perform_pickled, PickledSpec(pickled.digest), task, kernels).result()
            return workers.submit(perform_pickled, pickled, task, kernels).result()
        except BrokenProcessPool:
            with self._lock:
                if self._workers is workers:
                    self._workers = None
            raise


@contextmanager
def open_pool(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """`jobs` workers on this machine, by default one for each core; or those of a Dask scheduler."""
    pool: Pool
    if scheduler is None:
        pool = _LocalPool(jobs or cores())
    else:
        try:
            from grader.engine.cluster import ClusterPool
        except ImportError as error:
            raise UsageError(
                tr("--scheduler needs Dask. Install it with: pip install 'dask[distributed]'")
            ) from error
        pool = ClusterPool(scheduler)
    with closing(pool):
        yield pool


def finished(
    pool: Pool, spec: GradingSpec, tasks: Iterable[Task]
) -> Iterator[tuple[str, Graded | BaseException]]:
    """Each student with their result, as they finish. Only a few tasks are in memory at a time."""
    waiting = iter(tasks)
    running: dict[Future[Graded], str] = {}
    while True:
        while len(running) < 2 * pool.capacity() and (task := next(waiting, None)):
            running[pool.submit(spec, task)] = task.student
        if not running:
            return
        for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
            if isinstance(error := future.exception(), UsageError):
                raise error
            yield running.pop(future), error or future.result()


def cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _start_workers(jobs: int, spec: GradingSpec, isolated: bool) -> ProcessPoolExecutor:
    # Elsewhere each worker is a new interpreter: on macOS, a fork after importing torch aborts.
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    if sys.platform == "linux":
        judge = ["grader.checks.remote"] if spec.checks and not isolated else []
        context.set_forkserver_preload(["grader.quick_imports", __name__, spec.finish.__module__, *judge])
    return ProcessPoolExecutor(jobs, context, _become_worker)


def _become_worker() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # The libraries are no garbage, and need not be looked through.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=follow_parent, daemon=True).start()
