"""D2L Brightspace.

Its download can hold every attempt, and an index.html. Each of these names a folder, or is followed
by " - {file name}". The ids appear in no other file of Brightspace's, so students are known by name.

    {user id}-{assignment id} - {full name} - Oct 10, 2025 1022 AM
    {group id}-{assignment id} - {group name}[ - {full name}] - Oct 10, 2025 1022 AM
"""

import re

from grader.errors import UsageError
from grader.lms.times import read_clock
from grader.submissions.labels import Label, Names

NAME = "brightspace"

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
