"""Reads the people in a class list, as Canvas, Moodle or a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.course.people import Person
from grader.errors import UsageError
from grader.lms.sheets import as_canvas_gradebook, as_moodle_worksheet
from grader.lms.spreadsheet import Row, Table, read_table, squashed

_SPELLINGS = {
    "id": "id, student id, user id, identifier",
    "number": "id number, student number, student no, sis user id, sis id, matriculation number, "
    "Matrikelnummer, Matrikelnr, ID-Nummer, número de ID, numéro d'identification, 学号, 學號",
    "login": "login, login id, username, netid, sis login id, Anmeldename, nombre de usuario, 用户名",
    "canvas_id": "canvas id, canvas user id, lms user id",
    "student": "student",
    "name": "name, full name, student name, last first, Vollständiger Name, nombre completo, nom complet, "
    "nom, nombre, 姓名, 全名",
    "first_name": "first name, first, given name, given names, forename, Vorname, prénom, 名, 名字",
    "last_name": "last name, last, surname, family name, Nachname, apellidos, nom de famille, 姓, 姓氏",
    "email": "email, email address, mail, E-Mail-Adresse, dirección de correo, adresse de courriel, "
    "邮箱, 电子邮件, 电子邮件地址",
    "section": "section",
}
_ROLES = {role: {squashed(each) for each in spellings.split(",")} for role, spellings in _SPELLINGS.items()}
HEADINGS = frozenset().union(*_ROLES.values())

_UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f/\\:*?"<>|\[\]{}%#]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)""", re.I
)
_MAX_ID_BYTES = 120


@dataclass(frozen=True)
class ClassList:
    kind: str
    people: Mapping[int, Person]  # By line. `student` is the id that a newcomer gets.


def read_class_list(file: Path, encoding: str | None = None) -> ClassList:
    return class_list_in(read_table(file, HEADINGS, encoding))


def class_list_in(table: Table) -> ClassList:
    kind, participants = "spreadsheet", {}
    columns = {role: column for role in _ROLES if (column := _column(table, role)) is not None}
    if canvas := as_canvas_gradebook(table):
        kind, table = "Canvas gradebook", canvas.students
        columns["canvas_id"] = columns.pop("id")
    elif worksheet := as_moodle_worksheet(table):
        kind = "Moodle grading worksheet"
        participants = dict(zip(table.rows, worksheet.participants, strict=True))
        columns = {role: column for role, column in columns.items() if column != worksheet.identifier}
        # With anonymous marking there is only the status between identifier and grade.
        if not columns and worksheet.grade > worksheet.identifier + 2:
            columns["name"] = worksheet.identifier + 1
    elif not columns.keys() - {"section"}:
        raise UsageError(
            f"{table.file} has no header row that names the students. Give it one with some of: "
            "id, username, name, first name, last name, email."
        )
    if not table.rows:
        raise UsageError(f"{table.file} has a header on line {table.header.line}, but no students below it.")
    columns = _settled(table, columns)
    people = {row.line: _person(table, row, columns, participants.get(row)) for row in table.rows}
    _refuse_footers(table, people)
    _refuse_repeats(table, people)
    return ClassList(kind, people)


def _column(table: Table, role: str) -> int | None:
    found = table.columns(_ROLES[role])
    filled = [column for column in found if any(table.values(column))]
    if len({tuple(table.values(column)) for column in filled}) > 1:
        rivals = " and ".join(f"{table.header.cells[each]!r} (column {each + 1})" for each in filled)
        cause = f"{rivals} could each be the {role.replace('_', ' ')}. Rename or delete all but one."
        raise table.fault(table.header, cause)
    return next(iter(filled or found), None)


