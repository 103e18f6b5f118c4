"""What a cell is for, as far as its text and metadata tell."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from nbformat import NotebookNode

from grader.notebook.reading import part, text_of

RawCell = Mapping[str, Any]  # As a file has it, with whatever a tool or a student has left in it.

LIVE = "live"  # A cell's tag, or a span's class: this makes sense only in a running notebook.
DEFINITION = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ROLES = ("grade", "solution", "locked")
WRITTEN_STUBS = {"en": "YOUR ANSWER HERE", "zh": "请在此作答"}


def grading(cell: RawCell) -> dict[str, Any]:
    """nbgrader's metadata, which gives the cell its role."""
    metadata = cell.get("metadata")  # Not by `part`, as a submission asks this some thousand times.
    return role if isinstance(metadata, dict) and isinstance(role := metadata.get("nbgrader"), dict) else {}


def grade_id_of(cell: RawCell) -> str:
    return text_of(grading(cell).get("grade_id"))


def tags_of(cell: RawCell) -> list[str]:
    tags = part(cell, "metadata").get("tags")
    return tags if isinstance(tags, list) else []


def code_of(cells: Iterable[NotebookNode]) -> str:
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")


def first_words(source: str) -> str:
    """How a message names a cell that has no grade id."""
    line = source.strip().partition("\n")[0].replace("`", "").lstrip("# ")
    return f"`{textwrap.shorten(line, 40, placeholder='') or line[:40]} …`"


def is_banner(cell: RawCell) -> bool:
    """Whether a notebook's first cell is the line with the course's name and the due date."""
    metadata = cell["metadata"]
    is_marked = "course-banner" in (cell.get("id"), metadata.get("id")) or metadata == {"editable": False}
    return is_marked and cell["cell_type"] == "markdown" and "\n" not in cell["source"].strip()


def is_answer(cell: RawCell) -> bool:
    return bool(grading(cell).get("solution"))


def is_extra_credit(cell: NotebookNode) -> bool:
    """Its points count, but add nothing to the maximum."""
    return "extra-credit" in tags_of(cell)


def is_demo(cell: NotebookNode) -> bool:
    return "demo" in tags_of(cell) and not any(map(grading(cell).get, _ROLES))


def is_live(cell: RawCell) -> bool:
    return LIVE in tags_of(cell)


def is_threshold(cell: NotebookNode) -> bool:
    """Whether it holds asserts on the solution's results, for CI alone."""
    return "threshold" in tags_of(cell)


def is_test(cell: NotebookNode) -> bool:
    return (
        bool((role := grading(cell)).get("grade"))
        and not role.get("solution")
        and cell["cell_type"] == "code"
    )


def is_given(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(grading(cell).get("locked")) and not grading(cell).get("grade")


def checked_name(source: str) -> str | None:
    """The exercise, if the cell does nothing but check one."""
    match _parsed(source) if "check" in source else []:
        case [ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name))], []))]:
            return name
    return None


def is_stub(cell: NotebookNode) -> bool:
    body = _parsed(cell.source)
    if len(body) == 1 and isinstance(body[0], ast.FunctionDef):
        body = body[0].body
    code = [
        node for node in body if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ]
    match code:
        case [ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"), []))]:
            return True
    return False


def _parsed(source: str) -> list[ast.stmt]:
    """Empty for a cell that is not plain Python, or is too long to be a check or a stub."""
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.parse(source.strip()).body if len(source) < 20_000 else []
    return []


def is_unwritten(cell: NotebookNode) -> bool:
    """Whether this is the place of an answer that a person marks, and holds none."""
    marked = grading(cell).get("grade") and grading(cell).get("solution")
    text = cell.source.strip()
    return text in WRITTEN_STUBS.values() or bool(marked and (not text or is_stub(cell)))
