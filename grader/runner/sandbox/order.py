"""What the grader asks the sandbox for."""

from typing import Any, NamedTuple

PRELOAD = "preload"  # In place of an order, with a file that lists what the parent is to import.
INTERRUPT, ASK_DEATH, ASK_USAGE, ASK_FILES = "interrupt", "death", "usage", "files"


class Order(NamedTuple):
    """One cell, in plain values. It holds a forked kernel, unless `command` or `probe` is given."""

    limits: dict[str, Any]
    env: dict[str, str]
    command: list[str] | None = None  # A kernel that is a program of its own, as its kernelspec starts it.
    probe: dict[str, Any] | None = None  # Its targets.
