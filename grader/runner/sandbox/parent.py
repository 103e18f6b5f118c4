"""The warm parent: imports everything once, then forks a kernel into each warden's cell."""

import gc
import os
import select
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from grader.runner.sandbox import linux
from grader.runner.sandbox.cell import NAMESPACES, apply_limits, confine
from grader.runner.sandbox.link import fork, receive, send, send_fault
from grader.runner.steps import Limits

# Given the two channels, and what to call once started, answers requests until it is killed.
Serve = Callable[[socket.socket, socket.socket, Callable[[], None]], None]


def main() -> None:
    supervisor, preload = socket.socket(fileno=int(sys.argv[1])), sys.argv[2:]
    supervisor.set_inheritable(False)
    send(supervisor)
    # A collection writes to every object, and so would copy the parent's memory into each kernel.
    gc.disable()
    from grader.runner.sandbox.kernel import WarmKernel

    kernel = WarmKernel(preload)
    gc.freeze()
    linux.use_huge_pages()
    _fork_kernels(supervisor, kernel.serve)


def _fork_kernels(supervisor: socket.socket, serve: Serve) -> None:
    myself = linux.open_process(os.getpid())
    running: dict[int, tuple[int, socket.socket]] = {}
    events = select.poll()
    events.register(supervisor, select.POLLIN)
    while True:
        for ready, _ in events.poll():
            if ready in running:
                pid, link = running.pop(ready)
                events.unregister(ready)
                os.close(ready)
                with link, suppress(OSError):
                    send(link, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
                continue
            _, (warden, descriptor) = receive(supervisor)
            link = socket.socket(fileno=descriptor)
            links = [supervisor, *(other for _, other in running.values())]
            try:
                linux.join(warden, linux.NEW_PIDS)
                pid = fork(partial(_become_kernel, serve, warden, link, links, [myself, *running]), link)
            except OSError as error:
                send_fault(link, error)
                link.close()
            else:
                process = linux.open_process(pid)
                running[process] = pid, link
                events.register(process, select.POLLIN)
            finally:
                linux.join(myself, linux.NEW_PIDS)
                os.close(warden)


def _become_kernel(
    serve: Serve, warden: int, link: socket.socket, links: Iterable[socket.socket], processes: Iterable[int]
) -> None:
    linux.join(warden, NAMESPACES)
    for other in links:
        other.close()
    for process in (warden, *processes):
        os.close(process)
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)
    os.setsid()
    confine()
    send(link)
    # Only now, so that no notebook's variables pass through the memory that later kernels inherit.
    (limits, env), channels = receive(link)
    os.environ.update(env)

    def ready() -> None:
        apply_limits(Limits(**limits))
        gc.enable()
        with link:
            send(link)

    shell, iopub = (socket.socket(fileno=channel) for channel in channels)
    serve(shell, iopub, ready)


if __name__ == "__main__":
    main()
