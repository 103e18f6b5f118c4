"""A submission, rebuilt on the trusted release."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from nbformat import NotebookNode, from_dict

from grader.notebook import wordings
from grader.notebook.notes import Note
from grader.notebook.reading import cells_of, part
from grader.notebook.repair.answers import settle_answers
from grader.notebook.repair.carving import carve_given_cells, carve_reworded_questions
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.functions import gather_functions
from grader.notebook.repair.given import settle_given
from grader.notebook.repair.hoisting import hoist_needed
from grader.notebook.repair.matching import identify, match_edited
from grader.notebook.repair.ordering import arrange
from grader.notebook.repair.pictures import Album
from grader.notebook.repair.pieces import Piece, slots_of

_VALID_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode
    notes: tuple[Note, ...]


def repair(submitted: Mapping[str, Any], release: NotebookNode, skips_demos: bool = True) -> Repaired:
    """The release's cells and metadata with the student's answers and own cells, and a note for each repair.

    Neither argument is changed. The cells' metadata is the release's own, not a copy. Without `skips_demos`,
    a demonstration is a cell like any other.
    """
    slots = slots_of(release, skips_demos)
    findings = RepairLog()
    pieces = identify(cells_of(submitted), slots, findings)
    pieces = carve_given_cells(pieces, slots, findings)
    pieces = carve_reworded_questions(pieces, slots, findings)
    pieces = gather_functions(pieces, slots, findings)
    pieces = settle_answers(match_edited(pieces, slots), slots, findings)
    pieces = settle_given(pieces, slots, findings)
    pieces = hoist_needed(arrange(pieces, slots, findings), findings)

    kernels = [
        part(part(notebook, "metadata"), "kernelspec").get("name") for notebook in (submitted, release)
    ]
    if all(kernels) and kernels[0] != kernels[1]:
        findings.add(wordings.OTHER_KERNEL)
    album = Album()
    # Pictures in answers are marked, so they get their room before any demonstration's.
    cells = [_cell(piece, cell_id, album) for piece, cell_id in zip(pieces, _ids(pieces), strict=True)]
    for piece, cell in zip(pieces, cells, strict=True):
        if piece.is_code and piece.is_skipped:
            cell["outputs"] = from_dict(album.outputs(piece.cell))
        elif not piece.is_code and not piece.is_untouched:
            lost = part(piece.cell, "attachments").keys() - part(cell, "attachments").keys()
            if any(f"attachment:{name}" in piece.text for name in lost):
                findings.add(wordings.PICTURE_LEFT_OUT, piece.slot or piece)
    metadata = from_dict(part(release, "metadata"))
    return Repaired(
        NotebookNode(nbformat=4, nbformat_minor=5, metadata=metadata, cells=cells), findings.notes()
    )


def _ids(pieces: Sequence[Piece]) -> Iterator[str]:
    """The release's own ids, and numbered ones for the student's cells and where the release has none."""
    released = [piece.slot.cell.get("id", "") if piece.slot else "" for piece in pieces]
    unused = {cell_id for cell_id in released if _VALID_ID.fullmatch(cell_id)}
    added = (name for number in count(1) if (name := f"added-{number}") not in released)
    for piece, cell_id in zip(pieces, released, strict=True):
        if cell_id in unused:
            unused.remove(cell_id)
            yield cell_id
        elif piece.slot and f"given-{piece.slot.index}" not in released:
            yield f"given-{piece.slot.index}"
        else:
            yield next(added)


def _cell(piece: Piece, cell_id: str, album: Album) -> NotebookNode:
    metadata = piece.slot.cell["metadata"] if piece.slot else from_dict({"grader": {"added": True}})
    cell = {"cell_type": piece.kind, "id": cell_id, "metadata": metadata, "source": piece.text}
    if piece.is_code:
        return NotebookNode(cell, execution_count=None, outputs=[])
    given = part(piece.slot.cell, "attachments") if piece.slot else {}
    if attachments := given if piece.is_untouched else album.attachments(piece.cell) | given:
        cell["attachments"] = from_dict(attachments)
    return NotebookNode(cell)
