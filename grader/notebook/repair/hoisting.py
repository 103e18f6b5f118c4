"""Brings in front of an answer the code that it needs and that would not have run in time.

That is a helper further down, or something from a demonstration, which grading skips.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from unicodedata import normalize

from grader.notebook import wordings
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, substituted
from grader.notebook.repair.statements import Statement, bound_by, joined

_MAX_HELPERS = 50
_MAX_NAMES = 200  # followed from one answer, which also bounds the recursion

Source = tuple[Piece, Statement]


@dataclass(frozen=True)
class _Sources:
    """Where each name comes from, as one cell sees it."""

    before: dict[str, Source] = field(default_factory=dict)
    by_test: dict[str, Source] = field(default_factory=dict)  # a function's body runs only when tested
    spare: dict[str, Source] = field(default_factory=dict)  # not in time, but free to be fetched


def hoist_needed(cells: list[Piece], findings: RepairLog) -> list[Piece]:
    if not _anything_is_late(cells):
        return cells
    written = [cell for cell in cells if cell.is_code and cell.is_response and not cell.is_skipped]
    answers = [cell for cell in written if cell.slot and cell.slot.is_answer]
    needed = {
        name
        for cell in written
        for statement in cell.statements
        if statement.defines
        for name in statement.needs
    }
    needed.update(*(statement.needs for cell in answers for statement in cell.statements))
    helpers = [cell for cell in written if cell not in answers and bound_by(cell.text) & needed]
    for cell in answers + helpers[:_MAX_HELPERS]:
        if cell in cells and (fetched := _wanted(cell, cells)):
            if not all(origin.is_skipped for origin in fetched.values()):
                findings.add(wordings.HELPER_MOVED, cell.slot or cell)
            cells = _moved(fetched, cell, cells)
    return cells


def _anything_is_late(cells: Sequence[Piece]) -> bool:
    """Whether the student's code reads a name that some cell binds, but none that has run by then."""
    late = set().union(*(bound_by(cell.text) for cell in cells if cell.is_code))
    for cell in (cell for cell in cells if cell.is_code and not cell.is_skipped):
        late -= bound_by(cell.text)
        # Looking through the text is far quicker than through the tree. Python reads names in this form.
        text = normalize("NFKC", cell.text) if cell.is_response else ""
        if any(name in text for name in late) and any(late & each.needs for each in cell.statements):
            return True
    return False


def _wanted(cell: Piece, cells: Sequence[Piece]) -> dict[Statement, Piece]:
    """The statements to fetch, each after those that it needs, with the cells that they are in."""
    sources = _sources(cell, cells)
    fetched: dict[Statement, Piece] = {}
    seen: set[tuple[str, bool]] = set()

    def provide(statement: Statement, early: bool) -> None:
        for name in sorted(statement.needs):
            at_once = early and name in statement.needs_at_once
            if (name, at_once) in seen or len(seen) > _MAX_NAMES:
                continue
            seen.add((name, at_once))
            if name in (sources.before if at_once else sources.by_test):
                origin, provider = sources.by_test[name]
                if at_once and origin is cell and statement not in cell.statements:
                    provide(provider, early=True)  # what is fetched runs before this cell does
                    fetched[provider] = origin
                elif provider.defines and not origin.is_untouched:
                    provide(provider, early=False)
            elif name in sources.spare:
                origin, provider = sources.spare[name]
                if all(
                    needed in sources.before or needed in sources.spare for needed in provider.needs_at_once
                ):
                    provide(provider, early=True)
                    fetched[provider] = origin

    for statement in cell.statements:
        provide(statement, early=True)
    return fetched


def _sources(user: Piece, cells: Sequence[Piece]) -> _Sources:
    here = cells.index(user)
    tests = (n for n in range(here, len(cells)) if (slot := cells[n].slot) and slot.role == "test")
    tested = next(tests, len(cells))
    is_answer = user.slot is not None and user.slot.is_answer
    sources = _Sources()
    for n, cell in enumerate(cells):
        if not cell.is_code:
            continue
        skipped = cell.is_skipped
        # A later cell of the release is drawn on only if the student had it further up.
        had_run = 0 <= cell.position <= user.position or (skipped and n < here)
        in_time = n < tested and not skipped
        is_spare = had_run if skipped else is_answer and n > here and (had_run or cell.slot is None)
        for statement in cell.statements if in_time or is_spare else ():
            for name in statement.binds:
                if in_time:
                    sources.by_test[name] = cell, statement
                if in_time and n <= here:
                    sources.before[name] = cell, statement
                # A demonstration may go on to change its variable. For that, the whole of it has to run.
                is_whole = statement.is_import or statement.defines if skipped else statement.is_setup
                if is_spare and is_whole and (had_run or name not in sources.spare):
                    sources.spare[name] = cell, statement
    return sources


def _moved(fetched: dict[Statement, Piece], user: Piece, cells: Sequence[Piece]) -> list[Piece]:
    """Statements leave the student's own cells, and are copied from the release's."""
    changes = {
        user: [Piece("code", "\n\n".join(joined([statement]) for statement in fetched), user.position), user]
    }
    for origin in {piece for piece in fetched.values() if piece.slot is None and piece is not user}:
        rest = joined(statement for statement in origin.statements if fetched.get(statement) is not origin)
        changes[origin] = [replace(origin, text=rest)] if rest.strip() else []
    return substituted(cells, changes)
