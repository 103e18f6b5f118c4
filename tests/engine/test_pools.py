"""One pool for a server's lifetime: any assignment, whatever dies."""

import json
import os
import time
from contextlib import suppress

import psutil
import pytest

from grader.engine.pools import open_pool
from grader.engine.spec import GradingSpec, Task
from tests.engine.courses import answer, asserts, notebook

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

    def find(word):
        found = []
        for process in set(psutil.Process().children(recursive=True)) - before:
            with suppress(psutil.Error):
                found += [process] if word in " ".join(process.cmdline()) else []
        return found

    return find


def test_one_warm_parent_serves_every_assignment_and_stays_as_it_was(namespaces, started):
    specs = [assignment(wanted) for wanted in range(6)]
    with open_pool(2) as pool:
        assert score(submit(pool, specs[0], "n = 0")) == 1
        (parent,) = started(PARENT)
        held = parent.memory_info().rss
        futures = [submit(pool, spec, "n = 2") for spec in specs * 2]
        assert list(map(score, futures)) == [0, 0, 1, 0, 0, 0] * 2
        assert started(PARENT) == [parent]
        assert parent.memory_info().rss <= held + 2**20
    assert not started("grader.runner.sandbox")


@pytest.mark.parametrize("victim", ["warm parent", "worker"])
def test_a_task_survives_the_death_of(namespaces, started, victim):
    spec = assignment(1)
    with open_pool(1) as pool:
        future = submit(pool, spec, "import os\nos.system('exec sleep 1.01')\nn = 1")
        while not (sleeping := started("sleep 1.01")):
            assert not future.done()
            time.sleep(0.02)
        if victim == "worker":
            (process,) = [process for process in started("forkserver") if process.ppid() != os.getpid()]
        else:
            process = next(elder for elder in reversed(sleeping[0].parents()) if PARENT in elder.cmdline())
        process.kill()
        assert [score(future), score(submit(pool, spec, "n = 2"))] == [1, 0]
