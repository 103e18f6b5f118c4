"""What the runner is asked, and what it answers."""

import signal
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

from grader.errors import UsageError
from grader.messages import Message, tr

DATA_MIME = "application/vnd.grader.data"
KB = 1024
MB = 1024 * KB
START_SECONDS = 120
# Hang-up, bus error, kill and terminate: what a machine sends that is short of memory or is shutting down.
_FROM_OUTSIDE = (1, 7, 9, 15)

Ending = Literal["ok", "error", "timeout", "died", "not_run"]


class RunnerError(Exception):
    """A fault of the runner or the machine, never of the code that it was given."""


class Death(NamedTuple):
    """Why a kernel is gone."""

    reason: Message  # For the student.
    doubtful: bool = False  # Whether the machine may be the cause.


def describe_exit(status: int) -> Death:
    """`status` is as in subprocess: negative for a signal."""
    if status >= 0:
        return Death(Message.of("The kernel exited with status {status} while this cell ran.", status=status))
    reason = Message.of(
        "The kernel was ended by signal {number} ({name}) while this cell ran.",
        number=-status,
        name=signal.strsignal(-status),
    )
    return Death(reason, -status in _FROM_OUTSIDE)


@dataclass(frozen=True)
class Limits:
    """What one notebook may use. Memory, processes and disk bind only in the sandbox."""

    cell_seconds: float = 30
    notebook_seconds: float = 300
    memory_mb: int = 2048
    processes: int = 64
    disk_mb: int = 256
    output_kb: int = 2048
    text_kb: int = 32
    notebook_output_kb: int = 16384

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            if not value > 0:
                raise UsageError(
                    tr("The limit {name} must be above zero, not {value}.", name=limit.name, value=value)
                )


@dataclass(frozen=True)
class Step:
    """Code to run. With `replay` it runs again, silently, when a later step has lost the kernel."""

    source: str = ""  # A cell, as a notebook would send it.
    replay: bool = True
    # A Python expression that is evaluated first. It is no cell, and IPython leaves it alone. Its value is
    # None, or has a `_repr_mimebundle_` with DATA_MIME.
    call: str = ""
    seconds: float | None = None  # In place of the limit for a cell.


@dataclass(frozen=True)
class Outcome:
    """How a step ended. It is "ok" only if the kernel replied so in time.

    `reasons` tell the student why a step timed out, died or did not run, and that data was dropped.
    `outputs` are valid nbformat v4 outputs. `data` holds what the step displayed under DATA_MIME.
    A step that the notebook's limit cuts short counts as "not_run".
    With `doubtful`, the machine may be why it timed out or died.
    """

    ending: Ending
    reasons: tuple[Message, ...] = ()
    outputs: tuple[dict[str, Any], ...] = ()
    data: tuple[str, ...] = ()
    doubtful: bool = False

    @property
    def reason(self) -> str:
        return " ".join(map(str, self.reasons))

    @property
    def error(self) -> tuple[str, str]:
        """The name and the message of its last error; both empty if there was none."""
        errors = [output for output in self.outputs if output["output_type"] == "error"]
        return (errors[-1]["ename"], errors[-1]["evalue"]) if errors else ("", "")

    @property
    def was_stopped(self) -> bool:
        return self.ending in ("timeout", "died")
