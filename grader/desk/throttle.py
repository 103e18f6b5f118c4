"""Limits on what one student may ask of the server. All are far above real use."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from grader.messages import Message, tr

Limit = tuple[RateLimitItem, Message]
REQUESTS = parse("600/minute"), Message.of("You have asked for {most} pages in a minute. Wait a minute.")
HAND_INS = parse("30/minute"), Message.of("You have handed in {most} times in a minute. Wait a minute.")
MEGABYTES = (
    parse("500/day"),
    Message.of("You have sent {most} MB today, which is the limit. Tell your teacher."),
)
_AT_ONCE = 4  # Of the server's threads.


class Throttle:
    def __init__(self) -> None:
        self._counts = FixedWindowRateLimiter(MemoryStorage())
        self._lock = threading.Lock()
        self._busy: Counter[str] = Counter()

    def count(self, student: str, limit: Limit, cost: int = 1) -> None:
        rate, refusal = limit
        if not self._counts.hit(rate, student, cost=cost):
            raise TooManyRequests(tr(refusal.id, most=rate.amount), retry_after=60)

    @contextmanager
    def turn(self, student: str) -> Iterator[None]:
        self.count(student, REQUESTS)
        with self._lock:
            if self._busy[student] >= _AT_ONCE:
                raise TooManyRequests(tr("Your earlier requests are still being answered. Try again."))
            self._busy[student] += 1
        try:
            yield
        finally:
            with self._lock:
                self._busy[student] -= 1
