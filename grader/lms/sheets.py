"""Recognises Canvas's gradebook export and Moodle's grading worksheet.

Canvas: lib/gradebook_importer.rb. Moodle: mod/assign/gradingtable.php.
"""

import re
from dataclasses import dataclass, replace

from grader.lms.spreadsheet import Row, Table, read_number, squashed

_PARTICIPANT = re.compile(r"(\D+?)\s*([0-9]+)")
_MAXIMUM = {"maximumgrade", "bestwertung"}
_GRADE = {"grade", "bewertung"}


@dataclass(frozen=True)
class CanvasGradebook:
    students: Table  # Without the rows about assignments, and without the Test Student.
    points_possible: Row | None


@dataclass(frozen=True)
class MoodleWorksheet:
    identifier: int  # Columns.
    grade: int
    maximum: int | None  # None if the assignment is graded on a scale of words.
    participants: tuple[str, ...]  # One for each row.


def as_canvas_gradebook(table: Table) -> CanvasGradebook | None:
    points = next((row for row in table.rows[:3] if "pointspossible" in map(squashed, row.cells)), None)
    begins_so = [squashed(cell) for cell in table.header.cells[:3]] == ["student", "id", "section"]
    if not (table.columns({"id"}) and (points or begins_so or table.columns({"sisuserid", "sisloginid"}))):
        return None
    names, logins = table.columns({"student", "lastname", "firstname"}), table.columns({"sisloginid"})
    identity = [*names, *logins, *table.columns({"id", "sisuserid"})]

    def is_student(row: Row) -> bool:
        is_test = squashed("".join(row.cells[column] for column in names)) in ("studenttest", "teststudent")
        # The Test Student's name is translated, but its login is always a SHA-1.
        is_test |= any(re.fullmatch("[0-9a-f]{40}", row.cells[column].strip()) for column in logins)
        return row is not points and any(row.cells[column].strip() for column in identity) and not is_test

    return CanvasGradebook(replace(table, rows=tuple(filter(is_student, table.rows))), points)


def as_moodle_worksheet(table: Table) -> MoodleWorksheet | None:
    """Known by its shape, as the headings and the word `Participant` are in the teacher's language."""
    first = next(column for column, cell in enumerate(table.header.cells) if cell.strip())
    identifier = next(iter(table.columns({"identifier"})), first)
    matches = [_PARTICIPANT.fullmatch(cell) for cell in table.values(identifier)]
    if not any(matches):
        return None
    maximum = next(iter(table.columns(_MAXIMUM)), None) or _maximum_by_shape(table, identifier)
    grade = next(iter(table.columns(_GRADE)), maximum and maximum - 1)
    if grade is None or not (maximum or table.columns({"lastmodifiedgrade"})):
        return None
    seen: dict[str, int] = {}
    for row, match in zip(table.rows, matches, strict=True):
        if not match:
            raise table.fault(row, f"{row.cells[identifier]!r} is not an identifier like 'Participant 12'.")
        if seen.setdefault(match[2], row.line) != row.line:
            raise table.fault(row, f"{match[0]} is also on line {seen[match[2]]}.")
    return MoodleWorksheet(identifier, grade, maximum, tuple(seen))


def _maximum_by_shape(table: Table, identifier: int) -> int | None:
    """After the status and the grade, before `can be changed` and a date, and the same in each row."""
    for column in reversed(range(identifier + 3, len(table.header.cells) - 2)):
        values, grades = set(table.values(column)), table.values(column - 1)
        is_constant = len(values) == 1 and re.fullmatch(r"[0-9., ]+[.,]0*[0-9]{1,5}", min(values))
        if is_constant and all(not grade or read_number(grade) is not None for grade in grades):
            return column
    return None
