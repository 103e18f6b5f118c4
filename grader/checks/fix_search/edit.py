"""A change to an answer's code, with the cause that it would prove."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.checks.fix_search.syntax import Changes, Node, whole_number
from grader.checks.mistakes import CATALOGUE
from grader.checks.mistakes.kinds import Slip
from grader.checks.traits import Trait


@dataclass(frozen=True)
class Edit:
    """One small change. Edits of one `family` are also tried together, for a slip that was copied."""

    cause: str
    at: Node  # What to mark in the message.
    changes: Changes
    family: str = ""
    suspicious: bool = False  # Worth a guess even if the edit alone does not repair the answer.
    members: Sequence["Edit"] = ()  # If it is several of a family at once.
    milder: "Edit | None" = None  # If this one repairs the answer too, it is the cause.

    def has(self, traits: Trait) -> bool:
        """Whether its cause has any of these."""
        return bool(CATALOGUE[self.cause].traits & traits)

    def is_a(self, kind: type) -> bool:
        return isinstance(CATALOGUE[self.cause], kind)

    def may_undo(self, other: "Edit") -> bool:
        """Whether the two can pass together by an identity of algebra, with neither at the fault."""
        return self.has(CATALOGUE[other.cause].traits & Trait.CANCELLING)

    def is_same_fault(self, other: "Edit") -> bool:
        """Whether the two mend one thing: both move positions, or their marks overlap in one line."""
        one, two = self.at, other.at
        is_one_line = one.lineno == one.end_lineno == two.lineno == two.end_lineno
        overlap = is_one_line and one.col_offset < two.end_col_offset and two.col_offset < one.end_col_offset
        return overlap or self.has(Trait.POSITIONS) and other.has(Trait.POSITIONS)

    @property
    def is_telling(self) -> bool:
        """Whether it counts even where it puts nothing right alone."""
        is_slip = self.is_a(Slip) and not self.has(Trait.MOVES_LINES | Trait.REMOVES)
        # A factor of 2 that is written is likelier the fault than a half that would make up for it elsewhere.
        is_double = self.has(Trait.REMOVES) and self.has(Trait.FACTORS) and whole_number(self.at) == 2
        return is_slip or is_double or self.suspicious or self.has(Trait.TELLING)


def together(edits: Sequence[Edit]) -> Edit:
    changes = {node: new for edit in reversed(edits) for node, new in edit.changes.items()}
    return replace(edits[0], changes=changes, members=edits)
