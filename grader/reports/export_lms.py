"""Grades as Canvas and Moodle import them.

Canvas: lib/gradebook_importer.rb. Moodle: mod/assign/feedback/offline/importgradeslib.php.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mode

from grader.course.people import Directory, Person
from grader.errors import UsageError
from grader.lms.class_list import HEADINGS, class_list_in
from grader.lms.sheets import as_canvas_gradebook, as_moodle_worksheet
from grader.lms.spreadsheet import Table, as_text, number, read_number, read_table, squashed, write_table
from grader.reports.export import Entry, Export, Grades, missing

_CANVAS_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_CANVAS_POINTS = ("    Points Possible", "", "", "", "")
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*\S)\s*[(（][0-9]+[)）]", re.DOTALL)


def export_canvas(
    grades: Grades, to: Path, worksheet: Path | None = None, column: str | None = None
) -> Export:
    """A column for each assignment. `worksheet` is Canvas's own export, and `column` a title in it."""
    if column and len(grades) > 1:
        raise UsageError(f"--column needs --assignment: one of {', '.join(grades)}.")
    return _fill_gradebook(grades, to, worksheet, column) if worksheet else _new_gradebook(grades, to, column)


def export_moodle(grades: Grades, to: Path, worksheet: Path) -> Export:
    table = read_table(worksheet, HEADINGS)
    sheet = as_moodle_worksheet(table)
    if sheet is None:
        raise UsageError(
            f"{table.file} is not a Moodle grading worksheet with rows like 'Participant 12' and a grade "
            "column. In the assignment's list of submissions, choose 'Download grading worksheet'."
        )
    maximum, mark = _maximum(table, sheet.maximum)
    entries = grades[_assignment_of(grades, set(sheet.participants), table.file)]
    placed, unplaced = _place(entries, class_list_in(table).people, table.file)
    rows, capped, kept = [table.header.cells], [], 0
    for row in table.rows:
        # Moodle does not read the names back, so these can be made safe to open in a spreadsheet.
        cells = [*map(as_text, row.cells[: sheet.grade]), *row.cells[sheet.grade :]]
        score = _scaled(placed[row.line], maximum)
        if score is None:
            kept += bool(cells[sheet.grade].strip())
        else:
            cells[sheet.grade] = f"{min(score, maximum):.2f}".replace(".", mark)
            capped += [placed[row.line].person.student] * (round(score, 2) > maximum)
        rows.append(tuple(cells))
    write_table(to, rows, table.separator)
    remarks = [*_scaling(entries[0], maximum, "the worksheet"), *_kept(kept, "Moodle")]
    if capped:
        remarks.append(f"Moodle takes no grade above {number(maximum)}: capped {', '.join(capped)}.")
    if table.separator != ",":
        remarks.append(
            f"Like the worksheet it is separated by {table.separator!r}; choose that when uploading."
        )
    remarks.append(
        "In Moodle choose 'Upload grading worksheet'. If it skips rows, tick 'Allow updating records that "
        "have been modified more recently'."
    )
    return Export(to, [*placed.values(), *unplaced], remarks)


def _new_gradebook(grades: Grades, to: Path, title: str | None) -> Export:
    entries = [_for_canvas(entry) for each in grades.values() for entry in each]
    scores: dict[str, dict[str, float | None]] = defaultdict(dict)
    people: dict[str, Person] = {}
    for entry in sorted(entries, key=lambda entry: bool(entry.person.canvas_id)):
        # Canvas stops to ask about each row that it cannot match, so those need a score to be worth it.
        if entry.person.canvas_id.isdecimal() or entry.score is not None:
            people[entry.person.student] = entry.person
        scores[entry.person.student][entry.assignment] = entry.score
    rows = [
        [*_CANVAS_HEADER, *([title] if title else grades)],
        [*_CANVAS_POINTS, *(number(each[0].max_score) for each in grades.values())],
        *(
            [*_canvas_identity(people[student]), *(number(scores[student].get(each)) for each in grades)]
            for student in sorted(people)
        ),
    ]
    write_table(to, rows, bom=False)
    remarks = [
        "Canvas finds an assignment by its title, and reads a blank as 'remove the grade'. To use your own "
        "titles and keep grades given there, pass its gradebook export as --worksheet."
    ]
    if unknown := sum(not person.canvas_id for person in people.values()):
        remarks.append(f"{unknown} rows have no Canvas id: Canvas will try their SIS ids, then their names.")
    return Export(to, entries, remarks)


def _for_canvas(entry: Entry) -> Entry:
    if entry.lms != "canvas":
        return entry
    if not entry.lms_id.isdecimal():
        why = "The download was anonymous, and Canvas imports no grades by anonymous id."
        return replace(entry, score=None, status="unmatched", why=why)
    return replace(entry, person=replace(entry.person, canvas_id=entry.lms_id))


def _canvas_identity(person: Person) -> list[str]:
    name = (
        f"{person.last_name}, {person.first_name}"
        if "," in person.name and person.first_name
        else person.name
    )
    ids = (person.canvas_id, person.number, person.login or person.email)
    return [as_text(cell) for cell in (name or person.student, *ids, person.section)]


