"""What Landlock leaves open, closed with seccomp.

A filter sees only a call's numbers. Where those do not say whether the target is the cell's own, the call
waits for the warden's answer.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.runner.sandbox import linux
from grader.runner.sandbox.ruleset import TRUNCATION_SINCE
from grader.runner.sandbox.seccomp import ALLOW, ASK_WARDEN, COMMON_RULES, Rule, fail_with, number_of

_REFUSE, _ABSENT, _UNSUPPORTED = map(fail_with, (errno.EPERM, errno.ENOSYS, errno.EOPNOTSUPP))
_PRETEND = fail_with(0)
_AIMED_AT_A_PROCESS = (
    "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo prlimit64 "
    "sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
)
_CLONE_PARENT, _NEW_CGROUP = 0x8000, 0x02000000
_LEAVES_THE_CELL = (
    _CLONE_PARENT | _NEW_CGROUP | linux.NEW_USERS | linux.NEW_PIDS | linux.NEW_MOUNTS | linux.NEW_NETWORK
)
_SET_OWNER, _SET_OWNER_EX, _SET_LEASE = 8, 15, 1024
_SET_DUMPABLE = 4
_TERMINAL_IOCTLS = 0x5400  # With those of every descriptor, such as FIONBIO. No terminal can be opened.
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_QUESTION, _ANSWER = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_GO_AHEAD = 1
_AT_CWD, _AT_NO_FOLLOW = -100, 0x100


def rules_for(abi: int, is_program: bool) -> list[Rule]:
    truncation = [os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | os.O_ACCMODE], os.O_TRUNC | os.O_ACCMODE
    return [
        *COMMON_RULES,
        # The network. A datagram socket can send to any address, and a stream only where it is connected.
        Rule("connect", _UNSUPPORTED),
        Rule("socket socketpair", _UNSUPPORTED, 1, [socket.SOCK_DGRAM, socket.SOCK_RAW], mask=0xF),
        Rule("socket socketpair" if is_program else "socketpair", ALLOW, 0, [socket.AF_UNIX]),
        Rule("socket socketpair", _UNSUPPORTED),
        # Other processes. All of a cell's stay in the kernel's process group, which one signal ends.
        Rule("setsid setpgid", _PRETEND),
        Rule("clone", ALLOW, 0, [0], mask=_LEAVES_THE_CELL),
        Rule("clone unshare setns", _REFUSE),
        Rule(_AIMED_AT_A_PROCESS, ALLOW, 0, [0]),
        Rule(_AIMED_AT_A_PROCESS, ASK_WARDEN),
        Rule("setpriority ioprio_set", _PRETEND),
        Rule("ptrace process_vm_readv process_vm_writev process_madvise migrate_pages move_pages", _REFUSE),
        Rule("fcntl", _REFUSE, 1, [_SET_OWNER, _SET_OWNER_EX, _SET_LEASE]),
        Rule("pidfd_open pidfd_getfd pidfd_send_signal kcmp perf_event_open bpf userfaultfd syslog", _ABSENT),
        Rule("shmat shmctl semop semtimedop semctl msgsnd msgrcv msgctl mq_open mq_unlink", _ABSENT),
        # Their flags lie in memory, where a filter cannot see them. Libraries fall back on the older calls.
        Rule("clone3 openat2", _ABSENT),
        # What a file has besides its content.
        Rule("chmod fchmod fchmodat utimensat", ASK_WARDEN),
        Rule("chown fchown lchown fchownat", _PRETEND),
        Rule("utime utimes futimesat inotify_add_watch fanotify_init", _REFUSE),
        Rule("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", _UNSUPPORTED),
        Rule("getxattr lgetxattr listxattr llistxattr", _UNSUPPORTED),
        Rule("ioctl", ALLOW, 1, [_TERMINAL_IOCTLS], mask=0xFF00),
        Rule("ioctl", fail_with(errno.ENOTTY)),
        # It would hide a process's open files from the warden.
        Rule("prctl", _PRETEND, 0, [_SET_DUMPABLE]),
        # It would fill the disk faster than the warden looks.
        Rule("fallocate", _UNSUPPORTED),
        Rule("open", _REFUSE, 1, *truncation),
        Rule("openat", _REFUSE, 2, *truncation),
        Rule("truncate", ALLOW if abi >= TRUNCATION_SINCE else _REFUSE),
    ]


def answer_question(listener: int, group: int, root: Path) -> None:
    """Allow one waiting call if it aims at a process of `group`, or at a file beneath `root`."""
    question = bytearray(_QUESTION.size)
    with suppress(FileNotFoundError):  # The caller was interrupted or killed meanwhile.
        fcntl.ioctl(listener, _RECEIVE, question)
        ticket, caller, _, number, _, _, *arguments = _QUESTION.unpack(question)
        code, flags = 0, 0
        try:
            if number in map(number_of, _AIMED_AT_A_PROCESS.split()):
                _require_member(_as_int(arguments[0]), group)
                flags = _GO_AHEAD
            else:
                # Done here and not by the caller, who could change the path once it has been checked.
                _change_file(caller, number, arguments, root)
        except OSError as error:
            code = error.errno or errno.EPERM
        except (ValueError, OverflowError):
            code = errno.EFAULT
        fcntl.ioctl(listener, _SEND, _ANSWER.pack(ticket, 0, -code, flags))


def _require_member(pid: int, group: int) -> None:
    if (os.getpgid(pid) if pid > 0 else -pid) != group:
        raise PermissionError


def _change_file(caller: int, number: int, arguments: Sequence[int], root: Path) -> None:
    """Every one of these calls is a case of (folder or file, path in it, new value, flags)."""
    if number == number_of("chmod"):
        start, path_at, value, flags = _AT_CWD, arguments[0], arguments[1], 0
    elif number == number_of("fchmod"):
        start, path_at, value, flags = arguments[0], 0, arguments[1], 0
    else:
        start, path_at, value, flags = arguments[:4]
    sets_times = number == number_of("utimensat")
    path = f"/proc/{caller}/" + ("cwd" if _as_int(start) == _AT_CWD else f"fd/{_as_int(start)}")
    if path_at:
        name = os.fsdecode(_memory(caller, path_at, 4096).partition(b"\0")[0])
        path = str(Path(path, name.replace("/proc/self/", f"/proc/{caller}/")))
    follows = not (sets_times and path_at and flags & _AT_NO_FOLLOW)
    descriptor = os.open(path, os.O_PATH if follows else os.O_PATH | os.O_NOFOLLOW)
    try:
        target = Path(f"/proc/self/fd/{descriptor}")
        if root not in target.readlink().parents:
            raise PermissionError
        if sets_times:
            times = _memory(caller, value, 32).ljust(32, b"\0") if value else None
            linux.call("utimensat", _AT_CWD, bytes(target), times, 0)
        else:
            # The warden must still be able to measure a folder, and to remove it.
            target.chmod(value & 0o777 | (0o700 if target.is_dir() else 0))
    finally:
        os.close(descriptor)


def _memory(pid: int, address: int, size: int) -> bytes:
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _as_int(register: int) -> int:
    return ctypes.c_int(register).value
