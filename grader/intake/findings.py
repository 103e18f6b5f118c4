"""Every repair that can be made, in the words that teacher and student read."""

from enum import Enum

from grader.intake.model import Note
from grader.intake.pieces import Slot

_MAX_NAMED = 6


class Finding(Enum):
    """A sentence, in which {} stands for the cells concerned, and whether a person must look."""

    TWO_VERSIONS = "There are different versions of the answer to {}; graded the later one.", True
    LATER_VERSION_BROKEN = "The later version of {} has a syntax error; graded the earlier one.", True
    GUESSED = "The answer to {} was not in its place; the likeliest cell was taken for it.", True
    LOST = "No answer to {} was found, but one of the added cells may hold it.", True
    LOOSE_END = "A cell begins in the middle of a function, and its beginning was not found.", True
    FOUND_BY_NAME = (
        "The answer to {} was not in a cell marked for it; it was found by the name it defines.",
        False,
    )
    FOUND_BY_PLACE = "The answer to {} was not in a cell marked for it; it was found by its place.", False
    NO_ANSWER = "The answer cell for {} was deleted; it counts as not attempted.", False
    REPEATED = "There were several cells for {}; they were made into one.", False
    SPLIT = "A cell had been split ({}); its parts were joined.", False
    MERGED = "Cells had been merged or written into ({}); they were separated.", False
    RETYPED = "The type of a cell had been changed ({}); it was changed back.", False
    RESTORED = "Given cells were missing ({}); they were put back.", False
    GIVEN_EDITED = (
        "Given cells had been edited ({}); the originals were used, and added lines moved out.",
        False,
    )
    REORDERED = "Some cells were out of order; they were put back in the assignment's order.", False
    HELPER_MOVED = "Code that {} needs came too late in the notebook; it now runs before that answer.", False
    OLDER_RELEASE = (
        "The notebook is from an earlier release; its answers were graded in the current one.",
        False,
    )
    OTHER_KERNEL = "The notebook names another kernel; it was run with the course's.", False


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
        sentence, review = finding.value
        labels = [slot.label for slot in sorted(self._slots[finding], key=lambda slot: slot.index)]
        if not review and len(labels) > _MAX_NAMED:
            labels[_MAX_NAMED - 1 :] = [f"{len(labels) - _MAX_NAMED + 1} more"]
        named = " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
        return Note(sentence.format(named or "an added cell"), review)