def _fill_gradebook(grades: Grades, to: Path, worksheet: Path, title: str | None) -> Export:
    table = read_table(worksheet, HEADINGS)
    gradebook = as_canvas_gradebook(table)
    if gradebook is None:
        raise UsageError(
            f"{table.file} is not a Canvas gradebook: its header lacks Student, ID or SIS Login ID. "
            "In Grades, choose Export."
        )
    people = class_list_in(table).people
    columns = _canvas_columns(table, list(grades), title)
    points = gradebook.points_possible.cells if gradebook.points_possible else ("",) * len(table.header.cells)
    rows = {line: _canvas_identity(person) for line, person in people.items()}
    entries, maxima, kept = [], [], 0
    remarks = [f"{each} has no column in {table.file}: left out." for each in grades if each not in columns]
    for assignment, column in columns.items():
        heading, maximum = table.header.cells[column], read_number(points[column])
        placed, unplaced = _place([*map(_for_canvas, grades[assignment])], people, table.file)
        for row in gradebook.students.rows:
            # A blank would make Canvas remove the grade that it has.
            score, old = _scaled(placed[row.line], maximum), row.cells[column].strip()
            is_kept = old.upper() == "EX" or (score is None and old not in ("", "N/A"))
            rows[row.line].append(old if is_kept else number(score))
            kept += is_kept
        entries += [*placed.values(), *unplaced]
        maxima.append(number(grades[assignment][0].max_score if maximum is None else maximum))
        remarks += [
            f"{assignment} is in the column {heading!r}.",
            *_scaling(grades[assignment][0], maximum, "that column"),
        ]
    header = [*_CANVAS_HEADER, *(table.header.cells[column] for column in columns.values())]
    write_table(to, [header, [*_CANVAS_POINTS, *maxima], *rows.values()], bom=False)
    return Export(to, entries, [*remarks, *_kept(kept, "Canvas")])


def _canvas_columns(table: Table, assignments: Sequence[str], wanted: str | None) -> dict[str, int]:
    header = table.header.cells
    titles = {
        column: squashed(match["title"])
        for column, heading in enumerate(header)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(heading.strip()))
    }
    columns = {}
    for assignment in assignments:
        name = squashed(wanted or assignment)
        found = [each for each, heading in enumerate(header) if name in (titles.get(each), squashed(heading))]
        if not (found or wanted) and len(titles) == len(assignments) == 1:
            found = list(titles)
        if len(found) == 1:
            columns[assignment] = found[0]
    if not columns:
        raise UsageError(
            f"{table.file} has no single column titled {wanted or ' or '.join(assignments)}. Choose with "
            f"--assignment and --column; it has: {', '.join(header[each] for each in titles) or 'none'}."
        )
    return columns


def _maximum(table: Table, column: int | None) -> tuple[float, str]:
    """The worksheet's maximum grade, and the decimal mark that it is written with."""
    cells = [] if column is None else table.values(column)
    maximum = mode([value for value in map(read_number, cells) if value] or [0.0])
    if not maximum:
        raise UsageError(f"{table.file} has no maximum grade. In Moodle, set the grade type to Point.")
    for row, cell in zip(table.rows, cells, strict=True):
        if read_number(cell) != maximum:
            raise table.fault(
                row, f"the maximum grade is {cell!r}, but in other rows it is {number(maximum)}."
            )
    return maximum, "," if re.search(r",[0-9]+$", cells[0]) else "."


def _assignment_of(grades: Grades, participants: set[str], file: str) -> str:
    """Moodle numbers the participants afresh in each assignment, so the numbers tell which one it is."""
    ids = {
        name: {each.lms_id for each in entries if _has_participant(each)} for name, entries in grades.items()
    }
    fitting = [name for name in grades if ids[name] & participants] or [
        name for name in grades if not ids[name]
    ]
    if not fitting:
        raise UsageError(
            f"No participant in {file} was in the download of {' or '.join(grades)}. "
            "It is the worksheet of another assignment."
        )
    if len(fitting) > 1:
        raise UsageError(f"{file} could be for {' or '.join(fitting)}. Choose with --assignment.")
    return fitting[0]


def _has_participant(entry: Entry) -> bool:
    return entry.lms == "moodle" and entry.lms_id.isdecimal()


def _place(
    entries: Sequence[Entry], people: Mapping[int, Person], file: str
) -> tuple[dict[int, Entry], list[Entry]]:
    """An entry for each line of the teacher's file, and the work that has no line there."""
    directory = Directory(people.values())
    is_moodle = any(person.participants for person in people.values())
    claims: dict[Person | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        if not entry.is_handed_in:
            continue
        if is_moodle and _has_participant(entry):
            row = directory.find(Person(participants=(entry.lms_id,)))
        else:
            row = directory.find(entry.person)
            if row is None and entry.lms is None:
                row = directory.owner(None, entry.person.student, entry.person.name)
        claims[row].append(entry)
    model, placed = entries[0], {}
    for line, person in people.items():
        own = claims[person]
        blank = missing(person, model.assignment, model.max_score, model.auto_max)
        placed[line] = own[0] if len(own) == 1 else blank
        if len(own) > 1:
            placed[line] = replace(blank, status="unmatched", why="Several submissions could be theirs.")
            claims[None] += own
    why = f"No row of {file} is clearly theirs."
    return placed, [replace(entry, status="unmatched", score=None, why=why) for entry in claims[None]]


def _scaled(entry: Entry, maximum: float | None) -> float | None:
    if entry.score is None or not maximum or not entry.max_score:
        return entry.score
    return entry.score / entry.max_score * maximum


def _scaling(entry: Entry, maximum: float | None, where: str) -> list[str]:
    if not maximum or maximum == entry.max_score:
        return []
    return [f"Scaled from {number(entry.max_score)} points to {number(maximum)}, the maximum of {where}."]


def _kept(count: int, lms: str) -> list[str]:
    return [f"Grades that were already in {lms} and stay as they are: {count}."] if count else []
