"""What a cell's processes hold, as /proc tells it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from grader.runner.steps import KB

_COUNT = re.compile(rb"\n(Threads|VmData|VmSwap|Rss\w+|Pss_\w+|SwapPss):\s+(\d+)")


def read_counts(path: str) -> dict[str, int]:
    """The sizes in kB and other numbers that a file in /proc lists. Empty if it is gone, or closed to us."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return {name.decode(): int(count) for name, count in _COUNT.findall(os.read(descriptor, 64 * KB))}
        finally:
            os.close(descriptor)
    return {}


def hold_more_than(processes: Iterable[int], limit_kb: int) -> bool:
    """Resident sizes are quick to read, but count a page again for each process that shares it."""
    resident = dict(filter(None, map(_resident, processes)))
    return sum(resident.values()) > limit_kb and sum(map(_share, resident)) > limit_kb


def _resident(pid: int) -> tuple[str, int] | None:
    """A live thread of the process, since one that has ended shows no memory, and the size in kB."""
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            if size := _resident_kb(path := f"/proc/{pid}/task/{thread}"):
                return path, size
    return None


def _resident_kb(thread: str) -> int:
    counts = read_counts(f"{thread}/status")
    return sum(counts.get(name, 0) for name in ("RssAnon", "RssShmem", "VmSwap"))


def _share(thread: str) -> int:
    counts = read_counts(f"{thread}/smaps_rollup")
    return counts["Pss_Anon"] + counts["Pss_Shmem"] + counts["SwapPss"] if counts else _resident_kb(thread)
