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
from pathlib import Path

from grader.runner.folder import clean_environment, home_files, real_home
from grader.runner.sandbox import linux
from grader.runner.sandbox.link import is_own_user, new_link, receive, send
from grader.runner.sandbox.mounts import HOME
from grader.runner.sandbox.warden import ASK_DEATH, INTERRUPT
from grader.runner.session import START_SECONDS, Kernel
from grader.runner.steps import Limits, RunnerError

# Before this release, the limit on processes counted all of a user's, also those outside the sandbox.
_OLDEST_LINUX = (5, 14)
_PRELOAD_SECONDS = 900


@contextmanager
def start_sandbox(preload: Sequence[str], hidden: Sequence[Path]) -> Iterator[str]:
    """Yield the address at which kernels can be had, or raise RunnerError with why there is no sandbox."""
    _check_platform()
    address = f"\0grader-{uuid.uuid4().hex}"
    environment = clean_environment(HOME, Path("/tmp"), "/usr/local/bin:/usr/bin:/bin")
    order = {
        "pid": os.getpid(),
        "preload": list(preload),
        "hidden": [str(Path(path).absolute()) for path in hidden],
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

    def death(self) -> str | None:
        with _faults("The sandbox was lost"):
            send(self._warden, ASK_DEATH)
            death: str | None = receive(self._warden)[0]
        return death


@contextmanager
def forked_kernel(
    address: str, files: Mapping[str, bytes], limits: Limits, env: Mapping[str, str]
) -> Iterator[Kernel]:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as warden:
        try:
            warden.connect(address)
            if not is_own_user(warden):
                raise PermissionError("another user answers at the sandbox's address")
            warden.settimeout(_PRELOAD_SECONDS)
            _order_kernel(warden, files, limits, env)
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
    warden: socket.socket, files: Mapping[str, bytes], limits: Limits, env: Mapping[str, str]
) -> None:
    """The files follow on a stream of their own, being too large for a packet."""
    near, far = socket.socketpair()
    with near:
        with far:
            send(warden, (asdict(limits), dict(env)), [far.fileno()])
        near.sendall(marshal.dumps(dict(files)))
        near.shutdown(socket.SHUT_WR)
