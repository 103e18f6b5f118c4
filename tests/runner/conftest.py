import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from itertools import product
from pathlib import Path

import nbformat
import pytest

from grader.runner import Limits, Step, run, start_kernels


def notebook_runner(run_steps):
    def execute(*steps, files=None, env=None, **limits):
        steps = [step if isinstance(step, Step) else Step(step) for step in steps]
        outcomes = run_steps(steps, files or {}, Limits(**limits), env or {})
        assert len(outcomes) == len(steps)
        cells = [
            nbformat.v4.new_code_cell(outputs=nbformat.from_dict(outcome.outputs)) for outcome in outcomes
        ]
        nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()
        return outcomes

    return execute


BACKENDS = ["namespaces", "landlock", "landlock-4"]


def require(request, backend):
    request.getfixturevalue(backend.partition("-")[0])


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    require(request, request.param)
    monkeypatch.setenv("GRADER_SANDBOX", request.param)
    return request.param


@pytest.fixture(scope="package", params=["namespaces", "landlock-4"])
def warm_kernels(request):
    require(request, request.param)
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SAMPLE_SECRET", "hunter2")
            patch.setenv("GRADER_SANDBOX", request.param)
            kernels = stack.enter_context(start_kernels(["torch", "matplotlib.pyplot", "no_such_module"]))
        assert (kernels.isolated, kernels.warm, kernels.notice) == (True, True, "")
        yield kernels


@pytest.fixture(scope="package")
def forked(warm_kernels):
    return notebook_runner(lambda *job: run(warm_kernels, *job))


@pytest.fixture(scope="package")
def graders():
    """Gives a runner by back end and user. Each is a process of its own, started on first use."""
    with ExitStack() as stack:

        @cache
        def grader_with(backend, user):
            grader = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, Path(__file__).with_name("other_grader.py"), user],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"SAMPLE_SECRET": "hunter2", "GRADER_SANDBOX": backend},
                )
            )

            def run_there(*job):
                pickle.dump(job, grader.stdin)
                grader.stdin.flush()
                return pickle.load(grader.stdout)

            runner = notebook_runner(run_there)
            runner.is_landlock = backend != "namespaces"
            return runner

        yield grader_with


@pytest.fixture(scope="package")
def ordinary():
    with start_kernels(sandbox=False) as kernels:
        yield notebook_runner(lambda *job: run(kernels, *job))


@pytest.fixture(params=["namespaces", "landlock-4", "ordinary"])
def any_kernel(request, graders):
    if request.param == "ordinary":
        return request.getfixturevalue("ordinary")
    require(request, request.param)
    return graders(request.param, "same")


@pytest.fixture(params=[*product(BACKENDS, ["same", "unprivileged"]), ("landlock-1", "same")], ids="-".join)
def sandboxed(request, graders):
    backend, user = request.param
    require(request, backend)
    if user == "unprivileged" and os.geteuid() != 0:
        pytest.skip("the other tests already run as an ordinary user")
    return graders(backend, user)


@pytest.fixture
def text():
    def printed_and_shown(outcome):
        parts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outcome.outputs)
        return "".join(parts).strip()

    return printed_and_shown
