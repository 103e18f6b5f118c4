"""A download from any LMS, and what the assignment's worksheet adds to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from grader.course.people import Person, squashed
from grader.errors import UsageError
from grader.lms.sheets import Progress, Sheet
from grader.lms.systems import read_labels
from grader.lms.times import parse_time, read_clock
from grader.messages import tr
from grader.notebook.notes import Note
from grader.submissions import collecting, wordings
from grader.submissions.model import Collected, Submission
from grader.submissions.zones import BadTime, split_zone

_ZONES_APART = timedelta(hours=18)  # A zip is dated by the server's clock, and a worksheet by the teacher's.


def collect(
    source: Path, assignment: str, releases: collecting.Releases, workspace: Path, zone: str = ""
) -> Collected:
    return collecting.collect(source, assignment, releases, workspace, read_labels, zone)


def group_called(name: str | None, groups: Iterable[str]) -> str | None:
    """An LMS drops or replaces some characters of a group's name when it names a file after it."""
    found = {group for group in groups if name and squashed(name) and squashed(group) == squashed(name)}
    exact = {group for group in found if group.replace("_", " ") == (name or "").replace("_", " ")}
    if len(found := exact or found) > 1:
        rivals = ", ".join(sorted(found))
        raise UsageError(
            tr(
                "The work of {name!r} could be that of any of {groups}. Rename a group.",
                name=name,
                groups=rivals,
            )
        )
    return min(found, default=None)


def with_worksheet(
    submissions: Sequence[Submission], sheet: Sheet, zone: str
) -> tuple[list[Submission], list[Submission]]:
    """The submissions with their group, time and state; and those that the sheet has no row for."""
    lines = {participant: line for line, row in sheet.people.items() for participant in row.participants}
    members = defaultdict(list)
    for progress in sheet.progress.values():
        members[progress.group].append(progress)
    day_first = sheet.day_first()
    described, strays = [], []
    for work in submissions:
        line = lines.get(work.student) if work.lms == sheet.lms else None
        group = group_called(work.name, members)
        if line is not None and _is_called(sheet.people[line], work.name, could_be_group=any(members)):
            described.append(_with_progress(work, [sheet.progress[line]], zone, day_first))
        elif group:
            described.append(_with_progress(replace(work, group=group), members[group], zone, day_first))
        else:
            strays.append(work)
    if len(strays) > len(described):
        raise UsageError(
            tr(
                "{file} has no row for {count} of the {total} in the download, such as {name!r}. "
                "Nothing was stored. Is it this assignment's worksheet?",
                file=sheet.table.file,
                count=len(strays),
                total=len(submissions),
                name=strays[0].name or strays[0].student,
            )
        )
    return described, strays


def groups_in(sheet: Sheet, submissions: Sequence[Submission]) -> dict[int, str]:
    """The group of each line; nothing unless the work is by groups."""
    at_work = {work.group for work in submissions if work.group}

    def is_group(name: str) -> bool:
        # For someone without a group the sheet has "Default group", or a sentence that says so.
        return name in at_work or not (name == "Default group" or name.endswith((".", "。")))

    return {line: row.group if is_group(row.group) else "" for line, row in sheet.progress.items() if at_work}


def _is_called(person: Person, name: str | None, could_be_group: bool) -> bool:
    if not (name and person.name):  # Marking is blind.
        return not (name and could_be_group)
    # Some sites put the username before the name.
    is_same = person.spellings() & Person(name=name).spellings()
    return bool(is_same) or squashed(name).endswith(squashed(person.name))


def _with_progress(
    submission: Submission, rows: Sequence[Progress], zone: str, day_first: bool | None
) -> Submission:
    said = replace(submission, draft=any(row.unfinished for row in rows), late=all(row.late for row in rows))
    if any(came_after(row, submission.sequence, day_first) for row in rows):
        # The sheet's time is that of files which we do not have.
        return replace(
            said, notes=(*said.notes, Note(wordings.STALE_DOWNLOAD(), True, "stale", private=True))
        )
    texts = {row.submitted for row in rows} - {""}
    try:
        times = [parse_time(text, zone, day_first) for text in texts]
        due = latest_due(rows, zone, day_first)
    except BadTime as error:
        return replace(said, time_doubt=error.message)
    return replace(
        said,
        timestamp=max(times, default=None),
        read_in="" if all(split_zone(text)[1] for text in texts) else zone,
        due=due,
        sequence=0 if times else said.sequence,
    )


def came_after(row: Progress, zip_date: int, day_first: bool | None, by: timedelta = _ZONES_APART) -> bool:
    """Whether the row's hand-in is later than a download whose zip has this date; by default, in any zone."""
    with suppress(BadTime, ValueError):
        made = datetime.strptime(str(zip_date), "%Y%m%d%H%M%S")
        # 1980 is a zip's way to give no date, and a time in the future shows only that a clock is wrong.
        is_dated = made.year > 1980 and bool(row.submitted)
        now = datetime.now(UTC).replace(tzinfo=None)
        return is_dated and made + by < read_clock(row.submitted, day_first) < now + _ZONES_APART
    return False


def latest_due(rows: Iterable[Progress], zone: str, day_first: bool | None) -> datetime:
    """The rows' due date, or `datetime.min`, which unlike None takes back an earlier sheet's extension."""
    dues = {row.due for row in rows} - {""}
    return max((parse_time(text, zone, day_first) for text in dues), default=datetime.min)
