"""One notebook from top to bottom, in as many kernels as it takes."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from types import MappingProxyType
from typing import Self

from grader.messages import Message
from grader.runner.folder import Folder
from grader.runner.kernels import Kernels, open_kernel
from grader.runner.session import End, Kernel, Session, converse
from grader.runner.steps import Limits, Outcome, Step
from grader.runner.transcript import Transcript

_NO_VARIABLES: Mapping[str, str] = MappingProxyType({})


class Runner:
    """Runs steps in a fresh kernel that works in `folder`. Use it in a `with` statement.

    A step that loses the kernel costs only itself: the next one gets a new kernel, with the state rebuilt.
    """

    def __init__(
        self, kernels: Kernels, folder: Folder, limits: Limits, env: Mapping[str, str] = _NO_VARIABLES
    ) -> None:
        self._open = partial(open_kernel, kernels, folder, limits, env)
        self._folder, self._limits = folder, limits
        self._stack = ExitStack()
        self._live: tuple[Kernel, Session] | None = None
        self._history: list[Step] = []
        self._seconds_left = limits.notebook_seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, steps: Sequence[Step]) -> list[Outcome]:
        """An outcome for each step. A further call goes on where this one ends, with fresh time."""
        self._seconds_left = self._limits.notebook_seconds
        transcript = Transcript(len(steps), self._limits)
        ends = [self._take(step, index, transcript) for index, step in enumerate(steps)]
        return [transcript.outcome(index, end) for index, end in enumerate(ends)]

    def folder(self) -> Folder:
        """The working folder as the steps have left it. This is the last use of the kernel."""
        return Folder(*self._live[0].files()) if self._live else self._folder

    def _take(self, step: Step, index: int, transcript: Transcript) -> End:
        limits = self._limits
        reason: Message | None
        if (session := self._session()) is None:
            reason = Message.of(
                "This cell did not run: the notebook had used up its {seconds:g} seconds.",
                seconds=limits.notebook_seconds,
            )
            return End("not_run", reason)
        own_limit = step.seconds or limits.cell_seconds
        seconds = min(own_limit, self._seconds_left)
        end = session.execute(step, seconds, partial(transcript.record, index))
        self._seconds_left -= end.seconds
        if end.ending == "timeout" and seconds < own_limit:
            end, self._seconds_left = end._replace(ending="not_run"), 0
            reason = Message.of(
                "This cell was stopped at the notebook's time limit of {seconds:g} seconds.",
                seconds=limits.notebook_seconds,
            )
        elif end.ending == "timeout" and session.lost:
            reason = Message.of(
                "This cell ran past the time limit of {seconds:g} seconds and ignored the interrupt, "
                "so its kernel was restarted.",
                seconds=seconds,
            )
        elif end.ending == "timeout":
            reason = Message.of("This cell ran past the time limit of {seconds:g} seconds.", seconds=seconds)
        else:
            reason = end.reason
            if end.ending != "died" and step.replay:
                self._history.append(step)
        return end._replace(reason=reason)

    def _session(self) -> Session | None:
        """None once the time is up. The time that a kernel takes to start is ours, not the notebook's."""
        while self._seconds_left > 0:
            if self._live and not self._live[1].lost:
                return self._live[1]
            self._stack.close()
            kernel = self._stack.enter_context(self._open())
            self._live = kernel, self._stack.enter_context(converse(kernel))
            self._replay(self._live[1])
        return None

    def _replay(self, session: Session) -> None:
        """A step that does not get through this time is left out, and yet another kernel is needed."""
        for index, step in enumerate(self._history):
            seconds = min(step.seconds or self._limits.cell_seconds, self._seconds_left)
            end = session.execute(step, seconds, lambda _: None)
            self._seconds_left -= end.seconds
            if end.ending in ("timeout", "died"):
                del self._history[index]
                session.lost = True
                return


def run(
    kernels: Kernels,
    steps: Sequence[Step],
    files: Mapping[str, bytes],
    limits: Limits,
    env: Mapping[str, str] = _NO_VARIABLES,
) -> list[Outcome]:
    """A `Runner` for these steps alone."""
    with Runner(kernels, Folder(files), limits, env) as runner:
        return runner.run(steps)
