"""An export is a merge of three things: our grade, what we exported before, and what the LMS holds now."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from grader.errors import UsageError
from grader.lms import unseen
from grader.lms.entries import Entry, missing
from grader.lms.placing import rows_for
from grader.lms.progress import news_in
from grader.lms.sheets import Held, Item, Sheet
from grader.lms.spreadsheet import number, read_number
from grader.lms.systems import SYSTEMS, Lms
from grader.messages import tr
from grader.record.terms import Terms

Outcome = Literal["written", "edited", "excused", "locked", "withheld", "missing", "unmatched"]
Cells = Mapping[int | None, Held]  # By line.


@dataclass(frozen=True)
class Choices:
    column: str | None = None  # The heading or title of the assignment's column. It is remembered.
    replace: Collection[str] = frozenset()  # Students whose grade, changed in the LMS, gives way to ours.
    replace_all: bool = False
    keep: Collection[str] = frozenset()  # Those whose grade there counts for the term in place of ours.
    autograded_only: bool = False
    confirmed: Collection[str] = frozenset()  # Of `unseen.KINDS`, for this export,
    remembered: Collection[str] = frozenset()  # and for an earlier one.
    is_attended: bool = False  # Someone can be asked, even about a harm of which there is no sign.

    def replaces(self, entry: Entry) -> bool:
        student = entry.person.student
        return student not in self.keep and (self.replace_all or student in self.replace)


@dataclass(frozen=True)
class Line:
    """What an export does about one student in one assignment."""

    entry: Entry
    outcome: Outcome
    why: str = ""  # Why nothing is written.
    ours: float | None = None  # On the column's scale.
    theirs: str = ""  # The grade that the LMS holds.
    left_with: str = ""  # A sentence on what the LMS holds after the upload, where nothing is written.
    row: int | None = None  # Its line in the sheet.
    is_known: bool = True  # False for a row of the sheet that is nobody's in the record.
    differs: bool = False  # The LMS is left with a grade, entered there, that contradicts ours.
    share: float | None = None  # Of the whole assignment's points, which that grade stands for.
    unconfirmed: tuple[str, ...] = ()  # The `unseen.KINDS` for which it is withheld.


@dataclass(frozen=True)
class Export:
    file: Path
    lines: Sequence[Line]
    remarks: Sequence[str] = ()

    @property
    def written(self) -> list[Line]:
        return [line for line in self.lines if line.outcome == "written"]

    @property
    def left(self) -> list[Line]:
        return [line for line in self.lines if line.outcome != "written"]

    @property
    def edited(self) -> list[Line]:
        return [line for line in self.lines if line.outcome == "edited" or line.share is not None]

    @property
    def unconfirmed(self) -> list[str]:
        return sorted({kind for line in self.lines for kind in line.unconfirmed})


def line_for(entry: Entry) -> Line:
    """The line as far as our own record decides it."""
    if entry.score is not None:
        return Line(entry, "written", ours=entry.score)
    outcomes: dict[str, Outcome] = {"missing": "missing", "excused": "excused"}
    return Line(entry, outcomes.get(entry.status, "withheld"), entry.why)


def merge(
    sheet: Sheet,
    item: Item,
    terms: Terms,
    entries: Sequence[Entry],
    exported: Mapping[str, Collection[float]],
    choices: Choices,
) -> list[Line]:
    """A line for each row of the sheet, and for all work that has no row. `exported` is by student."""
    lms, scale = SYSTEMS[sheet.lms], _scale(sheet, item, terms, choices.autograded_only)
    most = item.maximum if lms.CAPS_GRADES and item.maximum else float("inf")
    lines = _with_news(sheet, terms, _placed(sheet, terms, entries, choices.autograded_only))
    lines = [
        line if line.ours is None else replace(line, ours=round(min(line.ours * scale, most), 2))
        for line in lines
    ]
    cells: dict[int | None, Held] = {
        row.line: lms.read_cell(row.cells[item.column]) for row in sheet.table.rows
    }
    cells |= {line: replace(cells[line], kind="locked") for line, row in sheet.progress.items() if row.locked}
    lines = [
        _against(line, cells[line.row], exported.get(line.entry.person.student, ()), choices, lms.TITLE)
        if line.row in cells
        else line
        for line in lines
    ]
    lines = _unharmed(lines, cells, exported, item.maximum or 0, terms, lms, choices)
    hazards = _unequal_members(lines, cells, lms.TITLE) if lms.SHARES_GRADES else {}
    merged, whole = [], 0 if choices.autograded_only else scale * terms.most()
    for line in lines:
        if line.row in hazards and line.outcome in ("written", "edited") and not choices.replaces(line.entry):
            if cells[line.row].equals(line.ours or 0):
                line = replace(line, row=None)  # It is there already, and a row would reach the others.
            else:
                line = replace(line, outcome="edited", why=hazards[line.row])
        if line.differs and whole and (theirs := read_number(line.theirs)) is not None:
            line = replace(line, share=theirs / whole)
        merged.append(
            line if line.outcome == "written" or line.row not in cells else _with_rest(line, lms.TITLE)
        )
    return merged


def into_new_column(sheet: Sheet, entries: Sequence[Entry], choices: Choices) -> list[Line]:
    """The lines for a sheet that we made up, whose rows are our own people."""
    rows = {person: row for row, person in sheet.people.items()}
    lms, kinds = SYSTEMS[sheet.lms].TITLE, {unseen.NEW_COLUMN}.difference(choices.confirmed)
    why = tr("They are anonymous, or have no id that {lms} imports by.", lms=lms)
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
            line = Line(nobody, "unmatched", tr("Several submissions could be theirs."), is_known=False)
            unplaced += own
        else:
            line = Line(nobody, "missing", tr("They handed in nothing, or are dropped."), is_known=False)
        lines.append(replace(line, row=row))
    why = tr("No row of the sheet is clearly theirs. Import it, or a list with both ids, as the class list.")
    return lines + [Line(entry, "unmatched", why) for entry in unplaced]


def _with_news(sheet: Sheet, terms: Terms, lines: Sequence[Line]) -> list[Line]:
    day_first, groups = sheet.day_first(), defaultdict(list)
    for row in sheet.progress.values():
        groups[row.group].append(row)
    work = {grade.group: grade for line in lines if (grade := line.entry.grade) and grade.group}

    def checked(line: Line) -> Line:
        if line.row is None or line.row not in sheet.progress:
            return line
        grade, row, news = line.entry.grade, sheet.progress[line.row], ""
        if grade and line.outcome == "written":
            # A row shows the work of the group that they are in now, whichever work counts for them.
            shown = grade if grade.group == row.group else work.get(row.group, grade)
            news = news_in(groups[row.group] if row.group and shown.group else [row], shown, terms, day_first)
        elif line.outcome == "missing" and line.is_known and row.submitted:
            news = tr(
                "The worksheet shows a hand-in that no download has held. Download the submissions again."
            )
        return replace(line, outcome="withheld", why=news, ours=None) if news else line

    return [checked(line) for line in lines]


def _against(line: Line, held: Held, exported: Collection[float], choices: Choices, lms: str) -> Line:
    """A blank, or any value that we once exported, is ours to replace. Anything else was entered by hand."""
    line = replace(line, theirs=held.text)
    if held.kind == "excused":
        return replace(line, outcome="excused", why=tr("Excused in {lms}.", lms=lms), ours=None)
    if line.outcome == "excused":
        return replace(line, why=tr("Excused here; excuse them in {lms} too.", lms=lms))
    is_theirs = bool(held.text) and not any(map(held.equals, exported))
    if line.ours is None or held.equals(line.ours):
        return replace(line, differs=line.outcome == "missing" and is_theirs and not held.equals(0))
    if held.kind == "locked":
        why = tr("{lms} takes no grade for them. Unlock it there, or give them the assignment.", lms=lms)
        return replace(line, outcome="locked", why=why, differs=is_theirs)
    if is_theirs and not choices.replaces(line.entry):
        why = tr("Their grade was entered in {lms}; ours is {ours}.", lms=lms, ours=number(line.ours))
        return replace(line, outcome="edited", why=why, differs=True)
    return line


def _with_rest(line: Line, lms: str) -> Line:
    if line.theirs:
        return replace(line, left_with=tr("{lms} keeps {grade}.", lms=lms, grade=line.theirs))
    return replace(line, left_with=tr("{lms} has no grade for them.", lms=lms))


def _unharmed(
    lines: Sequence[Line],
    cells: Cells,
    exported: Mapping[str, Collection[float]],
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

    return [_until_confirmed(line, harms(line), lms.TITLE) for line in lines]


def _until_confirmed(line: Line, kinds: Collection[str], lms: str) -> Line:
    if not kinds or line.outcome != "written":
        return line
    why = tr("It waits until you confirm a setting of {lms}.", lms=lms)
    return replace(line, outcome="withheld", why=why, ours=None, unconfirmed=tuple(sorted(kinds)))


def _unequal_members(lines: Sequence[Line], cells: Cells, lms: str) -> dict[int | None, str]:
    """The rows of a group whose members have different grades here, or some have none.

    A grade that was entered by hand for one member would be lost with a row for another, too.
    """
    groups = defaultdict(list)
    for line in lines:
        if line.row is not None and line.entry.group and cells[line.row].kind != "excused":
            groups[line.entry.group].append(line)
    why = tr(
        "Members of their group have different grades, and {lms} gives a group one, unless the assignment "
        "is set to grade each student individually.",
        lms=lms,
    )
    return {
        line.row: why
        for members in groups.values()
        for line in members
        if line.ours is not None
        if len({member.ours for member in members}) > 1
        or (line.outcome == "written" and any(member.outcome == "edited" for member in members))
    }
