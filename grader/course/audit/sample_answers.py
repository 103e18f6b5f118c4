"""Sample answers, right and wrong, that the audit puts to each check.

They are kept in the course's `answers/<assignment>.py`, which is never handed out. Each begins with
`# %% right EXERCISE: remark` or `# %% wrong EXERCISE MISTAKE: remark` and replaces the answer cell.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.checks import catalogue
from grader.checks.exercise import Chapter, Exercise
from grader.errors import UsageError

_HEADING = re.compile(r"(right|wrong) (\w+)(?: ([\w-]+))?: *(.*)")


@dataclass(frozen=True)
class SampleAnswer:
    right: bool
    exercise: str
    mistake: str
    remark: str
    source: str


def read_specimens(file: Path) -> list[SampleAnswer]:
    specimens = []
    for block in re.split(r"^# %% *", file.read_text("utf-8-sig"), flags=re.MULTILINE)[1:]:
        heading, _, source = block.partition("\n")
        if not (match := _HEADING.fullmatch(heading.strip())):
            raise UsageError(
                f"{file.name}: cannot read the heading {heading!r}. "
                "Write '# %% right EXERCISE: remark' or '# %% wrong EXERCISE MISTAKE: remark'."
            )
        kind, exercise, mistake, remark = match.groups("")
        specimens.append(SampleAnswer(kind == "right", exercise, mistake, remark, source.strip()))
    return specimens


def specimens_for(course_root: Path, assignment: str) -> list[SampleAnswer]:
    file = course_root / "answers" / f"{assignment}.py"
    return read_specimens(file) if file.is_file() else []


def specimens_of(
    course_root: Path, assignment: str, asked: Mapping[str, tuple[Chapter, Exercise]], source: Path
) -> list[SampleAnswer]:
    """For these exercises: the assignment's own, and those of the chapters from which it took exercises."""
    own = specimens_for(course_root, assignment)
    for name in {each.exercise for each in own} - asked.keys():
        catalogue.lookup(name, catalogue.chapters(source))  # A deleted exercise is no fault, but a typo is.
    origins = {chapter.assignment for chapter, _ in asked.values()} - {assignment}
    return [each for each in own if each.exercise in asked] + [
        each
        for origin in sorted(origins)
        for each in specimens_for(course_root, origin)
        if each.exercise in asked and asked[each.exercise][0].assignment == origin
    ]
