"""Where kernels come from: the sandbox if this machine allows one, else jupyter_client."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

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


@contextmanager
def start_kernels(
    preload: Sequence[str] = (),
    hidden: Sequence[Path] = (),
    kernel_name: str | None = None,
    sandbox: bool = True,
) -> Iterator[Kernels]:
    """Kernels of this interpreter, or of the kernelspec `kernel_name`, for as long as the context lasts.

    The modules in `preload` are imported in the background, where possible; the first `run` waits for them.
    The `hidden` folders are invisible to an isolated kernel, except for a Python environment inside them.
    """
    with ExitStack() as stack:
        if kernel_name:
            kernels = _ordinary(f"it holds only this Python's kernel, not {kernel_name!r}", kernel_name)
        elif not sandbox:
            kernels = _ordinary("it was turned off")
        else:
            try:
                kernels = Kernels(True, True, "", stack.enter_context(start_sandbox(preload, hidden)))
            except RunnerError as error:
                kernels = _ordinary(str(error))
        yield kernels


def _ordinary(cause: str, kernel_name: str | None = None) -> Kernels:
    notice = (
        f"There is no sandbox: {cause}. Submissions run in ordinary kernels, which are slower, can use your "
        "files and the network, and have no limit on memory, processes or disk."
    )
    return Kernels(False, False, notice, kernel_name=kernel_name)


def open_kernel(
    kernels: Kernels, files: Mapping[str, bytes], limits: Limits, env: Mapping[str, str]
) -> AbstractContextManager[Kernel]:
    if kernels.isolated:
        return forked_kernel(kernels.address, files, limits, env)
    # Importing jupyter_client takes longer than grading a notebook in the sandbox.
    from grader.runner.ordinary import ordinary_kernel

    return ordinary_kernel(kernels.kernel_name, files, env)
