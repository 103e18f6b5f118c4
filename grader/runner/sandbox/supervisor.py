"""Sets the back end up, starts the warm parent, and forks a warden for each connection."""

import marshal
import os
import select
import signal
import socket
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.messages import tr
from grader.runner.sandbox import linux
from grader.runner.sandbox.backend import Backend
from grader.runner.sandbox.backends import backend_named
from grader.runner.sandbox.link import fork, is_own_user, new_link, receive, send, send_fault
from grader.runner.sandbox.view import plan_view
from grader.runner.sandbox.warden import guard
from grader.runner.steps import RunnerError


def main() -> None:
    owner, listener = (socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:])
    for link in (owner, listener):
        link.set_inheritable(False)
    # Process 1 is deaf to the signals that it has no handler for, and Python installs this one.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    try:
        setup = marshal.load(sys.stdin.buffer)
        # The link alone would not tell of the grader's death: its forked workers hold copies.
        grader = linux.open_process(setup["pid"])
        name, scratch = setup["backend"]
        backend = backend_named(name, Path(scratch))
        hidden, shared, programs = (list(map(Path, setup[part])) for part in ("hidden", "shared", "programs"))
        view = plan_view(hidden, shared, programs, Path(setup["real_home"]))
        supervise = partial(_supervise, owner, listener, grader, backend, setup["backend"], setup["home"])
        backend.enclose(view, supervise, owner)
    except (OSError, RunnerError) as error:
        send_fault(owner, error)


def _supervise(
    owner: socket.socket,
    listener: socket.socket,
    grader: int,
    backend: Backend,
    parents_arguments: Sequence[str],
    home: Mapping[str, bytes],
) -> None:
    parent, far = new_link()
    with far:
        parent_pid = fork(partial(_become_parent, far, backend, parents_arguments, home), owner)
    parent_process = linux.open_process(parent_pid)
    try:
        receive(parent)
    except EOFError:
        raise RunnerError(tr("{python} does not start inside it.", python=sys.executable)) from None
    send(owner)

    def become_warden(client: socket.socket) -> None:
        owner.close()
        listener.close()
        os.close(grader)
        os.close(parent_process)
        guard(client, parent, backend, home)

    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    # Any of the others becomes readable only when the grader or the parent is done.
    watched = [listener.fileno(), owner.fileno(), parent_process, grader]
    while select.select(watched, [], [])[0] == [listener.fileno()]:
        with listener.accept()[0] as client:
            if is_own_user(client):
                try:
                    backend.fork_warden(partial(become_warden, client), client)
                except OSError as error:
                    send_fault(client, error)
    listener.close()
    # The parent goes first, or it might report our killing of a kernel as that kernel's doing.
    linux.kill_process(parent_process)
    backend.end_everything()
    _reap(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _become_parent(
    link: socket.socket, backend: Backend, arguments: Sequence[str], home: Mapping[str, bytes]
) -> None:
    """A new interpreter, so that no kernel inherits the supervisor's memory or files."""
    backend.house_parent(home)
    link.set_inheritable(True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    module = "grader.runner.sandbox.parent"
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, str(link.fileno()), *arguments])


if __name__ == "__main__":
    main()
