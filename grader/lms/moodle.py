"""Moodle.

Its download (mod/assign/classes/downloader.php) holds the current attempt, draft or not, with no time.
Each of these names a folder, or is followed by _{file name}:

    {full name}_{participant id}_assignsubmission_{kind}
    Participant_{participant id}_assignsubmission_{kind}    when marking is blind
    {group name}_{group id}_assignsubmission_{kind}         which only the worksheet tells from a student
    {group name}-{full name}_{participant id}_assign...     a group's, for each member, in older versions

Its grading worksheet (mod/assign/gradingtable.php) is in the teacher's language, so its columns are also
known by their order: identifier, [name, ...], status, [opening, due and cut-off dates], [group], grade,
maximum, whether the grade can be changed, time of submission, time of grading, [comments]. The upload
(mod/assign/feedback/offline/) skips a blank or locked grade, and overwrites each comment that differs.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mode

from grader.course.people import Person, squashed
from grader.lms.columns import columns_of, people_in
from grader.lms.sheets import GROUP, GradeFile, Item, Origin, Progress, Scores, Sheet, held_in
from grader.lms.spreadsheet import Table, as_text, headings, number, read_number, readings
from grader.messages import Message, tr
from grader.submissions.labels import Label, Names

NAME = "moodle"
TITLE = "Moodle"
TO_DOWNLOAD = Message.of(
    "In the assignment's list of submissions, choose 'Download grading worksheet'. Moodle offers it with the "
    "feedback type 'Offline grading worksheet' on, and not while the assignment has a rubric."
)
TO_UPLOAD = Message.of("In the assignment's list of submissions, choose 'Upload grading worksheet'.")
TO_RETURN = Message.of("In Moodle, choose 'Upload multiple feedback files in a zip'.")
CAPS_GRADES = True
HIDES_PASS_FAIL = False
OFFERS_LATE_POLICY = False  # Only a site's administrator can turn its penalties on.
NAMES_UPLOADER = False
SHARES_GRADES = False

_PARTICIPANT = re.compile(r"(\D+?)\s*([0-9]+)")
_TIME = re.compile(r"(?s).*\d{4}.*\d[:.h]\d\d.*|.*\d[:.h]\d\d.*\d{4}.*")
_DASH = re.compile(" [-–](?: |$)")
_GRADE = headings("grade, Bewertung, note, calificación")
_MAXIMUM = headings("maximum grade, Bestwertung, note maximale, calificación máxima")
_STATUS = headings(
    "status, statut, estado, estatus, stato, tila, stav, durum, статус, 状态, 狀態, ステータス, 상태"
)
_DUE = headings(
    "due date, Fälligkeitsdatum, date de remise, date limite de remise, fecha de entrega, 截止日期"
)
_NO = headings(
    "no, non, nein, não, nee, nej, nei, ei, nie, ne, nem, nu, hayır, нет, ні, όχι, 否, いいえ, 아니오, 아니요"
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
            NAME,
            match["id"] or match["name"],
            None if is_blind else match["name"],
            match["file"] or "",
            dated_by_zip=True,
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
    return Sheet(NAME, table, people, (item,), layout, _progress(table, details, grade))


def _participants(table: Table, identifier: int) -> dict[int, str]:
    lines: dict[str, int] = {}
    for row, cell in zip(table.rows, table.values(identifier), strict=True):
        if not (match := _PARTICIPANT.fullmatch(cell)):
            raise table.fault(row, tr("{cell!r} is not an identifier like 'Participant 12'.", cell=cell))
        if lines.setdefault(match[2], row.line) != row.line:
            raise table.fault(row, tr("{cell} is also on line {line}.", cell=cell, line=lines[match[2]]))
    return {line: participant for participant, line in lines.items()}


def _maximum_by_shape(table: Table, identifier: int) -> int | None:
    """The maximum comes after the status and the grade, before a yes or no and a time, and never varies."""
    for column in reversed(range(identifier + 3, max(_times(table, identifier), default=0) - 1)):
        values, grades = set(table.values(column)), table.values(column - 1)
        is_constant = len(values) == 1 and any(readings(min(values)))
        if is_constant and all(not grade or readings(grade) for grade in grades):
            return column
    return None


def _maximum(table: Table, column: int | None) -> float | None:
    """The maximum grade, or None if the assignment is graded on a scale of words."""
    if column is None:
        return None
    cells = table.values(column)
    maximum = mode([value for value in map(_number, cells) if value] or [None])
    for row, cell in zip(table.rows, cells, strict=True):
        if maximum and _number(cell) != maximum:
            cause = tr(
                "the maximum grade is {cell!r}, but in other rows it is {usual}.",
                cell=cell,
                usual=number(maximum),
            )
            raise table.fault(row, cause)
    return maximum


def _number(cell: str) -> float | None:
    """Moodle groups no thousands, so 10.000 is ten. But 1,000 may be a spreadsheet's thousand."""
    return read_number(cell) if "," in cell else next(iter(readings(cell)), None)


def _times(table: Table, after: int) -> list[int]:
    later = range(after + 1, len(table.header.cells))
    return [column for column in later if any(table.values(column)) and _has_only_times(table, column)]


def _has_only_times(table: Table, column: int) -> bool:
    return all(map(_TIME.fullmatch, set(table.values(column)) - {"", "-"}))


