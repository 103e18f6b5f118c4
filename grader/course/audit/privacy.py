"""What is for the grader alone, in what students are handed or shown."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from nbformat import NotebookNode

from grader.checks.catalogue import PRIVATE_FOLDER, RECORD_FILE, TEACHERS_FILE
from grader.checks.exercise import Exercise
from grader.course.audit.leaks import TELLING_LENGTH, squashed
from grader.course.release import AssignmentSource

_MAX_LINES = 300  # Of one file, spread over its length.


def privacy_faults(master: AssignmentSource, released: Mapping[str, bytes], shown: str) -> Iterator[str]:
    """`released` is the release folder as it stands, and `shown` the feedback on some submissions."""
    handed_out = {**master.files, **released}
    texts = {name: squashed(data.decode(errors="ignore")) for name, data in handed_out.items()}
    for name in sorted(handed_out):
        if PRIVATE_FOLDER in (part.lower() for part in PurePosixPath(name).parts[:-1]):
            cure = f"Only {PRIVATE_FOLDER}/, beside the notebook, is kept back; then run `grader release`."
            yield f"{name} is handed out. {cure}"
            return
    for name, data in master.private_files.items():
        lines = [line for line in _telling_lines(name, data) if len(squashed(line)) >= TELLING_LENGTH]
        for where in sorted(handed_out):
            copied = [line for line in lines if squashed(line) in texts[where]]
            # Two tables share their header, and may share some rows by chance.
            if data == handed_out[where] != b"" or len(copied) > (
                0 if name.endswith(".py") else len(lines) / 2
            ):
                example = f", such as `{copied[0][:60]}`" if copied else ""
                yield f"{where} is handed out, and has what {name} has{example}."
        public = "".join(texts.values())
        for line in [
            line for line in lines if squashed(line) in squashed(shown) and squashed(line) not in public
        ][:1]:
            yield f"Feedback shows `{line[:60]}` from {name}. No cell or test may print it."


def key_faults(exercises: Mapping[str, Exercise], points: Mapping[str, float]) -> Iterator[str]:
    """Of the teacher's own exercises. A learner can read a public choice's key, or try each option."""
    if names := [
        n for n, each in exercises.items() if each.options and each.access == "public" and points.get(n)
    ]:
        yield (
            f"{', '.join(names)}: a choice that carries points is handed out with its key. "
            f"Move it to {PRIVATE_FOLDER}/{TEACHERS_FILE}, or give it 0 points."
        )


def key_notes(exercises: Mapping[str, Exercise], points: Mapping[str, float]) -> Iterator[str]:
    """A learner gets a verdict on a number or a variable because its right value comes with the check."""
    public = [name for name, each in exercises.items() if each.kind == "variable" and each.access == "public"]
    if names := [name for name in public if points.get(name)]:
        yield (
            f"{', '.join(names)}: a student who looks can read the right value in {RECORD_FILE}. "
            f"To keep it from them, move the question to {PRIVATE_FOLDER}/{TEACHERS_FILE}."
        )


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


def _telling_lines(name: str, data: bytes) -> list[str]:
    if name.endswith(f"/{RECORD_FILE}"):
        return []
    text = data.decode("utf-8-sig", errors="ignore")
    lines = [line.strip() for line in text.splitlines()]
    if name.endswith(f"/{TEACHERS_FILE}"):
        # Its code may be like the public file's. What tells is a question's own line, and its messages.
        calls = [node for node in ast.walk(ast.parse(data)) if isinstance(node, ast.Call)]
        replies = [
            each.value for call in calls for each in call.keywords if each.arg in ("why", "step", "hints")
        ]
        texts = [node.value for each in replies for node in ast.walk(each) if isinstance(node, ast.Constant)]
        return [line for line in lines if re.search(r"\b(ask_\w+|private_cases)\(.", line)] + list(
            map(str, texts)
        )
    if name.endswith(".py"):
        return [line for line in lines if not line.startswith(("import ", "from "))]
    return lines[:: len(lines) // _MAX_LINES + 1]
