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
class Seat:
    """One browser at one question. It holds one answer at a time."""

    browser: str
    assignment: str
    cell: Cell


@dataclass(frozen=True)
class Hold:
    seat: Seat
    marker: str
    likeness: str  # Answers that can be marked as one are held as one.
    until: float


class Holds:
    """They are kept in a file, since pages stay open while the server restarts."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._holds: list[Hold] = []
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self._holds = msgspec.json.decode(file.read_bytes(), type=list[Hold])

    def of_others(self, seat: Seat) -> dict[str, str]:
        """The marker who holds each likeness."""
        return {
            hold.likeness: hold.marker
            for hold in self._live()
            if hold.seat != seat and (hold.seat.assignment, hold.seat.cell) == (seat.assignment, seat.cell)
        }

    def take(self, seat: Seat, marker: str, likeness: str) -> None:
        hold = Hold(seat, marker, likeness, time.time() + HOLD_SECONDS)
        self._save([*(other for other in self._live() if other.seat != seat), hold])

    def renew(self, seat: Seat, marker: str, likeness: str) -> None:
        """A page that the marker has left may still ask. It must not free the answer that they are on."""
        if all(hold.likeness == likeness for hold in self._live() if hold.seat == seat):
            self.take(seat, marker, likeness)

    def release(self, seat: Seat) -> None:
        self._save([hold for hold in self._live() if hold.seat != seat])

    def _save(self, holds: list[Hold]) -> None:
        self._holds = holds
        with suppress(OSError):  # A full disk is reported when a mark is saved.
            write_whole(self._file, msgspec.json.encode(holds))

    def _live(self) -> list[Hold]:
        return [hold for hold in self._holds if hold.until > time.time()]
