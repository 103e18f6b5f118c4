"""Every repair that can be made, in the words that teacher and student read."""

from enum import Enum

from grader.notebook.notes import Note
from grader.notebook.repair.pieces import Slot

_MAX_NAMED = 6


class Finding(Enum):
    """In each note, {} stands for the cells concerned."""

    TWO_VERSIONS = Note(
        "Answered more than once, with different code: {}. Graded the later version.", review=True
    )
    LATER_BROKEN = Note(
        "Answered more than once: {}. The last has a syntax error; graded the one before.", review=True
    )
    GUESSED = Note(
        "Not answered in the expected place: {}. Took the likeliest cell as the answer.", review=True
    )
    LOST = Note("No answer was found for {}, but one of the other cells may hold it.", review=True)
    LOOSE_END = Note(
        "A cell begins in the middle of a function, and its beginning was not found.", review=True
    )
    PICTURE_LEFT_OUT = Note(
        "A pasted picture is too large or of an unknown type; see the file handed in: {}.", review=True
    )
    FOUND_BY_NAME = Note("Found by name, in a cell that was not marked as the answer: {}.")
    FOUND_BY_PLACE = Note("Found below the question, in a cell that was not marked as the answer: {}.")
    NO_ANSWER = Note("No answer cell was found for {}: counted as not attempted.")
    REPEATED = Note("Made one cell of several copies or parts: {}.")
    SPLIT = Note("Joined what had been split across cells: {}.")
    MERGED = Note("Separated from other text in the same cell: {}.")
    RETYPED = Note("Changed the cell type back: {}.")
    RESTORED = Note("Put back given cells that were missing: {}.")
    GIVEN_EDITED = Note("Used the original of a locked cell, with any added lines moved out of it: {}.")
    REORDERED = Note("Put cells that had been moved back in the assignment's order.")
    HELPER_MOVED = Note("Moved up code that came too late for the answer that needs it: {}.")
    OLDER_RELEASE = Note(
        "The notebook is from an earlier release; its answers were graded in the current one."
    )
    OTHER_KERNEL = Note("The notebook names another kernel; it was run with the course's.")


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
        sentence, review = finding.value.text, finding.value.review
        labels = [slot.label for slot in sorted(self._slots[finding], key=lambda slot: slot.index)]
        if not review and len(labels) > _MAX_NAMED:
            labels[_MAX_NAMED - 1 :] = [f"{len(labels) - _MAX_NAMED + 1} more"]
        named = " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
        return Note(sentence.format(named or "an added cell"), review)
