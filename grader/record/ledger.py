"""The term's facts in memory. Catching up reads only those that are new, and takes no lock."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec

from grader.record import sheet_facts  # noqa: F401  Its facts are among the `KINDS`.
from grader.record.facts import Account, Drop, Erased, Fact, HandIn, Listed, Member, Renamed, Undone

if TYPE_CHECKING:
    from grader.record.roster import Roster

KINDS = {kind.__name__: kind for kind in Fact.__subclasses__()}
_F = TypeVar("_F", bound=Fact)
# Runs are most of the record's bytes, so they stay in the gradebook until a grade needs them.
_BULKY = ("Run", "Preview")
_NEW = (
    "select id, assignment, student, kind, "
    f"case when kind in {_BULKY} then substr(body, 1, 200) else body end "
    "from grader_fact where id >= ? order by id"
)


class LedgerRow(NamedTuple):
    id: int
    assignment: str
    student: str
    fact: Fact | None  # None for a run.


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.start_again()

    def start_again(self) -> None:
        self.log: list[LedgerRow] = []  # A new list whenever the past has changed.
        self.undone: frozenset[int] = frozenset()
        self.roster: Roster | None = None  # Kept here until a fact changes it.
        self._last: tuple[int, str, str, str, str] | None = None
        self._facts: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        self._runs: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._kinds: dict[type[Fact], dict[str, list[Fact]]] = defaultdict(lambda: defaultdict(list))

    @property
    def last_id(self) -> int:
        return self._last[0] if self._last else 0

    def catch_up(self) -> None:
        rows = self._db.execute(_NEW, (self.last_id,)).fetchall()
        if self._last:
            is_continued = rows and rows.pop(0) == self._last  # Or else rolled back, or restored.
            if not is_continued or any(KINDS[row[3]] in (Erased, Renamed) for row in rows):
                self.start_again()
                rows = self._db.execute(_NEW, (0,)).fetchall()
        for self._last in rows:
            number, assignment, student, kind, body = self._last
            fact = None if kind in _BULKY else msgspec.json.decode(body, type=KINDS[kind])
            self.log.append(LedgerRow(number, assignment, student, fact))
            if fact:
                self._file(fact)
            else:
                self._runs[assignment, student].append(number)

    def about(self, assignment: str, student: str) -> list[Fact]:
        """All but the runs, undone or not. An empty name stands for the whole course or the whole class."""
        return self._facts.get((assignment, student), [])

    def runs(self, assignment: str, students: Iterable[str]) -> list[Fact]:
        query = "select kind, body from grader_fact where id = ?"
        return [
            msgspec.json.decode(body, type=KINDS[kind])
            for student in students
            for number in self._runs.get((assignment, student), ())
            for kind, body in self._db.execute(query, (number,))
        ]

    def ever(self, kind: type[_F], assignment: str | None = None) -> list[_F]:
        """In order, undone or not. Without an assignment: those of all."""
        places = self._kinds[kind]
        found = places.values() if assignment is None else [places.get(assignment, [])]
        return sorted((f for facts in found for f in facts if isinstance(f, kind)), key=lambda f: f.id)

    def standing(self, kind: type[_F], assignment: str | None = None) -> list[_F]:
        """Those of `ever` that are not undone."""
        return [fact for fact in self.ever(kind, assignment) if fact.intake not in self.undone]

    def assignments_with(self, kind: type[Fact]) -> set[str]:
        places = self._kinds[kind].items()
        return {name for name, facts in places if any(fact.intake not in self.undone for fact in facts)}

    def _file(self, fact: Fact) -> None:
        for student in {fact.student, *fact.team}:
            self._facts[fact.assignment, student].append(fact)
        self._kinds[type(fact)][fact.assignment].append(fact)
        if isinstance(fact, Undone):
            self.undone = self.undone - {fact.target} if fact.reversed else self.undone | {fact.target}
        if isinstance(fact, HandIn) and self.roster and self.roster.is_certain_of(fact.student):
            self.roster.work[fact.student] |= {fact.assignment}
        elif isinstance(fact, Listed | Account | Drop | Member | HandIn | Undone):
            self.roster = None
