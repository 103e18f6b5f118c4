"""One notebook from top to bottom, in as many kernels as it takes."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from types import MappingProxyType

from grader.runner.folder import check_names
from grader.runner.kernels import Kernels, open_kernel
from grader.runner.session import Session, converse
from grader.runner.steps import Ending, Limits, Outcome, Step
from grader.runner.transcript import Transcript


def run(
    kernels: Kernels,
    steps: Sequence[Step],
    files: Mapping[str, bytes],
    limits: Limits,
    env: Mapping[str, str] = MappingProxyType({}),
) -> list[Outcome]:
    """Run the steps in a fresh kernel whose working folder holds `files`, and return an outcome for each.

    A step that loses the kernel costs only itself: the next one gets a new kernel, with the state rebuilt.
    """
    check_names(files)
    transcript = Transcript(len(steps), limits)
    endings: list[tuple[Ending, str]] = []
    history: list[str] = []
    seconds_left = limits.notebook_seconds
    while len(endings) < len(steps) and seconds_left > 0:
        with ExitStack() as stack:
            kernel = stack.enter_context(open_kernel(kernels, files, limits, env))
            session = stack.enter_context(converse(kernel))
            # The time that a kernel takes to start is ours, not the notebook's.
            deadline = time.monotonic() + seconds_left
            history, intact = _replay(session, history, limits, deadline)
            while intact and not session.lost and len(endings) < len(steps):
                seconds = min(limits.cell_seconds, deadline - time.monotonic())
                if seconds <= 0:
                    break
                step = steps[len(endings)]
                ending, reason = session.execute(
                    step.source, seconds, partial(transcript.record, len(endings))
                )
                if ending == "timeout":
                    reason = _timeout_reason(limits, seconds, session.lost)
                elif ending != "died" and step.replay:
                    history.append(step.source)
                endings.append((ending, reason))
            seconds_left = deadline - time.monotonic()
    reason = f"This cell did not run: the notebook had used up its {limits.notebook_seconds:g} seconds."
    endings += [("not_run", reason)] * (len(steps) - len(endings))
    return [transcript.outcome(index, *ending) for index, ending in enumerate(endings)]


def _replay(session: Session, history: list[str], limits: Limits, deadline: float) -> tuple[list[str], bool]:
    """Rebuild the state. If a step does not get through this time, return the history without it."""
    for index, source in enumerate(history):
        seconds = min(limits.cell_seconds, deadline - time.monotonic())
        if seconds <= 0 or session.execute(source, seconds, lambda _: None)[0] in ("timeout", "died"):
            return history[:index] + history[index + 1 :], False
    return history, True


def _timeout_reason(limits: Limits, seconds: float, lost: bool) -> str:
    if seconds < limits.cell_seconds:
        return f"This cell was stopped at the notebook's time limit of {limits.notebook_seconds:g} seconds."
    consequence = " and ignored the interrupt, so its kernel was restarted" if lost else ""
    return f"This cell ran past the time limit of {limits.cell_seconds:g} seconds{consequence}."
