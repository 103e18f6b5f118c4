"""A forked kernel's way out: its messages and its printed text, written straight to the grader's sockets.

ipykernel's own way passes each message through three threads, which takes several times as long as running
a short cell. The messages are the same.
"""

import codecs
import io
import os
import select
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from grader.runner.steps import KB
from grader.runner.wire import Channel

_CHUNK_BYTES = 64 * KB
_GATHER_SECONDS = 0.05


class Outlet:
    """Stands in for a ZeroMQ socket. Messages are dropped until it is connected, and in a forked child."""

    def __init__(self) -> None:
        self._channel: Channel | None = None
        self._lock = threading.RLock()

    def connect(self, channel: Channel) -> None:
        self._channel = channel
        os.register_at_fork(after_in_child=lambda: setattr(self, "_channel", None))

    def send_multipart(self, frames: Sequence[bytes], **_: Any) -> None:
        if self._channel:
            with self._lock, _interrupt_put_off():
                self._channel.send(frames)

    def flush(self, *_: Any) -> None:
        """Nothing is ever held back."""


@contextmanager
def _interrupt_put_off() -> Iterator[None]:
    """Half a message would garble all that follow."""
    is_deaf = threading.current_thread() is not threading.main_thread()
    if is_deaf or signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        yield
        return
    caught: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            signal.raise_signal(signal.SIGINT)


class _Stream(io.TextIOWrapper):
    """stdout or stderr, caught at the descriptor so that C code and child processes are heard as well."""

    def __init__(self, descriptor: int, publish: Callable[[str], None]) -> None:
        self.pipe, entrance = os.pipe()
        os.dup2(entrance, descriptor)
        os.close(entrance)
        os.set_blocking(self.pipe, False)
        self._arrival = select.poll()
        self._arrival.register(self.pipe, select.POLLIN)
        buffer = io.BufferedWriter(io.FileIO(descriptor, "w", closefd=False))
        super().__init__(buffer, encoding="utf-8", errors="backslashreplace", line_buffering=True)
        self._publish = publish
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._relaying = threading.RLock()
        self._pid = os.getpid()

    def flush(self) -> None:
        """The kernel calls this before each display and reply, which keeps them in order with the text."""
        super().flush()
        if os.getpid() == self._pid:
            self.relay()

    def close(self) -> None:
        """Later cells still need it."""

    def relay(self) -> int:
        """Publish what the pipe holds, and return its size."""
        with self._relaying, suppress(BlockingIOError):
            if self._arrival.poll(0):  # A read would first make room for the most that it could get.
                chunk = os.read(self.pipe, 16 * _CHUNK_BYTES)
                self._publish(self._decoder.decode(chunk))
                return len(chunk)
        return 0


def capture_streams(publish: Callable[[str, str], None]) -> None:
    """From now on, call `publish` with the name and the text of whatever is printed."""
    sys.stdout = stdout = _Stream(1, lambda text: publish("stdout", text))
    sys.stderr = stderr = _Stream(2, lambda text: publish("stderr", text))

    def keep_relaying() -> None:
        while select.select([stdout.pipe, stderr.pipe], [], []):
            # Let lines gather into one message, unless the writer is waiting for room in the pipe.
            if stdout.relay() + stderr.relay() < _CHUNK_BYTES // 2:
                time.sleep(_GATHER_SECONDS)

    threading.Thread(target=keep_relaying, name="Output", daemon=True).start()
