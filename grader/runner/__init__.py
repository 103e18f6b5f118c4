"""Runs a notebook's steps in a kernel of its own, within limits, and in a sandbox where there is one."""

from grader.runner.folder import Folder
from grader.runner.kernels import Kernels, start_kernels
from grader.runner.notebook import Runner, run
from grader.runner.steps import DATA_MIME, Limits, Outcome, RunnerError, Step

__all__ = [
    "DATA_MIME", "Folder", "Kernels", "Limits", "Outcome", "Runner", "RunnerError", "Step",
    "run", "start_kernels",
]  # fmt: skip
