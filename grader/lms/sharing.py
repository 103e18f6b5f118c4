"""Where an LMS gives one member's grade to the whole group, a row of the file reaches other students too."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.lms.lines import Line
from grader.lms.placing import cells_in
from grader.lms.sheets import Cells, Item, Sheet
from grader.lms.systems import SYSTEMS
from grader.messages import tr


def unequal_members(lines: Sequence[Line], cells: Cells, lms: str) -> dict[int | None, str]:
    """The rows of a group whose members have different grades here, or some have none.

    A grade that was entered by hand for one member would be lost with a row for another, too.
    """
    why = tr(
        "Members of their group have different grades, and {lms} gives a group one. Set the assignment "
        "there to grade each student individually, and then replace these grades.",
        lms=lms,
    )
    return {
        line.row: why
        for members in _groups(lines, cells)
        for line in members
        if line.ours is not None
        if len({member.ours for member in members}) > 1
        or (line.outcome == "written" and any(member.outcome == "edited" for member in members))
    }


def in_one_file(sheet: Sheet, columns: Mapping[Item, Sequence[Line]]) -> dict[Item, Sequence[Line]]:
    """A row has a cell in each column, so it posts old grades again. A column where that harms must wait."""
    lms = SYSTEMS[sheet.lms]
    harmful = {item: _not_to_repeat(lines, cells_in(sheet, item)) for item, lines in columns.items()}
    rows: set[int | None] = set()
    barred: set[int | None] = set()
    found = dict(columns)
    for item, lines in columns.items() if lms.SHARES_GRADES else ():
        own = {line.row for line in lines if line.is_in_file}
        if own and (rows | own) & (barred | harmful[item]):
            found[item] = [_for_its_own_file(line, lms.TITLE) for line in lines]
        elif own:
            rows, barred = rows | own, barred | harmful[item]
    return found


def _not_to_repeat(lines: Sequence[Line], cells: Cells) -> set[int | None]:
    """The rows whose old cell would replace a groupmate's, or would lose points for lateness once more."""
    shared = {
        line.row
        for members in _groups(lines, cells)
        if len({cells[line.row] for line in members}) > 1 or any(line.is_in_file for line in members)
        for line in members
    }
    late = {
        line.row
        for line in lines
        if line.row in cells and cells[line.row].kind == "grade" and line.entry.grade
        if any(hand_in.late for hand_in in line.entry.grade.hand_ins)
    }
    return (shared | late) - {line.row for line in lines if line.is_in_file}


def _for_its_own_file(line: Line, lms: str) -> Line:
    if not line.is_in_file:
        return line
    why = tr(
        "In one file with the other assignments, {lms} could change grades that should stay. Export this "
        "one alone, with --assignment {name}.",
        lms=lms,
        name=line.entry.assignment,
    )
    return replace(line, outcome="withheld", why=why, ours=None)


def _groups(lines: Sequence[Line], cells: Cells) -> Collection[Sequence[Line]]:
    groups = defaultdict(list)
    for line in lines:
        if line.row is not None and line.entry.group and cells[line.row].kind != "excused":
            groups[line.entry.group].append(line)
    return groups.values()
