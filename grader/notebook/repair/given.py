"""Settles the teacher's cells: locked ones are the release's, and what a student added to them moves out."""

from collections.abc import Sequence
from dataclasses import replace

from grader.notebook import wordings
from grader.notebook.cells import checked_name
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, claims, in_order, resemblance, substituted
from grader.notebook.repair.statements import Statement, joined, same_code, statements


def settle_given(pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    calls = [statements(slot.text)[0] for slot in slots if slot.role == "test" and checked_name(slot.text)]
    settled = [part for piece in _drop_copies(pieces, findings) for part in _settle(piece, findings)]
    return [kept for piece in settled for kept in _without_calls(piece, calls)]


def _drop_copies(pieces: list[Piece], findings: RepairLog) -> list[Piece]:
    """Afterwards no given cell has more than one piece."""
    repeated = {s: found for s, found in claims(pieces).items() if len(found) > 1 and not s.is_answer}
    steady = in_order(pieces) if repeated else set()
    changes: dict[Piece, list[Piece]] = {}
    for slot, found in repeated.items():
        original = max(found, key=lambda piece: (piece in steady, piece.kind == slot.kind, piece.marked))
        for piece in found:
            if piece is original:
                continue
            if piece.marked:
                findings.add(wordings.REPEATED, slot)
            if slot.role == "test":
                changes[piece] = [part for part in _split_locked(piece, slot) if part.slot is None]
            else:
                # Given code that was copied further down, say to reset a model, has an effect there.
                reruns = piece.is_code and slot.role != "demo" and piece.position > original.position + 1
                changes[piece] = [piece.as_own(piece.text)] if piece.is_response or reruns else []
    return substituted(pieces, changes)


def _settle(piece: Piece, findings: RepairLog) -> list[Piece]:
    slot = piece.slot
    if slot is None or slot.is_answer:
        return [piece]
    if (piece.kind, piece.text) == (slot.kind, slot.text):
        return [piece]
    original = replace(piece, kind=slot.kind, text=slot.text)
    if piece.kind != slot.kind:
        findings.add(wordings.RETYPED, slot)
    if piece.is_untouched:
        return [original]
    if slot.role in ("test", "locked"):
        findings.add(wordings.GIVEN_EDITED, slot)
        return _split_locked(piece, slot)
    if piece.kind != slot.kind:
        return [original, piece.as_own(piece.text)]
    # Unlocked cells have no checksum. In a notebook known to be old, other prose or another demonstration
    # is more likely the teacher's than the student's.
    if wordings.OLDER_RELEASE in findings and (slot.role == "demo" or not piece.is_code):
        return _split_locked(piece, slot)
    return [piece]


def _split_locked(piece: Piece, slot: Slot) -> list[Piece]:
    original = Piece(slot.kind, slot.text, piece.position, slot)
    given_lines = {line.strip() for line in slot.text.split("\n")} | {""}

    def new_lines(text: str) -> list[str]:
        return [line for line in text.split("\n") if line.strip() not in given_lines]

    if slot.kind != "code":
        added = "\n".join(new_lines(piece.text))
        return [original, *replace(piece.as_own(added), kind="markdown").unless_empty()]

    given, found = statements(slot.text), statements(piece.text)
    given_keys, found_keys = {statement.key for statement in given}, {statement.key for statement in found}
    gone = [statement for statement in given if statement.key not in found_keys]
    at = [n for n, statement in enumerate(found) if statement.key in given_keys]
    before: list[Statement] = []
    after: list[Statement] = []
    aside: list[Statement] = []
    for n, statement in enumerate(found):
        if statement.key in given_keys or not _is_addition(statement, slot, gone):
            if new_lines(statement.text):
                aside.append(statement)
        elif slot.role == "test":
            # A helper has to precede the test; a variable may depend on the test's own.
            depends = any(statement.needs_at_once & other.binds for other in given)
            (after if depends else before).append(statement)
        else:
            (before if at and n < at[0] else after).append(statement)
    own = replace(piece, kind="code", cell={})
    return [
        *own.as_own(joined(before)).unless_empty(),
        original,
        *own.as_own(joined(after)).unless_empty(),
        *own.set_aside(joined(aside), slot),
    ]


def _is_addition(statement: Statement, slot: Slot, gone: Sequence[Statement]) -> bool:
    """True for a line of the student's own, false for their version of one of the teacher's."""
    if statement.is_import:
        return True
    if not statement.nodes:
        return False
    if slot.role == "test":
        given = statements(slot.text)
        calls_test = len(given) == 1 and given[0].is_call and given[0].needs & statement.needs
        if not statement.is_setup or (calls_test and not statement.defines):
            return False
    return not any(
        other.binds & statement.binds or resemblance(other.text, statement.text) >= 0.6 for other in gone
    )


def _without_calls(piece: Piece, calls: Sequence[Statement]) -> list[Piece]:
    """Take copies of checks, such as check("ridge"), out of the student's code."""
    if piece.is_untouched or not any(statement.is_call for statement in piece.statements):
        return [piece]
    kept = [
        statement for statement in piece.statements if not any(_is_copy(statement, call) for call in calls)
    ]
    if len(kept) == len(piece.statements):
        return [piece]
    return [replace(piece, text=joined(kept))] if kept or piece.slot else []


def _is_copy(statement: Statement, call: Statement) -> bool:
    return statement.is_call and "#" not in statement.text and same_code(statement.text, call.text)
