"""Settles on one text for each answer. What loses stays in the notebook as the student's own cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from grader.notebook import wordings
from grader.notebook.cells import DEFINITION
from grader.notebook.reading import part
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.functions import is_real
from grader.notebook.repair.matching import place_of
from grader.notebook.repair.pieces import (
    Piece,
    Slot,
    claims,
    expected_names,
    in_order,
    resemblance,
    substituted,
)
from grader.notebook.repair.statements import Statement, bound_by, code_lines, joined, parses, statements

_MAX_COMPARED = 20

Changes = Mapping[Piece, Sequence[Piece]]


def settle_answers(pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    """Afterwards no answer has more than one piece."""
    answers = [slot for slot in slots if slot.is_answer]
    # Sure finds come first, so that a guess for one answer cannot take the cell of another.
    for find in (_after_prompt, _elsewhere):
        claimed = claims(pieces)
        for slot in answers:
            if not any(piece.is_response for piece in claimed.get(slot, ())):
                pieces = substituted(pieces, find(slot, pieces, slots, findings))
    claimed = claims(pieces)
    changes: dict[Piece, Sequence[Piece]] = {}
    for slot in answers:
        if slot not in claimed:
            findings.add(wordings.LOST if _may_be_among(slot, pieces) else wordings.NO_ANSWER, slot)
        elif any(is_real(statement, slot) for piece in claimed[slot] for statement in piece.statements):
            changes.update(_settle_functions(slot, claimed[slot], findings))
        else:
            if slot.kind != "code" and not any(piece.is_response for piece in claimed[slot]):
                _doubt_blank(slot, pieces, slots, findings)
            changes.update(_settle_text(slot, claimed[slot], slots, findings))
    return substituted(pieces, changes)


def _after_prompt(slot: Slot, pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> Changes:
    """The answer that stands, unmarked, between its question and the next given cell."""
    steady = in_order(pieces)
    claimed = claims(pieces)
    run: dict[Piece, None] = {}
    following = False
    for piece in pieces:
        if piece.slot and piece.slot.index in (slot.index - 1, slot.index):
            following = True
        elif piece.slot is None or _is_rewritten_copy(piece, claimed[piece.slot]):
            run.update({piece: None} if following else {})
        elif not piece.is_code:
            following = False
        elif piece in steady and (slot.kind == "code" or slot in claimed or any(not p.is_code for p in run)):
            following = False  # but code between a question and its only possible answer was moved there
    found = [piece for piece in run if _could_answer(piece, slot, slots)]
    if slot.kind == "code":
        names = expected_names(slot, slots)
        binding = [piece for piece in found if _provides(piece, names, slot)]
        found = binding[-1:] if names else found[:1]
    else:
        found = [piece for piece in found if not piece.is_code] or found
    if found:
        findings.add(wordings.FOUND_BY_PLACE, slot)
    return {piece: [replace(piece, slot=slot, kind=slot.kind, marked=False)] for piece in found}


def _elsewhere(slot: Slot, pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> Changes:
    """The answer that has neither a mark nor its question above it."""
    has_cell = any(piece.slot is slot for piece in pieces)
    has_stub = any(piece.slot is slot and piece.text.strip() for piece in pieces)
    names = expected_names(slot, slots) if slot.kind == "code" else frozenset()
    own = [piece for piece in pieces if piece.slot is None and _could_answer(piece, slot, slots)]
    # With the stub standing, only a definition is an answer: a mere assignment elsewhere is scratch work.
    found = [
        piece
        for piece in own
        if any(statement.defines in names for statement in piece.statements)
        or (not has_stub and _provides(piece, names, slot))
    ]
    if found:
        findings.add(wordings.FOUND_BY_NAME if len(found) == 1 else wordings.GUESSED, slot)
    elif not has_cell and not names:
        found = [piece for piece in place_of(slot, pieces, in_order(pieces)) if piece in own][:1]
        if found:
            findings.add(wordings.GUESSED, slot)
    return {piece: [replace(piece, slot=slot, kind=slot.kind)] for piece in found[-1:]}


def _is_rewritten_copy(piece: Piece, fellows: Sequence[Piece]) -> bool:
    """A cell that was copied from one answer and rewritten as another still has the first one's mark."""
    if piece.slot is None or not piece.slot.is_answer or piece.slot.functions or not piece.is_response:
        return False
    others = [other for other in fellows if other is not piece and other.is_response]
    return bool(others) and all(other.text != piece.text for other in others)


