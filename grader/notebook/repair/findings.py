"""Every repair that can be made, in the words that teacher and student read."""

from dataclasses import replace
from enum import Enum

from grader.notebook.notes import Note
from grader.notebook.repair.pieces import Slot

_MAX_NAMED = 6
_FREE = "this cost no points."
_LOOK = "A person checks such a score before it is final."


class Finding(Enum):
    """What happened and what it cost. In each note, {} stands for the cells concerned."""

    TWO_VERSIONS = Note(
        f"You answered {{}} more than once, with different code. We graded the later version. {_LOOK}", True
    )
    LATER_BROKEN = Note(
        f"You answered {{}} more than once. The last has a syntax error; we graded the one before. {_LOOK}",
        True,
    )
    GUESSED = Note(f"Your answer to {{}} was not in its place, so we took the likeliest cell. {_LOOK}", True)
    LOST = Note(f"We found no answer to {{}}, but one of your other cells may hold it. {_LOOK}", True)
    LOOSE_END = Note(
        f"One of your cells begins in the middle of a function, whose beginning we did not find. {_LOOK}",
        True,
    )
    PICTURE_LEFT_OUT = Note(
        "A picture in {} is too large, or of a type that we cannot show. The marker will open your own file.",
        True,
    )
    FOUND_BY_NAME = Note(f"Your answer to {{}} was in another cell. We found it by its name; {_FREE}")
    FOUND_BY_PLACE = Note(f"Your answer to {{}} was in another cell. We found it below the question; {_FREE}")
    NO_ANSWER = Note("Your notebook has no answer cell for {}, which counts as not attempted.")
    REPEATED = Note(f"Your notebook had several copies or parts of {{}}. We made them one; {_FREE}")
    SPLIT = Note(f"Your notebook had {{}} split across cells. We joined the parts; {_FREE}")
    MERGED = Note(f"Your notebook had {{}} in one cell with other text. We separated them; {_FREE}")
    RETYPED = Note(
        f"Your notebook had {{}} in the wrong type of cell, code or text. We changed it back; {_FREE}"
    )
    RESTORED = Note(f"Your notebook was missing {{}}. We put back what was given; {_FREE}")
    GIVEN_EDITED = Note(
        "You changed {}, which the teacher has locked. We used the original, and kept what you had added in "
        "a cell of its own. Your changes to the given lines did not run."
    )
    REORDERED = Note(f"Some cells had been moved. We put them back in the assignment's order; {_FREE}")
    HELPER_MOVED = Note(
        f"Code that {{}} needs stood too far down to have run in time. We moved it up; {_FREE}"
    )
    OLDER_RELEASE = Note(
        "Your notebook is from an earlier version of the assignment. Your answers were graded with the "
        "tests of the latest one."
    )
    OTHER_KERNEL = Note("The notebook names another kernel; it was run with the course's.", private=True)


class Findings:
    """Gathers findings, so that each kind is told once."""

    def __init__(self) -> None:
        self._slots: dict[Finding, set[Slot]] = {}

    def add(self, finding: Finding, slot: Slot | None = None) -> None:
        self._slots.setdefault(finding, set()).update([slot] if slot else [])

    def __contains__(self, finding: Finding) -> bool:
        return finding in self._slots

    def notes(self) -> tuple[Note, ...]:
        return tuple(self._note(finding) for finding in Finding if finding in self)

    def _note(self, finding: Finding) -> Note:
        note = finding.value
        labels = [slot.label for slot in sorted(self._slots[finding], key=lambda slot: slot.index)]
        if not note.review and len(labels) > _MAX_NAMED:
            labels[_MAX_NAMED - 1 :] = [f"{len(labels) - _MAX_NAMED + 1} more"]
        named = " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
        kind = finding.name.lower().replace("_", "-")
        return replace(note, message=note.text.format(named or "a cell of your own"), kind=kind)
