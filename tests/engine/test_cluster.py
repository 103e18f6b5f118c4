import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from grader.errors import UsageError
from grader.jobs.grade import grade_class

DASK = Path(sys.executable).with_name("dask")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, started as the manual says, in a folder of their own."""
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard"], cwd=tmp_path
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        scheduler = start(
            "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card
        )
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        yield address, [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]


def test_a_worker_lost_in_mid_run_costs_nobody_a_point(plain, cluster):
    address, workers = cluster
    for number in range(12):
        factor = 2 if number % 2 else 3
        plain.submit(
            f"s{number:02}", double=f"import time; time.sleep(0.3)\ndef double(x):\n    return {factor} * x"
        )

    def lose_a_worker(done, total):
        if done == 3:
            workers[0].kill()

    outcome = grade_class(plain.course, "hw", scheduler=address, on_progress=lose_a_worker)
    assert workers[0].poll() is not None
    assert [(result.status, result.auto_score) for result in outcome.results] == [
        ("graded", 6),
        ("graded", 7),
    ] * 6


def test_a_wrong_address_is_a_wrong_call(plain):
    plain.submit("a")
    with pytest.raises(UsageError, match="No Dask scheduler"):
        grade_class(plain.course, "hw", scheduler="nonsense://")
