"""The grader's side of the sandbox."""

import marshal
import os
import socket
import subprocess
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from grader.files import scratch_folder
from grader.messages import Message, tr
from grader.runner.clock import Usage
from grader.runner.folder import Folder, Found, clean_environment, home_files, real_home
from grader.runner.sandbox.backend import Backend
from grader.runner.sandbox.backends import backend_named
from grader.runner.sandbox.link import is_own_user, new_link, receive, send
from grader.runner.sandbox.order import ASK_DEATH, ASK_FILES, ASK_USAGE, INTERRUPT, PRELOAD, Order
from grader.runner.sandbox.probe import targets_in
from grader.runner.sandbox.seccomp import MACHINES
from grader.runner.session import Kernel
from grader.runner.steps import START_SECONDS, Death, Limits, RunnerError

_PRELOAD_SECONDS = 900
# What a kernel that is a program of its own may start for itself, on top of the notebook's limit.
_PROGRAMS_THREADS = 24


@contextmanager
def start_sandbox(
    name: str,
    preload: Sequence[str],
    hidden: Sequence[Path],
    shared: Sequence[Path],
    programs: Sequence[Path],
) -> Iterator[tuple[Backend, str]]:
    """Prove this back end, and yield it with the address of its kernels. Else raise RunnerError."""
    if (machine := os.uname().machine) not in MACHINES:
        raise RunnerError(
            tr("An x86-64 or ARM64 processor is needed, and this is {machine}.", machine=machine)
        )
    address = f"\0grader-{uuid.uuid4().hex}"
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        backend = backend_named(name, scratch)
        environment = clean_environment(
            backend.root / "home", backend.root / "tmp", "/usr/local/bin:/usr/bin:/bin"
        )
        with _lost_on_error(), scratch_folder() as outside:
            setup = {
                "pid": os.getpid(),
                "backend": [name, str(scratch)],
                "hidden": [str(Path(path).absolute()) for path in (*hidden, scratch, outside)],
                "shared": list(map(str, shared)),
                "programs": list(map(str, programs)),
                "real_home": str(real_home()),
                "home": home_files(),
            }
            supervisor = stack.enter_context(_supervisor(address, setup, environment))
            with targets_in(outside, hidden, shared, preload, supervisor) as targets:
                _prove(address, targets)
        yield backend, address


@contextmanager
def _supervisor(address: str, setup: dict[str, Any], environment: Mapping[str, str]) -> Iterator[int]:
    near, far = new_link()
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
    with near, supervisor:
        try:
            assert supervisor.stdin
            with supervisor.stdin:
                marshal.dump(setup, supervisor.stdin)
            near.settimeout(START_SECONDS)
            receive(near)
            yield supervisor.pid
        finally:
            near.shutdown(socket.SHUT_RDWR)


def _prove(address: str, targets: dict[str, Any]) -> None:
    order = Order(asdict(Limits()), {}, probe=targets)
    with _cell(address, order, Folder({}), {}) as probe, probe.shell.makefile("rb") as stream:
        probe.shell.settimeout(START_SECONDS)
        if (report := stream.readline()) != b"\n":
            raise RunnerError(report.decode().strip() or tr("The probe did not finish."))


def ask_to_preload(address: str, preload: Sequence[str]) -> None:
    """The parent imports these while the caller goes on. Raises RunnerError if the sandbox is gone."""
    with _lost_on_error(), _connection(address) as warden, TemporaryFile() as file:
        marshal.dump(list(preload), file)
        file.seek(0)
        send(warden, PRELOAD, [file.fileno()])
        if warden.recv(1):
            raise ConnectionError


def is_alive(address: str) -> bool:
    """The address is free once the supervisor has gone. To connect would cost a warden's fork."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as claim:
        try:
            claim.bind(address)
        except OSError:
            return True
    return False


@contextmanager
def confined_kernel(
    address: str,
    command: Sequence[str],
    folder: Folder,
    links: Mapping[str, str],
    limits: Limits,
    env: Mapping[str, str],
) -> Iterator[Kernel]:
    """A fork of the warm parent; or, given a `command`, that program."""
    if command:
        limits = replace(limits, processes=limits.processes + _PROGRAMS_THREADS)
    with _cell(address, Order(asdict(limits), dict(env), list(command)), folder, links) as kernel:
        yield kernel


@contextmanager
def _lost_on_error() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        raise RunnerError(tr("The sandbox was lost. {error}", error=error)) from error


class _ConfinedKernel:
    key = b""

    def __init__(self, warden: socket.socket, shell: socket.socket, iopub: socket.socket) -> None:
        self._warden = warden
        self.shell = shell
        self.iopub = iopub

    def interrupt(self) -> None:
        with _lost_on_error():
            send(self._warden, INTERRUPT)

    def death(self) -> Death | None:
        death = self._ask(ASK_DEATH)
        return Death(Message(*death[0]), death[1]) if death else None

    def usage(self) -> Usage:
        return self._ask(ASK_USAGE)

    def files(self) -> Found:
        near, far = socket.socketpair()
        with _lost_on_error(), near, near.makefile("rb") as stream:
            with far:
                send(self._warden, ASK_FILES, [far.fileno()])
            return marshal.loads(stream.read())

    def _ask(self, question: str) -> Any:
        with _lost_on_error():
            send(self._warden, question)
            return receive(self._warden)[0]


@contextmanager
def _connection(address: str) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as warden:
        warden.connect(address)
        if not is_own_user(warden):
            raise PermissionError(tr("Another user answers at the sandbox's address."))
        warden.settimeout(_PRELOAD_SECONDS)
        yield warden


@contextmanager
def _cell(address: str, order: Order, folder: Folder, links: Mapping[str, str]) -> Iterator[_ConfinedKernel]:
    with ExitStack() as stack:
        try:
            warden = stack.enter_context(_connection(address))
            # The files follow on a stream of their own, being too large for a packet.
            near, far = socket.socketpair()
            with near:
                with far:
                    send(warden, tuple(order), [far.fileno()])
                near.sendall(marshal.dumps((dict(folder.files), folder.executable, dict(links))))
                near.shutdown(socket.SHUT_WR)
            _, descriptors = receive(warden)
        except (OSError, EOFError, RunnerError) as error:
            raise RunnerError(tr("The sandbox could not start a kernel. {error}", error=error)) from error
        warden.settimeout(START_SECONDS)
        shell, iopub = (stack.enter_context(socket.socket(fileno=descriptor)) for descriptor in descriptors)
        try:
            yield _ConfinedKernel(warden, shell, iopub)
        finally:
            # The warden hangs up in turn once the kernel is dead.
            with suppress(OSError):
                warden.shutdown(socket.SHUT_WR)
                warden.recv(1)
