"""The interface of confinement. `namespaces.py` and `landlock.py` implement it."""

# ruff: noqa: B027
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from grader.runner.folder import Folder
from grader.runner.sandbox.link import fork
from grader.runner.sandbox.view import View
from grader.runner.steps import Death, Limits

Action = Callable[[], None]


class Backend(ABC):
    """Each of the sandbox's processes has a copy of this object, and calls the methods under its name.

    A back end overrides the abstract methods, and any others that it needs. It raises OSError or RunnerError
    where the machine does not allow it.
    """

    title: str  # As `grader doctor` names it.
    transport: str  # How a kernel that is a program of its own listens: "tcp" or "ipc".
    has_own_tmp: bool  # Whether a cell may write to /tmp and /dev/shm by those names.
    root: Path  # Holds `home`, `tmp` and the working folder: the parent's at first, and then the cell's.

    # The supervisor

    @abstractmethod
    def enclose(self, view: View, supervise: Action, faults: socket.socket) -> None:
        """Set up what all cells share, and call `supervise`. Cells may read only what `view` shows."""

    @abstractmethod
    def house_parent(self, home: Mapping[str, bytes]) -> None:
        """Make `root` for the process that is about to become the warm parent."""

    def fork_warden(self, action: Action, faults: socket.socket) -> int:
        return fork(action, faults)

    @abstractmethod
    def end_everything(self) -> None:
        """Kill all of the supervisor's descendants, and no other process."""

    # A warden

    @abstractmethod
    def build_cell(self, home: Mapping[str, bytes], folder: Folder, limits: Limits) -> int:
        """Make a new `root`. Return a descriptor that the parent and the kernel need in order to enter."""

    def admit(self, kernel: int, descriptors: Sequence[int]) -> None:
        """Take note of the kernel's process id, and of the descriptors that `confine` returned."""

    def answer_request(self, descriptor: int) -> None:
        """Called when one of those descriptors is readable."""

    @abstractmethod
    def processes(self) -> list[int]:
        """The kernel and all that it has started."""

    def breach(self, limits: Limits, processes: Sequence[int]) -> Death | None:
        """Why the cell must be killed, if it is past a limit that Linux does not enforce."""
        return None

    @abstractmethod
    def kill_cell(self) -> None:
        """Kill `processes`, and no other."""

    def clear_cell(self) -> None:
        """Remove what does not vanish with the warden."""

    # The parent

    def adapt_libraries(self) -> None:
        """After the imports: replace what a library does in a way that no cell allows."""

    def fork_kernel(self, entry: int, action: Action, faults: socket.socket) -> int:
        return fork(action, faults)

    # A kernel

    @abstractmethod
    def confine(self, entry: int, limits: Limits, is_program: bool) -> list[int]:
        """Enter the cell and give up every privilege for good. Return descriptors for the warden."""

    @abstractmethod
    def resource_limits(self, limits: Limits, threads: int) -> dict[int, float]:
        """Values for `setrlimit`, beyond the common ones, in a kernel that has `threads` of its own."""
