"""Moodle.

Its download (mod/assign/classes/downloader.php) holds the current attempt, draft or not, with no time.
Each of these names a folder, or is followed by _{file name}:

    {full name}_{participant id}_assignsubmission_{kind}
    Participant_{participant id}_assignsubmission_{kind}    when marking is blind
    {group name}_{group id}_assignsubmission_{kind}         which only the worksheet tells from a student
"""

import re

from grader.submissions.labels import Label, Names

NAME = "moodle"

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
