"""A download from any LMS, and what the assignment's worksheet adds to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.course.people import Person, squashed
from grader.errors import UsageError
from grader.lms.sheets import Progress, Sheet
from grader.lms.systems import read_labels
from grader.lms.times import parse_time
from grader.submissions import collecting
from grader.submissions.model import Intake, Submission


def collect(
    source: Path, assignment: str, releases: collecting.Releases, workspace: Path, zone: str = ""
) -> Intake:
    return collecting.collect(source, assignment, releases, workspace, read_labels, zone)


def group_called(name: str | None, groups: Iterable[str]) -> str | None:
    """An LMS drops or replaces some characters of a group's name when it names a file after it."""
    found = {group for group in groups if name and squashed(name) and squashed(group) == squashed(name)}
    if len(found) > 1:
        found = {
            group for group in found if group.replace("_", " ") == (name or "").replace("_", " ")
        } or found
    if len(found) > 1:
        raise UsageError(
            f"The work of {name!r} could be that of {' or '.join(sorted(found))}. Rename a group."
        )
    return min(found, default=None)


def with_worksheet(
    submissions: Sequence[Submission], sheet: Sheet, zone: str
) -> tuple[list[Submission], list[Submission]]:
    """Each with its group, its time and whether it is a draft; and those that the sheet has no row for."""
    lines = {participant: line for line, each in sheet.people.items() for participant in each.participants}
    members = defaultdict(list)
    for progress in sheet.progress.values():
        members[progress.group].append(progress)
    day_first = sheet.day_first()
    described, strays = [], []
    for each in submissions:
        line = lines.get(each.student) if each.lms == sheet.lms else None
        group = group_called(each.name, members)
        if line is not None and _is_called(sheet.people[line], each.name, could_be_group=any(members)):
            described.append(_with_progress(each, [sheet.progress[line]], zone, day_first))
        elif group:
            described.append(_with_progress(replace(each, group=group), members[group], zone, day_first))
        else:
            strays.append(each)
    if len(strays) > len(described):
        raise UsageError(
            f"{sheet.table.file} has no row for {len(strays)} of the {len(submissions)} in the download, "
            f"such as {strays[0].name or strays[0].student!r}. Nothing was stored. "
            "Is it this assignment's worksheet?"
        )
    return described, strays


def groups_in(sheet: Sheet, submissions: Sequence[Submission]) -> dict[int, str]:
    """By line; nothing unless the work is by groups."""
    at_work = {each.group for each in submissions if each.group}

    def is_group(name: str) -> bool:
        # For someone without a group the sheet has "Default group", or a sentence that says so.
        return name in at_work or not (name == "Default group" or name.endswith((".", "。")))

    return {line: each.group * is_group(each.group) for line, each in sheet.progress.items() if at_work}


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
    try:
        times = [parse_time(text, zone, day_first) for text in {row.submitted for row in rows} - {""}]
        due = latest_due(rows, zone, day_first)
    except UsageError as error:
        return replace(said, time_doubt=f"The time in the worksheet cannot be used: {error}")
    return replace(said, timestamp=max(times, default=None), due=due)


def latest_due(rows: Iterable[Progress], zone: str, day_first: bool | None) -> datetime:
    """`datetime.min` if the rows have none. Unlike None, that takes back an earlier worksheet's extension."""
    dues = {row.due for row in rows} - {""}
    return max((parse_time(text, zone, day_first) for text in dues), default=datetime.min)
