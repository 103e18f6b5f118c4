"""The time that a step has had. A busy or suspended machine does not use up a student's seconds."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

TICK_SECONDS = 0.25
_PAUSE_SECONDS = 1.5
_PATIENCE = 4

Usage = tuple[float, float]  # Seconds on a processor, and seconds in the queue for one.


class Clock:
    def __init__(self, usage: Callable[[], Usage]) -> None:
        self._usage = usage
        self._read_at = self._asked_at = time.monotonic()
        self._used: Usage | None = None
        self._passed = self._passed_when_asked = self._withheld = 0.0

    @property
    def seconds(self) -> float:
        return self._passed - self._withheld

    def advance(self) -> None:
        """To be called at least once a tick. A longer gap means that this process was suspended."""
        now = time.monotonic()
        gap, self._read_at = now - self._read_at, now
        self._passed += gap if gap < _PAUSE_SECONDS else TICK_SECONDS
        if now - self._asked_at >= TICK_SECONDS:
            before, self._used = self._used, self._usage()
            if before:
                passed = self._passed - self._passed_when_asked
                ran, queued = (max(new - old, 0) for new, old in zip(self._used, before, strict=True))
                # A step that queues behind its own processes has had its time all the same.
                self._withheld += max(min(queued, passed - ran), 0)
            self._asked_at, self._passed_when_asked = now, self._passed

    def is_up(self, limit: float) -> bool:
        """Also if the machine has withheld most of the time: a step cannot be waited for without end."""
        return self.seconds >= limit or self._passed >= _PATIENCE * limit


def usage_of(pids: Iterable[int | str]) -> Usage:
    """By Linux's scheduler, over all threads of these processes."""
    ran = queued = 0
    for pid in pids:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
                with open(f"/proc/{pid}/task/{thread}/schedstat", "rb") as file:  # noqa: PTH123
                    counts = file.read().split()
                ran, queued = ran + int(counts[0]), queued + int(counts[1])
    return ran / 1e9, queued / 1e9
