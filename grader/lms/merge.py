"""An export is a merge of three things: our grade, what we exported before, and what the LMS holds now."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.errors import UsageError
from grader.lms import unseen
from grader.lms.entries import Entry, missing
from grader.lms.lines import Choices, Line, line_for
from grader.lms.placing import cells_in, rows_for
from grader.lms.progress import News, news_in
from grader.lms.sharing import unequal_members
from grader.lms.sheets import Cells, Held, Item, Sheet
from grader.lms.spreadsheet import number, read_number
from grader.lms.systems import SYSTEMS, Lms
from grader.messages import tr
from grader.record.terms import Terms

Sent = Mapping[str, Sequence[float]]  # The values that we exported, in order, by student.


def merge(
    sheet: Sheet,
    item: Item,
    terms: Terms,
    entries: Sequence[Entry],
    exported: Sent,
    choices: Choices,
) -> list[Line]:
    """A line for each row of the sheet, and for all work that has no row."""
    lms, scale = SYSTEMS[sheet.lms], _scale(sheet, item, terms, choices.autograded_only)
    most = item.maximum if lms.CAPS_GRADES and item.maximum else float("inf")
    lines = _with_news(sheet, terms, _placed(sheet, terms, entries, choices.autograded_only), choices)
    lines = [
        line if line.ours is None else replace(line, ours=round(min(line.ours * scale, most), 2))
        for line in lines
    ]
    cells = cells_in(sheet, item)
    lines = [
        _against(line, cells[line.row], exported.get(line.entry.person.student, ()), choices, lms.TITLE)
        if line.row in cells
        else line
        for line in lines
    ]
    lines = _unharmed(lines, cells, exported, item.maximum or 0, terms, lms, choices)
    hazards = unequal_members(lines, cells, lms.TITLE) if lms.SHARES_GRADES else {}
    merged, whole = [], 0 if choices.autograded_only else scale * terms.most()
    for line in lines:
        if line.row in hazards and line.outcome in ("written", "edited") and not choices.replaces(line.entry):
            if cells[line.row].equals(line.ours or 0):
                line = replace(line, is_there=True)  # A row would reach the others.
            else:
                line = replace(line, outcome="edited", why=hazards[line.row])
        is_keepable = line.differs and (not line.is_completed or line.entry.person.student in choices.keep)
        if is_keepable and whole and (theirs := read_number(line.theirs)) is not None:
            line = replace(line, share=theirs / whole)
        merged.append(line)
    return merged


def into_new_column(sheet: Sheet, entries: Sequence[Entry], choices: Choices) -> list[Line]:
    """The lines for a sheet that we made up, whose rows are our own people."""
    rows = {person: row for row, person in sheet.people.items()}
    lms, kinds = SYSTEMS[sheet.lms].TITLE, {unseen.NEW_COLUMN}.difference(choices.confirmed)
    why = tr(
        "They are anonymous, or have no id that {lms} imports by. Give its gradebook as the worksheet.",
        lms=lms,
    )
    return [
        Line(entry, "unmatched", why)
        if entry.score is not None and entry.person not in rows
        else _until_confirmed(replace(line_for(entry), row=rows.get(entry.person)), kinds, lms)
        for entry in entries
    ]


def _scale(sheet: Sheet, item: Item, terms: Terms, autograded_only: bool) -> float:
    """The column's points for one of ours. One worth nothing, as for extra credit, takes ours as they are."""
    if item.maximum is None or (sheet.progress and not item.maximum):
        raise UsageError(
            tr(
                "{file} has no maximum grade that can be read for {column!r}. In the LMS, grade it in "
                "points and set its Points Possible, with at most two decimals. Then download it again.",
                file=sheet.table.file,
                column=item.heading,
            )
        )
    whole, part = terms.most(), terms.most(autograded_only)
    if not (item.maximum and part) or number(item.maximum) in (number(whole), number(part)):
        return 1
    if part != whole:
        raise UsageError(
            tr(
                "The tests of {name} are worth {part:g} of its {whole:g} points, and it is not clear which "
                "of the two the {maximum:g} points of {column!r} stand for. Make the column worth {part:g} "
                "or {whole:g}, or mark the written answers and leave out --autograded-only.",
                name=terms.assignment,
                part=part,
                whole=whole,
                maximum=item.maximum,
                column=item.heading,
            )
        )
    return item.maximum / whole


def _placed(sheet: Sheet, terms: Terms, entries: Sequence[Entry], autograded_only: bool) -> list[Line]:
    claims, lines = rows_for(sheet, entries), []
    unplaced = [entry for entry in claims.get(None, ()) if entry.grade]
    for row, person in sheet.people.items():
        claimants = claims.get(row, [])
        own = [entry for entry in claimants if entry.grade] or claimants[:1]
        nobody = missing(person, terms, autograded_only)
        if len(own) == 1:
            line = line_for(own[0])
        elif own:
            why = tr("Several submissions could be theirs. Import a list with both ids as the class list.")
            line = Line(nobody, "unmatched", why, is_known=False)
            unplaced += own
        else:
            line = Line(nobody, "missing", tr("They handed in nothing, or are dropped."), is_known=False)
        lines.append(replace(line, row=row))
    why = tr(
        "No row of the sheet is clearly theirs. Import it, or a list with both ids, as the class list. If "
        "they have left, run `grader drop`."
    )
    return lines + [Line(entry, "unmatched", why) for entry in unplaced]


