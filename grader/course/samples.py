"""Sample answers, right and wrong, that the audit puts to each check.

They are kept in an assignment's `private/answers.py`. Each begins with `# %% right EXERCISE: remark`
or `# %% wrong EXERCISE MISTAKE: remark`, and replaces the answer cell.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError
from grader.layout import BORROWED_FOLDER, SAMPLES_FILE
from grader.messages import tr

_HEADING = re.compile(r"(right|wrong) (\w+)(?: ([\w+-]+))?: *(.*)")


@dataclass(frozen=True)
class SampleAnswer:
    right: bool
    exercise: str
    mistake: str
    remark: str
    source: str


def read_samples(file: Path) -> list[SampleAnswer]:
    samples = []
    for block in re.split(r"^# %% *", file.read_text("utf-8-sig"), flags=re.MULTILINE)[1:]:
        heading, _, source = block.partition("\n")
        if not (match := _HEADING.fullmatch(heading.strip())):
            raise UsageError(
                tr(
                    "{file}: cannot read the heading {heading}. "
                    "Write '# %% right EXERCISE: remark' or '# %% wrong EXERCISE MISTAKE: remark'.",
                    file=file.name,
                    heading=repr(heading),
                )
            )
        kind, exercise, mistake, remark = match.groups("")
        samples.append(SampleAnswer(kind == "right", exercise, mistake, remark, source.strip()))
    return samples


def samples_in(source: Path) -> list[SampleAnswer]:
    """An assignment's own, and those of the assignments from which it took exercises."""
    files = [source / SAMPLES_FILE, *sorted(source.glob(f"{BORROWED_FOLDER}/*/{SAMPLES_FILE}"))]
    return [sample for file in files if file.is_file() for sample in read_samples(file)]
