"""Confinement by Linux namespaces: each cell has its own users, files, processes and network."""

import errno
import os
import re
import resource
import signal
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.messages import tr
from grader.runner.folder import WORKING_FOLDER, Folder, lay_files
from grader.runner.sandbox import linux, seccomp
from grader.runner.sandbox.backend import Action, Backend
from grader.runner.sandbox.link import fork, new_link, send
from grader.runner.sandbox.mounts import HOME, SCRATCH, STUDENT_ID, enter_mounts, mount_proc, show
from grader.runner.sandbox.view import View
from grader.runner.steps import KB, MB, Limits, RunnerError

_OUTER = linux.NEW_USERS | linux.NEW_PIDS | linux.NEW_NETWORK | linux.NEW_HOSTNAME
_CELL = linux.NEW_MOUNTS | linux.NEW_NETWORK | linux.NEW_IPC
# Before this release, the limit on processes counted all of a user's, also those outside the sandbox.
_OLDEST_LINUX = (5, 14)
_FOLDER = SCRATCH / WORKING_FOLDER
_NOBODY = 65534
_PAGE = 4 * KB
_VM_SOCKETS = 40  # They reach a virtual machine's host from any network namespace.


class Namespaces(Backend):
    """The supervisor and each warden are process 1 of a namespace: when one ends, Linux kills the rest."""

    title = "Linux namespaces"
    transport = "tcp"
    has_own_tmp = True
    root = SCRATCH

    def enclose(self, view: View, supervise: Action, faults: socket.socket) -> None:
        release = os.uname().release
        if tuple(map(int, re.findall(r"\d+", release)[:2])) < _OLDEST_LINUX:
            raise RunnerError(tr("Linux 5.14 or later is needed, and this is {release}.", release=release))

        def as_process_1() -> None:
            linux.die_with_parent()
            linux.unshare(linux.NEW_MOUNTS)
            socket.sethostname("sandbox")
            enter_mounts(view)
            no_vm_sockets = seccomp.Rule("socket", seccomp.fail_with(errno.ENOSYS), 0, [_VM_SOCKETS])
            seccomp.install(seccomp.assemble([*seccomp.COMMON_RULES, no_vm_sockets]))
            supervise()

        try:
            _enter_outer_namespaces(faults)
        except OSError as error:
            cause = tr("This machine does not allow user namespaces ({error}).", error=error.strerror)
            raise RunnerError(cause) from error
        os.waitpid(fork(as_process_1, faults), 0)

    def house_parent(self, home: Mapping[str, bytes]) -> None:
        linux.unshare(linux.NEW_MOUNTS)
        _mount_scratch(home, Folder({}), Limits.disk_mb)

    def fork_warden(self, action: Action, faults: socket.socket) -> int:
        return _fork_after(partial(linux.unshare, linux.NEW_PIDS), action, faults)

    def end_everything(self) -> None:
        _kill_own_namespace()

    def build_cell(self, home: Mapping[str, bytes], folder: Folder, limits: Limits) -> int:
        _require_process_1()
        linux.unshare(_CELL)
        linux.start_loopback()
        mount_proc(Path("/proc"))
        # IPython runs `!command` on a terminal.
        linux.mount("devpts", Path("/dev/pts"), linux.NO_SETUID | linux.NO_EXEC, "ptmxmode=666,max=16")
        _mount_scratch(home, folder, limits.disk_mb)
        if _can_be_nobody():
            for path in (*_FOLDER.parents[:-1], *SCRATCH.iterdir(), _FOLDER):
                os.chown(path, _NOBODY, _NOBODY)
            for parent, folders, files in (*os.walk(HOME), *os.walk(_FOLDER)):
                for name in (*folders, *files):
                    os.chown(f"{parent}/{name}", _NOBODY, _NOBODY)
        return linux.open_process(os.getpid())

    def admit(self, kernel: int, descriptors: Sequence[int]) -> None:
        linux.set_inspectable(False)

    def processes(self) -> list[int]:
        return [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]  # noqa: PTH208

    def kill_cell(self) -> None:
        _kill_own_namespace()

    def fork_kernel(self, entry: int, action: Action, faults: socket.socket) -> int:
        return _fork_after(partial(linux.join, entry, linux.NEW_PIDS), action, faults)

    def confine(self, entry: int, limits: Limits, is_program: bool) -> list[int]:
        linux.join(entry, _CELL)
        if _can_be_nobody():
            # Root is exempt from the limit on processes, and owns files that others may not read.
            os.setgroups([])
            os.setresgid(_NOBODY, _NOBODY, _NOBODY)
            os.setresuid(_NOBODY, _NOBODY, _NOBODY)
        linux.set_inspectable(True)
        # Linux counts processes by user namespace, so each kernel gets its own.
        become(STUDENT_ID, linux.NEW_USERS)
        # In a further one the kernel would have the right to mount more space.
        Path("/proc/sys/user/max_user_namespaces").write_bytes(b"0")
        linux.drop_privileges()
        return []

    def resource_limits(self, limits: Limits, threads: int) -> dict[int, float]:
        return {resource.RLIMIT_NPROC: threads + limits.processes}


