"""Builds the sandbox, tries it, starts the warm parent, and forks a warden for each connection."""

import marshal
import os
import re
import select
import signal
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from grader.runner.sandbox import linux
from grader.runner.sandbox.cell import become, build_cell, can_be_nobody, confine, mount_scratch
from grader.runner.sandbox.link import fork, is_own_user, new_link, receive, send, send_fault
from grader.runner.sandbox.mounts import PACKAGE, Mounts, enter_mounts, plan_mounts
from grader.runner.sandbox.warden import guard
from grader.runner.steps import Limits, RunnerError

_NAMESPACES = linux.NEW_USERS | linux.NEW_PIDS | linux.NEW_NETWORK | linux.NEW_HOSTNAME


def main() -> None:
    owner, listener = (socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:])
    for link in (owner, listener):
        link.set_inheritable(False)
    # Process 1 is deaf to the signals that it has no handler for, and Python installs this one.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    try:
        order = marshal.load(sys.stdin.buffer)
        # The link alone would not tell of the grader's death: its forked workers hold copies.
        grader = linux.open_process(order["pid"])
        hidden, shared = (list(map(Path, order[name])) for name in ("hidden", "shared"))
        mounts = plan_mounts(hidden, shared, Path(order["real_home"]))
        try:
            _enter_namespaces(owner)
        except OSError as error:
            raise OSError(f"this machine does not allow user namespaces ({error.strerror})") from error
        os.waitpid(
            fork(
                partial(_supervise, owner, listener, grader, mounts, order["preload"], order["home"]), owner
            ),
            0,
        )
    except OSError as error:
        send_fault(owner, error)


def _enter_namespaces(owner: socket.socket) -> None:
    if os.geteuid() != 0 or not can_be_nobody():
        become(0, _NAMESPACES)
        return
    # Root keeps all its users, so that a kernel can be `nobody`. Only a process left outside can grant that.
    near, far = new_link()
    with near, far:
        helper = fork(partial(_grant_all_users, os.getpid(), far, near), owner)
        linux.unshare(_NAMESPACES)
        send(near)
        os.waitpid(helper, 0)


def _grant_all_users(pid: int, link: socket.socket, other_end: socket.socket) -> None:
    other_end.close()
    if not link.recv(1):
        return
    for name in ("uid_map", "gid_map"):
        ranges = map(str.split, Path("/proc/self", name).read_text(encoding="utf-8").splitlines())
        identity = "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
        Path(f"/proc/{pid}", name).write_text(identity, encoding="utf-8")


def _supervise(
    owner: socket.socket,
    listener: socket.socket,
    grader: int,
    mounts: Mounts,
    preload: Sequence[str],
    home: Mapping[str, bytes],
) -> None:
    """This is process 1 of the outer namespace: when it returns, Linux kills all the others."""
    linux.die_with_parent()
    linux.unshare(linux.NEW_MOUNTS)
    socket.sethostname("sandbox")
    enter_mounts(mounts)
    linux.filter_system_calls()
    parent, far = new_link()
    with far:
        parent_pid = fork(partial(_become_parent, far, preload, home), owner)
    if os.waitpid(_fork_first_process(partial(_try_cell, preload), owner), 0)[1]:
        return
    try:
        receive(parent)
    except EOFError:
        raise RunnerError(f"{sys.executable} does not start inside it") from None
    send(owner)

    def become_warden(client: socket.socket) -> None:
        owner.close()
        listener.close()
        os.close(grader)
        guard(client, parent, home)

    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    # Any of the others becomes readable only when the grader or the parent is done.
    watched = [listener.fileno(), owner.fileno(), parent.fileno(), grader]
    while select.select(watched, [], [])[0] == [listener.fileno()]:
        with listener.accept()[0] as client:
            if is_own_user(client):
                try:
                    _fork_first_process(partial(become_warden, client), client)
                except OSError as error:
                    send_fault(client, error)
    # The parent goes first, or it might report our killing of a kernel as that kernel's doing.
    for pid in (parent_pid, -1):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    _reap(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _fork_first_process(action: Callable[[], None], faults: socket.socket) -> int:
    """Fork process 1 of a new process namespace."""
    myself = linux.open_process(os.getpid())
    try:
        linux.unshare(linux.NEW_PIDS)
        return fork(action, faults)
    finally:
        linux.join(myself, linux.NEW_PIDS)
        os.close(myself)


def _become_parent(link: socket.socket, preload: Sequence[str], home: Mapping[str, bytes]) -> None:
    """A new interpreter, so that no kernel inherits memory, or a file, from outside the sandbox."""
    linux.unshare(linux.NEW_MOUNTS)
    mount_scratch(home, Limits.disk_mb, {}, ())
    link.set_inheritable(True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    module = "grader.runner.sandbox.parent"
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, str(link.fileno()), *preload])


def _try_cell(preload: Sequence[str]) -> None:
    """Find out now what would otherwise look like a fault of each student."""
    specs = [find_spec(re.split(r"[. ]", name)[0]) for name in ("os", "json", "ipykernel", *preload)]
    needed = [Path(spec.origin) for spec in specs if spec and spec.origin and spec.has_location]
    needed += PACKAGE.glob("*/*.py")
    build_cell({}, Limits.disk_mb, {}, ())
    confine()
    for path in needed:
        if not os.access(path, os.R_OK):
            raise RunnerError(f"root's kernels run as `nobody`, who may not read {path}")


if __name__ == "__main__":
    main()
