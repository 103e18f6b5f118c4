"""Cuts secrets out of what a run printed, before a student sees it.

The engine withholds what is printed while private data is in a kernel. This catches what came another
way, such as a run by stock nbgrader, or a stray copy of the solution that a student's code read.
"""

from collections.abc import Sequence
from typing import Any

from grader.course.gate.secrets import Secret
from grader.course.gate.texts import compact, strings_in
from grader.messages import tr
from grader.notebook.cells import grading, is_answer
from grader.notebook.reading import text_of

Cell = dict[str, Any]


def screened(cells: Sequence[Cell], secrets: Sequence[Secret]) -> list[Cell]:
    """A graded notebook's cells, each output that shows a secret replaced by a line that says so."""
    # A right answer may be the solution to the letter, and its author may see their own lines.
    own = "".join(text_of(cell["source"]) for cell in cells if not _is_teachers(cell))
    printed = "".join(_text_of(output) for cell in cells for output in cell.get("outputs") or ())
    passages = _shown(secrets, printed, own)

    def safe(output: dict[str, Any]) -> dict[str, Any]:
        text = compact(_text_of(output))
        if not any(passage in text for passage in passages):
            return output
        return {"output_type": "stream", "name": "stdout", "text": _notice()}

    return [
        {**cell, "outputs": [*map(safe, cell["outputs"])]} if cell.get("outputs") else cell for cell in cells
    ]


def screened_text(text: str, secrets: Sequence[Secret], own: str = "") -> str:
    """A message for the student whose code is `own`, without the lines that show a secret."""
    passages = _shown(secrets, text, own)
    return "\n".join(
        _notice() if any(passage in compact(line) for passage in passages) else line
        for line in text.split("\n")
    )


def _shown(secrets: Sequence[Secret], text: str, own: str) -> list[bytes]:
    """The telling lines that are in the text, and not in the student's own code."""
    shown = compact(text)
    lines = (line for secret in secrets for line in secret.lines if len(line) >= secret.telling)
    return [line for line in lines if line in shown and line not in compact(own)]


def _text_of(output: dict[str, Any]) -> str:
    data = {kind: text for kind, text in output.get("data", {}).items() if not kind.startswith("image/p")}
    return "".join(strings_in({**output, "data": data}))


def _is_teachers(cell: Cell) -> bool:
    return bool(grading(cell)) and not is_answer(cell)


def _notice() -> str:
    return tr("This output is not shown, because it holds part of a solution or of a hidden test.")
