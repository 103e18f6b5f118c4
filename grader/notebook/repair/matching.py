"""Which of the release's cells each submitted cell is: by grade id, text, cell id, and then by likeness."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.notebook import wordings
from grader.notebook.cells import DEFINITION, grade_id_of, grading, is_banner
from grader.notebook.reading import text_of
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, claims, in_order, resemblance, substituted
from grader.notebook.repair.questions import follow_questions, questions_in
from grader.notebook.repair.statements import bound_by, parses

_MAX_COMPARED = 50
_STUB = re.compile("NotImplementedError|YOUR (CODE|ANSWER) HERE")


def identify(cells: Sequence[Mapping[str, Any]], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    by_grade_id = {slot.grade_id: slot for slot in slots if slot.grade_id}
    by_cell_id = {slot.cell["id"]: slot for slot in slots if slot.cell.get("id")}
    by_text: dict[str, list[Slot]] = {}
    for slot in slots:
        by_text.setdefault(slot.text.strip(), []).append(slot)
    by_text.pop("", None)

    pieces: list[Piece] = []
    reached = -1
    followed = follow_questions(cells, slots, findings)
    texts = {cell["source"].strip() for cell in cells}
    reworded = [slot for slot in questions_in(slots).values() if slot.text.strip() not in texts]
    for position, cell in enumerate(cells):
        text, metadata = cell["source"], cell["metadata"]
        graded = by_grade_id.get(grade_id_of(cell))
        # Colab keeps a cell's id in its metadata.
        same_id = by_cell_id.get(text_of(cell.get("id"))) or by_cell_id.get(text_of(metadata.get("id")))
        twins = by_text.get(text.strip(), [])
        if position in followed and (graded := followed[position]) is None:
            if cell["cell_type"] == "code" and not is_as_released(cell):  # Other answers may call it.
                pieces.append(Piece("code", text, position, cell=cell, is_withdrawn=True))
            continue
        found = graded or (_next_of(twins, reached) if twins and same_id not in twins else same_id)
        if not found and cell["cell_type"] != "code":
            found = _most_like(text, reworded)
        if position == 0 and not found and is_banner(cell):
            continue
        piece = Piece(
            cell["cell_type"], text, position, found, found is (graded or same_id) is not None, cell
        )
        if not piece.is_untouched and is_as_released(cell):
            findings.add(wordings.OLDER_RELEASE)
            if found is None:
                continue
            piece = replace(piece, kind=found.kind, text=found.text)
        if pieces and _repeats(piece, pieces[-1]):
            if found:
                findings.add(wordings.REPEATED, found)
        elif found or text.strip():
            pieces.append(piece)
            reached = found.index if found else reached
    return pieces


def match_edited(pieces: list[Piece], slots: Sequence[Slot]) -> list[Piece]:
    """Give each missing given cell the unmarked cell in its place that is most like it."""
    claimed = claims(pieces)
    missing = [slot for slot in slots if slot not in claimed and not slot.is_answer]
    steady = in_order(pieces) if missing else set()
    changes: dict[Piece, list[Piece]] = {}
    for slot in missing:
        free = [
            p
            for p in place_of(slot, pieces, steady)
            if not p.slot and p.kind == slot.kind and p not in changes
        ]
        scores = {piece: _likeness(piece, slot) for piece in free[:_MAX_COMPARED]}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= 0.6:
            changes[best] = [replace(best, slot=slot)]
    return substituted(pieces, changes)


def place_of(slot: Slot, pieces: Sequence[Piece], steady: set[Piece]) -> list[Piece]:
    """The pieces that stand where the slot belongs: between its nearest neighbours that were not moved."""
    between: list[Piece] = []
    for piece in pieces:
        if piece.slot is None or piece.slot is slot or piece not in steady:
            between.append(piece)
        elif piece.slot.index < slot.index:
            between = []
        else:
            break
    return between


def _most_like(text: str, questions: Sequence[Slot]) -> Slot | None:
    likeness = {slot: resemblance(text, slot.text) for slot in questions}
    return max((slot for slot in questions if likeness[slot] >= 0.8), key=likeness.__getitem__, default=None)


def _next_of(twins: Sequence[Slot], reached: int) -> Slot:
    """Of cells with one text, such as the stubs of written answers, the next from here."""
    return next((slot for slot in twins if slot.index > reached), twins[-1])


def _repeats(piece: Piece, previous: Piece) -> bool:
    if piece.text != previous.text or piece.kind != previous.kind:
        return False
    if piece.slot is None:
        # Scratch code such as `step += 1` may be there twice on purpose.
        return not piece.is_code or not parses(piece.text) or bool(DEFINITION.search(piece.text))
    return piece.slot is previous.slot and piece.marked


def is_as_released(cell: Mapping[str, Any]) -> bool:
    """Whether the cell still has the checksum that nbgrader (`compute_checksum`) gave it in some release."""
    role = grading(cell)
    grade, solution = role.get("grade", False), role.get("solution", False)
    if solution and not _STUB.search(cell["source"]):
        return False  # whatever the checksum says, it may be an answer
    locked = False if solution else bool(grade) or role.get("locked", False)
    try:
        points = float(role["points"]) if grade else ""
        fields = cell["source"], cell["cell_type"], grade, solution, locked, role["grade_id"], points
        digest = hashlib.md5("".join(map(str, fields)).encode(), usedforsecurity=False)
    except (KeyError, TypeError, ValueError, OverflowError):
        return False
    return digest.hexdigest() == role.get("checksum")


def _likeness(piece: Piece, slot: Slot) -> float:
    if piece.is_code and slot.role != "test" and bound_by(piece.text) == bound_by(slot.text) != frozenset():
        return 1
    return resemblance(piece.text, slot.text)
