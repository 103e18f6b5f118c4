"""Grades as an LMS imports them: each in its student's row and its assignment's column, on that scale."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from grader.course.people import Directory, Person, squashed
from grader.errors import UsageError
from grader.lms.downloads import group_called, latest_due
from grader.lms.sheets import Item, Sheet
from grader.lms.spreadsheet import number, write_table
from grader.lms.systems import Lms
from grader.lms.times import parse_time
from grader.pages.export import Entry, Export, Grades, missing
from grader.record.facts import GROUP

Placed = tuple[dict[int, Entry], list[Entry]]  # An entry for each line, and the work that has no line.


def export_to_lms(
    grades: Grades, lms: Lms, to: Path, sheet: Sheet | None, title: str | None = None
) -> Export:
    """`sheet` is the LMS's own, and `title` the name of a column in it."""
    if title and len(grades) > 1:
        raise UsageError(f"--column needs --assignment: one of {', '.join(grades)}.")
    if sheet:
        items = _items_for(grades, sheet, title)
        placed = {name: _place(grades[name], sheet) for name in items}
        remarks = _about_columns(grades, sheet, items, title)
        for lines, _ in placed.values():
            remarks += _about_newer_work(lines, sheet) + _about_extensions(lines, sheet)
    else:
        sheet = _made_up(grades, lms, title)
        items = dict(zip(grades, sheet.items, strict=True))
        placed = {name: _place_by_person(grades[name], sheet, lms) for name in items}
        remarks = [f"Warning: nothing is scaled. Pass its gradebook as --worksheet. {lms.TO_DOWNLOAD}"]
    scores = {item: _scaled(placed[name][0], item, sheet) for name, item in items.items()}
    file = lms.grade_file(sheet, scores)
    write_table(to, file.rows, file.separator, file.bom, file.quoted)
    entries = [entry for lines, unplaced in placed.values() for entry in (*lines.values(), *unplaced)]
    if penalised := sum(bool(entry.late_penalty) and entry.score is not None for entry in entries):
        remarks.append(
            f"Warning: the late penalty is already taken off {penalised} of these grades. "
            f"If {lms.NAME.title()} has a late policy of its own, turn that off, or it deducts twice."
        )
    return Export(to, entries, [*remarks, *file.remarks, str(lms.TO_UPLOAD)])


def _made_up(grades: Grades, lms: Lms, title: str | None) -> Sheet:
    # An LMS stops to ask about each row that it cannot match, so a row needs a score to be worth it.
    entries = [entry for each in grades.values() for entry in each]
    people = {entry.person for entry in entries if entry.score is not None or entry.person.canvas_id}
    known = sorted(
        (each for each in people if not each.student.startswith(GROUP)), key=lambda each: each.student
    )
    sheet = lms.blank_sheet(known, {title or name: each[0].max_score for name, each in grades.items()})
    if sheet is None or not sheet.people:
        cause = (
            f"{lms.TITLE} takes only its own sheet."
            if sheet is None
            else f"No student has an id that {lms.NAME.title()} imports by."
        )
        raise UsageError(f"{cause} {lms.TO_DOWNLOAD} Pass that file as --worksheet.")
    return sheet


def _items_for(grades: Grades, sheet: Sheet, title: str | None) -> dict[str, Item]:
    if sheet.progress:
        return {_assignment_of(grades, sheet): sheet.items[0]}
    items = {}
    for assignment in grades:
        found = [item for item in sheet.items if _is_titled(item, title or assignment)]
        if not (found or title) and len(sheet.items) == len(grades) == 1:
            found = list(sheet.items)
        if len(found) == 1:
            items[assignment] = found[0]
    if not items:
        raise UsageError(
            f"{sheet.table.file} has no single column titled {title or ' or '.join(grades)}. Choose with "
            f"--assignment and --column; it has: {', '.join(item.heading for item in sheet.items) or 'none'}."
        )
    return items


def _is_titled(item: Item, title: str) -> bool:
    return squashed(title) in (squashed(item.title), squashed(item.heading))


def _assignment_of(grades: Grades, sheet: Sheet) -> str:
    """Moodle numbers the participants afresh in each assignment, so the numbers tell which one it is."""
    file, groups = sheet.table.file, {each.group for each in sheet.progress.values()}
    participants = {participant for person in sheet.people.values() for participant in person.participants}
    ids = {name: {each.participant for each in entries} - {""} for name, entries in grades.items()}
    ungrouped = [name for name, entries in grades.items() if _is_by_unknown_groups(entries, groups)]
    fitting = [name for name in grades if ids[name] & participants and name not in ungrouped]
    if ungrouped and not fitting:
        raise UsageError(
            f"The download of {ungrouped[0]} is by groups, whose members are not known yet. "
            f"Run `grader grade {ungrouped[0]} DOWNLOAD --worksheet {file}`."
        )
    fitting = fitting or [name for name in grades if not ids[name]]
    if not fitting:
        raise UsageError(
            f"No participant in {file} was in the download of {' or '.join(grades)}. "
            "It is the worksheet of another assignment."
        )
    if len(fitting) > 1:
        raise UsageError(f"{file} could be for {' or '.join(fitting)}. Choose with --assignment.")
    return fitting[0]


def _is_by_unknown_groups(entries: Sequence[Entry], groups: Collection[str]) -> bool:
    standings = [entry.standing for entry in entries if entry.standing and not entry.standing.group]
    return any(group_called(standing.hand_in.name, groups) for standing in standings)


