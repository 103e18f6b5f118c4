"""The sandbox's processes: shared by workers, leaking nothing, and gone with the grader."""

import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from grader.runner import Folder, Limits, Runner, RunnerError, Step, run, start_kernels
from tests.runner.processes import eventually, running


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def own_sandbox(backend):
    """Kernels, and the first process of the sandbox that serves them."""
    before = set(psutil.Process().children())
    with start_kernels() as kernels:
        (top,) = set(psutil.Process().children()) - before
        processes = [top, *top.children(recursive=True)]
        yield kernels, top
    eventually(lambda: all(map(is_gone, processes)))


def warm_parent(top):
    """Of its command's processes the outermost: the others are kernels."""
    return running(top, "grader.runner.sandbox.parent")[0]


def test_importing_the_runner_loads_nothing_heavy():
    code = (
        "import sys, grader.runner; print({'torch', 'nbconvert', 'jupyter_client', 'zmq'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "pool",
    [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))],
)
def test_workers_share_one_handle(warm_kernels, pool, text):
    steps = [Step("import time; time.sleep(0.1); print(open('name').read())")]
    with pool(3) as workers:
        jobs = [workers.submit(run, warm_kernels, steps, {"name": b"%d" % n}, Limits()) for n in range(6)]
    assert [text(job.result()[0]) for job in jobs] == list("012345")


def test_runs_leak_no_descriptor_or_process(own_sandbox):
    kernels, top = own_sandbox

    eventually(lambda: not warm_parent(top).parent().children()[1:])
    at_rest = top.children(recursive=True)

    def come_and_go():
        run(kernels, [Step("exit()"), Step("import os; os._exit(1)"), Step("1")], {}, Limits())
        eventually(lambda: top.children(recursive=True) == at_rest)

    def holdings():
        return [process.num_fds() for process in (psutil.Process(), *top.children(recursive=True))]

    come_and_go()
    first = holdings()
    for _ in range(5):
        come_and_go()
    eventually(lambda: all(now <= before for now, before in zip(holdings(), first, strict=True)))


def test_losing_the_warm_parent_is_not_blamed_on_the_student(own_sandbox):
    kernels, top = own_sandbox
    parent = warm_parent(top)

    cell = []

    def kill_in_mid_step():
        eventually(lambda: len(parent.children(recursive=True)) == 2)
        cell.extend(parent.children(recursive=True))
        parent.kill()

    killer = threading.Thread(target=kill_in_mid_step)
    killer.start()
    for _ in ("in mid-step", "afterwards"):
        with pytest.raises(RunnerError):
            run(kernels, [Step("import os; os.system('exec sleep 600')")], {}, Limits())
    killer.join()
    eventually(lambda: all(map(is_gone, cell)))
    assert not kernels.is_alive()


def test_everything_dies_with_a_killed_grader_even_if_a_worker_lives_on(backend, tmp_path):
    code = """
import os, sys
from grader.runner import *
with start_kernels() as kernels:
    if not (worker := os.fork()):
        sys.stdin.read()
        os._exit(0)
    print(worker, flush=True)
    step = Step("import os; os.system('(setsid sleep 600 &); exec sleep 600')")
    run(kernels, [step], {}, Limits(cell_seconds=300))
"""
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as grader:
        worker = int(grader.stdout.readline())
        descendants = partial(psutil.Process(grader.pid).children, recursive=True)
        eventually(lambda: len(running(psutil.Process(grader.pid), "sleep")) == 2)
        sandbox = [process for process in descendants() if process.pid != worker]
        grader.kill()
        eventually(lambda: all(map(is_gone, sandbox)))
        assert os.kill(worker, 0) is None
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("victim", ["supervisor", "warden"])
def test_a_cell_dies_with_any_of_its_keepers(own_sandbox, victim):
    kernels, top = own_sandbox
    parent = warm_parent(top)
    eventually(lambda: not parent.parent().children()[1:])
    with Runner(kernels, Folder({}), Limits()) as runner:
        runner.run([Step("import subprocess; subprocess.Popen(['sleep', '600'])")])
        cell = parent.children(recursive=True)
        (warden,) = set(parent.parent().children()) - {parent}
        (top if victim == "supervisor" else warden).kill()
        assert len(cell) == 2
        eventually(lambda: all(map(is_gone, cell)))
