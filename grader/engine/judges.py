"""Where a check is judged. For a teacher, that is never the student's kernel."""

import json
import marshal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from grader.engine.signals import REACHED
from grader.engine.spec import GradingSpec
from grader.files import digest_of, scratch_folder, sha256
from grader.runner import DATA_MIME, Folder, Kernels, Limits, Outcome, Runner, Step
from grader.runner.folder import lay_files

_JUDGING_SECONDS = 300

# A judge does one thing at a time, and a Dask worker runs tasks in threads.
_judging = threading.Lock()


class Judge(Protocol):
    def __call__(self, function: str, *arguments: Any) -> Any:
        """What this function of `grader.checks.remote` returns, in the judge's folder."""


class NoVerdict(Exception):
    """The judge failed on one check."""


@contextmanager
def judge_for(spec: GradingSpec, kernels: Kernels) -> Iterator[Judge]:
    """It can be pickled until its first use. Its files come from the teacher, never from a submission."""
    files = {**spec.files, **spec.private_files} if spec.checks else {}
    if kernels.isolated:
        limits = replace(spec.limits, memory_mb=max(spec.limits.memory_mb, Limits.memory_mb))
        judge = _JudgeApart(kernels, Folder(files), replace(limits, notebook_seconds=_JUDGING_SECONDS))
        with closing(judge):
            yield _Remembering(judge)
    else:
        with scratch_folder() as folder:
            lay_files(folder, files)
            yield _Remembering(_JudgeInProcess(folder))


@dataclass(frozen=True)
class JudgeInKernel:
    runner: Runner

    def __call__(self, function: str, *arguments: Any) -> Any:
        (outcome,) = self.runner.run([remote_step(function, *arguments, seconds=_JUDGING_SECONDS)])
        if (answer := report_in(outcome)) is None:
            raise NoVerdict(trouble_in(outcome))
        return json.loads(answer)


@dataclass(frozen=True)
class _Remembering:
    """A class has the same inputs, so answers that give the very same results need only one verdict."""

    judge: Judge
    said: dict[str, Any] = field(default_factory=dict)

    def __call__(self, function: str, *arguments: Any) -> Any:
        # Later versions of this format also record which strings are one object.
        if (question := sha256(marshal.dumps((function, arguments), 2))) not in self.said:
            self.said[question] = self.judge(function, *arguments)
        return self.said[question]


class _JudgeApart:
    """In a sandboxed kernel of its own, which has torch from the warm parent without importing it."""

    def __init__(self, kernels: Kernels, folder: Folder, limits: Limits) -> None:
        self._place = kernels, folder, limits
        self._stack = ExitStack()

    def __call__(self, function: str, *arguments: Any) -> Any:
        with _judging:
            return self._judge(function, *arguments)

    def close(self) -> None:
        self._stack.close()

    @cached_property
    def _judge(self) -> Judge:
        runner = self._stack.enter_context(Runner(*self._place))
        begin = remote_step("begin", digest_of(self._place[1].files), seconds=_JUDGING_SECONDS)
        runner.run([replace(begin, replay=True)])
        return JudgeInKernel(runner)


@dataclass(frozen=True)
class _JudgeInProcess:
    folder: Path

    def __call__(self, function: str, *arguments: Any) -> Any:
        from grader.checks import remote  # With torch, which a course without checks does without.

        with _judging:
            try:
                return getattr(remote, function)(self.folder, *arguments)
            except Exception as error:
                raise NoVerdict(f"{type(error).__name__}: {error}") from error


def remote_step(function: str, *arguments: Any, seconds: float | None = None) -> Step:
    """It uses no name that a notebook might have given another meaning by accident."""
    call = f"__import__('grader.checks.remote').checks.remote.Report{(DATA_MIME, function, *arguments)!r}"
    return Step(call=call, replay=False, seconds=seconds)


def report_in(outcome: Outcome) -> str | None:
    reports = [text for text in outcome.data if not text.startswith(REACHED)]
    return reports[-1] if reports and outcome.ending == "ok" else None


def trouble_in(outcome: Outcome) -> str:
    return (outcome.reason or ": ".join(outcome.error).strip(": "))[:300]
