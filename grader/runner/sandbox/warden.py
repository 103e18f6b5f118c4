"""Watches one cell from outside the kernel's reach, and ends it when the client hangs up."""

import json
import marshal
import os
import select
import signal
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple

from grader.messages import Message, tr
from grader.runner.clock import usage_of
from grader.runner.folder import WORKING_FOLDER, Folder, lay_links, read_folder
from grader.runner.sandbox.backend import Backend
from grader.runner.sandbox.link import new_link, peer_of, receive, send
from grader.runner.sandbox.order import ASK_FILES, ASK_USAGE, INTERRUPT, PRELOAD, Order
from grader.runner.sandbox.usage import hold_more_than
from grader.runner.steps import KB, MB, START_SECONDS, Death, Limits, RunnerError, describe_exit

_WATCH_SECONDS = 0.05
_PORTS = {"shell_port": 9001, "iopub_port": 9002, "stdin_port": 9003, "control_port": 9004, "hb_port": 9005}
# From the working folder, because the whole path may be too long for a socket.
_SOCKETS = "../" * len(WORKING_FOLDER.split("/")) + "tmp/ipc"


def guard(client: socket.socket, parent: socket.socket, backend: Backend, home: Mapping[str, bytes]) -> None:
    """Have a kernel started, hand the client its channels, and watch it until the client hangs up."""
    # Orphans come to process 1, and their remains would count against the limit on processes.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    fields, descriptors = receive(client)
    if fields == PRELOAD:
        send(parent, PRELOAD, descriptors)
        return
    order = Order(*fields)
    with os.fdopen(descriptors[0], "rb") as stream:
        files, executable, links = marshal.loads(stream.read())
    limits = Limits(**order.limits)
    room = limits.disk_mb * MB + sum(map(len, files.values()))
    try:
        entry = backend.build_cell(home, Folder(files, executable), limits)
        del files
        lay_links(backend.root / "course", links)
        kernel, far = new_link()
        with parent, far:
            send(parent, None, [entry, far.fileno()])
        warden = _Warden(backend, client, kernel, limits)
        warden.start(order)
        warden.watch(room)
    finally:
        backend.kill_cell()
        backend.clear_cell()
    client.close()


class _Warden:
    def __init__(
        self, backend: Backend, client: socket.socket, kernel: socket.socket, limits: Limits
    ) -> None:
        self._backend, self._client, self._kernel, self._limits = backend, client, kernel, limits
        self._death: Death | None = None
        self._pid = 0
        self._watched_at = time.monotonic()
        self._events = select.poll()

    def start(self, order: Order) -> None:
        pairs = [] if order.command else [socket.socketpair(), socket.socketpair()]
        if order.command:
            file = self._write_connection_file()
            order = order._replace(
                command=[word.replace("{connection_file}", file) for word in order.command]
            )
        start = tuple(order), str(self._backend.root), os.getpid()
        send(self._kernel, start, [far.fileno() for _, far in pairs])
        for _, far in pairs:
            far.close()
        self._pid, descriptors = receive(self._kernel)
        self._backend.admit(self._pid, descriptors)
        for descriptor in (self._kernel.fileno(), self._client.fileno(), *descriptors):
            self._events.register(descriptor, select.POLLIN)
        if order.command:
            channels = [self._connect(_PORTS[port]) for port in ("shell_port", "iopub_port")]
        elif (status := receive(self._kernel)[0]) is not None:
            raise RunnerError(tr("The kernel exited with status {status} as it started.", status=status))
        else:
            channels = [near for near, _ in pairs]
        send(self._client, descriptors=[channel.fileno() for channel in channels])
        for channel in channels:
            channel.close()

    def watch(self, room: float) -> None:
        while True:
            if not self._client_has_spoken(_WATCH_SECONDS):
                continue
            try:
                request, descriptors = receive(self._client)
            except (EOFError, ConnectionError):
                return
            if request == ASK_FILES:
                self._backend.kill_cell()
                with os.fdopen(descriptors[0], "wb") as stream:
                    stream.write(marshal.dumps(read_folder(self._backend.root / WORKING_FOLDER, room)))
                return
            if request == INTERRUPT:
                if not self._death:
                    with suppress(ProcessLookupError):
                        os.killpg(self._pid, signal.SIGINT)
            elif request == ASK_USAGE:
                send(self._client, usage_of(self._backend.processes()))
            else:
                self._enforce_limits()
                send(self._client, self._death and (astuple(self._death.reason), self._death.doubtful))

    def _client_has_spoken(self, seconds: float) -> bool:
        """Wait so long for anything to happen, and see to all that does not come from the client."""
        spoken = False
        for descriptor, event in self._events.poll(seconds * 1000):
            if descriptor == self._client.fileno():
                spoken = True
            elif descriptor == self._kernel.fileno():
                # Once the kernel runs, the one message left on its link is the parent's: the exit status.
                self._end(describe_exit(receive(self._kernel)[0]))
            elif self._death or not event & select.POLLIN:
                self._events.unregister(descriptor)
            else:
                self._backend.answer_request(descriptor)
        if time.monotonic() - self._watched_at >= _WATCH_SECONDS:
            self._enforce_limits()
        return spoken

    def _enforce_limits(self) -> None:
        if not self._death:
            processes, limit = self._backend.processes(), self._limits.memory_mb
            if hold_more_than(processes, limit * KB):
                self._end(
                    Death(
                        Message.of(
                            "The kernel ran out of memory while this cell ran: the limit is {limit} MB.",
                            limit=limit,
                        )
                    )
                )
            elif death := self._backend.breach(self._limits, processes):
                self._end(death)
        self._watched_at = time.monotonic()

    def _end(self, death: Death) -> None:
        self._death = death
        self._events.unregister(self._kernel)
        self._backend.kill_cell()

    def _write_connection_file(self) -> str:
        """With no key: only the warden can reach these addresses."""
        transport = self._backend.transport
        address = {"transport": transport, "ip": _SOCKETS if transport == "ipc" else "127.0.0.1"}
        file = self._backend.root / "tmp" / "kernel.json"
        file.write_text(
            json.dumps({**address, **_PORTS, "key": "", "signature_scheme": "hmac-sha256"}), "utf-8"
        )
        owner = file.parent.stat()
        if owner.st_uid != file.stat().st_uid:
            os.chown(file, owner.st_uid, owner.st_gid)
        os.chdir(file.parent)
        return str(file)

    def _connect(self, port: int) -> socket.socket:
        deadline, is_ipc = time.monotonic() + START_SECONDS, self._backend.transport == "ipc"
        while time.monotonic() < deadline and not (self._client_has_spoken(0.01) or self._death):
            # Kernels disagree on how a socket's file is named.
            for address in (f"ipc-{port}", f"ipc:{port}") if is_ipc else [("127.0.0.1", port)]:
                channel = socket.socket(socket.AF_UNIX if is_ipc else socket.AF_INET)
                # A link in place of the socket could lead anywhere.
                if not channel.connect_ex(address) and (
                    not is_ipc or peer_of(channel)[0] in self._backend.processes()
                ):
                    return channel
                channel.close()
        self._backend.kill_cell()
        log = read_folder(self._backend.root / "tmp", MB)[0].get("log", b"")
        raise RunnerError(log[-2000:].decode(errors="replace").strip() or tr("It gave no reason."))
