"""The conversation with one kernel, of either kind."""

import selectors
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from grader.runner.steps import Ending, RunnerError
from grader.runner.wire import Channel, Message

START_SECONDS = 120
_INTERRUPT_SECONDS = 2
_EXIT_SECONDS = 5
_TICK_SECONDS = 0.25
# A step shorter than this had no time to take much memory.
_BRIEF_SECONDS = 0.01


class Kernel(Protocol):
    """A running kernel with its two channels connected."""

    shell: socket.socket
    iopub: socket.socket
    key: bytes

    def interrupt(self) -> None: ...

    def death(self) -> str | None:
        """Why the kernel is gone, as a sentence for the student; None while it lives."""


def describe_exit(status: int) -> str:
    """`status` is as in subprocess: negative for a signal."""
    if status >= 0:
        return f"The kernel exited with status {status} while this cell ran."
    return f"The kernel was ended by signal {-status} ({signal.strsignal(-status)}) while this cell ran."


class Session:
    """Runs code in a kernel. Once `lost` is set the kernel is of no further use."""

    def __init__(self, kernel: Kernel, selector: selectors.BaseSelector) -> None:
        self.lost = False
        self._kernel = kernel
        self._selector = selector
        kernel.shell.settimeout(START_SECONDS)
        kernel.iopub.settimeout(START_SECONDS)
        self._shell = Channel(kernel.shell, b"DEALER")
        self._iopub = Channel(kernel.iopub, b"SUB")
        for channel in (self._shell, self._iopub):
            selector.register(channel.connection, selectors.EVENT_READ, channel)
        self._subscribe()
        kernel.shell.settimeout(_EXIT_SECONDS)

    def execute(self, source: str, seconds: float, record: Callable[[Message], None]) -> tuple[Ending, str]:
        """The step's ending and, if the kernel died, the reason."""
        started = time.monotonic()
        deadline = started + seconds
        content = {
            "code": source,
            "silent": False,
            "store_history": True,
            "user_expressions": {},
            "allow_stdin": False,
            "stop_on_error": False,
        }
        reply, idle, interrupted, death = None, False, False, None
        try:
            request = self._shell.request("execute_request", content, self._kernel.key)
            while not (reply and idle or death):
                if time.monotonic() >= deadline:
                    if interrupted:
                        self.lost = True
                        break
                    self._kernel.interrupt()
                    interrupted, deadline = True, time.monotonic() + _INTERRUPT_SECONDS
                ready = self._ready(deadline - time.monotonic())
                for channel in ready:
                    for message in channel.receive():
                        if message.request != request:
                            continue
                        if channel is self._shell:
                            reply = message if message.kind == "execute_reply" else reply
                        elif message.kind == "status":
                            idle = message.content.get("execution_state") == "idle"
                        else:
                            record(message)
                # Asked after the last message too, so that memory is charged to the step that took it.
                if not ready or (reply and idle and time.monotonic() - started > _BRIEF_SECONDS):
                    death = self._kernel.death()
        except OSError:
            death = self._await_death()
        if reply and _asks_to_exit(reply):
            death = "This cell shut the kernel down by calling exit() or quit()."
        self.lost |= death is not None
        if interrupted:
            return "timeout", ""
        if death:
            return "died", death
        return ("ok" if reply and reply.content.get("status") == "ok" else "error"), ""

    def _ready(self, seconds: float) -> list[Channel]:
        """The channels with something to read, output first: a kernel's last words precede its hang-up."""
        ready = [key.data for key, _ in self._selector.select(min(seconds, _TICK_SECONDS))]
        return sorted(ready, key=lambda channel: channel is self._shell)

    def _subscribe(self) -> None:
        """Output is lost until the subscription holds, so ask until an answer shows on that channel."""
        self._iopub.subscribe()
        deadline = time.monotonic() + START_SECONDS
        asked: list[str] = []
        while time.monotonic() < deadline:
            asked.append(self._shell.request("kernel_info_request", {}, self._kernel.key))
            while time.monotonic() < deadline and (ready := self._ready(_TICK_SECONDS)):
                for channel in ready:
                    if any(each.request in asked for each in channel.receive()) and channel is self._iopub:
                        return
        raise TimeoutError(f"no answer in {START_SECONDS} seconds")

    def _await_death(self) -> str:
        """A process closes its sockets a moment before its exit status is known."""
        deadline = time.monotonic() + _EXIT_SECONDS
        while time.monotonic() < deadline:
            if death := self._kernel.death():
                return death
            time.sleep(0.005)
        return "The kernel stopped answering while this cell ran."


@contextmanager
def converse(kernel: Kernel) -> Iterator[Session]:
    with selectors.DefaultSelector() as selector:
        try:
            session = Session(kernel, selector)
        except OSError as error:
            raise RunnerError(f"The kernel would not start: {error}") from error
        yield session


def _asks_to_exit(reply: Message) -> bool:
    payload = reply.content.get("payload")
    return isinstance(payload, list) and any(
        isinstance(each, dict) and each.get("source") == "ask_exit" and not each.get("keepkernel")
        for each in payload
    )
