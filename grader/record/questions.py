"""Which question a mark is for. Ids can be changed and used again, so a question is known by its wording."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from nbgrader.utils import is_grade, is_solution, is_task

from grader.course.release import AssignmentSource
from grader.course.sources import is_notebook, stub_of
from grader.engine.results import Cell
from grader.files import sha256
from grader.notebook.cells import grading, is_test
from grader.notebook.schemes import model_answer
from grader.record.facts import Question

_HEADING = re.compile(r"^#{1,6}\s", re.MULTILINE)
# As in "### Question 2b" or "**3.**". What follows a number in running text is part of the question.
_NUMBERING = re.compile(
    r"^[#*_\s]*(?:(?:question|exercise|problem|part|task|q)\s*\d+(?:\.\d+)*[a-z]?\b|\d+[a-z]?(?=[.)]\D))[.):*_]*",
    re.IGNORECASE | re.MULTILINE,
)


def questions_in(source: AssignmentSource) -> tuple[Question, ...]:
    return tuple(
        Question(
            (name, grading(cell)["grade_id"]),
            "task" if is_task(cell) else "test" if is_test(cell) else "written" if is_grade(cell) else "code",
            float(grading(cell)["points"]) if is_grade(cell) or is_task(cell) else 0,
            "extra-credit" in cell.metadata.get("tags", ()),
        )
        for name, notebook in sorted(source.with_hidden.items())
        for cell in notebook.cells
        if is_grade(cell) or is_solution(cell) or is_task(cell)
    )


def wordings_in(files: Mapping[str, bytes]) -> dict[Cell, str]:
    """Of an assignment's source files: a digest of what each question asks, or of a test's code."""
    found: dict[Cell, str] = {}
    for name in filter(is_notebook, files):
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # Grading says what is wrong.
            for grade_id, text in _asked(json.loads(files[name])["cells"]):
                found[name.removesuffix(".ipynb"), grade_id] = sha256(ascii(text.split()).encode())[:16]
    return found


def follow(cells: Sequence[Cell], wordings: Mapping[Cell, str], cell: Cell, asked: str) -> Cell:
    """Where the question is now that was `cell`, and was worded as `asked`."""
    same_id = [other for other in cells if other[1] == cell[1]]  # Its notebook may be renamed or split.
    cell = same_id[0] if len(same_id) == 1 else cell
    if wordings.get(cell) == asked:
        return cell
    same_wording = [other for other in cells if wordings.get(other) == asked]
    return same_wording[0] if len(same_wording) == 1 else cell


def _asked(cells: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    prose = ""  # Since the last heading, answer or test.
    for cell in cells:
        role, source = cell["metadata"].get("nbgrader") or {}, "".join(cell["source"])
        if role.get("solution"):
            yield role["grade_id"], _NUMBERING.sub("", f"{prose}\n{stub_of(source)}")
        elif role.get("task"):
            yield role["grade_id"], _NUMBERING.sub("", model_answer(source))
        elif role.get("grade"):
            yield role["grade_id"], source
        else:
            if cell["cell_type"] == "markdown":
                prose = f"{prose}\n{source}"
                prose = prose[max((found.start() for found in _HEADING.finditer(prose)), default=0) :]
            continue
        prose = ""
