"""Test cells that call `check`: the probe runs in the student's kernel, and the judge outside it."""

import hashlib
import hmac
import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from grader.engine.brief import Brief
from grader.engine.results import Cell, CellResult
from grader.engine.signals import REACHED
from grader.files import scratch_folder
from grader.runner import DATA_MIME, Outcome, Runner, RunnerError, Step
from grader.runner.folder import lay_files

_CLUE_SECONDS = 5

# The judge seeds the global generators and changes folder, and a Dask worker runs tasks in threads.
_judging = threading.Lock()


class Judge(Protocol):
    def __call__(self, function: str, *arguments: Any) -> Any:
        """What this function of `grader.checks.remote` returns, in the judge's folder."""


@dataclass(frozen=True)
class JudgeInProcess:
    folder: Path

    def __call__(self, function: str, *arguments: Any) -> Any:
        from grader.checks import remote  # Only workers need torch, and only for a course that uses checks.

        with _judging:
            return getattr(remote, function)(self.folder, *arguments)


@dataclass(frozen=True)
class JudgeInKernel:
    runner: Runner

    def __call__(self, function: str, *arguments: Any) -> Any:
        (outcome,) = self.runner.run([_remote_step(function, *arguments)])
        if (answer := _report_in(outcome)) is None:
            raise RunnerError(_trouble_in(outcome))
        return json.loads(answer)


@contextmanager
def judge_for(brief: Brief) -> Iterator[Judge]:
    """The teacher's own exercises come from the release, never from a submission."""
    with scratch_folder() as folder:
        lay_files(folder, {**brief.files, **brief.private_files} if brief.checks else {})
        yield JudgeInProcess(folder)


def seed_for(key: bytes, exercise: str) -> int:
    return int.from_bytes(hmac.digest(key, exercise.encode(), hashlib.sha256)[:7])


@dataclass(frozen=True)
class Check:
    test: Cell
    points: float
    exercise: str
    seed: int

    def probe(self, judge: Judge, sealing: bool) -> Step:
        """With `sealing`, the judge has inputs that the kernel's own files lack."""
        sealed = judge("sealed", self.exercise, self.seed) if sealing else ""
        return _remote_step("observe", self.exercise, self.seed, sealed)

    def score(self, outcome: Outcome, judge: Judge, clues: str = "") -> tuple[CellResult, bool]:
        """The result, and whether a second look in the kernel could explain it better."""
        if (observed := _report_in(outcome)) is None:
            return self._not_graded(f"The check reported nothing. {_trouble_in(outcome)}"), False
        try:
            found: Mapping[str, Any] = judge("assess", self.exercise, self.seed, observed, self.points, clues)
        except RunnerError:
            raise
        except Exception as error:
            return self._not_graded(f"The grader failed here: {type(error).__name__}: {error}"), False
        score = None if found["state"] == "recorded" else found["score"]
        result = CellResult(
            *self.test, found["state"], score, self.points, found["message"], *found["mistake"]
        )
        return result, found["wants_clues"]

    def clues(self, runner: Runner) -> str | None:
        """None if the search did not come back."""
        step = _remote_step("investigate", self.exercise, self.seed, seconds=_CLUE_SECONDS)
        return _report_in(runner.run([step])[0])

    def _not_graded(self, why: str) -> CellResult:
        return CellResult(*self.test, "not graded", None, self.points, why.strip())


def _remote_step(function: str, *arguments: Any, seconds: float | None = None) -> Step:
    """It uses no name that a notebook might have given another meaning by accident."""
    call = f"__import__('grader.checks.remote').checks.remote.publish{(DATA_MIME, function, *arguments)!r}"
    return Step(call=call, replay=False, seconds=seconds)


def _report_in(outcome: Outcome) -> str | None:
    reports = [each for each in outcome.data if not each.startswith(REACHED)]
    return reports[-1] if reports and outcome.ending == "ok" else None


def _trouble_in(outcome: Outcome) -> str:
    return (outcome.reason or ": ".join(outcome.error).strip(": "))[:300]
