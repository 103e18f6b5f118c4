"""`grader grade` and stock `nbgrader autograde` on the same work."""

import json
import shutil
import subprocess
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbgrader.api import Gradebook

from grader.course.folder import open_course
from grader.course.release import load_source
from grader.jobs.samples.work import fill
from grader.notebook.cells import is_demo

ASSIGNMENTS = sorted(path.name for path in (Path(__file__).parents[2] / "solutions").glob("0*"))


def marks(course, assignment):
    """What nbgrader's own tables hold."""
    with Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
        return {
            each.student_id: {
                (book.name, grade.name): grade.auto_score for book in each.notebooks for grade in book.grades
            }
            for each in gradebook.assignment_submissions(assignment)
        }


def stock(course, *arguments):
    subprocess.run(["nbgrader", *arguments], cwd=course.root, check=True, capture_output=True)


def test_nbgraders_own_sample_course_gets_the_same_scores(tmp_path, grader):
    guide = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    courses = []
    for root in (tmp_path / "ours", tmp_path / "stock"):
        for part in ("source", "submitted"):
            shutil.copytree(guide / part, root / part)
        (root / "nbgrader_config.py").touch()
        courses.append(open_course(root))
    ours, theirs = courses
    run = grader("grade", "ps1", "--json", "ps1.json", cwd=ours.root)
    assert run.returncode == 0, run.stdout + run.stderr
    stock(theirs, "generate_assignment", "ps1")
    stock(theirs, "autograde", "ps1", "--Execute.kernel_name=python3")
    assert marks(ours, "ps1") == marks(theirs, "ps1")
    submissions = json.loads((ours.root / "ps1.json").read_text())["submissions"]
    assert {each["student"]: each["auto_score"] for each in submissions} == {"bitdiddle": 1.5, "hacker": 3}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.slow
def test_the_solution_gets_every_point_and_the_blank_none(course, grader, assignment):
    master = load_source(course, assignment)
    solution = fill(master)
    # They are slow, and nbval runs them. The blank notebook keeps its own, which must not fail.
    solution.cells = [cell for cell in solution.cells if not is_demo(cell)]
    for student, work in (("solved", solution), ("blank", master.notebooks[assignment])):
        course.submitted(student, assignment).mkdir(parents=True)
        nbformat.write(work, course.submitted(student, assignment) / f"{assignment}.ipynb")
    stock(course, "autograde", assignment)
    by_stock = marks(course, assignment)
    blank = nbformat.read(course.autograded("blank", assignment) / f"{assignment}.ipynb", as_version=4)
    errors = [output for cell in blank.cells for output in cell.get("outputs", []) if "ename" in output]
    assert len(errors) >= len(master.tests)  # Predictions are checked too, for no points.
    assert all("not attempted" in error.traceback[0] for error in errors)

    assert grader("grade", assignment, "--json", "out.json", cwd=course.root).returncode == 0
    assert marks(course, assignment) == by_stock
    results = {
        each["student"]: each for each in json.loads((course.root / "out.json").read_text())["submissions"]
    }
    assert results["blank"]["auto_score"] == 0
    assert results["solved"]["auto_score"] == results["solved"]["auto_max"] > 0