def _could_answer(piece: Piece, slot: Slot, slots: Sequence[Slot]) -> bool:
    text = piece.text.strip()
    if piece.is_withdrawn and not any(found.defines in slot.functions for found in piece.statements):
        return False
    if len(text) > 40 and any(text in other.text for other in slots):
        return False  # a stray part of the teacher's text
    if slot.kind == "code":
        return piece.is_code or (parses(text) and bool(bound_by(text) & expected_names(slot, slots)))
    if not piece.is_code:
        return all(other.functions.isdisjoint(DEFINITION.findall(text)) for other in slots)
    # Prose in a code cell is a comment, a string or a syntax error.
    prose = (
        not parses(text)
        and re.search(r"\w+ \w+ \w+|^\$", text)
        and not any(s.binds for s in piece.statements)
    )
    return bool(prose) or not code_lines(text) or text.startswith(('"""', "'''"))


def _provides(piece: Piece, names: frozenset[str], slot: Slot) -> bool:
    return any(
        statement.binds & names and (slot.functions or not statement.is_import)
        for statement in statements(piece.text)
    )


def _may_be_among(slot: Slot, pieces: Sequence[Piece]) -> bool:
    if slot.functions:
        pattern = re.compile(rf"\b(def|class) +({'|'.join(slot.functions)})\b")
        return any(pattern.search(piece.text) for piece in pieces if not piece.is_untouched)
    return any(
        piece.is_response and piece.is_code == (slot.kind == "code")
        for piece in pieces
        if piece.slot is None
        or (abs(piece.slot.index - slot.index) == 1 and not _is_reworded(piece, piece.slot))
    )


def _is_reworded(piece: Piece, slot: Slot) -> bool:
    """Whether it is the teacher's prose in other words, with none added."""
    return (
        not piece.is_code
        and len(piece.text.split()) <= len(slot.text.split())
        and resemblance(piece.text, slot.text) >= 0.8
    )


def _doubt_blank(slot: Slot, pieces: Sequence[Piece], slots: Sequence[Slot], findings: RepairLog) -> None:
    """A blank written answer gets 0 unseen. So prose of the student's near it, or at the end, is suspect."""
    graded = [other.index for other in slots if other.role in ("answer", "test") and other is not slot]
    start = max((index for index in graded if index < slot.index), default=0)  # Not the banner.
    end = min((index for index in graded if index > slot.index), default=len(slots))
    reached = -1
    for piece in pieces:
        if piece.slot:
            reached = piece.slot.index
            continue
        is_near = start <= reached < end or reached == len(slots) - 1
        # In an earlier release it may be the teacher's prose.
        is_theirs = piece.cell and not piece.is_code and wordings.OLDER_RELEASE not in findings
        if is_near and is_theirs and _could_answer(piece, slot, slots):
            findings.add(wordings.LOST, slot)


def _settle_functions(slot: Slot, pieces: Sequence[Piece], findings: RepairLog) -> Changes:
    winners = {name: _winner(name, slot, pieces, findings) for name in slot.functions}
    holders = [piece for piece in pieces if piece in winners.values()]
    kept = {
        piece: [statement for statement in piece.statements if _stays(statement, piece, slot, winners)]
        for piece in holders
    }
    chosen = [statement for piece in holders for statement in kept[piece]]
    whole = len(holders) == 1 and len(chosen) == len(holders[0].statements)
    answer = holders[-1] if whole else replace(holders[-1], text="\n\n\n".join(map(joined, kept.values())))
    # The function has existed since its first version ran, so the cells after that one may rely on it.
    first = next(piece for piece in pieces if any(is_real(statement, slot) for statement in piece.statements))
    if first.position != answer.position:
        answer = replace(answer, position=first.position)
    if not all(piece.marked for piece in holders):
        findings.add(wordings.FOUND_BY_NAME, slot)
    elif len(pieces) > 1 or not whole:
        findings.add(wordings.REPEATED, slot)

    changes = {}
    for piece in pieces:
        rest = [statement for statement in piece.statements if statement not in kept.get(piece, ())]
        changes[piece] = _leftovers(piece, slot, rest, chosen) + ([answer] if piece is holders[-1] else [])
    return changes


