"""Whether a test or a message of the teacher's would show students what is private."""

import copy
import re
from collections.abc import Iterator, Mapping

from nbformat import NotebookNode

from grader.checks.exercise import Exercise
from grader.course.gate.secrets import TELLING_LENGTH, secrets_of
from grader.course.gate.texts import compact
from grader.course.release import AssignmentSource
from grader.messages import tr


def feedback_faults(source: AssignmentSource, shown: str) -> Iterator[str]:
    """`shown` is all that some submissions were told, before the gate screens it."""
    text, public = compact(shown), compact(b"".join(source.files.values()))
    for secret in secrets_of(source):
        lines = [line for line in secret.lines if len(line) >= TELLING_LENGTH and line in text]
        if secret.place in source.private_files and any(line not in public for line in lines):
            yield tr("Feedback shows a line of {file}. No cell or test may print it.", file=secret.place)


def guessed(notebook: NotebookNode, exercises: Mapping[str, Exercise], guess: int) -> NotebookNode:
    """The student version with a guess for every answer, to see what feedback says of wrong ones."""

    def value(found: re.Match[str]) -> str:
        options = exercises[found[1]].options if found[1] in exercises else ()
        return f"{found[1]} = {options[guess % len(options)] if options else guess!r}"

    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            source = re.sub(r"(?m)^(\s+)raise NotImplementedError\(\)", rf"\1return {guess}", cell.source)
            cell.source = re.sub(r"(?m)^(\w+) = \.\.\.$", value, source)
    return notebook
