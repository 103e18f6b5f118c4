"""Moodle.

Its download (mod/assign/classes/downloader.php) holds the current attempt, draft or not, with no time.
Each of these names a folder, or is followed by _{file name}:

    {full name}_{participant id}_assignsubmission_{kind}
    Participant_{participant id}_assignsubmission_{kind}    when marking is blind
    {group name}_{group id}_assignsubmission_{kind}         which only the worksheet tells from a student

Its grading worksheet (mod/assign/gradingtable.php) is in the teacher's language, so its columns are also
known by their order: identifier, [name, ...], status, [group], grade, maximum, whether the grade can be
changed, time of submission, time of grading, [comments]. The upload (mod/assign/feedback/offline/) skips
a blank grade, and overwrites each comment that differs.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mode

from grader.course.people import Person
from grader.lms.columns import columns_of, people_in
from grader.lms.sheets import GROUP, GradeFile, Item, Origin, Progress, Scores, Sheet
from grader.lms.spreadsheet import Table, as_text, headings, number, read_number
from grader.submissions.labels import Label, Names

NAME = "moodle"
SHEET = "Moodle grading worksheet"
TO_DOWNLOAD = "In the assignment's list of submissions, choose 'Download grading worksheet'."
TO_UPLOAD = "In the assignment's list of submissions, choose 'Upload grading worksheet'."
TO_RETURN = "In Moodle, choose 'Upload multiple feedback files in a zip'."
RETURNS_TO_GROUPS = False
WITHOUT_SHEET = "Moodle takes only its own grading worksheet."

_PARTICIPANT = re.compile(r"(\D+?)\s*([0-9]+)")
_TIME = re.compile(r"(?s).*\d{4}.*\d[:.h]\d\d.*|.*\d[:.h]\d\d.*\d{4}.*")
_DASH = re.compile(" [-–](?: |$)")
_GRADE = headings("grade, Bewertung, note, calificación")
_MAXIMUM = headings("maximum grade, Bestwertung, note maximale, calificación máxima")
_STATUS = headings(
    "status, statut, estado, estatus, stato, tila, stav, durum, статус, 状态, 狀態, ステータス, 상태"
)
_DRAFT = re.compile(
    "(?i)draft|brouillon|entwurf|borrador|bozza|rascunho|concept|koncept|utkast|kladde|luonnos|robocza|taslak"
    "|черновик|草稿|下書き|초안"
)
_LATE = re.compile(r"(?i)\blate\b|retard|spät|tarde|retraso|ritardo|atras|te laat|опоздан|[迟遲遅晚]")
_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")


def read_labels(names: Names) -> dict[str, Label]:
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    called, ids = ({match[part] for match in matches.values()} for part in ("name", "id"))
    # The word is in the teacher's language.
    is_blind = called == {"Participant"} or (len(called) == 1 < len(ids) and " " not in min(called))
    return {
        name: Label(
            NAME, match["id"] or match["name"], None if is_blind else match["name"], match["file"] or ""
        )
        for name, match in matches.items()
    }


def read_sheet(table: Table) -> Sheet | None:
    first = next(column for column, cell in enumerate(table.header.cells) if cell.strip())
    identifier = table.column({"identifier"}) or first
    if not any(map(_PARTICIPANT.fullmatch, table.values(identifier))):
        return None
    maximum = table.column(_MAXIMUM) or _maximum_by_shape(table, identifier)
    headed = table.columns(_GRADE)  # A site may also have a field of that name in its profiles.
    grade = headed[0] if len(headed) == 1 else maximum and maximum - 1
    if not grade or not (maximum or table.columns({"lastmodifiedgrade"})):
        return None
    columns = {role: column for role, column in columns_of(table).items() if column != identifier}
    details = _details(table, identifier, grade)
    # With blind marking no column names anyone.
    if not columns and identifier + 1 < min(details.get("status", grade - 1), details.get("group", grade)):
        columns["name"] = identifier + 1
    people = people_in(table, columns, _participants(table, identifier))
    item = Item(grade, table.header.cells[grade], "", _maximum(table, maximum))
    layout = {**details, **({"maximum": maximum} if maximum else {})}
    return Sheet(NAME, table, people, (item,), layout, _progress(table, details))


def _participants(table: Table, identifier: int) -> dict[int, str]:
    lines: dict[str, int] = {}
    for row, cell in zip(table.rows, table.values(identifier), strict=True):
        if not (match := _PARTICIPANT.fullmatch(cell)):
            raise table.fault(row, f"{cell!r} is not an identifier like 'Participant 12'.")
        if lines.setdefault(match[2], row.line) != row.line:
            raise table.fault(row, f"{cell} is also on line {lines[match[2]]}.")
    return {line: participant for participant, line in lines.items()}


def _maximum_by_shape(table: Table, identifier: int) -> int | None:
    """After the status and the grade, before `can be changed` and a time, and the same in each row."""
    for column in reversed(range(identifier + 3, max(_times(table, identifier), default=0) - 1)):
        values, grades = set(table.values(column)), table.values(column - 1)
        is_constant = len(values) == 1 and read_number(min(values))
        if is_constant and all(not grade or read_number(grade) is not None for grade in grades):
            return column
    return None


def _maximum(table: Table, column: int | None) -> float | None:
    """None if the assignment is graded on a scale of words."""
    if column is None:
        return None
    cells = table.values(column)
    maximum = mode([value for value in map(read_number, cells) if value] or [None])
    for row, cell in zip(table.rows, cells, strict=True):
        if maximum and read_number(cell) != maximum:
            cause = f"the maximum grade is {cell!r}, but in other rows it is {number(maximum)}."
            raise table.fault(row, cause)
    return maximum


def _times(table: Table, after: int) -> list[int]:
    filled = {each: set(table.values(each)) - {""} for each in range(after + 1, len(table.header.cells))}
    return [each for each, cells in filled.items() if cells and all(map(_TIME.fullmatch, cells - {"-"}))]


def _details(table: Table, identifier: int, grade: int) -> dict[str, int]:
    times = _times(table, grade)
    status = table.column(_STATUS) or _status_by_shape(table, identifier, grade)
    group = table.column(GROUP)
    if group is None and status is not None and status + 1 < grade:
        group = next((each for each in range(status + 1, grade) if each not in _times(table, status)), None)
    found = {
        "status": status,
        "group": group,
        "due": table.column({"duedate"}),
        "submitted": table.column({"lastmodifiedsubmission"}) or (times[0] if len(times) > 1 else None),
        "graded": table.column({"lastmodifiedgrade"}) or (times[:2][-1] if times else None),
    }
    return {role: column for role, column in found.items() if column is not None}


def _status_by_shape(table: Table, identifier: int, grade: int) -> int | None:
    """Of the columns with few different values, the wordiest. The names come first, if there are any."""
    is_named = len(set(table.values(identifier + 1))) == len(table.rows) and identifier + 2 < grade
    few = [
        column
        for column in range(identifier + 1 + is_named, grade)
        if len(states := set(_states(table, column))) <= 4 and "@" not in min(states)
    ]
    return max(few, key=lambda column: mode(map(len, _states(table, column))), default=None)


def _states(table: Table, column: int) -> list[str]:
    """A status is a state and remarks: Submitted for grading - 2 hours late - Graded."""
    return [_DASH.split(cell)[0] for cell in table.values(column)]


def _progress(table: Table, details: Mapping[str, int]) -> dict[int, Progress]:
    def cells(role: str) -> list[str]:
        found = table.values(details[role]) if role in details else [""] * len(table.rows)
        return ["" if cell == "-" else cell for cell in found]

    states = _states(table, details["status"]) if "status" in details else cells("status")
    sent = Counter(state for state, time in zip(states, cells("submitted"), strict=True) if time)
    usual = next((state for state, _ in sent.most_common() if not _DRAFT.search(state)), None)
    progress = {}
    for row, state, status, group, due, time in zip(
        table.rows, states, *map(cells, ("status", "group", "due", "submitted")), strict=True
    ):
        remarks = _DASH.split(status)[1:]
        extension = next(
            (re.sub("^[^0-9]*?[:：] *", "", each) for each in remarks if _TIME.fullmatch(each)), ""
        )
        progress[row.line] = Progress(
            group=group,
            unfinished=state if _DRAFT.search(state) or (time and state != usual) else "",
            submitted=time,
            late=bool(time) and any(_LATE.search(each) and not _TIME.fullmatch(each) for each in remarks),
            due=extension or due,
        )
    return progress


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    return None


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    """Without the comments and the grades that are not ours, so that it overwrites nothing newer."""
    table, ((item, given),) = sheet.table, scores.items()
    maximum = item.maximum or 0
    mark = "," if re.search(r",[0-9]+$", table.values(sheet.columns["maximum"])[0]) else "."
    last = max(item.column, *sheet.columns.values())
    comments = table.columns({"feedbackcomments"})
    kept = [each for each in range(len(table.header.cells)) if each not in comments]
    kept = [each for each in kept if each <= last] if "graded" in sheet.columns else kept
    rows = [[table.header.cells[each] for each in kept]]
    for row in table.rows:
        # Moodle does not read the names back, so these can be made safe to open in a spreadsheet.
        cells = [as_text(cell) for cell in row.cells]
        score = given.get(row.line)
        cells[item.column] = "" if score is None else f"{min(score, maximum):.2f}".replace(".", mark)
        rows.append([cells[each] for each in kept])
    remarks = []
    if capped := [sheet.people[line].student for line, score in given.items() if round(score, 2) > maximum]:
        remarks.append(f"Moodle takes no grade above {number(maximum)}: capped {', '.join(capped)}.")
    if table.separator != ",":
        remarks.append(
            f"Like the worksheet it is separated by {table.separator!r}; choose that when uploading."
        )
    return GradeFile(rows, remarks, separator=table.separator)


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    """mod/assign/feedback/file/importziplib.php splits at underscores. Before 4.1 it needs the last one."""
    name = re.sub(r"[_/\\]", " ", origin.name or "Participant").lstrip(".~")
    return f"{name}_{origin.lms_id}_assignsubmission_file_/{page}" if origin.lms_id.isdecimal() else None
