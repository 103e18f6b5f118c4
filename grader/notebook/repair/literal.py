"""A submission without repairs, as stock nbgrader would run it."""

from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode

from grader.notebook.cells import grade_id_of, grading, is_answer, tags_of


def as_handed_in(submitted: Mapping[str, Any], release: NotebookNode) -> NotebookNode:
    """The student's code cells in their order, with the teacher's text in the locked ones."""
    marked = {grading(cell)["grade_id"]: cell for cell in release.cells if "grade_id" in grading(cell)}
    cells = []
    # Of cells that share a grade id, nbgrader leaves it to the last.
    for cell in reversed(submitted["cells"]):
        given = marked.pop(grade_id_of(cell), None)
        if given is None:
            cells.append(NotebookNode(cell, metadata=NotebookNode(tags=tags_of(cell))))
        elif is_answer(given) or not (grading(given).get("locked") or grading(given).get("grade")):
            cells.append(NotebookNode(given, source=cell["source"]))
        else:
            cells.append(given)
    return NotebookNode(release, cells=[cell for cell in reversed(cells) if cell.cell_type == "code"])