def _with_news(sheet: Sheet, terms: Terms, lines: Sequence[Line], choices: Choices) -> list[Line]:
    entries = {line.row: line.entry for line in lines if line.row is not None and line.is_known}
    found: dict[int | None, News] = {
        row: news
        for row, news in news_in(sheet, terms, entries)
        if not (news.is_lacking and unseen.NO_FILES in choices.confirmed)
    }

    def checked(line: Line) -> Line:
        if not (news := found.get(line.row)):
            return line
        if line.outcome in ("written", "missing"):
            asked = (unseen.NO_FILES,) if news.is_lacking else ()
            line = replace(line, outcome="withheld", why=news.why, ours=None, unconfirmed=asked)
        return replace(line, news=news.rows)

    return [checked(line) for line in lines]


def _against(line: Line, held: Held, exported: Collection[float], choices: Choices, lms: str) -> Line:
    """A blank, or any value that we once exported, is ours to replace. Anything else was entered by hand."""
    line = replace(line, theirs=held.text, lms=lms)
    if held.kind == "excused":
        return replace(line, outcome="excused", why=tr("Excused in {lms}.", lms=lms), ours=None)
    if line.outcome == "excused":
        return replace(line, why=tr("Excused here; excuse them in {lms} too.", lms=lms))
    is_theirs = bool(held.text) and not any(map(held.equals, exported))
    if line.ours is None:
        is_above_nothing = line.outcome == "missing" and not held.equals(0)
        return replace(
            line, differs=is_theirs and (is_above_nothing or line.entry.person.student in choices.keep)
        )
    if held.equals(line.ours):
        return line
    if held.kind == "locked":
        why = tr("{lms} takes no grade for them. Unlock it there, or give them the assignment.", lms=lms)
        return replace(line, outcome="locked", why=why, differs=is_theirs)
    if is_theirs and not choices.replaces(line.entry):
        why = tr("Their grade was entered in {lms}; ours is {ours}.", lms=lms, ours=number(line.ours))
        return replace(line, outcome="edited", why=why, differs=True)
    return replace(line, is_replacing=is_theirs)


def _unharmed(
    lines: Sequence[Line],
    cells: Cells,
    exported: Sent,
    full: float,
    terms: Terms,
    lms: Lms,
    choices: Choices,
) -> list[Line]:
    """Withholds the grades that a setting of the LMS could change, until the teacher rules it out."""
    column = [
        (cells[one.row], exported.get(one.entry.person.student, ())) for one in lines if one.row in cells
    ]
    is_pass_fail = lms.HIDES_PASS_FAIL and unseen.is_pass_fail(column, full)
    doubted = {
        unseen.POINTS: is_pass_fail is None and choices.is_attended,
        unseen.LATE_POLICY: lms.OFFERS_LATE_POLICY or choices.is_attended,
    }
    kinds = {kind for kind in doubted if doubted[kind] and kind not in choices.remembered}
    kinds |= {unseen.POINTS} if is_pass_fail else set()  # The sheet outranks an earlier answer.

    def harms(line: Line) -> set[str]:
        if not (line.ours and line.entry.grade):
            return set()
        is_harmed = {
            unseen.POINTS: line.ours < full,
            unseen.LATE_POLICY: unseen.may_be_docked(line.entry.grade, terms),
        }
        return {kind for kind in kinds if is_harmed[kind] and kind not in choices.confirmed}

    def checked(line: Line) -> Line:
        line = _until_confirmed(line, harms(line), lms.TITLE)
        sent = exported.get(line.entry.person.student, ())
        is_completed = is_pass_fail and line.row in cells and unseen.is_completed(cells[line.row], sent, full)
        if not is_completed or line.outcome == "written" or unseen.POINTS in choices.confirmed:
            return line
        why = tr(
            "We sent {sent}, and {lms} holds full points, as a Complete/Incomplete column would.",
            sent=number(sent[-1]),
            lms=lms.TITLE,
        )
        why = why if line.outcome == "edited" else f"{why} {line.why}"
        return replace(line, why=why, is_completed=True, unconfirmed=(*line.unconfirmed, unseen.POINTS))

    return [checked(line) for line in lines]


def _until_confirmed(line: Line, kinds: Collection[str], lms: str) -> Line:
    if not kinds or line.outcome != "written":
        return line
    why = tr("It waits until you confirm a setting of {lms}.", lms=lms)
    return replace(line, outcome="withheld", why=why, ours=None, unconfirmed=tuple(sorted(kinds)))
