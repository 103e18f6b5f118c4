"""A change to an answer's code, with the cause that it would prove."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.checks.fix_search.syntax import Changes, Node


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


def together(edits: Sequence[Edit]) -> Edit:
    changes = {node: new for edit in reversed(edits) for node, new in edit.changes.items()}
    return replace(edits[0], changes=changes, members=edits)
