"""Gathers the repairs that were made, as notes."""

from grader.messages import Wording
from grader.notebook import wordings
from grader.notebook.notes import Note
from grader.notebook.repair.pieces import Piece, Slot

_MAX_NAMED = 6
_DOUBTS = (
    wordings.TWO_VERSIONS,
    wordings.LATER_BROKEN,
    wordings.GUESSED,
    wordings.RENUMBERED,
    wordings.LOST,
    wordings.LOOSE_END,
    wordings.PICTURE_LEFT_OUT,
)


class RepairLog:
    """The repairs of one notebook. Each kind is told once, with all the cells concerned."""

    def __init__(self) -> None:
        self._cells: dict[Wording, set[Slot | Piece]] = {}

    def add(self, finding: Wording, *cells: Slot | Piece) -> None:
        self._cells.setdefault(finding, set()).update(cells)

    def __contains__(self, finding: Wording) -> bool:
        return finding in self._cells

    def notes(self) -> tuple[Note, ...]:
        doubts_first = dict.fromkeys([*_DOUBTS, *self._cells])
        return tuple(self._note(finding) for finding in doubts_first if finding in self)

    def _note(self, finding: Wording) -> Note:
        cells = sorted(self._cells[finding], key=lambda cell: (getattr(cell, "index", -1), cell.label))
        labels = list(dict.fromkeys(cell.label for cell in cells))
        if finding not in _DOUBTS and len(labels) > _MAX_NAMED:
            labels[_MAX_NAMED - 1 :] = ["…"]
        return Note(
            finding(cells=", ".join(labels)) if labels else finding(),
            review=finding in _DOUBTS,
            kind=finding.id.removeprefix("repair-"),
            private=finding is wordings.OTHER_KERNEL,
        )
