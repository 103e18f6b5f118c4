"""Looking at processes, which come and go meanwhile."""

import time
from contextlib import suppress

import psutil


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def running(ancestor, word):
    """Its descendants with this word in their command, each before its own."""
    found = []
    for process in ancestor.children(recursive=True):
        with suppress(psutil.Error):
            if word in process.cmdline():
                found.append(process)
    return found