def _about_columns(grades: Grades, sheet: Sheet, items: Mapping[str, Item], title: str | None) -> list[str]:
    remarks = []
    for name, entries in grades.items():
        if item := items.get(name):
            remarks += [f"{name} is in the column {item.heading!r}."] * bool(item.title)
            if item.title and not (sheet.progress or _is_titled(item, title or name)):
                remarks.append(
                    f"Warning: that column was taken only because {sheet.table.file} has no other. "
                    "If it is another assignment's, do not upload this file."
                )
            if item.maximum and item.maximum != entries[0].max_score:
                points = f"{number(entries[0].max_score)} points to {number(item.maximum)}"
                remarks.append(f"Scaled from {points}, the maximum in {sheet.table.file}.")
        elif not sheet.progress:
            remarks.append(f"{name} has no column in {sheet.table.file}: left out.")
    return remarks


def _about_newer_work(placed: Mapping[int, Entry], sheet: Sheet) -> list[str]:
    newer = []
    for line, progress in sheet.progress.items():
        entry = placed[line]
        hand_in = entry.standing.hand_in if entry.standing and entry.score is not None else None
        with suppress(UsageError):  # Grading has said what is wrong with such a time.
            if hand_in and hand_in.time and progress.submitted:
                newer += [entry.person.student] * (
                    parse_time(progress.submitted, entry.lms_zone) > hand_in.time
                )
    warning = (
        f"Warning: {sheet.table.file} shows a later submission than the one graded for {', '.join(newer)}."
    )
    return [f"{warning} Download the submissions again, and grade them."] * bool(newer)


def _about_extensions(placed: Mapping[int, Entry], sheet: Sheet) -> list[str]:
    day_first = sheet.day_first()
    teams = defaultdict(list)
    for line in sheet.progress:
        if (standing := placed[line].standing) and standing.hand_in.due:
            teams[standing.hand_in.key, standing.hand_in.due].append(line)
    changed = []
    for (_, counted), lines in teams.items():
        rows, zone = [sheet.progress[line] for line in lines], placed[lines[0]].lms_zone
        with suppress(UsageError):  # Grading has said what is wrong with such a time.
            if latest_due(rows, zone, day_first) != counted:
                changed += [placed[line].person.student for line in lines]
    warning = (
        f"Warning: {sheet.table.file} shows another extension than the one that was counted for "
        f"{', '.join(changed)}. If it is the newer worksheet, grade the download again with it."
    )
    return [warning] * bool(changed)


def _place(entries: Sequence[Entry], sheet: Sheet) -> Placed:
    directory, file = Directory(sheet.people.values()), sheet.table.file
    claims: dict[Person | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.standing:
            claims[_row_of(entry, directory, by_participant=bool(sheet.progress))].append(entry)
    model, placed = entries[0], {}
    for line, person in sheet.people.items():
        own = claims[person]
        blank = missing(person, model.assignment, model.max_score, model.auto_max)
        placed[line] = (
            own[0] if len(own) == 1 else replace(blank, why="They handed in nothing, or are dropped.")
        )
        if len(own) > 1:
            placed[line] = _withheld(blank, "unmatched", "Several submissions could be theirs.")
            claims[None] += own
        elif line in sheet.progress:
            placed[line] = _unless_draft(placed[line], sheet.progress[line].unfinished, file)
    return placed, [
        _withheld(each, "unmatched", f"No row of {file} is clearly theirs.") for each in claims[None]
    ]


def _unless_draft(entry: Entry, state: str, file: str) -> Entry:
    """Work that was graded without the worksheet was not known to be a draft."""
    hand_in = entry.standing.hand_in if entry.standing else None
    if state and hand_in and hand_in.draft is None and not hand_in.by_hand:
        return _withheld(
            entry, "needs_review", f"{file} says {state!r}. Grade the download with --worksheet."
        )
    return entry


def _row_of(entry: Entry, directory: Directory, by_participant: bool) -> Person | None:
    person = entry.person
    if by_participant and entry.participant:
        row = directory.find(Person(participants=(entry.participant,)))
        # Under a name that is not the row's, the number may be a group's.
        called = Person(
            name=(entry.standing and not entry.standing.group and entry.standing.hand_in.name) or ""
        )
        return row if row and (not (row.name and called.name) or row.shares_a_name(called)) else None
    if row := directory.find(person):
        return row
    # A folder's name, or the `id` of a teacher's own list, may be any of the LMS's ids.
    if person.student in (person.canvas_id, person.brightspace_id, *person.participants):
        return None
    row = directory.owner(None, person.student, Person(name=person.name or person.student))
    return row if row and (not (row.name and person.name) or row.shares_a_name(person)) else None


def _place_by_person(entries: Sequence[Entry], sheet: Sheet, lms: Lms) -> Placed:
    lines = {person: line for line, person in sheet.people.items()}
    why = f"They are anonymous, or have no id that {lms.NAME.title()} imports by."
    unplaced = [entry for entry in entries if entry.person not in lines]
    return (
        {lines[entry.person]: entry for entry in entries if entry.person in lines},
        [entry if entry.score is None else _withheld(entry, "unmatched", why) for entry in unplaced],
    )


def _withheld(entry: Entry, status: str, why: str) -> Entry:
    return replace(entry, status=status, score=None, why=why)


def _scaled(placed: Mapping[int, Entry], item: Item, sheet: Sheet) -> dict[int, float]:
    """An item worth nothing, as for extra credit, takes the points as they are."""
    if item.maximum is None or (sheet.progress and not item.maximum):
        raise UsageError(
            f"{sheet.table.file} has no maximum grade that can be read for {item.heading!r}. "
            "In the LMS, grade it in points and set its Points Possible; then download the sheet again."
        )
    return {
        line: entry.score / entry.max_score * item.maximum
        if item.maximum and entry.max_score
        else entry.score
        for line, entry in placed.items()
        if entry.score is not None
    }
