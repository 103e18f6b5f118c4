import os
import pickle
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from grader.runner import Limits, Step, run, start_kernels


def notebook_runner(run_steps):
    def execute(*steps, files=None, env=None, **limits):
        steps = [step if isinstance(step, Step) else Step(step) for step in steps]
        outcomes = run_steps(steps, files or {}, Limits(**limits), env or {})
        assert len(outcomes) == len(steps)
        cells = [nbformat.v4.new_code_cell(outputs=nbformat.from_dict(each.outputs)) for each in outcomes]
        nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()
        return outcomes

    return execute


@pytest.fixture(scope="package")
def warm_kernels(namespaces):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMPLE_SECRET", "hunter2")
        with start_kernels(["torch", "matplotlib.pyplot", "no_such_module"]) as kernels:
            assert (kernels.isolated, kernels.warm, kernels.notice) == (True, True, "")
            yield kernels


@pytest.fixture(scope="package")
def forked(warm_kernels):
    return notebook_runner(lambda *job: run(warm_kernels, *job))


@pytest.fixture(scope="package")
def ordinary():
    with start_kernels(sandbox=False) as kernels:
        yield notebook_runner(lambda *job: run(kernels, *job))


@pytest.fixture(scope="package")
def unprivileged(namespaces):
    """Kernels of a grader that an ordinary user runs."""
    if os.geteuid() != 0:
        pytest.skip("the other tests already run as an ordinary user")
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("ordinary_user.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"SAMPLE_SECRET": "hunter2"},
    ) as grader:

        def run_there(*job):
            pickle.dump(job, grader.stdin)
            grader.stdin.flush()
            return pickle.load(grader.stdout)

        yield notebook_runner(run_there)


@pytest.fixture(params=["forked", "ordinary"])
def any_kernel(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["forked", "unprivileged"])
def sandboxed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def text():
    def printed_and_shown(outcome):
        parts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outcome.outputs)
        return "".join(parts).strip()

    return printed_and_shown
