"""The same tasks on a Dask cluster. Each worker keeps a warm parent of its own for the length of the run."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager

from distributed import Client, Worker, WorkerPlugin, get_worker

from grader.engine.judges import judge_for
from grader.engine.pools import Pool, kernels_for
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task, code_digest
from grader.engine.task import perform
from grader.errors import UsageError
from grader.runner import RunnerError

_CONNECT_SECONDS = 10
_log = logging.getLogger(__name__)


class _Post(WorkerPlugin):
    """Dask sets this up on every worker, also on one that joins late."""

    def __init__(self, spec: GradingSpec) -> None:
        self.spec = spec

    def setup(self, worker: Worker) -> None:
        self.stack = ExitStack()
        self.kernels = self.stack.enter_context(kernels_for(self.spec))
        self.judge = self.stack.enter_context(judge_for(self.spec, self.kernels))

    def teardown(self, worker: Worker) -> None:
        self.stack.close()


def _perform_at(post: str, task: Task) -> Graded:
    plugin = get_worker().plugins[post]
    assert isinstance(plugin, _Post)
    if plugin.spec.code != code_digest(bool(plugin.spec.checks)):
        raise RunnerError("a worker has another version of the grader or of torch than the teacher")
    return perform(plugin.spec, task, plugin.kernels, plugin.judge)


class _ClusterPool:
    def __init__(self, client: Client, post: str) -> None:
        self._client, self._post = client, post
        self._had_workers = True

    def submit(self, task: Task) -> Future[Graded]:
        # Not Dask's own executor: its future never finishes if fetching the result raises.
        local: Future[Graded] = Future()

        def fetch() -> None:
            try:
                local.set_result(remote.result())
            except BaseException as error:
                local.set_exception(error)

        remote = self._client.submit(_perform_at, self._post, task, pure=False)
        threading.Thread(target=fetch, daemon=True).start()
        return local

    def capacity(self) -> int:
        threads = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            _log.warning("The Dask cluster has no workers; waiting for one.")
        self._had_workers = bool(threads)
        return max(threads, 1)


@contextmanager
def cluster_pool(spec: GradingSpec, address: str) -> Iterator[Pool]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {error}") from error
    # Named after the course folder, so that the next run replaces what a killed run left on the workers.
    post = f"grader-{hashlib.sha256(repr(spec.hidden[0]).encode()).hexdigest()[:16]}"
    with client:
        client.register_plugin(_Post(spec), name=post)
        try:
            yield _ClusterPool(client, post)
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(post)
