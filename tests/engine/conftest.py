"""A small ordinary nbgrader course, with plain asserts. It needs no torch, so it grades in moments."""

import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course.folder import open_course
from grader.jobs.release import release

RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "square": "def square(x):\n    return x * x",
    "cube": "def cube(x):\n    return x**3",
}
TESTS = {
    "double": (1, "assert double(2) == 4"),
    "square": (
        2,
        "assert square(2) == 4\n"
        "### BEGIN HIDDEN TESTS\nassert square(4711) == 22193521\n### END HIDDEN TESTS",
    ),
    "cube": (4, "sum(cube(x) == x**3 for x in (0, 1, 2, 3))"),
}


def marks(grade_id, **kind):
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags, **kind}}


def write_course(root):
    cells = []
    for name, (points, test) in TESTS.items():
        head, body = RIGHT[name].split("\n")
        answer = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        cells += [
            new_markdown_cell(f"Write `{name}`.", id=f"ask-{name}"),
            new_code_cell(answer, id=name, metadata=marks(name, solution=True)),
            new_code_cell(test, id=f"test_{name}", metadata=marks(f"test_{name}", grade=True, points=points)),
        ]
    cells.append(
        new_markdown_cell("Because.", id="why", metadata=marks("why", grade=True, solution=True, points=3))
    )
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    (root / "source" / "hw").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), root / "source/hw/hw.ipynb")
    (root / "nbgrader_config.py").touch()
    release(open_course(root), "hw")


class PlainCourse:
    def __init__(self, root, settings):
        self.root = root
        self.source = root / "source/hw/hw.ipynb"
        self.blank = (root / "release/hw/hw.ipynb").read_text()
        self.configure(settings)

    def configure(self, settings):
        (self.root / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}\n")
        self.course = open_course(self.root)

    def work(self, **answers):
        notebook = nbformat.reads(self.blank, as_version=4)
        for cell in notebook.cells:
            cell.source = {**RIGHT, **answers}.get(cell.id, cell.source)
        return notebook

    def submit(self, student, work=None, **answers):
        folder = self.course.submitted(student, "hw")
        folder.mkdir(parents=True, exist_ok=True)
        work = self.work(**answers) if work is None else work
        (folder / "hw.ipynb").write_text(work if isinstance(work, str) else json.dumps(work))
        return folder

    def mark(self, student, cell, score, comment=None):
        """As Formgrader does it."""
        with self.course.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, "hw", "hw", student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, "hw", "hw", student).manual_comment = comment
            gradebook.db.commit()

    def clear_flag(self, student):
        with self.course.gradebook() as gradebook:
            gradebook.find_submission_notebook("hw", "hw", student).flagged = False
            gradebook.db.commit()


@pytest.fixture(scope="session")
def new_plain_course(tmp_path_factory):
    original = tmp_path_factory.mktemp("plain")
    write_course(original)

    def copy(settings=""):
        root = shutil.copytree(original, tmp_path_factory.mktemp("plain"), dirs_exist_ok=True)
        return PlainCourse(root, settings)

    return copy


@pytest.fixture
def plain(new_plain_course):
    return new_plain_course()
