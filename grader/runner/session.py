"""The conversation with one kernel, of either kind."""

import selectors
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from grader.messages import Message, tr
from grader.runner.clock import TICK_SECONDS, Clock, Usage
from grader.runner.folder import Found
from grader.runner.steps import DATA_MIME, START_SECONDS, Death, Ending, RunnerError, Step
from grader.runner.wire import Channel, KernelMessage

_INTERRUPT_SECONDS = 2
_EXIT_SECONDS = 5
# A step shorter than this had no time to take much memory.
_BRIEF_SECONDS = 0.01


class End(NamedTuple):
    ending: Ending
    reason: Message | None = None
    doubtful: bool = False
    seconds: float = 0


class Kernel(Protocol):
    """A running kernel with its two channels connected."""

    shell: socket.socket
    iopub: socket.socket
    key: bytes

    def interrupt(self) -> None: ...

    def death(self) -> Death | None:
        """Why the kernel is gone; None while it lives."""

    def usage(self) -> Usage:
        """Of the kernel and its children, so far."""

    def files(self) -> Found:
        """What its working folder holds. The kernel is of no use afterwards."""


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

    def execute(self, step: Step, seconds: float, record: Callable[[KernelMessage], None]) -> End:
        clock = Clock(self._kernel.usage)
        end = End("ok")
        if step.call:
            content = {"code": "", "silent": True, "user_expressions": {"call": step.call}}
            end = self._request(content, clock, seconds, record)
        if step.source and end.ending == "ok":
            content = {"code": step.source, "silent": False, "user_expressions": {}}
            end = self._request(content, clock, seconds, record)
        return end

    def _request(
        self, content: dict[str, Any], clock: Clock, seconds: float, record: Callable[[KernelMessage], None]
    ) -> End:
        content |= {"store_history": not content["silent"], "allow_stdin": False, "stop_on_error": False}
        reply, idle, death, timeout = None, False, None, None
        try:
            request = self._shell.request("execute_request", content, self._kernel.key)
            while not (reply and idle or death):
                if clock.is_up(seconds):
                    if timeout:
                        self.lost = True
                        break
                    self._kernel.interrupt()
                    timeout = End("timeout", None, clock.seconds < seconds, max(clock.seconds, seconds))
                    clock, seconds = Clock(self._kernel.usage), _INTERRUPT_SECONDS
                ready = self._ready(max(seconds - clock.seconds, _BRIEF_SECONDS))
                for channel in ready:
                    for message in channel.receive():
                        if message.request != request:
                            continue
                        if message.kind == "execute_reply":
                            reply, idle = message, idle or channel is self._iopub  # As a forked kernel's is.
                        elif message.kind == "status":
                            idle = message.content.get("execution_state") == "idle"
                        elif channel is self._iopub:
                            record(message)
                clock.advance()
                # Asked after the last message too, so that memory is charged to the step that took it.
                if not ready or (reply and idle and clock.seconds > _BRIEF_SECONDS):
                    death = self._kernel.death()
        except OSError:
            death = self._await_death()
        if reply and _asks_to_exit(reply):
            death = Death(Message.of("This cell shut the kernel down by calling exit() or quit()."))
        self.lost |= death is not None
        if timeout:
            return timeout
        if death:
            return End("died", death.reason, death.doubtful, clock.seconds)
        assert reply
        result = _result_of_call(reply) if content["silent"] else reply.content
        if content["silent"] and result.get("status") == "error":
            record(KernelMessage("error", request, result))
        elif content["silent"] and isinstance(shown := result.get("data"), dict) and DATA_MIME in shown:
            record(KernelMessage("display_data", request, result))
        return End("ok" if result.get("status") == "ok" else "error", seconds=clock.seconds)

    def _ready(self, seconds: float) -> list[Channel]:
        """The channels with something to read, output first: a kernel's last words precede its hang-up."""
        ready = [key.data for key, _ in self._selector.select(min(seconds, TICK_SECONDS))]
        return sorted(ready, key=lambda channel: channel is self._shell)

    def _subscribe(self) -> None:
        """Output is lost until the subscription holds, so ask until an answer shows on that channel."""
        self._iopub.subscribe()
        deadline = time.monotonic() + START_SECONDS
        asked: list[str] = []
        while time.monotonic() < deadline:
            asked.append(self._shell.request("kernel_info_request", {}, self._kernel.key))
            while time.monotonic() < deadline and (ready := self._ready(TICK_SECONDS)):
                for channel in ready:
                    if (
                        any(answer.request in asked for answer in channel.receive())
                        and channel is self._iopub
                    ):
                        return
        raise TimeoutError(tr("It gave no answer in {seconds} seconds.", seconds=START_SECONDS))

    def _await_death(self) -> Death:
        """A process closes its sockets a moment before its exit status is known."""
        deadline = time.monotonic() + _EXIT_SECONDS
        while time.monotonic() < deadline:
            if death := self._kernel.death():
                return death
            time.sleep(0.005)
        return Death(Message.of("The kernel stopped answering while this cell ran."), doubtful=True)


@contextmanager
def converse(kernel: Kernel) -> Iterator[Session]:
    with selectors.DefaultSelector() as selector:
        try:
            session = Session(kernel, selector)
        except OSError as error:
            raise RunnerError(tr("The kernel would not start: {error}", error=error)) from error
        yield session


def _result_of_call(reply: KernelMessage) -> dict[str, Any]:
    results = reply.content.get("user_expressions")
    result = results.get("call") if isinstance(results, dict) else None
    return result if isinstance(result, dict) else {}


def _asks_to_exit(reply: KernelMessage) -> bool:
    payload = reply.content.get("payload")
    return isinstance(payload, list) and any(
        isinstance(item, dict) and item.get("source") == "ask_exit" and not item.get("keepkernel")
        for item in payload
    )
