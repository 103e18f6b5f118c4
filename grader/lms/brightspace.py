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
from grader.lms.sheets import GradeFile, Item, Origin, Scores, Sheet, held_in, made_up_sheet, rows_with_scores
from grader.lms.spreadsheet import Table, as_text, number, read_points
from grader.lms.times import read_clock
from grader.messages import Message, tr
from grader.submissions.labels import Label, Names

NAME = "brightspace"
TITLE = "Brightspace"
TO_DOWNLOAD = Message.of("In Grades, choose Export, with both key fields, the names and 'Points grade'.")
TO_UPLOAD = Message.of("In Grades, choose Import.")
TO_RETURN = Message.of("In the assignment's list of submissions, choose 'Add Feedback Files'.")
CAPS_GRADES = False
HIDES_PASS_FAIL = False
OFFERS_LATE_POLICY = False
NAMES_UPLOADER = False
SHARES_GRADES = False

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
        cure = tr("Or download it with Brightspace set to English.")
        raise UsageError(f"{match[0]}: {error} {cure}") from None
    return Label(NAME, match["id"], match["name"].strip(), match["file"] or "", clock=clock)


def read_sheet(table: Table) -> Sheet | None:
    if not table.columns({"orgdefinedid", "endoflineindicator"}):
        return None
    items = tuple(
        Item(column, heading, match["title"], read_points(match["points"] or ""))
        for column, heading in enumerate(table.header.cells)
        if (match := _ITEM.fullmatch(heading.strip()))
    )
    return Sheet(NAME, table, people_in(table, columns_of(table)), items)


read_cell = held_in


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    sheet = made_up_sheet(NAME, [person for person in people if person.login or person.number], maxima)
    items = [
        replace(item, heading=f"{item.title} Points Grade <Numeric MaxPoints:{number(item.maximum)}>")
        for item in sheet.items
    ]
    return replace(sheet, items=tuple(items))


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    fields = {"OrgDefinedId": "number", "Username": "login"}
    keys = {
        key: name for key, name in fields.items() if any(getattr(row, name) for row in sheet.people.values())
    }
    rows = [[*keys, *(item.heading for item in scores), "End-of-Line Indicator"]]
    for person, cells in rows_with_scores(sheet, scores):
        rows.append([*(as_text(getattr(person, name)) for name in keys.values()), *cells, "#"])
    return GradeFile(rows)


def addressees(origins: Mapping[str, Sequence[Origin]]) -> Mapping[str, Sequence[Origin]]:
    return origins


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    """Brightspace knows a file by the name that the download gave its attempt."""
    parts = [part for name in origin.delivered for part in name.split("/")]
    attempts = [match for part in parts if (match := _NAME.fullmatch(part)) and match["id"] == origin.lms_id]
    if not attempts:
        return None
    latest = attempts[-1]
    return f"{latest[0][: latest.start('file')]}{page}" if latest["file"] else f"{latest[0]}/{page}"
