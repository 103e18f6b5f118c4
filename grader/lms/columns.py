"""Which columns of a table say who a row is about."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from grader.course.people import Person
from grader.errors import UsageError
from grader.lms.spreadsheet import Row, Table, headings
from grader.messages import tr

_SPELLINGS = {
    "id": "id, student id, user id, identifier",
    "number": "id number, student number, student no, sis user id, sis id, matriculation number, "
    "OrgDefinedId, "
    "Matrikelnummer, Matrikelnr, ID-Nummer, número de ID, numéro d'identification, 学号, 學號",
    "login": "login, login id, username, netid, sis login id, Anmeldename, Benutzername, nombre de usuario, "
    "nom d'utilisateur, gebruikersnaam, 用户名, логин",
    "canvas_id": "canvas id, canvas user id, lms user id",
    "brightspace_id": "brightspace id, d2l id",
    "student": "student",
    "name": "name, full name, student name, last first, Vollständiger Name, nombre completo, nom complet, "
    "nom, nombre, 姓名, 全名, ФИО, полное имя",
    "first_name": "first name, first, given name, given names, forename, Vorname, prénom, 名, 名字, имя",
    "last_name": "last name, last, surname, family name, Nachname, apellidos, nom de famille, "
    "姓, 姓氏, фамилия",
    "email": "email, email address, mail, E-Mail-Adresse, dirección de correo, adresse de courriel, "
    "邮箱, 电子邮件, 电子邮件地址, адрес электронной почты",
    "section": "section",
}
_ROLES = {role: headings(spellings) for role, spellings in _SPELLINGS.items()}
HEADINGS = frozenset().union(*_ROLES.values())

_UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f/\\:*?"<>|\[\]{}%#]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)""", re.I
)
_MAX_ID_BYTES = 120


class NoStudents(UsageError):
    """A table has only its header."""


def columns_of(table: Table) -> dict[str, int]:
    """The column of each role, as far as the headings tell."""
    return {role: column for role in _ROLES if (column := _column(table, role)) is not None}


def people_in(
    table: Table, columns: Mapping[str, int], participants: Mapping[int, str] | None = None
) -> dict[int, Person]:
    """The people of a class list, by line. `student` is the id that a newcomer gets."""
    if not participants:
        _require_students(table, columns)
    settled = _settled(table, columns)
    people = {
        row.line: _listed(table, row, settled, (participants or {}).get(row.line)) for row in table.rows
    }
    _refuse_footers(table, people)
    _refuse_repeats(table, people)
    return people


def mentioned_in(table: Table) -> dict[int, Person]:
    """The people, by line, of a table about known students. `student` is any id or name of theirs."""
    columns = columns_of(table)
    _require_students(table, columns)
    if "student" in columns:
        columns.setdefault("name" if "id" in columns else "id", columns.pop("student"))
    settled = _settled(table, columns)
    people = {row.line: _person(_cells(table, row, settled)) for row in table.rows}
    for row in table.rows:
        if people[row.line] == Person():
            raise table.fault(row, tr("this row names no student. Name one, or delete the row."))
    return people


def _require_students(table: Table, columns: Mapping[str, int]) -> None:
    if not columns.keys() - {"section"}:
        raise UsageError(
            tr(
                "{file} has no header row that names the students. Give it one with some of: "
                "student, id, username, name, first name, last name, email.",
                file=table.file,
            )
        )
    if not table.rows:
        raise NoStudents(
            tr(
                "{file} has a header on line {line}, but no students below it.",
                file=table.file,
                line=table.header.line,
            )
        )


def _column(table: Table, role: str) -> int | None:
    found = table.columns(_ROLES[role])
    filled = [column for column in found if any(table.values(column))]
    if len({tuple(table.values(column)) for column in filled}) > 1:
        rivals = ", ".join(f"{table.header.cells[column]!r} ({column + 1})" for column in filled)
        cause = tr("the columns {columns} could each be meant. Rename or delete all but one.", columns=rivals)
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


def _cells(table: Table, row: Row, columns: Mapping[str, int]) -> dict[str, str]:
    cells = dict.fromkeys(_ROLES, "") | {role: _plain(row.cells[column]) for role, column in columns.items()}
    for role in ("id", "number", "canvas_id", "brightspace_id", "login"):
        if re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", cells[role], re.I):
            cause = tr("a spreadsheet has rounded the id to {id}. Format the column as text.", id=cells[role])
            raise table.fault(row, cause)
        # Brightspace keeps an id as text by a # before it.
        cells[role] = re.sub(r"^([0-9]+)\.00?$", r"\1", cells[role].removeprefix("#"))
    return cells


def _person(cells: Mapping[str, str]) -> Person:
    first, last = cells["first_name"], cells["last_name"]
    name = cells["name"] or _full_name(first, last)
    if not (first or last):
        last, _, first = (part.strip() for part in name.partition(","))
    return Person(
        student=cells["id"],
        name=name,
        first_name=first,
        last_name=last,
        email=cells["email"] if "@" in cells["email"] else "",
        login=cells["login"],
        number=cells["number"],
        canvas_id=cells["canvas_id"],
        brightspace_id=cells["brightspace_id"],
        section=cells["section"],
    )


def _listed(table: Table, row: Row, columns: Mapping[str, int], participant: str | None) -> Person:
    cells = _cells(table, row, columns)
    person = _person(cells)
    ids = [cells[role] for role in ("id", "canvas_id", "login", "number", "email") if role in columns]
    by_name = "" if ids else re.sub(r"\W+", "-", person.name).strip("-")
    student = next(filter(None, ids), participant or by_name)
    if not student:
        raise table.fault(row, tr("this row has no id. Give it one, or delete the row."))
    if not is_safe(student):
        raise table.fault(
            row,
            tr(
                "the id {id!r} cannot name a folder. "
                "Use up to {limit} letters, digits and . _ - @, with no dot at either end.",
                id=student[:60],
                limit=_MAX_ID_BYTES,
            ),
        )
    return replace(
        person,
        student=student,
        login=cells["login"] or (cells["id"] if cells["number"] else ""),
        number=cells["number"] or cells["id"],
        participants=(participant,) if participant else (),
    )


def is_safe(student: str) -> bool:
    return not _UNSAFE.search(student) and len(student.encode()) <= _MAX_ID_BYTES


def _plain(cell: str) -> str:
    """The cell's text, without the `'007` and `="007"` that keep a cell as text in a spreadsheet."""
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
                raise table.fault(
                    row, tr("{id!r} has no name. Give it one, or delete the row.", id=person.student)
                )


def _refuse_repeats(table: Table, people: Mapping[int, Person]) -> None:
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows:
        person = people[row.line]
        for kind, value in [("id", person.student.casefold()), *person.ids()]:
            if (first := lines.setdefault((kind, value), row.line)) != row.line:
                cause = tr(
                    "{id} is also on line {line}. Delete a row, or give each its own id.",
                    id=value,
                    line=first,
                )
                raise table.fault(row, cause)
