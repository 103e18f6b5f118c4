"""Runs a notebook's steps in a kernel of its own, within limits, and in a sandbox where there is one."""

from grader.runner.kernels import Kernels, start_kernels
from grader.runner.notebook import run
from grader.runner.steps import DATA_MIME, Limits, Outcome, RunnerError, Step

__all__ = ["DATA_MIME", "Kernels", "Limits", "Outcome", "RunnerError", "Step", "run", "start_kernels"]
