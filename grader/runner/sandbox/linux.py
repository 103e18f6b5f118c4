"""The system calls that Python 3.11 does not wrap. Each raises OSError."""

import ctypes
import errno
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

# For each machine: its audit number, the number of socket(), and those of the calls to refuse. These reach
# what no namespace fences (add_key, request_key, keyctl, io_uring_setup) or hold memory that no process is
# charged for (memfd_create, memfd_secret, shmget, semget, msgget).
_SYSTEM_CALLS = {
    "x86_64": (0xC000003E, 41, (248, 249, 250, 425, 319, 447, 29, 64, 68)),
    "aarch64": (0xC00000B7, 198, (217, 218, 219, 425, 279, 447, 194, 190, 186)),
}
MACHINES = tuple(_SYSTEM_CALLS)

_libc = ctypes.CDLL(None, use_errno=True) if os.name == "posix" else None


def _call(function: str, *arguments: int | bytes | None, about: object = "") -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}({about}): {os.strerror(code)}")
    return result


def unshare(namespaces: int) -> None:
    _call("unshare", namespaces)


def join(process: int, namespaces: int) -> None:
    """Enter namespaces of the process with this descriptor. NEW_PIDS moves only future children."""
    _call("setns", process, namespaces)


def open_process(pid: int) -> int:
    """A descriptor that becomes readable when the process ends. Conda's Python lacks os.pidfd_open."""
    return _call("syscall", 434, pid, 0, about="pidfd_open")


def mount(kind: str, target: Path, flags: int = NO_SETUID | NO_DEVICES, options: str = "") -> None:
    _call("mount", kind.encode(), bytes(target), kind.encode(), flags, options.encode(), about=target)


def bind(source: Path, target: Path) -> None:
    _call("mount", bytes(source), bytes(target), None, _BIND | _RECURSIVE, None, about=target)


def stop_mount_propagation() -> None:
    _call("mount", None, b"/", None, _PRIVATE | _RECURSIVE, None, about="/")


def make_read_only(tree: Path) -> None:
    at_cwd, at_recursive, read_only_no_setuid = -100, 0x8000, 3
    attributes = struct.pack("4Q", read_only_no_setuid, 0, 0, 0)
    _call("syscall", 442, at_cwd, bytes(tree), at_recursive, attributes, 32, about="mount_setattr")


def replace_root(root: Path) -> None:
    detach = 2
    os.chdir(root)
    _call("pivot_root", b".", b".")
    _call("umount2", b".", detach)
    os.chdir("/")


def start_loopback() -> None:
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        _call("ioctl", any_socket.fileno(), set_flags, struct.pack("16sH22x", b"lo", up))


def use_huge_pages() -> None:
    """Regroup this process's heap into 2 MB pages where Linux can: fork and exit take time by the page."""
    collapse, huge = 25, 2 << 20
    mappings = Path("/proc/self/smaps").read_bytes()
    for start, end, resident in re.findall(rb"(?ms)^(\w+)-(\w+) rw-p 0+ 00:00 0 .*?^Rss: +(\d+)", mappings):
        first, last = -(-int(start, 16) // huge) * huge, int(end, 16) // huge * huge
        # Regrouping fills the gaps, so a region that is mostly unused is left alone.
        if first < last and int(resident) * 1024 > (last - first) / 2:
            with suppress(OSError):
                _call("madvise", first, last - first, collapse)


def die_with_parent() -> None:
    _call("prctl", 1, 9, 0, 0, 0, about="PR_SET_PDEATHSIG")


def set_inspectable(inspectable: bool) -> None:
    """Whether the process's own user may trace it and use its files in /proc."""
    _call("prctl", 4, int(inspectable), 0, 0, 0, about="PR_SET_DUMPABLE")


def drop_privileges() -> None:
    version_3 = 0x20080522
    _call("prctl", 38, 1, 0, 0, 0, about="PR_SET_NO_NEW_PRIVS")
    _call("capset", struct.pack("Ii", version_3, 0), bytes(24))


def filter_system_calls() -> None:
    """Refuse, here and in all descendants, the calls listed above and sockets to a virtual machine's host."""
    machine, socket_call, refused = _SYSTEM_CALLS[os.uname().machine]
    load, equals, at_least, answer = 0x20, 0x15, 0x35, 0x06
    number_at, machine_at, argument_at, x32_calls, vsock = 0, 4, 16, 0x40000000, 40
    refuse, allow = (answer, 0, 0, 0x00050000 | errno.ENOSYS), (answer, 0, 0, 0x7FFF0000)
    # An instruction is (operation, how many to skip if true, how many if false, operand).
    program = [(load, 0, 0, machine_at), (equals, 1, 0, machine), refuse]
    program += [(load, 0, 0, number_at), (at_least, 0, 1, x32_calls), refuse]
    for number in refused:
        program += [(equals, 0, 1, number), refuse]
    program += [(equals, 0, 3, socket_call), (load, 0, 0, argument_at), (equals, 0, 1, vsock), refuse, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in program))
    _call("prctl", 22, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0, about="seccomp")
