"""Runs a notebook's steps in a kernel of its own, within limits, and confined unless it is trusted."""

from grader.runner.folder import Folder
from grader.runner.kernels import Kernels, NoSandbox, start_kernels
from grader.runner.notebook import Runner, run
from grader.runner.steps import DATA_MIME, Limits, Outcome, RunnerError, Step

__all__ = [
    "DATA_MIME", "Folder", "Kernels", "Limits", "NoSandbox", "Outcome", "Runner", "RunnerError", "Step",
    "run", "start_kernels",
]  # fmt: skip
