"""The system calls that Python 3.11 does not wrap. Each raises OSError."""

import ctypes
import os
import re
import socket
import struct
from contextlib import suppress
from pathlib import Path

NEW_MOUNTS, NEW_HOSTNAME, NEW_IPC = 0x00020000, 0x04000000, 0x08000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
NO_SETUID, NO_DEVICES, NO_EXEC = 2, 4, 8
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000

_libc = ctypes.CDLL(None, use_errno=True) if os.name == "posix" else None


def call(function: str, *arguments: int | bytes | None, about: object = "") -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}({about}): {os.strerror(code)}")
    return result


def unshare(namespaces: int) -> None:
    call("unshare", namespaces)


def join(process: int, namespaces: int) -> None:
    """Enter namespaces of the process with this descriptor. NEW_PIDS moves only future children."""
    call("setns", process, namespaces)


def open_process(pid: int) -> int:
    """A descriptor that becomes readable when the process ends. Conda's Python lacks os.pidfd_open."""
    return call("syscall", 434, pid, 0, about="pidfd_open")


def kill_process(process: int) -> None:
    """By its descriptor, which unlike its id never comes to mean another process."""
    with suppress(ProcessLookupError):
        call("syscall", 424, process, 9, None, 0, about="pidfd_send_signal")


def mount(kind: str, target: Path, flags: int = NO_SETUID | NO_DEVICES, options: str = "") -> None:
    call("mount", kind.encode(), bytes(target), kind.encode(), flags, options.encode(), about=target)


def bind(source: Path, target: Path) -> None:
    call("mount", bytes(source), bytes(target), None, _BIND | _RECURSIVE, None, about=target)


def stop_mount_propagation() -> None:
    call("mount", None, b"/", None, _PRIVATE | _RECURSIVE, None, about="/")


def make_read_only(tree: Path) -> None:
    at_cwd, at_recursive, read_only_no_setuid = -100, 0x8000, 3
    attributes = struct.pack("4Q", read_only_no_setuid, 0, 0, 0)
    call("syscall", 442, at_cwd, bytes(tree), at_recursive, attributes, 32, about="mount_setattr")


def replace_root(root: Path) -> None:
    detach = 2
    os.chdir(root)
    call("pivot_root", b".", b".")
    call("umount2", b".", detach)
    os.chdir("/")


def start_loopback() -> None:
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        call("ioctl", any_socket.fileno(), set_flags, struct.pack("16sH22x", b"lo", up))


def use_huge_pages() -> None:
    """Regroup this process's heap into 2 MB pages where Linux can: fork and exit take time by the page."""
    collapse, huge = 25, 2 << 20
    mappings = Path("/proc/self/smaps").read_bytes()
    for start, end, resident in re.findall(rb"(?ms)^(\w+)-(\w+) rw-p 0+ 00:00 0 .*?^Rss: +(\d+)", mappings):
        first, last = -(-int(start, 16) // huge) * huge, int(end, 16) // huge * huge
        # Regrouping fills the gaps, so a region that is mostly unused is left alone.
        if first < last and int(resident) * 1024 > (last - first) / 2:
            with suppress(OSError):
                call("madvise", first, last - first, collapse)


def die_with_parent() -> None:
    call("prctl", 1, 9, 0, 0, 0, about="PR_SET_PDEATHSIG")


def adopt_orphans() -> None:
    """Descendants whose parent ends become this process's children."""
    call("prctl", 36, 1, 0, 0, 0, about="PR_SET_CHILD_SUBREAPER")


def let_inspect(pid: int) -> None:
    """Let that process read this one's memory, which Yama allows only to ancestors."""
    with suppress(OSError):  # Without Yama there is nothing to allow.
        call("prctl", 0x59616D61, pid, 0, 0, 0, about="PR_SET_PTRACER")


def set_inspectable(inspectable: bool) -> None:
    """Whether the process's own user may trace it and use its files in /proc."""
    call("prctl", 4, int(inspectable), 0, 0, 0, about="PR_SET_DUMPABLE")


def drop_privileges() -> None:
    version_3 = 0x20080522
    call("prctl", 38, 1, 0, 0, 0, about="PR_SET_NO_NEW_PRIVS")
    call("capset", struct.pack("Ii", version_3, 0), bytes(24))
