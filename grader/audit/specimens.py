"""Sample answers, right and wrong, that the audit puts to each check.

They are kept in the course's `answers/<assignment>.py`, which is never handed out. Each begins with
`# %% right EXERCISE: remark` or `# %% wrong EXERCISE MISTAKE: remark` and replaces the answer cell.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError

_HEADING = re.compile(r"(right|wrong) (\w+)(?: ([\w-]+))?: *(.*)")


@dataclass(frozen=True)
class Specimen:
    right: bool
    exercise: str
    mistake: str
    remark: str
    source: str


def read_specimens(file: Path) -> list[Specimen]:
    specimens = []
    for block in re.split(r"^# %% *", file.read_text("utf-8-sig"), flags=re.MULTILINE)[1:]:
        heading, _, source = block.partition("\n")
        if not (match := _HEADING.fullmatch(heading.strip())):
            raise UsageError(
                f"{file.name}: cannot read the heading {heading!r}. "
                "Write '# %% right EXERCISE: remark' or '# %% wrong EXERCISE MISTAKE: remark'."
            )
        kind, exercise, mistake, remark = match.groups("")
        specimens.append(Specimen(kind == "right", exercise, mistake, remark, source.strip()))
    return specimens


def specimens_for(course_root: Path, assignment: str) -> list[Specimen]:
    file = course_root / "answers" / f"{assignment}.py"
    return read_specimens(file) if file.is_file() else []
