"""One pool for a server's lifetime: any assignment, whatever dies."""

import json
import os
from types import SimpleNamespace

import psutil
import pytest

from grader.engine import pools
from grader.engine.pools import open_pool
from grader.engine.spec import GradingSpec, Task
from tests.engine.courses import answer, asserts, notebook
from tests.runner.processes import eventually, running

PARENT = "grader.runner.sandbox.parent"


def assignment(wanted):
    test = f"assert n == {wanted}"
    release = notebook(answer("n", "..."), asserts("t", test))
    return GradingSpec(notebooks={"hw": release}, tests={("hw", "t"): test}, checks={}, files={})


def submit(pool, spec, code):
    work = json.loads(json.dumps(spec.notebooks["hw"]))
    work["cells"][0]["source"] = code
    return pool.submit(spec, Task("sample", b"", {"hw": json.dumps(work).encode()}, {}))


def score(future):
    return future.result(timeout=120).cells[0].score


@pytest.fixture
def started():
    """Finds the processes that this test has started, by a word of their command."""
    before = set(psutil.Process().children(recursive=True))
    return lambda word: [process for process in running(psutil.Process(), word) if process not in before]


def test_one_warm_parent_serves_every_assignment_and_stays_as_it_was(namespaces, started):
    specs = [assignment(wanted) for wanted in range(6)]
    with open_pool(2) as pool:
        assert score(submit(pool, specs[0], "n = 0")) == 1
        parent = started(PARENT)[0]
        held = parent.memory_info().rss
        futures = [submit(pool, spec, "n = 2") for spec in specs * 2]
        assert list(map(score, futures)) == [0, 0, 1, 0, 0, 0] * 2
        eventually(lambda: started(PARENT) == [parent])
        assert parent.memory_info().rss <= held + 2**20
    assert not started(PARENT)


@pytest.mark.parametrize("victim", ["warm parent", "worker"])
def test_a_task_survives_the_death_of(namespaces, started, victim):
    spec = assignment(1)
    with open_pool(1) as pool:
        future = submit(pool, spec, "import os\nos.system('exec sleep 600')\nn = 1")
        first = eventually(lambda: started("sleep"))
        if victim == "worker":
            # The server that forks the workers may be an earlier test's.
            (process,) = [process for process in started("-c") if process.parent().ppid() == os.getpid()]
        else:
            process = started(PARENT)[0]
        process.kill()
        (second,) = eventually(lambda: set(started("sleep")) - set(first))
        second.kill()
        assert [score(future), score(submit(pool, spec, "n = 2"))] == [1, 0]


def test_on_macos_no_worker_is_forked(monkeypatch):
    monkeypatch.setattr(pools, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(pools, "ProcessPoolExecutor", lambda jobs, context, start: context.get_start_method())
    assert pools._start_workers(1, assignment(0), isolated=False) == "spawn"