def become(user: int, namespaces: int) -> None:
    """Enter new namespaces, among them a user namespace in which the present user has this id."""
    uid, gid = os.geteuid(), os.getegid()
    linux.unshare(namespaces)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {uid} 1"), ("gid_map", f"{user} {gid} 1")):
        Path("/proc/self", name).write_text(text, encoding="utf-8")


def _require_process_1() -> None:
    if os.getpid() != 1:
        raise RunnerError(tr("This may run only as process 1 of a process namespace of its own."))


def _kill_own_namespace() -> None:
    """Anywhere but in process 1, this would kill all of the user's processes on the machine."""
    _require_process_1()
    with suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)


def _fork_after(move_children: Action, action: Action, faults: socket.socket) -> int:
    """Fork one child into another process namespace."""
    myself = linux.open_process(os.getpid())

    def child() -> None:
        os.close(myself)
        action()

    try:
        move_children()
        return fork(child, faults)
    finally:
        linux.join(myself, linux.NEW_PIDS)
        os.close(myself)


def _can_be_nobody() -> bool:
    """Whether this user namespace has that user and group, as it does only if root runs the grader."""
    tables = (Path(f"/proc/self/{name}").read_text(encoding="utf-8") for name in ("uid_map", "gid_map"))
    return all(
        any(0 <= _NOBODY - int(first) < int(count) for first, _, count in map(str.split, table.splitlines()))
        for table in tables
    )


def _enter_outer_namespaces(faults: socket.socket) -> None:
    if os.geteuid() != 0 or not _can_be_nobody():
        become(0, _OUTER)
        return
    # Root keeps all its users, so that a kernel can be `nobody`. Only a process left outside can grant that.
    near, far = new_link()
    with near, far:
        helper = fork(partial(_grant_all_users, os.getpid(), far, near), faults)
        linux.unshare(_OUTER)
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


def _mount_scratch(home: Mapping[str, bytes], folder: Folder, disk_mb: float) -> None:
    """All that can be written: the working folder, home, /tmp and /dev/shm, on one file system in memory."""
    size = int(disk_mb * MB) + sum(
        len(content) + _PAGE for content in (*home.values(), *folder.files.values())
    )
    linux.mount("tmpfs", SCRATCH, options=f"mode=755,size={size},nr_inodes={size // _PAGE + 64}")
    lay_files(HOME, home)
    lay_files(_FOLDER, folder.files, folder.executable)
    for shared in (Path("/tmp"), Path("/dev/shm")):
        private = SCRATCH / shared.name
        private.mkdir()
        # The Python environment itself may lie there.
        for entry in shared.iterdir():
            if entry.is_symlink():
                (private / entry.name).symlink_to(entry.readlink())
            else:
                descriptor = os.open(entry, os.O_PATH)
                show(descriptor, private / entry.name)
                os.close(descriptor)
        linux.bind(private, shared)
