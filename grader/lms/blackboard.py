"""Blackboard Learn, in its Ultra and Original views.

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
from grader.lms.spreadsheet import Table, as_text, read_points
from grader.messages import Message, tr
from grader.submissions.labels import Label, Names

NAME = "blackboard"
TITLE = "Blackboard"
TO_DOWNLOAD = Message.of(
    "In the Gradebook, choose 'Download Gradebook' (in Original: Work Offline, Download)."
)
TO_UPLOAD = Message.of("In the Gradebook, choose 'Upload Gradebook' (in Original: Work Offline, Upload).")
TO_RETURN = Message.of("Blackboard takes no zip of feedback: attach each page to its student's grade.")
CAPS_GRADES = False
HIDES_PASS_FAIL = False
OFFERS_LATE_POLICY = False
NAMES_UPLOADER = False
SHARES_GRADES = False

_ITEM = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<points>[^\[\]]*)\])?\s*\|(?P<id>[0-9]+)", re.DOTALL)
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
        Item(column, heading, match["title"], _points(match["points"] or ""), match["id"])
        for column, heading in enumerate(table.header.cells)
        if (match := _ITEM.fullmatch(heading.strip()))
        and "up to" not in (match["points"] or "").lower()  # A total.
    )
    if not (items or (table.columns({"username"}) and table.columns({"lastaccess", "availability"}))):
        return None
    columns = columns_of(table)
    if "id" in columns:
        columns["number"] = columns.pop("id")
    if "login" not in columns and items[0].column >= len(_FIRST_COLUMNS):  # In another language.
        columns = _FIRST_COLUMNS
    return Sheet(NAME, table, people_in(table, columns), items, columns)


def _points(text: str) -> float | None:
    found = re.search(r"[0-9](?:[0-9.,\s'’]*[0-9])?", text)
    return read_points(found[0]) if found else None


def read_cell(cell: str) -> Held:
    """A state such as Needs Grading is no grade, but may have one after it: Ready to Post(8.00)."""
    state = re.fullmatch(r"[^0-9(]+(?:\((?P<grade>.*)\)\s*)?", cell)
    held = held_in(cell)
    return held_in(state["grade"] or "") if state and held.kind == "grade" else held


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    return made_up_sheet(NAME, [person for person in people if person.login], maxima)


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    for item in scores:
        if shown := re.search(r"(Percentage|Letter|Text|Complete/Incomplete)\]", item.heading):
            raise UsageError(
                tr(
                    "Blackboard shows {column} as {display}, and may not take a number as points. Set the "
                    "column's primary display to Score (in Ultra: grade using Points), and download the "
                    "gradebook again.",
                    column=item.title,
                    display=shown[1],
                )
            )
    # Blackboard knows its headings in the teacher's language.
    header = [
        sheet.table.header.cells[sheet.columns[role]] if role in sheet.columns else english
        for role, english in (("last_name", "Last Name"), ("first_name", "First Name"), ("login", "Username"))
    ]
    rows = [[*header, *(item.heading for item in scores)]]
    for person, cells in rows_with_scores(sheet, scores):
        rows.append([*map(as_text, (person.last_name, person.first_name, person.login)), *cells])
    return GradeFile(rows, quoted=True)


def addressees(origins: Mapping[str, Sequence[Origin]]) -> Mapping[str, Sequence[Origin]]:
    return origins


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    return None
