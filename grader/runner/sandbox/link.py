"""How the sandbox's processes start and speak to each other. No student code ever holds a link."""

import marshal
import os
import socket
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from grader.messages import tr
from grader.runner.steps import KB, RunnerError

_PACKET_BYTES = 200 * KB


def new_link() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def send(link: socket.socket, value: Any = None, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(link, [marshal.dumps((None, value))], descriptors)


def send_fault(link: socket.socket, error: BaseException) -> None:
    cause = error.strerror if isinstance(error, OSError) and not error.filename else None
    with suppress(OSError):
        link.send(marshal.dumps((cause or str(error) or repr(error), None)))


def receive(link: socket.socket) -> tuple[Any, list[int]]:
    """The next value and its descriptors. A fault at the other end is a RunnerError, a hang-up EOFError."""
    packet, descriptors, _, _ = socket.recv_fds(link, _PACKET_BYTES, 2)
    if not packet:
        raise EOFError(tr("A process of the sandbox has ended."))
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    fault, value = marshal.loads(packet)
    if fault:
        raise RunnerError(fault)
    return value, descriptors


def is_own_user(link: socket.socket) -> bool:
    """Any user may connect to an abstract socket, or take its name once it is free."""
    return peer_of(link)[1] == os.geteuid()


def peer_of(link: socket.socket) -> tuple[int, int]:
    """The process and the user at the other end."""
    pid, user, _ = struct.unpack("iII", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return pid, user


def fork(action: Callable[[], None], faults: socket.socket) -> int:
    """Run `action` in a child process, which reports any exception to `faults`."""
    if pid := os.fork():
        return pid
    try:
        action()
    except BaseException as error:
        send_fault(faults, error)
        os._exit(1)
    os._exit(0)
