"""A tiny course, and classes of any size that are put into the record without grading each student."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from grader.course.folder import Course, open_course
from grader.files import sha256, write_whole
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_assignment
from grader.notebook.cells import grading
from grader.record.facts import Fact, Intake
from grader.record.stored import store_of

ITEMS = {"signs": 2, "zero": 1, "example": 1}  # The rubric of `why`, in its order.
TEST_POINTS = 6
_MODEL = """Equal signs cancel, and $0^2 = 0$.

=== BEGIN MARK SCHEME ===
- 2: Says that equal signs cancel: $(-x)^2 = x^2$.
- 1: Covers zero.
- 1: Gives an example.
=== END MARK SCHEME ==="""


def role(grade_id: str, **flags: float) -> dict[str, object]:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **unset, **flags}}


def tiny_course(root: Path, tests: Sequence[NotebookNode] = (), settings: str = "") -> Course:
    """Its one assignment, `hw`, has the test `test_square` and the written answer `why`."""

    solution = "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION"
    cells = [
        v4.new_markdown_cell("# Homework\n\nWrite `square`."),
        v4.new_code_cell(solution, metadata=role("square", solution=True)),
        v4.new_code_cell(
            "assert square(3) == 9", metadata=role("test_square", grade=True, locked=True, points=TEST_POINTS)
        ),
        *tests,
        v4.new_markdown_cell("That was the code.\n\n## Signs\n\nWhy is $x^2$ never negative?"),
        v4.new_markdown_cell(_MODEL, metadata=role("why", grade=True, solution=True, points=4)),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (root / "source/hw").mkdir(parents=True)
    nbformat.write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), root / "source/hw/hw.ipynb")
    (root / "nbgrader_config.py").write_text(
        "c = get_config()\nc.CourseDirectory.course_id = 'tiny'\nc.ClearMarkScheme.enforce_metadata = False\n"
        + settings
    )
    course = open_course(root)
    release(course, "hw")
    # The order in which answers are marked derives from this secret.
    write_whole(course.private / "desk/links.json", json.dumps({"secret": "0" * 64}).encode())
    return course


def homework(course: Course, why: str | None, square: str = "x * x") -> NotebookNode:
    notebook = nbformat.read(course.release("hw") / "hw.ipynb", 4)
    for cell in notebook.cells:
        texts = {"square": f"def square(x):\n    return {square}", "why": why}
        cell.source = texts.get(grading(cell).get("grade_id", "")) or cell.source
    return notebook


def add_students(course: Course, assignment: str, like: str, answers: Mapping[str, str]) -> None:
    """Each has the files and test results of the graded student `like`, and a written answer of their own."""
    with open_assignment(course, assignment) as record, record.record.transaction():
        grade, store = record.grade_of(like), store_of(course)
        assert grade and grade.run
        cell = next(each.cell for each in record.terms.questions if each.kind == "written")
        notebook = json.loads(store.get(grade.run.notebooks)[cell[0]])
        written = next(each for each in notebook["cells"] if _grade_id(each) == cell[1])
        written["metadata"].pop("grader", None)
        (intake,) = record.append([Intake(source="a sample class")])
        facts: list[Fact] = []
        for student, text in answers.items():
            written["source"] = text
            notebooks = {cell[0]: store.put(json.dumps(notebook).encode())}
            hand_in = replace(
                grade.hand_in,
                student=student,
                key=secrets.token_hex(8),
                intake=intake.id,
                notebooks=notebooks,
            )
            digests = tuple({**dict(grade.run.answers), cell: sha256(text.encode())[:16]}.items())
            run = replace(grade.run, student=student, work=hand_in.work, answers=digests, notebooks=notebooks)
            facts += [hand_in, run]
        record.add(*facts)


def _grade_id(cell: dict) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")
