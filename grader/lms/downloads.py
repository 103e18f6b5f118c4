"""A download from any LMS, and what the assignment's worksheet adds to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from grader.course.people import Person, squashed
from grader.errors import UsageError
from grader.lms.sheets import Progress, Sheet
from grader.lms.systems import read_labels
from grader.lms.times import parse_time, read_clock, split_time
from grader.messages import tr
from grader.notebook.notes import Note
from grader.record.sheet_facts import Worksheet, WorksheetRow
from grader.submissions import collecting, wordings
from grader.submissions.model import Collected, Submission
from grader.submissions.zones import ZONES_APART, BadTime, split_zone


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
) -> tuple[list[Submission], list[Submission], Worksheet]:
    """The submissions with their group, time and state; those that it has no row for; and its own fact."""
    lines = {participant: line for line, row in sheet.people.items() for participant in row.participants}
    members = defaultdict(list)
    for line, progress in sheet.progress.items():
        members[progress.group].append(line)
    day_first = sheet.day_first()
    described, strays, with_files = [], [], set()
    for work in submissions:
        number = lines.get(work.student) if work.lms == sheet.lms else None
        group = group_called(work.name, members)
        if number is not None and _is_called(sheet.people[number], work.name, could_be_group=any(members)):
            own, name, team = [number], sheet.people[number].name, sheet.progress[number].group
            if (
                team
                and squashed(work.name or "").startswith(squashed(team))
                and not _is_named(sheet.people[number], work.name)
            ):
                work = replace(work, name=name, member_of=team)  # {group}-{member}
        elif group:
            work, own = replace(work, group=group), members[group]
        else:
            strays.append(work)
            continue
        described.append(_with_progress(work, [sheet.progress[line] for line in own], zone, day_first))
        with_files |= {line for line in own if not came_after(sheet.progress[line], work.sequence, day_first)}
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
    rows = {sheet.people[line].participants[0]: row for line, row in rows_in(sheet, with_files).items()}
    dated = _zip_clock(max((work.dated for work in submissions), default=0))
    return described, strays, Worksheet(rows=rows, dated=dated)


def rows_in(sheet: Sheet, with_files: Collection[int] = ()) -> dict[int, WorksheetRow]:
    """By line, as the record keeps them."""
    day_first, rows = sheet.day_first(), {}
    for line, shown in sheet.progress.items():
        row = WorksheetRow(shown.group, is_unfinished=bool(shown.unfinished), has_files=line in with_files)
        with suppress(BadTime):  # The hand-in bears that doubt.
            row = (
                replace(row, submitted=split_time(shown.submitted, day_first)[0]) if shown.submitted else row
            )
        try:
            due, zone = split_time(shown.due, day_first) if shown.due else (None, "")
            rows[line] = replace(row, due=due, due_zone=zone)
        except BadTime as error:
            rows[line] = replace(row, due_doubt=error.message)
    return rows


def groups_in(sheet: Sheet, submissions: Sequence[Submission]) -> dict[int, str]:
    """The group of each line; nothing unless the work is by groups."""
    at_work = {work.group or work.member_of for work in submissions} - {""}

    def is_group(name: str) -> bool:
        # For someone without a group the sheet has "Default group", or a sentence that says so.
        return name in at_work or not (name == "Default group" or name.endswith((".", "。")))

    return {line: row.group if is_group(row.group) else "" for line, row in sheet.progress.items() if at_work}


def _is_called(person: Person, name: str | None, could_be_group: bool) -> bool:
    if not (name and person.name):  # Marking is blind.
        return not (name and could_be_group)
    # Some sites put the username or the group before the name.
    return _is_named(person, name) or squashed(name).endswith(squashed(person.name))


def _is_named(person: Person, name: str | None) -> bool:
    return bool(person.spellings() & Person(name=name or "").spellings())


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
    except BadTime as error:
        return replace(said, time_doubt=error.message)
    return replace(
        said,
        timestamp=max(times, default=None),
        read_in="" if all(split_zone(text)[1] for text in texts) else zone,
        sequence=0 if times else said.sequence,
    )


def came_after(row: Progress, zip_date: int, day_first: bool | None, by: timedelta = ZONES_APART) -> bool:
    """Whether the row's hand-in is later than a download whose zip has this date; by default, in any zone."""
    with suppress(BadTime):
        if row.submitted and (made := _zip_clock(zip_date)):
            # A time in the future shows only that a clock is wrong.
            now = datetime.now(UTC).replace(tzinfo=None)
            return made + by < read_clock(row.submitted, day_first) < now + ZONES_APART
    return False


def _zip_clock(digits: int) -> datetime | None:
    with suppress(ValueError):
        made = datetime.strptime(str(digits), "%Y%m%d%H%M%S")
        return made if made.year > 1980 else None  # That is a zip's way to give no date.
    return None
