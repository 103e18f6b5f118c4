"""Process 1 of one kernel's cell. The kernel can neither signal nor trace it, and nothing outlives it."""

import marshal
import os
import select
import signal
import socket
from collections.abc import Mapping
from contextlib import suppress

from grader.runner.clock import usage_of
from grader.runner.folder import lay_links, read_folder
from grader.runner.sandbox import linux
from grader.runner.sandbox.cell import FOLDER, build_cell, read_counts
from grader.runner.sandbox.link import new_link, receive, send
from grader.runner.sandbox.mounts import SCRATCH
from grader.runner.session import describe_exit
from grader.runner.steps import KB, MB

INTERRUPT, ASK_DEATH, ASK_USAGE, ASK_FILES = "interrupt", "death", "usage", "files"
_KERNEL_PID = 2
_WATCH_SECONDS = 0.05


def guard(client: socket.socket, parent: socket.socket, home: Mapping[str, bytes]) -> None:
    """Have a kernel started, hand the client its channels, and watch it until the client hangs up."""
    # Orphans come to process 1, and their remains would count against the limit on processes.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    (limits, env), (pipe,) = receive(client)
    with os.fdopen(pipe, "rb") as stream:
        files, executable, links = marshal.loads(stream.read())
    build_cell(home, limits["disk_mb"], files, executable)
    lay_links(SCRATCH / "course", links)
    room = limits["disk_mb"] * MB + sum(map(len, files.values()))
    del files
    kernel, far = new_link()
    with parent, far:
        send(parent, descriptors=[linux.open_process(os.getpid()), far.fileno()])
    _await_progress(kernel)
    linux.set_inspectable(False)
    (shell, kernel_shell), (iopub, kernel_iopub) = socket.socketpair(), socket.socketpair()
    with shell, iopub, kernel_shell, kernel_iopub:
        send(kernel, (limits, env), [kernel_shell.fileno(), kernel_iopub.fileno()])
        _await_progress(kernel)
        send(client, descriptors=[shell.fileno(), iopub.fileno()])
    _watch(client, kernel, limits["memory_mb"], room)
    client.close()


def _await_progress(kernel: socket.socket) -> None:
    if (status := receive(kernel)[0]) is not None:
        raise ChildProcessError(f"it exited with status {status}")


def _watch(client: socket.socket, kernel: socket.socket, memory_mb: int, room: float) -> None:
    """Once the kernel runs, the one message left on its link is the parent's, with the exit status."""
    death = None
    while True:
        ready = select.select([client] if death else [client, kernel], [], [], _WATCH_SECONDS)[0]
        if kernel in ready:
            death = describe_exit(receive(kernel)[0])
            _signal(-1, signal.SIGKILL)
        elif not death and _holds_more_than(memory_mb * KB):
            death = f"The kernel ran out of memory while this cell ran: the limit is {memory_mb} MB.", False
            _kill_all(kernel)
        if client in ready:
            try:
                request, descriptors = receive(client)
            except (EOFError, ConnectionError):
                break
            if request == INTERRUPT:
                _signal(-_KERNEL_PID, signal.SIGINT)
            elif request == ASK_FILES:
                if not death:
                    _kill_all(kernel)
                with os.fdopen(descriptors[0], "wb") as stream:
                    stream.write(marshal.dumps(read_folder(FOLDER, room)))
                return
            else:
                send(client, death if request == ASK_DEATH else usage_of(_processes()))
    if not death:
        _kill_all(kernel)


def _signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def _kill_all(kernel: socket.socket) -> None:
    _signal(-1, signal.SIGKILL)
    receive(kernel)


def _processes() -> list[str]:
    return [name for name in os.listdir("/proc") if name.isdigit() and name != "1"]  # noqa: PTH208


def _holds_more_than(limit_kb: int) -> bool:
    """Resident sizes are quick to read, but count a page again for each process that shares it."""
    resident = dict(filter(None, (_resident(f"/proc/{pid}") for pid in _processes())))
    return sum(resident.values()) > limit_kb and sum(map(_share, resident, resident.values())) > limit_kb


def _resident(process: str) -> tuple[str, int] | None:
    """A live thread of the process, since one that has ended shows no memory, and the size in kB."""
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in os.listdir(f"{process}/task"):  # noqa: PTH208
            counts = read_counts(f"{process}/task/{thread}/status")
            if "RssAnon" in counts:
                return f"{process}/task/{thread}", counts["RssAnon"] + counts["RssShmem"] + counts["VmSwap"]
    return None


def _share(thread: str, resident_kb: int) -> int:
    try:
        counts = read_counts(f"{thread}/smaps_rollup")
    except PermissionError:
        return resident_kb
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return counts["Pss_Anon"] + counts["Pss_Shmem"] + counts["SwapPss"]
