"""One kernel's own namespaces and writable space, and the rights that it gives up on entering them."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.runner.folder import WORKING_FOLDER, lay_files
from grader.runner.sandbox import linux
from grader.runner.sandbox.mounts import HOME, SCRATCH, STUDENT_ID, mount_proc, show
from grader.runner.steps import KB, MB, Limits

if sys.platform != "win32":
    import resource

NAMESPACES = linux.NEW_MOUNTS | linux.NEW_NETWORK | linux.NEW_IPC
FOLDER = SCRATCH / WORKING_FOLDER
NOBODY = 65534
_PAGE = 4 * KB
_OPEN_FILES = 512
_COUNT = re.compile(rb"\n(Threads|VmData|VmSwap|Rss\w+|Pss_\w+|SwapPss):\s+(\d+)")


def can_be_nobody() -> bool:
    """Whether this user namespace has that user and group, as it does only if root runs the grader."""
    tables = (Path(f"/proc/self/{name}").read_text(encoding="utf-8") for name in ("uid_map", "gid_map"))
    return all(
        any(0 <= NOBODY - int(first) < int(count) for first, _, count in map(str.split, table.splitlines()))
        for table in tables
    )


def mount_scratch(
    home: Mapping[str, bytes], disk_mb: float, files: Mapping[str, bytes], executable: Iterable[str]
) -> None:
    """All that can be written: the working folder, home, /tmp and /dev/shm, on one file system in memory."""
    given = [*home.values(), *files.values()]
    size = int(disk_mb * MB) + sum(len(content) + _PAGE for content in given)
    linux.mount("tmpfs", SCRATCH, options=f"mode=755,size={size},nr_inodes={size // _PAGE + 64}")
    lay_files(HOME, home)
    lay_files(FOLDER, files, executable)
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


def build_cell(
    home: Mapping[str, bytes], disk_mb: float, files: Mapping[str, bytes], executable: Iterable[str]
) -> None:
    """The caller is process 1 of a new process namespace."""
    linux.unshare(NAMESPACES)
    linux.start_loopback()
    mount_proc(Path("/proc"))
    # IPython runs `!command` on a terminal.
    linux.mount("devpts", Path("/dev/pts"), linux.NO_SETUID | linux.NO_EXEC, "ptmxmode=666,max=16")
    mount_scratch(home, disk_mb, files, executable)
    if can_be_nobody():
        for path in (*FOLDER.parents[:-1], *SCRATCH.iterdir(), *HOME.rglob("*"), FOLDER, *FOLDER.rglob("*")):
            os.chown(path, NOBODY, NOBODY)


def confine() -> None:
    """Give up every privilege for good. The caller is in a cell and has one thread."""
    os.chdir(FOLDER)
    # If the machine runs out of memory, this is what should go.
    Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    if can_be_nobody():
        # Root is exempt from the limit on processes, and owns files that others may not read.
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
    linux.set_inspectable(True)
    # Linux counts processes by user namespace, so each kernel gets its own.
    become(STUDENT_ID, linux.NEW_USERS)
    # In a further one the kernel would have the right to mount more space.
    Path("/proc/sys/user/max_user_namespaces").write_bytes(b"0")
    linux.drop_privileges()


def become(user: int, namespaces: int) -> None:
    """Enter new namespaces, among them a user namespace in which the present user has this id."""
    uid, gid = os.geteuid(), os.getegid()
    linux.unshare(namespaces)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {uid} 1"), ("gid_map", f"{user} {gid} 1")):
        Path("/proc/self", name).write_text(text, encoding="utf-8")


def apply_limits(limits: Limits) -> None:
    """Called once the kernel has started, so that its own threads and libraries come on top."""
    status = read_counts("/proc/self/status")
    for kind, value in (
        (resource.RLIMIT_NPROC, status["Threads"] + limits.processes),
        # The warden enforces the memory limit. This only refuses at once what could never fit, and leaves
        # room for what is reserved but unused. RLIMIT_AS would not do: CUDA libraries map gigabytes.
        (resource.RLIMIT_DATA, status["VmData"] * KB + (2 * limits.memory_mb + 1024) * MB),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        # One byte, unlike none, also stops a dump that the system would pipe to a crash reporter.
        (resource.RLIMIT_CORE, 1),
    ):
        ceiling = resource.getrlimit(kind)[1]
        value = int(value if ceiling == resource.RLIM_INFINITY else min(value, ceiling))
        resource.setrlimit(kind, (value, value))


def read_counts(path: str) -> dict[str, int]:
    """The sizes in kB, and the number of threads, that a file in /proc lists."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return {name.decode(): int(count) for name, count in _COUNT.findall(os.read(descriptor, 64 * KB))}
    finally:
        os.close(descriptor)
