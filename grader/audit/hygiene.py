"""Faults that show in a solution notebook's text: above all, ways for CI to pass without running a cell."""

import ast
import re
from collections.abc import Iterator

from nbformat import NotebookNode

_EXCUSING_TAGS = {"nbval-skip", "nbval-raises-exception", "raises-exception", "skip-execution"}
_EXCUSING_COMMENT = re.compile(r"#\s*(NBVAL_SKIP|NBVAL_RAISES_EXCEPTION)")


def hygiene_faults(name: str, solution: NotebookNode) -> Iterator[str]:
    for place, cell in enumerate(solution.cells, 1):
        where = f"{name}.ipynb, cell {cell.get('id', place)}"
        tags = set(cell.metadata.get("tags", ()))
        if cell.get("outputs"):
            yield f"{where}: has outputs. Clear them before you save."
        if cell.cell_type == "code":
            for excuse in sorted(tags & _EXCUSING_TAGS) + _EXCUSING_COMMENT.findall(cell.source):
                yield f"{where}: with {excuse}, nbval passes it whatever it does. Remove that."
        if "threshold" in tags and not _asserts(cell):
            yield f"{where}: a threshold cell must be plain Python with an assert outside any block."
        if tags & {"demo", "threshold"} and "nbgrader" in cell.metadata:
            yield f"{where}: a demo or threshold cell cannot be an nbgrader cell too."


def _asserts(cell: NotebookNode) -> bool:
    try:
        statements = ast.parse(cell.source).body if cell.cell_type == "code" else []
    except SyntaxError:  # A cell magic may or may not run what follows it.
        return False
    return any(isinstance(statement, ast.Assert) for statement in statements)
