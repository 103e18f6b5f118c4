"""Filters of system calls. No wheel brings libseccomp, so a filter is assembled here."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.runner.sandbox import linux

ALLOW, ASK_WARDEN = 0x7FFF0000, 0x7FC00000
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # With their audit numbers.
# For each machine. ARM64 lacks the oldest calls.
NUMBERS: dict[str, tuple[int, int | None]] = {
    "add_key": (248, 217), "bpf": (321, 280), "chmod": (90, None), "chown": (92, None), "clone": (56, 220),
    "clone3": (435, 435), "connect": (42, 203), "fallocate": (285, 47), "fanotify_init": (300, 262),
    "fchmod": (91, 52), "fchmodat": (268, 53), "fchown": (93, 55), "fchownat": (260, 54), "fcntl": (72, 25),
    "fremovexattr": (199, 16), "fsetxattr": (190, 7), "futimesat": (261, None), "getxattr": (191, 8),
    "inotify_add_watch": (254, 27), "io_uring_setup": (425, 425), "ioctl": (16, 29), "ioprio_set": (251, 30),
    "kcmp": (312, 272), "keyctl": (250, 219), "kill": (62, 129), "lchown": (94, None), "lgetxattr": (192, 9),
    "listxattr": (194, 11), "llistxattr": (195, 12), "lremovexattr": (198, 15), "lsetxattr": (189, 6),
    "memfd_create": (319, 279), "memfd_secret": (447, 447), "migrate_pages": (256, 238),
    "move_pages": (279, 239), "mq_open": (240, 180), "mq_unlink": (241, 181), "msgctl": (71, 187),
    "msgget": (68, 186), "msgrcv": (70, 188), "msgsnd": (69, 189), "open": (2, None), "openat": (257, 56),
    "openat2": (437, 437), "perf_event_open": (298, 241), "pidfd_getfd": (438, 438), "pidfd_open": (434, 434),
    "pidfd_send_signal": (424, 424), "prctl": (157, 167), "prlimit64": (302, 261),
    "process_madvise": (440, 440), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "ptrace": (101, 117), "removexattr": (197, 14), "request_key": (249, 218), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "sched_setaffinity": (203, 122), "sched_setattr": (314, 274),
    "sched_setparam": (142, 118), "sched_setscheduler": (144, 119), "seccomp": (317, 277),
    "semctl": (66, 191), "semget": (64, 190), "semop": (65, 193), "semtimedop": (220, 192),
    "setns": (308, 268), "setpgid": (109, 154), "setpriority": (141, 140), "setsid": (112, 157),
    "setxattr": (188, 5), "shmat": (30, 196), "shmctl": (31, 195), "shmget": (29, 194), "socket": (41, 198),
    "socketpair": (53, 199), "syslog": (103, 116), "tgkill": (234, 131), "tkill": (200, 130),
    "truncate": (76, 45), "unshare": (272, 97), "userfaultfd": (323, 282), "utime": (132, None),
    "utimensat": (280, 88), "utimes": (235, None),
}  # fmt: skip
# Calls from here on (Linux 6.6) are refused unseen, and with them those of x32. Libraries do without.
_FIRST_UNKNOWN = 452
_WORD = 0xFFFFFFFF


def fail_with(code: int) -> int:
    return 0x00050000 | code


class Rule(NamedTuple):
    """`action` for these calls; with `values`, only if the masked `argument` has one of them."""

    calls: str  # Names, between spaces.
    action: int
    argument: int = 0
    values: Sequence[int] = ()
    mask: int = _WORD


# These reach what no back end fences, or hold memory that no process is charged for.
COMMON_RULES = (
    Rule("add_key request_key keyctl io_uring_setup", fail_with(errno.ENOSYS)),
    Rule("memfd_create memfd_secret shmget semget msgget", fail_with(errno.ENOSYS)),
)


def number_of(call: str) -> int | None:
    return NUMBERS[call][list(MACHINES).index(os.uname().machine)]


def assemble(rules: Iterable[Rule]) -> bytes:
    """The first rule that fits decides, and a call that none fits is allowed."""
    load, keep_bits, equals, at_least, answer = 0x20, 0x54, 0x15, 0x35, 0x06
    number_at, machine_at, arguments_at = 0, 4, 16
    refuse = answer, 0, 0, fail_with(errno.ENOSYS)
    # An instruction is (operation, how many to skip if true, how many if false, operand).
    program = [(load, 0, 0, machine_at), (equals, 1, 0, MACHINES[os.uname().machine]), refuse]
    program += [(load, 0, 0, number_at), (at_least, 0, 1, _FIRST_UNKNOWN), refuse]
    for rule in rules:
        body = verdict = [(answer, 0, 0, rule.action)]
        if rule.values:
            body = [(load, 0, 0, arguments_at + 8 * rule.argument), (keep_bits, 0, 0, rule.mask)]
            for value in rule.values:
                body += [(equals, 0, 1, value & _WORD), *verdict]
            body.append((load, 0, 0, number_at))
        for number in map(number_of, rule.calls.split()):
            if number is not None:
                program += [(equals, 0, len(body), number), *body]
    program.append((answer, 0, 0, ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def install(program: bytes, asks_warden: bool = False) -> int:
    """Filter this process and all its descendants. With `asks_warden`, return where the questions arrive."""
    set_filter, new_listener = 1, 8
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    flags = new_listener if asks_warden else 0
    return linux.call("syscall", number_of("seccomp"), set_filter, flags, header, about="seccomp")
