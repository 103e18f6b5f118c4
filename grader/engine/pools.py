"""Where tasks run: in processes on this machine, each with its turn at one warm parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol

import psutil

from grader.engine.judges import Judge, judge_for
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task
from grader.engine.task import perform
from grader.runner import Kernels, start_kernels

_post: list[tuple[GradingSpec, Kernels, Judge]] = []  # In a worker: what all its tasks have in common.


class Pool(Protocol):
    def submit(self, task: Task) -> Future[Graded]: ...

    def capacity(self) -> int:
        """How many tasks can run at once, just now."""


def finished(pool: Pool, tasks: Iterable[Task]) -> Iterator[tuple[str, Graded | BaseException]]:
    """Each student with their result, as they finish. Only a few tasks are in memory at a time."""
    waiting = iter(tasks)
    running: dict[Future[Graded], tuple[Task, bool]] = {}
    while True:
        while len(running) < 2 * pool.capacity() and (task := next(waiting, None)):
            running[pool.submit(task)] = task, False
        if not running:
            return
        for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
            task, retried = running.pop(future)
            error = future.exception()
            if error and not retried:
                running[pool.submit(task)] = task, True
            else:
                yield task.student, error or future.result()


def kernels_for(spec: GradingSpec) -> AbstractContextManager[Kernels]:
    return start_kernels(
        spec.preload, spec.hidden, spec.kernel_name, spec.sandbox, spec.shared, spec.kernel_user
    )


def cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


class _LocalPool:
    def __init__(self, spec: GradingSpec, kernels: Kernels, judge: Judge, jobs: int) -> None:
        self._spec, self._kernels, self._judge, self._jobs = spec, kernels, judge, jobs
        self.executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        forks = "forkserver" in multiprocessing.get_all_start_methods()
        context = multiprocessing.get_context("forkserver" if forks else "spawn")
        judge = ["grader.checks.remote"] if self._spec.checks and not self._kernels.isolated else []
        context.set_forkserver_preload(
            ["grader.quick_imports", __name__, self._spec.finish.__module__, *judge]
        )
        return ProcessPoolExecutor(
            self._jobs, context, _become_worker, (self._spec, self._kernels, self._judge)
        )

    def submit(self, task: Task) -> Future[Graded]:
        try:
            return self.executor.submit(_perform, task)
        except BrokenProcessPool:
            self.executor = self._start()
            return self.submit(task)

    def capacity(self) -> int:
        return self._jobs


@contextmanager
def local_pool(spec: GradingSpec, jobs: int) -> Iterator[Pool]:
    with kernels_for(spec) as kernels, judge_for(spec, kernels) as judge:
        pool = _LocalPool(spec, kernels, judge, jobs)
        try:
            yield pool
        finally:
            pool.executor.shutdown(wait=False, cancel_futures=True)


def _perform(task: Task) -> Graded:
    spec, kernels, judge = _post[0]
    return perform(spec, task, kernels, judge)


def _become_worker(spec: GradingSpec, kernels: Kernels, judge: Judge) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _post.append((spec, kernels, judge))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=follow_parent, daemon=True).start()
