"""Which answer each marker has open, so that it is not offered to another."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.engine.results import Cell
from grader.files import write_whole

HOLD_SECONDS = 180  # An open page renews its hold, so a closed one frees its answer after this long.


@dataclass(frozen=True)
class Hold:
    marker: str
    assignment: str
    cell: Cell
    likeness: str  # Answers that can be marked as one are held as one.
    until: float


class Holds:
    """One for each browser. They are kept in a file, since pages stay open while the server restarts."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._holds: dict[str, Hold] = {}
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self._holds = msgspec.json.decode(file.read_bytes(), type=dict[str, Hold])

    def of_others(self, browser: str, assignment: str, cell: Cell) -> dict[str, str]:
        """The marker who holds each likeness."""
        return {
            hold.likeness: hold.marker
            for holder, hold in self._live().items()
            if holder != browser and (hold.assignment, hold.cell) == (assignment, cell)
        }

    def take(self, browser: str, marker: str, assignment: str, cell: Cell, likeness: str) -> None:
        hold = Hold(marker, assignment, cell, likeness, time.time() + HOLD_SECONDS)
        self._save({**self._live(), browser: hold})

    def release(self, browser: str) -> None:
        self._save({holder: hold for holder, hold in self._live().items() if holder != browser})

    def _save(self, holds: dict[str, Hold]) -> None:
        self._holds = holds
        with suppress(OSError):  # A full disk is reported when a mark is saved.
            write_whole(self._file, msgspec.json.encode(self._holds))

    def _live(self) -> dict[str, Hold]:
        return {browser: hold for browser, hold in self._holds.items() if hold.until > time.time()}
