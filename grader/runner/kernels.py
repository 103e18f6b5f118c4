"""Where kernels come from: the sandbox if this machine allows one, else jupyter_client."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.runner.session import Kernel
from grader.runner.steps import Limits


@dataclass(frozen=True)
class Kernels:
    """A source of fresh kernels. It can be pickled, and used by many threads and processes at once."""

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
    yield Kernels(False, False, "Submissions run without a sandbox.", kernel_name=kernel_name)


def open_kernel(
    kernels: Kernels, files: Mapping[str, bytes], limits: Limits, env: Mapping[str, str]
) -> AbstractContextManager[Kernel]:
    from grader.runner.ordinary import ordinary_kernel

    return ordinary_kernel(kernels.kernel_name, files, env)