def _settled(table: Table, found: Mapping[str, int]) -> dict[str, int]:
    """Decides the columns whose meaning depends on the others."""
    columns = dict(found)
    if "student" in columns:
        is_named = columns.keys() & {"name", "last_name"}
        columns.setdefault("id" if is_named else "name", columns.pop("student"))
    if "name" in columns and len(columns.keys() & {"first_name", "last_name"}) == 1:
        lacking, given = (
            ("last_name", "first_name") if "first_name" in columns else ("first_name", "last_name")
        )
        parts = zip(table.values(columns[given]), table.values(columns["name"]), strict=True)
        if not all(part in name for part, name in parts):  # `Vorname` and `Name`; `Nombre` and `Apellidos`.
            columns[lacking] = columns.pop("name")
    for column in range(len(table.header.cells)):
        is_email = all(re.fullmatch(r"[^@\s]+@[^@\s]+", value) for value in table.values(column))
        if is_email and not table.columns(_ROLES["email"]):
            columns.setdefault("email", column)
    return columns


def _person(table: Table, row: Row, columns: Mapping[str, int], participant: str | None) -> Person:
    cells = dict.fromkeys(_ROLES, "") | {role: _plain(row.cells[column]) for role, column in columns.items()}
    for role in ("id", "number", "canvas_id", "login"):
        if re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", cells[role], re.I):
            cause = f"a spreadsheet has rounded the id to {cells[role]}. Format the column as text."
            raise table.fault(row, cause)
        cells[role] = re.sub(r"^([0-9]+)\.0+$", r"\1", cells[role])
    first, last = cells["first_name"], cells["last_name"]
    name = cells["name"] or _full_name(first, last)
    if not (first or last):
        last, _, first = (part.strip() for part in name.partition(","))
    ids = [cells[role] for role in ("id", "login", "number", "email") if role in columns]
    if "canvas_id" in columns:
        ids.insert(1 if cells["id"] else 0, cells["canvas_id"])
    student = next(filter(None, ids), participant or ("" if ids else re.sub(r"\W+", "-", name).strip("-")))
    if not student:
        raise table.fault(row, f"{name or 'this row'} has no id. Give it one, or delete the row.")
    if not is_safe(student):
        raise table.fault(
            row,
            f"the id {student[:60]!r} cannot name a folder. "
            f"Use up to {_MAX_ID_BYTES} letters, digits and . _ - @, with no dot at either end.",
        )
    return Person(
        student=student,
        name=name,
        first_name=first,
        last_name=last,
        email=cells["email"] if "@" in cells["email"] else "",
        login=cells["login"] or (cells["id"] if cells["number"] else ""),
        number=cells["number"] or cells["id"],
        canvas_id=cells["canvas_id"],
        section=cells["section"],
        participants=(participant,) if participant else (),
    )


def is_safe(student: str) -> bool:
    return not _UNSAFE.search(student) and len(student.encode()) <= _MAX_ID_BYTES


def _plain(cell: str) -> str:
    """Without the `'007` and `="007"` that keep a cell as text in a spreadsheet."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    return re.sub(r"""^(?:'(?=[0-9=+\-@])(.*)|="(.*)")$""", r"\1\2", text)


def _full_name(first: str, last: str) -> str:
    is_han = re.fullmatch("[\u3400-\u9fff]+", first + last)
    return last + first if is_han else f"{first} {last}".strip()


def _refuse_footers(table: Table, people: Mapping[int, Person]) -> None:
    """A note or a total under a list of names would otherwise become a student."""
    if any(person.name for person in people.values()):
        for row in table.rows:
            person = people[row.line]
            if not (any(map(str.isalpha, person.name)) or person.email or person.participants):
                raise table.fault(row, f"{person.student!r} has no name. Give it one, or delete the row.")


def _refuse_repeats(table: Table, people: Mapping[int, Person]) -> None:
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows:
        person = people[row.line]
        for kind, value in [("id", person.student.casefold()), *person.ids()]:
            if (first := lines.setdefault((kind, value), row.line)) != row.line:
                cause = (
                    f"the {kind} {value} is also on line {first}. Delete a row, or give each its own {kind}."
                )
                raise table.fault(row, cause)