def _details(table: Table, identifier: int, grade: int) -> dict[str, int]:
    times = _times(table, grade)
    status = table.column(_STATUS) or _status_by_shape(table, identifier, grade)
    between = range(status + 1 if status else grade, grade)
    dates = [column for column in between if _has_only_times(table, column)]
    due = table.column(_DUE) or (dates[1] if dates[:3] == list(between[:3]) and len(dates) >= 3 else None)
    if due is None and any(any(table.values(column)) for column in dates):
        raise table.fault(
            table.header, tr("it is not clear which column has the due dates. Head it 'Due date'.")
        )
    found = {
        "status": status,
        "group": table.column(GROUP) or next((column for column in between if column not in dates), None),
        "due": due,
        "submitted": table.column({"lastmodifiedsubmission"}) or (times[0] if len(times) > 1 else None),
        "graded": table.column({"lastmodifiedgrade"}) or (times[:2][-1] if times else None),
    }
    return {role: column for role, column in found.items() if column is not None}


def _status_by_shape(table: Table, identifier: int, grade: int) -> int | None:
    """The status is the wordiest of the columns with few different values. Any names come first."""
    is_named = len(set(table.values(identifier + 1))) == len(table.rows) and identifier + 2 < grade
    few = [
        column
        for column in range(identifier + 1 + is_named, grade)
        if len(states := set(_states(table, column))) <= 4
        and "@" not in min(states)
        and not _has_only_times(table, column)
    ]
    return max(few, key=lambda column: mode(map(len, _states(table, column))), default=None)


def _states(table: Table, column: int) -> list[str]:
    """A status is a state and remarks: Submitted for grading - 2 hours late - Graded."""
    return [_DASH.split(cell)[0] for cell in table.values(column)]


def _progress(table: Table, details: Mapping[str, int], grade: int) -> dict[int, Progress]:
    def cells(role: str) -> list[str]:
        found = table.values(details[role]) if role in details else [""] * len(table.rows)
        return ["" if cell == "-" else cell for cell in found]

    states = _states(table, details["status"]) if "status" in details else cells("status")
    sent = Counter(state for state, time in zip(states, cells("submitted"), strict=True) if time)
    usual = next((state for state, _ in sent.most_common() if not _DRAFT.search(state)), None)
    first_time, progress = details.get("submitted") or details.get("graded") or grade + 3, {}
    for row, state, status, group, due, time in zip(
        table.rows, states, *map(cells, ("status", "group", "due", "submitted")), strict=True
    ):
        remarks = _DASH.split(status)[1:]
        dated = [remark for remark in remarks if _TIME.fullmatch(remark)]
        extension = re.sub("^[^0-9]*?[:：] *", "", dated[0]) if dated else ""
        progress[row.line] = Progress(
            group=group,
            unfinished=state if _DRAFT.search(state) or (time and state != usual) else "",
            submitted=time,
            late=bool(time) and any(_LATE.search(remark) for remark in remarks if remark not in dated),
            due=extension or due,
            locked=any(squashed(cell) in _NO for cell in row.cells[grade + 2 : first_time]),
        )
    return progress


read_cell = held_in


def blank_sheet(people: Sequence[Person], maxima: Mapping[str, float]) -> Sheet | None:
    return None


def grade_file(sheet: Sheet, scores: Scores) -> GradeFile:
    """The worksheet without the comments and the grades that are not ours, so that it overwrites neither."""
    table, ((item, given),) = sheet.table, scores.items()
    mark = "," if re.search(r",[0-9]+$", table.values(sheet.columns["maximum"])[0]) else "."
    width = (
        max(item.column, *sheet.columns.values()) + 1
        if "graded" in sheet.columns
        else len(table.header.cells)
    )
    comments = table.columns({"feedbackcomments"})
    kept = [column for column in range(width) if column not in comments]
    rows = [[table.header.cells[column] for column in kept]]
    for row in table.rows:
        # Moodle does not read the names back, so these can be made safe to open in a spreadsheet.
        cells = [as_text(cell) for cell in row.cells]
        cells[item.column] = f"{given[row.line]:.2f}".replace(".", mark) if row.line in given else ""
        rows.append([cells[column] for column in kept])
    remarks = []
    if table.separator != ",":
        remarks.append(
            tr(
                "Like the worksheet it is separated by {mark!r}; choose that when uploading.",
                mark=table.separator,
            )
        )
    return GradeFile(rows, remarks, separator=table.separator)


def addressees(origins: Mapping[str, Sequence[Origin]]) -> Mapping[str, Sequence[Origin]]:
    """Where groups hand in, Moodle reads a page's number as a group's, and older versions as a participant's.

    See mod/assign/feedback/file/importziplib.php. Only versions before 4.1 show their age in the download.
    """
    of_groups = [origin for known in origins.values() for origin in known if origin.group]
    if not of_groups or any(
        "_assignsubmission_file_/" in name for origin in of_groups for name in origin.delivered
    ):
        return {
            student: [origin for origin in known if not origin.group] for student, known in origins.items()
        }
    participants = {
        origin.lms_id: known for known in origins.values() for origin in known if not origin.group
    }

    def is_safe(origin: Origin) -> bool:
        namesake = participants.get(origin.lms_id)
        return namesake is None or any(theirs.group == origin.group for theirs in namesake)

    return {
        student: [origin for origin in known if origin.group and is_safe(origin)]
        for student, known in origins.items()
    }


def feedback_name(origin: Origin, page: str, alone: bool) -> str | None:
    """Moodle splits the name at underscores. Before 4.1 it needs the last one."""
    name = re.sub(r"[_/\\]", " ", origin.name or "Participant").lstrip(".~")
    return f"{name}_{origin.lms_id}_assignsubmission_file_/{page}" if origin.lms_id.isdecimal() else None
