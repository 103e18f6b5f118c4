"""The audit notices when a course is not sound. The pytest plug-in runs it on the committed one."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from grader.course.audit.course import audit_course
from grader.course.audit.hygiene import hygiene_faults
from grader.course.folder import open_course
from grader.jobs.release import release

ROOT = Path(__file__).parents[3]
THRESHOLDS = {
    "01-linear-regression-scratch": {"threshold-scratch"},
    "02-linear-regression-concise": {"threshold-concise-3-epochs", "threshold-concise-5-epochs"},
    "04-softmax-fashion-mnist": {"threshold-fashion"},
}


@pytest.mark.parametrize(("assignment", "wanted"), THRESHOLDS.items())
def test_each_recipe_has_its_threshold_cell_in_the_solution_only(assignment, wanted):
    def thresholds(folder):
        cells = nbformat.read(ROOT / folder / assignment / f"{assignment}.ipynb", as_version=4).cells
        return {cell.id for cell in cells if "threshold" in cell.metadata.get("tags", [])}

    assert wanted <= thresholds("solutions")
    assert thresholds("notebooks") == set()


@pytest.mark.parametrize(
    ("source", "tag"),
    [
        ("assert ok", "nbval-skip"),
        ("assert ok", "skip-execution"),
        ("assert ok", "raises-exception"),
        ("# NBVAL_SKIP\nassert ok", "other"),
        ("ok", "other"),
        ("%%script true\nassert ok", "other"),
    ],
)
def test_a_skipped_threshold_cell_is_a_fault(source, tag):
    def faults(source, tag):
        cell = new_code_cell(source, metadata={"tags": ["threshold", tag]})
        return list(hygiene_faults("nb", new_notebook(cells=[cell])))

    assert (len(faults(source, tag)), faults("assert ok", "other")) == (1, [])


@pytest.fixture
def ridge(tmp_path):
    """The exercise of docs/checks.md, from the page's own code."""
    page = (ROOT / "docs" / "checks.md").read_text("utf-8")
    answer, checks, reference, samples = re.findall(r"```python\n(.*?)\n```", page, re.DOTALL)

    def cell(source, grade_id, **kind):
        marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3, **kind}
        return new_code_cell(source, id=grade_id, metadata={"nbgrader": {"grade_id": grade_id, **marks}})

    cells = [
        cell("import torch\nfrom grader.checks import check", "imports", locked=True),
        cell(answer, "ridge_penalty", solution=True),
        cell('check("ridge_penalty")', "check_ridge_penalty", grade=True, points=2),
    ]
    folder = tmp_path / "solutions" / "06-ridge"
    folder.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells), folder / "06-ridge.ipynb")
    (folder / "course_checks.py").write_text(checks)
    (folder / "reference.py").write_text(reference)
    (folder / "private").mkdir()
    (folder / "private/answers.py").write_text(samples)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    course = open_course(tmp_path)
    release(course, "06-ridge")
    return course


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def faults_of(course):
    (findings,) = audit_course(course, ["06-ridge"])
    return "\n".join(findings.faults)


def test_the_manuals_exercise_is_sound(ridge):
    assert faults_of(ridge) == ""


def test_a_solution_may_use_magics_and_a_module_beside_it(ridge):
    folder = ridge.source("06-ridge")
    (folder / "helpers.py").write_text("HALF = 0.5\n")
    notebook = nbformat.read(folder / "06-ridge.ipynb", 4)
    notebook.cells[1:1] = [new_code_cell("%%time\nfrom helpers import HALF"), new_code_cell("display(HALF)")]
    nbformat.write(notebook, folder / "06-ridge.ipynb")
    release(ridge, "06-ridge")
    assert faults_of(ridge) == ""


def test_the_audit_names_each_fault_of_a_teachers_exercise(ridge):
    checks = ridge.source("06-ridge") / "course_checks.py"
    edit(checks, "2 * t.expected", "3 * t.expected")
    edit(checks, "Start with the square of each weight.", "return strength * (w**2).sum() / 2")
    edit(checks, "EXERCISES =", "def _helper(a, b):\n    return a.square().sum() * b / 2\n\n\nEXERCISES =")
    edit(checks.parent / "private/answers.py", "0.5 * strength * w.norm() ** 2", "w.norm()")
    faults = faults_of(ridge)
    for expected in (
        "is stale",
        "course_checks.py would",
        "not as no-half",
        "is right, but fails",
        "`06-ridge/course_checks.py: _helper` is handed out, and earns points",
    ):
        assert expected in faults
