"""The grader's side of the sandbox."""

import marshal
import os
import re
import socket
import subprocess
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from grader.runner.clock import Usage
from grader.runner.folder import Folder, Found, clean_environment, home_files, real_home
from grader.runner.sandbox import linux
from grader.runner.sandbox.link import is_own_user, new_link, receive, send
from grader.runner.sandbox.mounts import HOME
from grader.runner.sandbox.warden import ASK_DEATH, ASK_FILES, ASK_USAGE, INTERRUPT
from grader.runner.session import START_SECONDS, Death, Kernel
from grader.runner.steps import Limits, RunnerError

# Before this release, the limit on processes counted all of a user's, also those outside the sandbox.
_OLDEST_LINUX = (5, 14)
# kernel.py overrides private methods of this release.
_IPYKERNEL = "7.4"
_PRELOAD_SECONDS = 900


@contextmanager
def start_sandbox(preload: Sequence[str], hidden: Sequence[Path], shared: Sequence[Path]) -> Iterator[str]:
    """Yield the address at which kernels can be had, or raise RunnerError with why there is no sandbox."""
    _check_platform()
    address = f"\0grader-{uuid.uuid4().hex}"
    environment = clean_environment(HOME, Path("/tmp"), "/usr/local/bin:/usr/bin:/bin")
    order = {
        "pid": os.getpid(),
        "preload": list(preload),
        "hidden": [str(Path(path).absolute()) for path in hidden],
        "shared": list(map(str, shared)),
        "real_home": str(real_home()),
        "home": home_files(),
    }
    with ExitStack() as stack:
        with _faults("its first process ended"):
            near, far = new_link()
            stack.enter_context(near)
            with far, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
                listener.bind(address)
                listener.listen()
                descriptors = (far.fileno(), listener.fileno())
                supervisor = subprocess.Popen(
                    [sys.executable, "-P", "-m", "grader.runner.sandbox.supervisor", *map(str, descriptors)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    pass_fds=descriptors,
                    cwd="/",
                    env=environment,
                    start_new_session=True,
                )
            stack.enter_context(supervisor)
            stack.callback(near.shutdown, socket.SHUT_RDWR)
            assert supervisor.stdin
            with supervisor.stdin:
                marshal.dump(order, supervisor.stdin)
            near.settimeout(START_SECONDS)
            receive(near)
        yield address


def _check_platform() -> None:
    if sys.platform != "linux":
        raise RunnerError("it needs Linux")
    _, _, release, _, machine = os.uname()
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < _OLDEST_LINUX:
        raise RunnerError(
            f"it needs Linux {'.'.join(map(str, _OLDEST_LINUX))} or later, and this is {release}"
        )
    if machine not in linux.MACHINES:
        raise RunnerError(f"it needs an {' or '.join(linux.MACHINES)} processor, and this is {machine}")
    if not (installed := version("ipykernel")).startswith(f"{_IPYKERNEL}."):
        cure = f"pip install 'ipykernel=={_IPYKERNEL}.*'"
        raise RunnerError(f"it needs ipykernel {_IPYKERNEL}, and this is {installed} ({cure})")


@contextmanager
def _faults(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        raise RunnerError(f"{what} ({error})") from error


class _ForkedKernel:
    key = b""

    def __init__(self, warden: socket.socket, shell: socket.socket, iopub: socket.socket) -> None:
        self._warden = warden
        self.shell = shell
        self.iopub = iopub

    def interrupt(self) -> None:
        with _faults("The sandbox was lost"):
            send(self._warden, INTERRUPT)

    def death(self) -> Death | None:
        return self._ask(ASK_DEATH)

    def usage(self) -> Usage:
        return self._ask(ASK_USAGE)

    def files(self) -> Found:
        near, far = socket.socketpair()
        with _faults("The sandbox was lost"), near, near.makefile("rb") as stream:
            with far:
                send(self._warden, ASK_FILES, [far.fileno()])
            return marshal.loads(stream.read())

    def _ask(self, question: str) -> Any:
        with _faults("The sandbox was lost"):
            send(self._warden, question)
            return receive(self._warden)[0]


@contextmanager
def forked_kernel(
    address: str, folder: Folder, links: Mapping[str, str], limits: Limits, env: Mapping[str, str]
) -> Iterator[Kernel]:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as warden:
        try:
            warden.connect(address)
            if not is_own_user(warden):
                raise PermissionError("another user answers at the sandbox's address")
            warden.settimeout(_PRELOAD_SECONDS)
            _order_kernel(warden, folder, links, limits, env)
            _, (shell_descriptor, iopub_descriptor) = receive(warden)
        except (OSError, EOFError, RunnerError) as error:
            raise RunnerError(f"The sandbox could not start a kernel: {error}") from error
        warden.settimeout(START_SECONDS)
        with socket.socket(fileno=shell_descriptor) as shell, socket.socket(fileno=iopub_descriptor) as iopub:
            try:
                yield _ForkedKernel(warden, shell, iopub)
            finally:
                # The warden hangs up in turn once the kernel is dead.
                with suppress(OSError):
                    warden.shutdown(socket.SHUT_WR)
                    warden.recv(1)


def _order_kernel(
    warden: socket.socket, folder: Folder, links: Mapping[str, str], limits: Limits, env: Mapping[str, str]
) -> None:
    """The files follow on a stream of their own, being too large for a packet."""
    near, far = socket.socketpair()
    with near:
        with far:
            send(warden, (asdict(limits), dict(env)), [far.fileno()])
        near.sendall(marshal.dumps((dict(folder.files), folder.executable, dict(links))))
        near.shutdown(socket.SHUT_WR)
