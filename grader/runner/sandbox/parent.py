"""The warm parent: imports everything once, then forks a kernel into each warden's cell."""

import gc
import marshal
import os
import select
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.runner.sandbox import linux
from grader.runner.sandbox.backend import Backend
from grader.runner.sandbox.backends import backend_named
from grader.runner.sandbox.entering import become_kernel
from grader.runner.sandbox.link import receive, send, send_fault
from grader.runner.sandbox.order import PRELOAD

if TYPE_CHECKING:
    from grader.runner.sandbox.kernel import WarmKernel


class _Parent:
    def __init__(self, supervisor: socket.socket, backend: Backend) -> None:
        self._supervisor, self._backend = supervisor, backend
        self._warm: WarmKernel | None = None
        self._preloaded: set[str] = set()
        # By a descriptor of the process: its id, and the link to its warden.
        self._kernels: dict[int, tuple[int, socket.socket]] = {}

    def serve(self) -> None:
        try:
            while True:
                self._attend()
        except EOFError:
            return
        finally:
            for process in list(self._kernels):
                self._end(process)[0].close()

    def _attend(self) -> None:
        """Wait for an order, for a kernel's end, or for a warden's, and see to it."""
        events = select.poll()
        events.register(self._supervisor, select.POLLIN)
        concerned: dict[int, int] = {}
        for process, (_, link) in self._kernels.items():
            events.register(process, select.POLLIN)
            events.register(link, select.POLLHUP)
            concerned |= {process: process, link.fileno(): process}
        ready = {concerned.get(descriptor) for descriptor, _ in events.poll()}
        for process in filter(None, ready):
            link, status = self._end(process)
            with link, suppress(OSError):
                send(link, status)
        if None in ready:
            request, descriptors = receive(self._supervisor)
            if request == PRELOAD:
                with os.fdopen(descriptors[0], "rb") as file:
                    self._warm_up(marshal.loads(file.read()))
            else:
                self._fork(descriptors[0], socket.socket(fileno=descriptors[1]))

    def _warm_up(self, preload: Sequence[str]) -> None:
        if self._warm and self._preloaded.issuperset(preload):
            return
        from grader.runner.sandbox.kernel import WarmKernel

        self._warm = self._warm or WarmKernel()
        self._warm.preload([entry for entry in preload if entry not in self._preloaded])
        self._preloaded.update(preload)
        self._backend.adapt_libraries()
        gc.freeze()
        linux.use_huge_pages()

    def _fork(self, entry: int, link: socket.socket) -> None:
        try:
            pid = self._backend.fork_kernel(entry, partial(self._become_kernel, entry, link), link)
        except OSError as error:
            with link:
                send_fault(link, error)
        else:
            self._kernels[linux.open_process(pid)] = pid, link
        finally:
            os.close(entry)

    def _become_kernel(self, entry: int, link: socket.socket) -> None:
        self._supervisor.close()
        for process, (_, other_link) in self._kernels.items():
            os.close(process)
            other_link.close()
        become_kernel(self._backend, entry, link, self._warm.serve if self._warm else None)

    def _end(self, process: int) -> tuple[socket.socket, int]:
        """Kill a kernel and its process group, whose id is ours until we have waited for it."""
        pid, link = self._kernels.pop(process)
        os.close(process)
        os.kill(pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        return link, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main() -> None:
    supervisor = socket.socket(fileno=int(sys.argv[1]))
    supervisor.set_inheritable(False)
    backend = backend_named(sys.argv[2], Path(sys.argv[3]))
    send(supervisor)
    # A collection writes to every object, and so would copy the parent's memory into each kernel.
    gc.disable()
    _Parent(supervisor, backend).serve()
    os._exit(0)


if __name__ == "__main__":
    main()
