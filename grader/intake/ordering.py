"""Puts the pieces in the release's order, with the student's own where their code can run."""

from collections.abc import Sequence
from dataclasses import replace

from grader.intake.findings import Finding, Findings
from grader.intake.pieces import Piece, Slot, in_order, substituted
from grader.intake.statements import Statement, bound_by, joined, same_code

Source = tuple[Piece, Statement]


def arrange(pieces: Sequence[Piece], slots: Sequence[Slot], findings: Findings) -> list[Piece]:
    """One piece for each slot, restored from the release if need be, and the student's own among them."""
    filled = {piece.slot: piece for piece in pieces if piece.slot}
    steady = in_order(pieces)
    if len(steady) < len(filled) and any(p.marked or p.is_given for p in filled.values() if p not in steady):
        findings.add(Finding.REORDERED)
    own_after: dict[int, list[Piece]] = {}
    reached = -1
    for piece in pieces:
        if piece.slot is None:
            own_after.setdefault(reached, []).append(piece)
        elif piece in steady:
            reached = piece.slot.index

    cells: list[Piece] = []
    waiting = own_after.get(-1, [])
    for slot in slots:
        piece = filled.get(slot) or Piece(slot.kind, slot.text, -1, slot)
        if slot not in filled and not slot.is_answer:
            findings.add(Finding.RESTORED, slot)
        # Given cells that come back go first, so that they do not undo what the student's cells set up.
        if piece in steady or slot.role == "test" or (slot.is_answer and slot in filled):
            cells += waiting
            waiting = []
        cells.append(piece)
        waiting = waiting + own_after.get(slot.index, [])
    cells += waiting
    if len(steady) < len(slots):
        cells = _sink(cells)
    for answer in [cell for cell in cells if cell.slot and cell.slot.is_answer and cell.is_code]:
        if answer.is_response:
            cells = _hoist(answer, cells, findings)
    return cells


def is_skipped(piece: Piece) -> bool:
    """Whether it is a demonstration with its code unchanged, which grading does not run."""
    return piece.slot is not None and piece.slot.role == "demo" and same_code(piece.text, piece.slot.text)


def _sink(cells: list[Piece]) -> list[Piece]:
    """Hold back each of the student's cells until the cells that it needs, and that it followed, have run."""
    first_binder: dict[str, Piece] = {}
    for cell in cells:
        for name in bound_by(cell.text) if cell.is_code else ():
            first_binder.setdefault(name, cell)
    placed: dict[Piece, None] = {}
    held: dict[Piece, set[Piece]] = {}
    for cell in cells:
        needs = [name for each in cell.statements for name in each.needs_at_once] if cell.slot is None else []
        binders = {first_binder[name] for name in needs if name in first_binder}
        held[cell] = {binder for binder in binders if binder.position < cell.position}
        for piece, awaited in list(held.items()) * 2:
            if piece in held and awaited <= placed.keys():
                placed[piece] = None
                del held[piece]
    return [*placed, *held]


def _hoist(answer: Piece, cells: list[Piece], findings: Findings) -> list[Piece]:
    """Bring in front of an answer the helpers that would otherwise not have run when it is tested."""
    here = cells.index(answer)
    tests = (n for n in range(here, len(cells)) if (slot := cells[n].slot) and slot.role == "test")
    tested = next(tests, len(cells))
    before, by_test, spare = _sources(answer, cells, here, tested)
    if not spare:
        return cells
    fetched: dict[Statement, Piece] = {}
    seen: set[tuple[str, bool]] = set()

    def provide(statement: Statement, early: bool) -> None:
        for name in sorted(statement.needs):
            at_once = early and name in statement.needs_at_once
            if (name, at_once) in seen or len(seen) > 200:
                continue
            seen.add((name, at_once))
            if source := (before if at_once else by_test).get(name):
                if not source[0].is_untouched and source[1].defines:
                    provide(source[1], early=False)
            elif (source := spare.get(name)) and _can_run(source[1], before, spare):
                provide(source[1], early=True)
                fetched[source[1]] = source[0]

    for statement in answer.statements:
        provide(statement, early=True)
    if not fetched:
        return cells
    if not all(map(is_skipped, fetched.values())):
        findings.add(Finding.HELPER_MOVED, answer.slot)
    changes = {
        answer: [Piece("code", "\n\n".join(joined([each]) for each in fetched), answer.position), answer]
    }
    for origin in {piece for piece in fetched.values() if piece.slot is None}:
        rest = joined(each for each in origin.statements if fetched.get(each) is not origin)
        changes[origin] = [replace(origin, text=rest)] if rest.strip() else []
    return substituted(cells, changes)


def _sources(answer: Piece, cells: Sequence[Piece], here: int, tested: int) -> list[dict[str, Source]]:
    """Where each name comes from: before the answer, by the time of its test, and failing those."""
    before: dict[str, Source] = {}
    by_test: dict[str, Source] = {}
    spare: dict[str, Source] = {}
    for n, cell in enumerate(cells):
        if not cell.is_code:
            continue
        skipped = is_skipped(cell)
        # A later cell of the release counts only if the student had it above this answer.
        had_run = 0 <= cell.position < answer.position or (skipped and n < here)
        runs_in_time = n < tested and not skipped
        is_spare = (cell.slot is None or had_run) and (skipped or n > here)
        for statement in cell.statements if runs_in_time or is_spare else ():
            for name in statement.binds:
                if runs_in_time:
                    by_test[name] = cell, statement
                if runs_in_time and n <= here:
                    before[name] = cell, statement
                if is_spare and statement.is_setup and (had_run or name not in spare):
                    spare[name] = cell, statement
    return [before, by_test, {name: source for name, source in spare.items() if name not in before}]


def _can_run(statement: Statement, before: dict[str, Source], spare: dict[str, Source]) -> bool:
    return all(name in before or name in spare for name in statement.needs_at_once)
