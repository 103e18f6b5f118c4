"""What a pool keeps warm from task to task: sandboxes, and a judge for each spec. Both are bounded."""

import pickle
import re
import threading
from collections.abc import Hashable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.engine.judges import Judge, judge_for
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task
from grader.engine.task import perform
from grader.messages import tr
from grader.runner import Kernels, RunnerError, start_kernels

_SANDBOXES_KEPT = 4
_JUDGES_KEPT = 4
# SymPy's caches and the teacher's checks may grow with each verdict.
_TASKS_PER_JUDGE = 1000


class PickledSpec(NamedTuple):
    digest: str
    data: bytes = b""  # A worker that has had the spec knows it by its digest.


class UnknownSpec(Exception):
    """The worker needs the data too."""


def kernels_for(spec: GradingSpec, trusted: bool = False) -> AbstractContextManager[Kernels]:
    """`trusted` code, such as the teacher's own, also runs on a machine that has no sandbox."""
    return start_kernels(
        spec.preload, spec.hidden, spec.kernel_name, spec.sandbox, spec.shared, spec.kernel_user, trusted
    )


@dataclass
class _Sandbox:
    kernels: Kernels
    stack: ExitStack
    preloaded: set[str]


class Sandboxes:
    """Assignments share a warm parent if they may read the same folders and import the same libraries."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[Hashable, _Sandbox] = {}  # The last used is last.
        self._closed = False

    def kernels(self, spec: GradingSpec) -> Kernels:
        """A sandbox that has died is replaced, and the new one is proven like the first."""
        libraries = frozenset(re.split(r"[. ]", entry, maxsplit=1)[0] for entry in spec.preload)
        key = libraries, spec.hidden, tuple(spec.shared.items()), spec.kernel_name, spec.sandbox
        with self._lock:
            if self._closed:
                raise RunnerError(tr("The pool has been closed."))
            sandbox = self._open.pop(key, None)
            if sandbox and not sandbox.kernels.is_alive():
                sandbox.stack.close()
                sandbox = None
            if sandbox is None:
                stack = ExitStack()
                sandbox = _Sandbox(stack.enter_context(kernels_for(spec)), stack, set(spec.preload))
            self._open[key] = sandbox
            if len(self._open) > _SANDBOXES_KEPT:
                self._open.pop(next(iter(self._open))).stack.close()
            if not sandbox.preloaded.issuperset(spec.preload):
                sandbox.kernels.preload(spec.preload)
                sandbox.preloaded.update(spec.preload)
            return sandbox.kernels

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._open:
                self._open.popitem()[1].stack.close()


@dataclass
class _Judging:
    key: tuple[str, str]  # The spec's digest, and the sandbox's address.
    spec: GradingSpec
    judge: Judge
    stack: ExitStack
    tasks: int = field(default=0)


# Of this process. One that is in use is taken off the list, since Dask runs tasks in threads.
_idle: list[_Judging] = []
_idle_lock = threading.Lock()


def perform_pickled(pickled: PickledSpec, task: Task, kernels: Kernels) -> Graded:
    """In a worker. A judge that has seen a fault is not used again."""
    key = pickled.digest, kernels.address
    with _idle_lock:
        if judging := next((judging for judging in _idle if judging.key == key), None):
            _idle.remove(judging)
    if judging is None:
        if not pickled.data:
            raise UnknownSpec
        spec, stack = pickle.loads(pickled.data), ExitStack()
        judging = _Judging(key, spec, stack.enter_context(judge_for(spec, kernels)), stack)
    with ExitStack() as dismissal:
        dismissal.callback(judging.stack.close)
        graded = perform(judging.spec, task, kernels, judging.judge)
        judging.tasks += 1
        if judging.tasks < _TASKS_PER_JUDGE:
            dismissal.pop_all()
            with _idle_lock:
                _idle.append(judging)
    dismiss_judges(keep=_JUDGES_KEPT)
    return graded


def dismiss_judges(keep: int = 0) -> None:
    with _idle_lock:
        while len(_idle) > keep:
            _idle.pop(0).stack.close()
