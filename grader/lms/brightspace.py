"""D2L Brightspace.

Its download can hold every attempt, and an index.html. Each of these names a folder, or is followed
by " - {file name}". The ids appear in no other file of Brightspace's, so students are known by name.

    {user id}-{assignment id} - {full name} - Oct 10, 2025 1022 AM
    {group id}-{assignment id} - {group name}[ - {full name}] - Oct 10, 2025 1022 AM

Its import goes by OrgDefinedId or Username, and by the heading: Essay Points Grade <Numeric MaxPoints:10>.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.course.people import Person
from grader.errors import UsageError
from grader.lms.columns import columns_of, people_in
from grader.lms.sheets import GradeFile, Item, Origin, Scores, Sheet, cell_for, made_up_sheet
from grader.lms.spreadsheet import Table, as_text, number, read_number
from grader.lms.times import read_clock
from grader.submissions.labels import Label, Names

NAME = "brightspace"
SHEET = "Brightspace gradebook"
TO_DOWNLOAD = "In Grades, choose Export, with both key fields, the names and 'Points grade'."
TO_UPLOAD = "In Grades, choose Import."
TO_RETURN = "In the assignment's list of submissions, choose 'Add Feedback Files'."
RETURNS_TO_GROUPS = True
WITHOUT_SHEET = "Brightspace finds a grade item by its name, and does not scale these points to its maximum."

_ITEM = re.compile(r"(?is)(?P<title>.+) Points Grade(?: *<(?:.*?Max ?Points: ?(?P<points>[0-9.,]+))?.*>)?")
_NAME = re.compile(
    r"(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?)(?: - .+?)?? - (?P<date>(?:(?! - ).)*[0-9]{4}(?:(?! - ).)*?),?\s"
    r"(?P<hour>[0-9]{1,2})(?:[_.:]| ?h ?)?(?P<minute>[0-9]{2})(?:\s?(?P<half>[AP])\.?M\.?)?"
    r"(?: \([0-9]+\))?(?: - (?P<file>.+))?",
    re.IGNORECASE,
)


def read_labels(names: Names) -> dict[str, Label]:
    return {name: _label(match) for name in names if (match := _NAME.fullmatch(name))}


def _label(match: re.Match[str]) -> Label:
    time = f"{match['hour']}:{match['minute']}" + (f" {match['half']}M" if match["half"] else "")
    try:
        clock = read_clock(f"{match['date']} {time}")
    except UsageError as error:
        raise UsageError(f"{match[0]}: {error} Or download it with Brightspace set to English.") from None
    return Label(NAME, match["id"], match["name"].strip(), match["file"] or "", clock=clock)


def read_sheet(table: Table) -> Sheet | None:
    if not table.columns({"orgdefinedid", "endoflineindicator"}):
        return None
    items = tuple(
        Item(column, heading, match["title"], read_number(match["points"] or ""))
        for column, heading in enumerate(table.header.cells)
        if (match := _ITEM.fullmatch(heading.strip()))
    )
    return Sheet(NAME, table, people_in(table, columns_of(table)), items)


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    sheet = made_up_sheet(NAME, [person for person in people if person.login or person.number], maxima)
    items = [
        replace(item, heading=f"{item.title} Points Grade <Numeric MaxPoints:{number(item.maximum)}>")
        for item in sheet.items
    ]
    return replace(sheet, items=tuple(items))


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    keys = {
        "OrgDefinedId": {line: person.number for line, person in sheet.people.items()},
        "Username": {line: person.login for line, person in sheet.people.items()},
    }
    keys = {heading: ids for heading, ids in keys.items() if any(ids.values())}
    rows = [[*keys, *(item.heading for item in scores), "End-of-Line Indicator"]]
    for row in sheet.table.rows:
        identity = [as_text(ids[row.line]) for ids in keys.values()]
        rows.append([*identity, *(cell_for(row, item, scores) for item in scores), "#"])
    return GradeFile(rows)


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    """Brightspace knows a file by the name that the download gave its attempt."""
    parts = [part for name in origin.delivered for part in name.split("/")]
    attempts = [match for part in parts if (match := _NAME.fullmatch(part)) and match["id"] == origin.lms_id]
    if not attempts:
        return None
    latest = attempts[-1]
    return f"{latest[0][: latest.start('file')]}{page}" if latest["file"] else f"{latest[0]}/{page}"
