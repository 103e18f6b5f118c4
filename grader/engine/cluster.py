"""The same tasks on a Dask cluster. Each worker keeps sandboxes of its own while tasks keep coming."""

import logging
import pickle
import threading
from functools import lru_cache

from distributed import Client
from distributed import Future as DaskFuture

from grader.engine.code_digest import code_digest
from grader.engine.pools import Pool
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task
from grader.engine.workers import PickledSpec, Sandboxes, dismiss_judges, perform_pickled
from grader.errors import UsageError
from grader.messages import tr
from grader.runner import RunnerError

_CONNECT_SECONDS = 10
_MOST_AT_ONCE = 1024
_IDLE_SECONDS = 1800
_log = logging.getLogger(__name__)


class ClusterPool(Pool):
    def __init__(self, address: str) -> None:
        super().__init__(_MOST_AT_ONCE)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                tr("No Dask scheduler answers at {address}: {error}", address=address, error=error)
            ) from error
        self._had_workers = True
        self._send_once = lru_cache(maxsize=16)(self._send)

    def prepare(self, spec: GradingSpec) -> None:
        """One worker proves its sandbox now, if there is one. The others do before their first task."""
        if self._client.nthreads():
            self._client.submit(_prepare_here, self._send_once(self._pickled(spec)), pure=False).result()

    def capacity(self) -> int:
        threads = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            _log.warning(tr("The Dask cluster has no workers. The grader waits for one."))
        self._had_workers = bool(threads)
        return max(threads, 1)

    def close(self) -> None:
        super().close()
        self._client.close()

    def _perform(self, spec: GradingSpec, task: Task) -> Graded:
        sent = self._send_once(self._pickled(spec))
        return self._client.submit(_perform_here, sent, task, pure=False).result()

    def _send(self, pickled: PickledSpec) -> DaskFuture:
        """As a task, which unlike scattered data is made again when the worker that holds it is lost."""
        return self._client.submit(PickledSpec, *pickled, key=f"spec-{pickled.digest}")


class _WorkersSandboxes:
    """They are closed when no task has come for a while, since a killed grader cannot say that it is done."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sandboxes = Sandboxes()
        self._timer: threading.Timer | None = None

    def use(self) -> Sandboxes:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(_IDLE_SECONDS, self._close)
            self._timer.daemon = True
            self._timer.start()
            return self._sandboxes

    def _close(self) -> None:
        with self._lock:
            dismiss_judges()
            self._sandboxes.close()
            self._sandboxes = Sandboxes()


_here = _WorkersSandboxes()


@lru_cache(maxsize=4)
def _spec_of(pickled: PickledSpec) -> GradingSpec:
    spec: GradingSpec = pickle.loads(pickled.data)
    if spec.code != code_digest(bool(spec.checks)):
        raise RunnerError(tr("A worker has another version of the grader or of torch than the teacher."))
    return spec


def _prepare_here(pickled: PickledSpec) -> None:
    _here.use().kernels(pickle.loads(pickled.data))


def _perform_here(pickled: PickledSpec, task: Task) -> Graded:
    return perform_pickled(pickled, task, _here.use().kernels(_spec_of(pickled)))
