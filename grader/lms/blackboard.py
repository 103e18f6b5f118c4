"""Blackboard Learn.

Its download can hold every attempt. A group's files come under the group's name.

    {assignment}_{username}_attempt_{YYYY-MM-DD-HH-MM-SS}_{file name}
    {assignment}_{username}_attempt_{YYYY-MM-DD-HH-MM-SS}.txt       a receipt, which begins:

    Name: {full name} ({username})
    Assignment: {assignment}
    Date Submitted: Wednesday, January 20, 2027 10:00:00 AM EST

Its upload goes by username, and by the id at the end of a heading: Essay [Total Pts: 10 Score] |12345.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from os.path import commonprefix
from pathlib import Path

from grader.course.people import Person
from grader.errors import UsageError
from grader.lms.columns import columns_of, people_in
from grader.lms.sheets import GradeFile, Item, Origin, Scores, Sheet, cell_for, made_up_sheet
from grader.lms.spreadsheet import Table, as_text, read_number
from grader.submissions.labels import Label, Names

NAME = "blackboard"
SHEET = "Blackboard gradebook"
TO_DOWNLOAD = "In the Grade Center, choose Work Offline, Download."
TO_UPLOAD = "In the Grade Center, choose Work Offline, Upload."
TO_RETURN = "Blackboard takes no zip of feedback: attach each page to its student's grade."
RETURNS_TO_GROUPS = False
WITHOUT_SHEET = "Blackboard will make a new text column, worth 0 points, and will not fill the assignment's."

_ITEM = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<points>[^\[\]]*)\])?\s*\|[0-9]+", re.DOTALL)
_FIRST_COLUMNS = {"last_name": 0, "first_name": 1, "login": 2, "number": 3}
# The word for "attempt" is in the teacher's language.
_NAME = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<clock>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
_SIGNED = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*(?:\((?P<username>[^()]+)\))?\s*")
_DATED = re.compile(r".*?(?P<hour>[0-9]{1,2}):(?P<rest>[0-9]{2}:[0-9]{2}).* (?P<zone>[A-Z]{3,5})\s*")


def read_labels(names: Names) -> dict[str, Label]:
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    receipts = {name: _first_lines(names[name]) for name, match in matches.items() if match["receipt"]}
    if not (receipts or any("_attempt_" in name for name in matches)):
        return {}
    signed = {
        matches[name]["head"]: line
        for name, lines in receipts.items()
        if (line := _SIGNED.fullmatch(lines[0]))
    }
    title = _title({match["head"] for match in matches.values()}, signed)
    labels = {}
    for name, match in matches.items():
        with suppress(ValueError):
            clock, head = datetime.strptime(match["clock"], "%Y-%m-%d-%H-%M-%S"), match["head"]
            labels[name] = Label(
                NAME,
                head.removeprefix(title) if head.startswith(title) else head.rpartition("_")[2],
                signed[head]["name"] if head in signed else None,
                match["file"] or "",
                clock=clock,
                zone=_zone(receipts[name][2], clock) if name in receipts else "",
                is_receipt=name in receipts,
            )
    return labels


def _title(heads: set[str], signed: Mapping[str, re.Match[str]]) -> str:
    """The assignment's title and the underscore after it. Title and username may both hold underscores."""
    for head, line in signed.items():
        if head.endswith(f"_{line['username'] or line['name']}"):
            return head.removesuffix(line["username"] or line["name"])
    shared = commonprefix(list(heads))
    return shared[: shared.rfind("_") + 1] or "_"


def _first_lines(receipt: Path | None) -> list[str]:
    if receipt is None:
        return [""] * 3
    with receipt.open(encoding="utf-8-sig", errors="replace") as text:
        return [text.readline(500).strip() for _ in range(3)]


def _zone(line: str, clock: datetime) -> str:
    """The receipt's zone, if its time is the one in the name."""
    dated = _DATED.fullmatch(line)
    is_same = dated and (int(dated["hour"]) % 12, dated["rest"]) == (clock.hour % 12, f"{clock:%M:%S}")
    return dated["zone"] if dated and is_same else ""


def read_sheet(table: Table) -> Sheet | None:
    items = tuple(
        Item(column, heading, match["title"], _points(match["points"] or ""))
        for column, heading in enumerate(table.header.cells)
        if (match := _ITEM.fullmatch(heading.strip()))
    )
    if not (items or (table.columns({"username"}) and table.columns({"lastaccess", "availability"}))):
        return None
    columns = columns_of(table)
    if "id" in columns:
        columns["number"] = columns.pop("id")
    if "login" not in columns and items[0].column >= len(_FIRST_COLUMNS):  # In another language.
        columns = _FIRST_COLUMNS
    own = tuple(item for item in items if "up to" not in item.heading)  # The others are totals.
    return Sheet(NAME, table, people_in(table, columns), own, columns)


def _points(text: str) -> float | None:
    found = re.search("[0-9][0-9.,]*", text)
    return read_number(found[0]) if found else None


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    return made_up_sheet(NAME, [person for person in people if person.login], maxima)


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    for item in scores:
        if shown := re.search(r"(Percentage|Letter|Text|Complete/Incomplete)\]", item.heading):
            raise UsageError(
                f"Blackboard shows {item.title} as {shown[1]}, and may not take a number as points. "
                "Set the column's primary display to Score, and download the gradebook again."
            )
    # Blackboard knows its headings in the teacher's language.
    header = [
        sheet.table.header.cells[sheet.columns[role]] if role in sheet.columns else english
        for role, english in (("last_name", "Last Name"), ("first_name", "First Name"), ("login", "Username"))
    ]
    rows = [[*header, *(item.heading for item in scores)]]
    for row in sheet.table.rows:
        person = sheet.people[row.line]
        identity = map(as_text, (person.last_name, person.first_name, person.login))
        rows.append([*identity, *(cell_for(row, item, scores) for item in scores)])
    return GradeFile(rows, quoted=True)


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    return None
