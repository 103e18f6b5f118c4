"""What repair works on: the release's cells are slots, and the student's text is pieces to put in them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from grader.messages import tr
from grader.notebook.cells import first_words, grading, tags_of
from grader.notebook.reading import cells_of
from grader.notebook.repair.statements import Statement, bound_by, statements

Role = Literal["answer", "test", "locked", "demo", "plain"]


@dataclass(frozen=True, eq=False)
class Slot:
    index: int
    cell: Mapping[str, Any]
    kind: str
    text: str
    role: Role
    grade_id: str | None
    functions: frozenset[str] = frozenset()  # what this answer, and no other cell of the release, defines

    @property
    def is_answer(self) -> bool:
        return self.role == "answer"

    @property
    def is_only_shown(self) -> bool:
        """Prose or a demonstration. A later release may differ in these, and no score depends on them."""
        return self.role == "demo" or (self.kind != "code" and not self.is_answer)

    @property
    def label(self) -> str:
        return f"`{self.grade_id}`" if self.grade_id and self.role != "locked" else first_words(self.text)


@dataclass(frozen=True, eq=False)
class Piece:
    """A submitted cell or a part of one. Without a slot, it is the student's own."""

    kind: str
    text: str
    position: int  # of the submitted cell that it came from; -1 if restored from the release
    slot: Slot | None = None
    marked: bool = False  # the cell's metadata named the slot
    cell: Mapping[str, Any] = field(default_factory=dict)  # for its outputs and attachments
    is_withdrawn: bool = False  # it answered a question that the release no longer has

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def label(self) -> str:
        return first_words(self.text)

    @cached_property
    def is_untouched(self) -> bool:
        return self.slot is not None and self.text.strip() == self.slot.text.strip()

    @property
    def is_given(self) -> bool:
        """It is one of the teacher's cells, word for word."""
        return self.slot is not None and not self.slot.is_answer and self.is_untouched

    @property
    def is_response(self) -> bool:
        return bool(self.text.strip()) and not self.is_untouched

    @property
    def is_skipped(self) -> bool:
        """It is a demonstration, edited or not, which grading runs only if it has to."""
        return self.slot is not None and self.slot.role == "demo"

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return statements(self.text) if self.is_code else ()

    def as_own(self, text: str) -> "Piece":
        return replace(self, text=text, slot=None, marked=False)

    def unless_empty(self) -> list["Piece"]:
        return [self] if self.text.strip() else []

    def set_aside(self, code: str, slot: Slot) -> list["Piece"]:
        """Another version of the slot's code, which must not run, kept where a marker can read it."""
        if not code.strip():
            return []
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
        why = tr("Not run: another version of {cell}.", cell=slot.label)
        text = f"*{why}*\n\n{fence}python\n{code.strip(chr(10))}\n{fence}"
        return [Piece("markdown", text, self.position)]


def slots_of(release: Mapping[str, Any], skips_demos: bool = True) -> list[Slot]:
    slots = [_slot(index, cell, skips_demos) for index, cell in enumerate(cells_of(release))]
    defined = {slot: _defined(slot.text) for slot in slots if slot.kind == "code"}
    cells_defining = Counter(name for names in defined.values() for name in names)
    return [
        replace(slot, functions=frozenset(name for name in defined[slot] if cells_defining[name] == 1))
        if slot.is_answer and slot in defined
        else slot
        for slot in slots
    ]


def expected_names(slot: Slot, slots: Sequence[Slot]) -> frozenset[str]:
    """What an answer has to bind: its stub's functions, or else what its tests use and nobody provides."""
    if names := _defined(slot.text):
        return frozenset(names)
    used: set[str] = set()
    for later in slots[slot.index + 1 :]:
        if later.is_answer:
            break
        if later.role == "test":
            used.update(*(statement.needs for statement in statements(later.text)))
    given = [bound_by(other.text) for other in slots if other.kind == "code" and other is not slot]
    return frozenset(used.difference(*given)) | bound_by(slot.text)


def in_order(pieces: Sequence[Piece]) -> set[Piece]:
    """The largest set of pieces that stand in the release's order. The others were moved."""
    ends: list[int] = []
    tails: list[Piece] = []
    before: dict[Piece, Piece | None] = {}
    for piece in pieces:
        if piece.slot is not None:
            length = bisect_right(ends, piece.slot.index)
            before[piece] = tails[length - 1] if length else None
            ends[length : length + 1] = [piece.slot.index]
            tails[length : length + 1] = [piece]
    chain = set()
    link = tails[-1] if tails else None
    while link is not None:
        chain.add(link)
        link = before[link]
    return chain


def claims(pieces: Sequence[Piece]) -> dict[Slot, list[Piece]]:
    claimed: dict[Slot, list[Piece]] = {}
    for piece in pieces:
        if piece.slot is not None:
            claimed.setdefault(piece.slot, []).append(piece)
    return claimed


def substituted(pieces: Sequence[Piece], changes: Mapping[Piece, Sequence[Piece]]) -> list[Piece]:
    return [new for piece in pieces for new in changes.get(piece, (piece,))]


def resemblance(one: str, other: str) -> float:
    """The share of words that two texts have in common, from 0 to 1."""
    mine, theirs = (Counter(re.findall(r"\w+", text[:10_000])) for text in (one, other))
    return 2 * (mine & theirs).total() / max(1, mine.total() + theirs.total())


def _slot(index: int, cell: Mapping[str, Any], skips_demos: bool) -> Slot:
    flags = grading(cell)
    role: Role = "demo" if skips_demos and "demo" in tags_of(cell) else "plain"
    if flags.get("solution"):
        role = "answer"
    elif flags.get("grade") and cell["cell_type"] == "code":
        role = "test"
    elif flags.get("locked") or flags.get("grade") or flags.get("task"):
        role = "locked"
    return Slot(index, cell, cell["cell_type"], cell["source"], role, flags.get("grade_id"))


def _defined(code: str) -> set[str]:
    return {statement.defines for statement in statements(code) if statement.defines}
