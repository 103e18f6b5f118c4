"""Canvas.

Its download (lib/content_zipper.rb) holds each student's current attempt, with no time. LATE goes by the
student's own deadline. A group's files come under the group's name and one member's id.

    {name}_[LATE_]{user id}_{attachment id}_{file name}
    {name}_[LATE_]{user id}_text.html, or _link.html
    [LATE_]anon_{anonymous id}_...                          when marking is anonymous

Its import (lib/gradebook_importer.rb) takes a blank as "remove the grade", for the whole group. It heeds
Points Possible only for an assignment that it has to create. In a Complete/Incomplete column it takes any
score above 0 as full points, and its export (lib/gradebook_exporter.rb) shows that column as points.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

from grader.course.people import Person, squashed
from grader.lms.columns import columns_of, people_in
from grader.lms.sheets import (
    GradeFile,
    Held,
    Item,
    Origin,
    Scores,
    Sheet,
    held_in,
    made_up_sheet,
    rows_with_scores,
)
from grader.lms.spreadsheet import Row, Table, as_text, number, read_points
from grader.messages import Message
from grader.notebook.names import bare_name, stem_of
from grader.submissions.labels import Label, Names

NAME = "canvas"
TITLE = "Canvas"
TO_DOWNLOAD = Message.of("In Grades, choose Export.")
TO_UPLOAD = Message.of("In Grades, choose Import.")
TO_RETURN = Message.of("On the assignment's page in Canvas, choose 'Re-Upload Submissions'.")
CAPS_GRADES = False
HIDES_PASS_FAIL = True
OFFERS_LATE_POLICY = True
NAMES_UPLOADER = True
SHARES_GRADES = True

_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_POINTS = ("    Points Possible", "", "", "", "")
_ITEM = re.compile(r"(?P<title>.*\S)\s*[(（](?P<id>[0-9]+)[)）]", re.DOTALL)
_TAIL = r"(?:(?P<attachment>[0-9]{1,18})_(?=.)|(?=(?:text|link)\.html$))"
_IDS = re.compile(r"(?=(?P<ids>_(?P<late>LATE_)?(?P<id>[1-9][0-9]*)_" + _TAIL + "))")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_(?![0-9]+_)[A-Za-z0-9]{5})_" + _TAIL)


def read_labels(names: Names) -> dict[str, Label]:
    readings = {name: found for name in names if (found := _readings(name))}
    if not readings:
        return {}
    # In team_2_4417_9001_hw.ipynb either pair of numbers could be the ids: take the pair that looks most
    # like the ids of the classmates.
    plain = [found[0] for found in readings.values() if len(found) == 1]
    plain = plain or [max(found, key=lambda label: min(*_digits(label), 3)) for found in readings.values()]
    usual = [median(lengths) for lengths in zip(*map(_digits, plain), strict=True)]

    def oddness(label: Label) -> float:
        return sum(abs(length - norm) for length, norm in zip(_digits(label), usual, strict=True))

    labels = {name: min(found, key=oddness) for name, found in readings.items()}
    return labels if _could_be_canvas(list(labels.values())) else {}


def _readings(name: str) -> list[Label]:
    if match := _ANONYMOUS.match(name):
        return [_label(match, None, name[match.end() :])]
    found: list[Label] = []
    for match in _IDS.finditer(name):
        label = _label(match, name[: match.start()], name[match.end("ids") :])
        if label.late and not found:
            return [label]
        found.append(label)
    return found


def _label(match: re.Match[str], name: str | None, file: str) -> Label:
    late = bool(match["late"])
    return Label(NAME, match["id"], name, file, late, int(match["attachment"] or 0), in_time=not late)


def _digits(label: Label) -> tuple[int, int]:
    return len(label.student), len(str(label.attachment))


def _could_be_canvas(labels: list[Label]) -> bool:
    """False for hw_1_2_ada.ipynb beside hw_1_3_bo.ipynb, which would make one student of two."""
    if len({(label.name, label.student) for label in labels}) > 1:
        return len({label.student for label in labels}) > 1
    if len({bare_name(label.file) for label in labels}) == 1:
        return True
    attachments = {label.attachment for label in labels}
    return len(attachments) == len(labels) and len(labels[0].student) > 1 and _digits(labels[0])[1] > 2


def read_sheet(table: Table) -> Sheet | None:
    points = next((row for row in table.rows[:3] if "pointspossible" in map(squashed, row.cells)), None)
    begins_so = [squashed(cell) for cell in table.header.cells[:3]] == ["student", "id", "section"]
    if not (table.columns({"id"}) and (points or begins_so or table.columns({"sisuserid", "sisloginid"}))):
        return None
    students = replace(
        table, rows=tuple(row for row in table.rows if row is not points and _is_student(table, row))
    )
    columns = columns_of(students)
    columns["canvas_id"] = columns.pop("id")
    items = tuple(
        Item(
            column,
            heading,
            match["title"],
            read_points(points.cells[column]) if points else None,
            match["id"],
        )
        for column, heading in enumerate(table.header.cells)
        if (match := _ITEM.fullmatch(heading.strip()))
    )
    return Sheet(NAME, students, people_in(students, columns), items)


def _is_student(table: Table, row: Row) -> bool:
    names, logins = table.columns({"student", "lastname", "firstname"}), table.columns({"sisloginid"})
    is_test = squashed("".join(row.cells[column] for column in names)) in ("studenttest", "teststudent")
    # The Test Student's name is translated, but its login is always a SHA-1.
    is_test |= any(re.fullmatch("[0-9a-f]{40}", row.cells[column].strip()) for column in logins)
    identity = [*names, *logins, *table.columns({"id", "sisuserid"})]
    return any(row.cells[column].strip() for column in identity) and not is_test


def read_cell(cell: str) -> Held:
    """N/A is for a student who was not given the assignment, or whose grade is still anonymous."""
    return Held("", "locked") if cell.strip() == "N/A" else held_in(cell)


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    # Canvas imports no grades by anonymous id.
    known = [person for person in people if not person.canvas_id.startswith("anon_")]
    return made_up_sheet(NAME, known, maxima)


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    rows = [
        [*_HEADER, *(item.heading for item in scores)],
        [*_POINTS, *(number(item.maximum) for item in scores)],
    ]
    for person, cells in rows_with_scores(sheet, scores):
        rows.append([*_identity(person), *(cell.replace("N/A", "") for cell in cells)])
    return GradeFile(rows, bom=False)


def _identity(person: Person) -> list[str]:
    is_turned = "," in person.name and person.first_name
    name = f"{person.last_name}, {person.first_name}" if is_turned else person.name
    ids = (person.canvas_id, person.number, person.login or person.email)
    return [as_text(cell) for cell in (name or person.student, *ids, person.section)]


def addressees(origins: Mapping[str, Sequence[Origin]]) -> Mapping[str, Sequence[Origin]]:
    return origins


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    """Canvas takes the first two numbers between underscores as the student and a file of theirs."""
    readings = [label for name in origin.delivered for part in name.split("/") for label in _readings(part)]
    files = [label for label in readings if label.student == origin.lms_id and label.attachment]
    if not files:
        return None
    stem = page.removesuffix(".html")
    label = max(files, key=lambda file: (stem in file.file, ".ipynb" in file.file, file.attachment))
    name = re.sub(r"(?<![^_])([0-9]+)(?![^_])", r"n\1", label.name or "")
    parts = (name, "LATE" if label.late else "", label.student, str(label.attachment))
    return "_".join([*filter(None, parts), f"{stem_of(label.file) if alone else stem}.html"])
