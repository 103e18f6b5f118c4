"""Cuts secrets out of what a run printed, before a student sees it.

The engine withholds what is printed while private data is in a kernel. This catches what came another
way, such as a run by stock nbgrader, or a stray copy of the solution that a student's code read.
"""

from collections.abc import Sequence
from typing import Any

from grader.course.gate.secrets import Secret
from grader.course.gate.texts import compact, strings_in
from grader.messages import tr

Cell = dict[str, Any]


def screened(cells: Sequence[Cell], secrets: Sequence[Secret]) -> list[Cell]:
    """A graded notebook's cells, each output that shows a secret replaced by a line that says so."""
    # A right answer may be the solution to the letter, and its author may see their own lines.
    own = compact("".join("".join(cell["source"]) for cell in cells if not _is_teachers(cell)))
    passages = [passage for passage in _passages(secrets) if passage not in own]

    def safe(output: dict[str, Any]) -> dict[str, Any]:
        data = {kind: text for kind, text in output.get("data", {}).items() if not kind.startswith("image/p")}
        text = compact("".join(strings_in({**output, "data": data})))
        if not any(passage in text for passage in passages):
            return output
        return {"output_type": "stream", "name": "stdout", "text": _notice()}

    return [
        {**cell, "outputs": [*map(safe, cell["outputs"])]} if cell.get("outputs") else cell for cell in cells
    ]


def screened_text(text: str, secrets: Sequence[Secret], own: str = "") -> str:
    """A message for the student whose code is `own`, without the lines that show a secret."""
    theirs = compact(own)
    passages = [
        passage for passage in _passages(secrets) if passage in compact(text) and passage not in theirs
    ]
    return "\n".join(
        _notice() if any(passage in compact(line) for passage in passages) else line
        for line in text.split("\n")
    )


def _passages(secrets: Sequence[Secret]) -> list[bytes]:
    return [line for secret in secrets for line in secret.lines if len(line) >= secret.telling]


def _is_teachers(cell: Cell) -> bool:
    role = cell["metadata"].get("nbgrader") or {}
    return bool(role) and not role.get("solution")


def _notice() -> str:
    return tr("This output is not shown, because it holds part of a solution or of a hidden test.")
