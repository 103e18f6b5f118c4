"""Puts the pieces in the release's order, with the student's own where their code can run."""

from collections.abc import Sequence

from grader.notebook import wordings
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, in_order
from grader.notebook.repair.statements import bound_by


def arrange(pieces: Sequence[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    """One piece for each slot, restored from the release if need be, and the student's own among them."""
    filled = {piece.slot: piece for piece in pieces if piece.slot}
    steady = in_order(pieces)
    if len(steady) < len(filled) and any(
        (p.marked or p.is_given) and not slot.is_only_shown for slot, p in filled.items() if p not in steady
    ):
        findings.add(wordings.REORDERED)
    own_after: dict[int, list[Piece]] = {}
    continued = _continuations(pieces) if len(steady) < len(filled) else {}
    reached = -1
    for piece in pieces:
        if piece.slot is None and not any(piece in prose for prose in continued.values()):
            own_after.setdefault(reached, []).append(piece)
        elif piece.slot and piece in steady:
            reached = piece.slot.index

    cells: list[Piece] = []
    waiting = own_after.get(-1, [])
    for slot in slots:
        piece = filled.get(slot) or Piece(slot.kind, slot.text, -1, slot)
        if slot not in filled and not (slot.is_answer or slot.is_only_shown) and slot.text.strip():
            findings.add(wordings.RESTORED, slot)
        # Given cells that come back go first, so that they do not undo what the student's cells set up.
        if piece in steady or slot.role == "test" or (slot.is_answer and slot in filled):
            cells += waiting
            waiting = []
        cells += [piece, *continued.get(piece, ())]
        waiting = waiting + own_after.get(slot.index, [])
    cells += waiting
    return _sink(cells) if len(steady) < len(slots) else cells


def _continuations(pieces: Sequence[Piece]) -> dict[Piece, list[Piece]]:
    """The prose that the student added right below each written answer. It goes where the answer goes."""
    continued: dict[Piece, list[Piece]] = {}
    answer = None
    for piece in pieces:
        if piece.slot or piece.is_code:
            answer = piece if piece.slot and piece.slot.is_answer and not piece.is_code else None
        elif answer:
            continued.setdefault(answer, []).append(piece)
    return continued


def _sink(cells: list[Piece]) -> list[Piece]:
    """Hold back each of the student's cells until the cells that it needs, and that it followed, have run."""
    first_binder: dict[str, Piece] = {}
    for cell in cells:
        for name in bound_by(cell.text) if cell.is_code else ():
            first_binder.setdefault(name, cell)
    placed: dict[Piece, None] = {}
    held: dict[Piece, set[Piece]] = {}
    for cell in cells:
        needs = (
            [name for statement in cell.statements for name in statement.needs_at_once]
            if cell.slot is None
            else []
        )
        binders = {first_binder[name] for name in needs if name in first_binder}
        held[cell] = {binder for binder in binders if binder.position < cell.position}
        for piece, awaited in list(held.items()) * 2:
            if piece in held and awaited <= placed.keys():
                placed[piece] = None
                del held[piece]
    return [*placed, *held]