def _winner(name: str, slot: Slot, pieces: Sequence[Piece], findings: RepairLog) -> Piece | None:
    defining = {
        piece: statement for piece in pieces for statement in piece.statements if statement.defines == name
    }
    real = {
        p: statement
        for p in defining
        for statement in p.statements
        if statement.defines == name and is_real(statement, slot)
    }
    if len(real) <= 1:
        return next(iter(real or defining), None)
    last = list(real)[-1]
    # A cell with a syntax error never ran, so the learner saw the results of another.
    best = ([piece for piece in real if parses(piece.text)] or [last])[-1]
    if len({version.key for version in real.values()}) > 1:
        findings.add(wordings.TWO_VERSIONS if best is last else wordings.LATER_BROKEN, slot)
        return best
    findings.add(wordings.REPEATED, slot)
    return next((piece for piece in real if piece.marked and parses(piece.text)), best)


def _stays(statement: Statement, piece: Piece, slot: Slot, winners: Mapping[str, Piece | None]) -> bool:
    if statement.defines not in slot.functions:
        return True
    if winners[statement.defines] is not piece:
        return False
    # A stub left below the answer, in the same cell, would undo it.
    above = piece.statements[: piece.statements.index(statement)]
    undoes = any(other.defines == statement.defines and is_real(other, slot) for other in above)
    return not undoes or is_real(statement, slot)


def _leftovers(
    piece: Piece, slot: Slot, rest: Sequence[Statement], chosen: Sequence[Statement]
) -> list[Piece]:
    """Of a cell that lost: its helpers still run, and its version of the function is kept to be read."""
    if not piece.is_code:
        return [piece.as_own(piece.text)]
    stub = statements(slot.text)
    known = {statement.text.strip() for statement in (*chosen, *stub)}
    bound = frozenset().union(*(statement.binds for statement in chosen))
    rivals = [
        statement
        for statement in rest
        if statement.defines in slot.functions and statement.text.strip() not in known
    ]
    helpers = [
        statement
        for statement in rest
        if statement.defines not in slot.functions
        and not (statement.text.strip() in known and statement.binds <= bound and not statement.is_import)
    ]
    if all(statement.text.strip() in known for statement in helpers) and all(
        statement.binds <= bound for statement in helpers
    ):
        helpers = []
    return piece.as_own(joined(helpers)).unless_empty() + piece.set_aside(joined(rivals), slot)


def _settle_text(slot: Slot, pieces: Sequence[Piece], slots: Sequence[Slot], findings: RepairLog) -> Changes:
    """For a written answer, or code with no function to go by: every different part, in order."""
    parts = list({piece.text.strip(): piece for piece in pieces if piece.is_response}.values())
    if slot.kind != "code" and len(parts) <= _MAX_COMPARED:
        # A copy that the student then wrote on contains its original.
        parts = [one for one in parts if not any(one.text.strip() in p.text for p in parts if p is not one)]
    if slot.functions:
        parts = [piece for piece in parts if not _is_only_a_stub(piece)] or parts[-1:]
    changes: dict[Piece, list[Piece]] = {piece: [] for piece in pieces}
    if len(pieces) > 1 and all(piece.marked for piece in pieces):
        findings.add(wordings.REPEATED, slot)
    if any(piece.kind != slot.kind for piece in parts):
        findings.add(wordings.RETYPED, slot)
    if slot.kind == "code" and len(parts) > 1 and _are_versions(parts, expected_names(slot, slots)):
        findings.add(wordings.TWO_VERSIONS, slot)
        changes.update({piece: [piece.as_own(piece.text)] for piece in parts[:-1]})
        parts = parts[-1:]
    home = parts[-1] if parts else pieces[0]
    changes[home] = [_as_one(parts, slot) if parts else replace(home, kind=slot.kind, text=slot.text)]
    return changes


def _is_only_a_stub(piece: Piece) -> bool:
    return piece.is_code and all(
        statement.is_placeholder or not code_lines(statement.text) for statement in piece.statements
    )


def _are_versions(parts: Sequence[Piece], names: frozenset[str]) -> bool:
    return len(parts) > _MAX_COMPARED or any(
        names & bound_by(one.text) & bound_by(other.text) or resemblance(one.text, other.text) >= 0.8
        for one, other in combinations(parts, 2)
    )


def _as_one(parts: Sequence[Piece], slot: Slot) -> Piece:
    texts = []
    attachments: dict[str, object] = {}
    for number, piece in enumerate(parts):
        text = piece.text
        for name, image in part(piece.cell, "attachments").items():
            # Every pasted picture is called image.png.
            unique = f"{number}-{name}" if attachments.get(name, image) != image else name
            attachments[unique] = image
            text = text.replace(f"attachment:{name}", f"attachment:{unique}")
        texts.append(text)
    return replace(parts[-1], kind=slot.kind, text="\n\n".join(texts), cell={"attachments": attachments})
