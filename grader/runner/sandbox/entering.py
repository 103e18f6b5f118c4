"""A kernel's first steps, between the fork and the first line that a student wrote."""

import gc
import os
import resource
import signal
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader.runner.folder import WORKING_FOLDER
from grader.runner.sandbox import linux
from grader.runner.sandbox.backend import Action, Backend
from grader.runner.sandbox.link import receive, send
from grader.runner.sandbox.order import Order
from grader.runner.sandbox.probe import first_flaw
from grader.runner.sandbox.usage import read_counts
from grader.runner.steps import KB, MB, Limits

_OPEN_FILES = 512

# Given the two channels, and what to call once started, answers requests until it is killed.
Serve = Callable[[socket.socket, socket.socket, Action], None]


def become_kernel(backend: Backend, entry: int, link: socket.socket, serve: Serve | None) -> None:
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)
    os.setsid()
    # Only now, so that no notebook's variables pass through the memory that later kernels inherit.
    (fields, root, warden), channels = receive(link)
    order = Order(*fields)
    limits = Limits(**order.limits)
    _move_home(backend.root, root)
    # If the machine runs out of memory, this is what should go.
    Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    for_warden = backend.confine(entry, limits, bool(order.command))
    os.close(entry)
    linux.die_with_parent()
    linux.let_inspect(warden)
    os.register_at_fork(after_in_child=lambda: linux.let_inspect(warden))
    os.chdir(Path(root, WORKING_FOLDER))
    os.environ.update(order.env)
    send(link, os.getpid(), for_warden)
    for descriptor in for_warden:
        os.close(descriptor)

    def ready() -> None:
        _apply_limits(backend, limits)
        # The default looks at young objects far more often, and at old ones about as often.
        gc.set_threshold(10_000, 1, 3)
        gc.enable()
        with link:
            send(link)

    if order.command:
        _apply_limits(backend, limits)
        os.dup2(os.open(Path(root, "tmp", "log"), os.O_WRONLY | os.O_CREAT), 2)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execvp(order.command[0], order.command)
    shell, iopub = (socket.socket(fileno=channel) for channel in channels)
    if order.probe:
        ready()
        shell.sendall(first_flaw(order.probe).encode() + b"\n")
    else:
        assert serve
        serve(shell, iopub, ready)


def _move_home(old_root: Path, root: str) -> None:
    """The variables that name the parent's home or temporary folder are to name the cell's."""
    if str(old_root) != root:
        moved = {name: value for name, value in os.environ.items() if value.startswith(str(old_root))}
        os.environ.update({name: value.replace(str(old_root), root) for name, value in moved.items()})
        tempfile.tempdir = None


def _apply_limits(backend: Backend, limits: Limits) -> None:
    """Called once the kernel has started, so that its own threads and libraries come on top."""
    status = read_counts("/proc/self/status")
    values = {
        # The warden enforces the memory limit. This only refuses at once what could never fit, and leaves
        # room for what is reserved but unused. RLIMIT_AS would not do: CUDA libraries map gigabytes.
        resource.RLIMIT_DATA: status["VmData"] * KB + (2 * limits.memory_mb + 1024) * MB,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        # One byte, unlike none, also stops a dump that the system would pipe to a crash reporter.
        resource.RLIMIT_CORE: 1,
        **backend.resource_limits(limits, status["Threads"]),
    }
    for kind, wanted in values.items():
        ceiling = resource.getrlimit(kind)[1]
        value = int(wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling))
        resource.setrlimit(kind, (value, value))
