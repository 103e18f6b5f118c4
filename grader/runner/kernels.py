"""Where kernels come from: the sandbox if this machine allows one, else jupyter_client."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType

from grader.runner.folder import Folder
from grader.runner.sandbox.client import forked_kernel, start_sandbox
from grader.runner.session import Kernel
from grader.runner.steps import Limits, RunnerError


@dataclass(frozen=True)
class Kernels:
    """A source of fresh kernels. It can be pickled, and used by many threads and processes at once.

    `notice` tells the teacher why kernels are not isolated and warm; it is empty if they are.
    """

    isolated: bool
    warm: bool
    notice: str
    address: str = ""
    kernel_name: str | None = None
    links: Mapping[str, str] = field(default_factory=dict)
    user: str = ""


@contextmanager
def start_kernels(
    preload: Sequence[str] = (),
    hidden: Sequence[Path] = (),
    kernel_name: str | None = None,
    sandbox: bool = True,
    shared: Mapping[str, Path] = MappingProxyType({}),
    user: str = "",
) -> Iterator[Kernels]:
    """Kernels of this interpreter, or of the kernelspec `kernel_name`, for as long as the context lasts.

    The modules in `preload` are imported in the background, where possible; the first `run` waits for them.
    An entry may go on, after spaces, with a function of that module to call and its arguments.
    The `hidden` folders are invisible to an isolated kernel, except for a Python environment inside them,
    and for the `shared` folders. Those go by their path from the course folder, or by their absolute one.
    Root can have kernels that are not isolated run as another `user`.
    """
    links = {place: str(path) for place, path in shared.items() if not Path(place).is_absolute()}
    with ExitStack() as stack:
        try:
            if kernel_name:
                raise RunnerError(f"it holds only this Python's kernel, not {kernel_name!r}")
            if not sandbox:
                raise RunnerError("it was turned off")
            address = stack.enter_context(start_sandbox(preload, hidden, list(shared.values())))
            kernels = Kernels(True, True, "", address, links=links)
        except RunnerError as cause:
            rights = f"the files that {user} can" if user else "your files"
            notice = (
                f"There is no sandbox: {cause}. Submissions run in ordinary kernels, which are slower, "
                f"can use {rights} and the network, and have no limit on memory, processes or disk."
            )
            kernels = Kernels(False, False, notice, "", kernel_name, links, user)
        yield kernels


def open_kernel(
    kernels: Kernels, folder: Folder, limits: Limits, env: Mapping[str, str]
) -> AbstractContextManager[Kernel]:
    if kernels.isolated:
        return forked_kernel(kernels.address, folder, kernels.links, limits, env)
    # Importing jupyter_client takes longer than grading a notebook in the sandbox.
    from grader.runner.ordinary import ordinary_kernel

    return ordinary_kernel(kernels.kernel_name, kernels.user, folder, kernels.links, limits, env)
