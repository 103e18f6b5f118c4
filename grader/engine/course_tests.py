"""Test cells that call `check`: the probe runs in the student's kernel, and the judge here, outside it."""

import hashlib
import hmac
import threading
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from grader.runner import DATA_MIME
from grader.runner.folder import lay_files

if TYPE_CHECKING:
    from grader.checks.judging import Verdict

_REMOTE = "__import__('grader.checks.remote').checks.remote"
BEGIN = f"{_REMOTE}.begin()"

# The judge seeds the global generators, and a Dask worker runs tasks in threads.
_judging = threading.Lock()


def seed_for(key: bytes, exercise: str) -> int:
    return int.from_bytes(hmac.digest(key, exercise.encode(), hashlib.sha256)[:7])


def probe_source(exercise: str, seed: int) -> str:
    """It uses no name that a notebook might have given another meaning by accident."""
    return f"{_REMOTE}.publish({exercise!r}, {seed}, (lambda: 0).__globals__, {DATA_MIME!r})"


def verdict_on(exercise: str, seed: int, observed: str, files: Mapping[str, bytes]) -> "Verdict":
    # Imported here because only workers need torch, and only for a course that uses checks.
    import torch

    from grader.checks import catalogue
    from grader.checks.judging import judge

    with _judging, TemporaryDirectory(prefix="grader-") as folder:
        torch.set_num_threads(1)
        # The teacher's own exercises come from the release, never from the submission.
        lay_files(Path(folder), files if catalogue.TEACHERS_FILE in files else {})
        return judge(catalogue.find(exercise, Path(folder))[1], seed, observed)
