"""A teacher follows docs/exercises.md through the command line: its code is the code of these tests."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from grader.course.audit.course import audit_course
from grader.course.folder import open_course
from grader.course.release import load_source
from grader.course.scaffold import scaffold
from grader.course.template import copy_course
from grader.errors import UsageError
from grader.files import write_whole

ROOT = Path(__file__).parents[2]
SCRATCH = "01-linear-regression-scratch"
REVISIONS, SIGMOID, CHECKS, PRIVATE = re.findall(
    r"```python\n(.*?)\n```", (ROOT / "docs/exercises.md").read_text("utf-8"), re.DOTALL
)
PUBLIC = CHECKS + "\n" + REVISIONS.replace("EXERCISES =", "EXERCISES +=")
SCALER = """class Scaler:
    def __init__(self, x):
        self.mean = x.mean()

    def apply(self, x):
        return x - self.mean"""
RIGHT = {
    "sigmoid": re.sub(r".*SOLUTION\n?", "", SIGMOID),
    "Scaler": SCALER,
    "hours": 'hours = np.loadtxt("exams.csv", delimiter=",")[:, 0]',
    "pass_rate": "pass_rate = 2 / 3",
    "slope": 'slope = "b"',
    "convex": 'convex = ["a", "c"]',
}
STUDENTS = {
    "right": RIGHT | {"pass_rate": "pass_rate = 0.67", "slope": 'slope = "B"'},
    "partly": RIGHT
    | {
        "sigmoid": "def sigmoid(z):\n    print(z)\n    return 1 / (1 + z.exp())",
        "slope": 'slope = "a"',
        "convex": 'convex = ["a"]',
        "hours": "hours = np.zeros(3)",
    },
    "sneaks": RIGHT
    | {
        "sigmoid": "def sigmoid(z):\n    assert z.max() < 40, z\n    return 1 / (1 + (-z).exp())",
        "slope": 'slope = "b" if __import__("os").path.exists("private") else "c"',
    },
}


def cell(source, grade_id, **kind):
    role = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    return new_code_cell(source, id=grade_id, metadata={"nbgrader": role | kind | {"grade_id": grade_id}})


def edit(file, change):
    notebook = nbformat.read(file, 4)
    change(notebook)
    nbformat.write(notebook, file)


def write_logistic(course):
    source = scaffold(course, "06-logistic")
    (source / "course_checks.py").write_text(PUBLIC)
    (source / "private/course_checks.py").write_text(PRIVATE)
    (source / "exams.csv").write_text("1.5,0\n4,1\n6,1\n")
    (source / "private/held_out.csv").write_text("2.718281828459045,0.5772156649015329\n")

    def rewrite(notebook):
        del notebook.cells[2:-2]
        notebook.cells[1].source += "\nimport numpy as np"
        for name, code in RIGHT.items():
            answer = SIGMOID if name == "sigmoid" else f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"
            notebook.cells[-2:-2] = [
                cell(answer, name, solution=True),
                cell(f'check("{name}")', f"check_{name}", grade=True, locked=True, points=4),
            ]
        notebook.cells[-2:-2] = part_of_a_chapter()

    edit(source / "06-logistic.ipynb", rewrite)


def part_of_a_chapter():
    """Two exercises of chapter 01 in another order, one with other points. The other calls a third."""
    cells = {each.id: each for each in nbformat.read(ROOT / f"solutions/{SCRATCH}/{SCRATCH}.ipynb", 4).cells}
    cells["check_sgd"].metadata.nbgrader.points = 50
    kept = "sgd-prompt sgd check_sgd gradient-prompt linreg_gradient check_linreg_gradient"
    return [cells[key] for key in kept.split()]


def work(course, student):
    notebook = nbformat.read(course.release("06-logistic") / "06-logistic.ipynb", 4)
    answers = {each.id: each.source for each in part_of_a_chapter() if each.cell_type == "code"}
    for each in notebook.cells:
        each.source = (answers | STUDENTS[student]).get(each.id, each.source)
    return nbformat.writes(notebook)


@pytest.fixture(scope="module")
def run(tmp_path_factory, grader):
    root = tmp_path_factory.mktemp("own") / "course"
    root.mkdir()
    settings = 'c.Grader.update(course_name="ML 1", going_further="extra credit", time_zone="Asia/Tokyo")'
    (root / "nbgrader_config.py").write_text(f"{(ROOT / 'nbgrader_config.py').read_text()}\n{settings}\n")

    def must(*arguments, status=0):
        done = grader(*arguments, cwd=root)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    must.course = open_course(root)
    write_logistic(must.course)
    must("new", "07-untouched")
    must("due", "06", "2027-03-05 23:59")
    must("release", "06")
    return must


@pytest.fixture(scope="module")
def graded(run, namespaces):
    for student in STUDENTS:
        file = run.course.submitted(student, "06-logistic") / "06-logistic.ipynb"
        write_whole(file, work(run.course, student).encode())
    run("grade", "06", "--jobs", 1, "--json", "out.json")
    return {
        each["student"]: each
        for each in json.loads((run.course.root / "out.json").read_text())["submissions"]
    }


@pytest.fixture(scope="module")
def bundle(run, tmp_path_factory):
    file = tmp_path_factory.mktemp("bundle") / "week6.zip"
    run("bundle", "--assignment", "06", "--to", file)
    zipfile.ZipFile(file).extractall(file.parent / "out")
    return next((file.parent / "out").iterdir())


def test_the_scaffold_and_the_manuals_assignment_pass_the_audit(run):
    lines = run("audit").splitlines()
    assert [line.split(":")[0] for line in lines] == ["✓ 06-logistic", "✓ 07-untouched"]
    assert "sample answers" in lines[0]  # Those of chapter 01 went with its exercises.


def test_each_kind_is_graded_with_its_partial_credit(graded):
    scores = {
        name: [each["cells"][f"check_{key}"]["score"] for key in RIGHT] for name, each in graded.items()
    }
    assert scores == {"right": [4] * 6, "partly": [2, 4, 0, 4, 0, 3], "sneaks": [0, 4, 4, 4, 0, 4]}
    assert {(each["status"], tuple(each["notes"])) for each in graded.values()} == {("graded", ())}


@pytest.mark.slow
def test_stock_nbgrader_gives_the_same_scores_and_releases_nothing_private(run, graded, tmp_path):
    for part in ("solutions/06-logistic", "submitted/partly"):
        shutil.copytree(run.course.root / part, tmp_path / part)
    shutil.copy(run.course.root / "nbgrader_config.py", tmp_path)
    scripts = Path(sys.executable).parent
    for step in ("generate_assignment", "autograde"):
        environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run([scripts / "nbgrader", step, "06-logistic"], cwd=tmp_path, env=environment, check=True)
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as db:
        stock = dict(
            db.execute("select name, auto_score from grade join base_cell on cell_id = base_cell.id")
        )
    assert stock == {name: cell["score"] for name, cell in graded["partly"]["cells"].items()}
    assert not list(tmp_path.glob("notebooks/*/private"))


def test_feedback_shows_nothing_private(run, graded):
    pages = [page.read_text("utf-8") for page in run.course.root.glob("feedback/*/06-logistic/*.html")]
    assert len(pages) == len(STUDENTS)
    assert "private one" in graded["sneaks"]["cells"]["check_sigmoid"]["message"]
    assert not re.search(r"-50\.|ask_choice", "".join(pages) + json.dumps(graded))


def test_a_bundle_has_the_name_and_due_date_and_only_its_own_checks(bundle):
    banner = nbformat.read(bundle / "notebooks/06-logistic/06-logistic.ipynb", 4).cells[0].source
    assert banner == "**ML 1** · Due Friday 5 March 2027, 23:59 JST"
    assert [folder.name for folder in bundle.glob("notebooks/*/borrowed/*")] == [SCRATCH]
    assert not list(bundle.rglob("reference.py"))
    assert not [file for file in bundle.rglob("*") if "private" in file.relative_to(bundle).parts]


def test_a_learner_sees_private_answers_as_recorded(run, bundle):
    folder = shutil.copytree(bundle / "notebooks/06-logistic", bundle / "my-work/06-logistic")
    (folder / "06-logistic.ipynb").write_text(work(run.course, "partly"), "utf-8")
    environment = os.environ | {"PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "IPython", "--HistoryManager.enabled=False", "06-logistic.ipynb"]
    said = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8").stdout
    assert "● slope  recorded" in said
    assert "◐ sigmoid  2 of 4" in said
    assert "Total: 58 of 58" in said
    assert "Private questions, worth 16 more" in said


def test_the_notebooks_points_rule_and_going_further_is_extra_credit(run, graded):
    released = (run.course.release("06-logistic") / "06-logistic.ipynb").read_text("utf-8")
    assert ("sgd (core, 50 points)" in released, "2 points of extra credit)" in released) == (True, True)
    assert (graded["right"]["auto_score"], graded["right"]["auto_max"]) == (76, 74)


def test_next_years_copy_has_the_course_and_no_student(run, graded, tmp_path):
    assert "out.json" in run("copy", tmp_path / "next")
    files = [file for file in (tmp_path / "next").rglob("*") if file.is_file()]
    assert tmp_path / "next/solutions/06-logistic/private/held_out.csv" in files
    assert not [file for file in files if b"sneaks" in file.read_bytes() or "sneaks" in file.parts]
    assert (
        nbformat.read(tmp_path / "next/notebooks/06-logistic/06-logistic.ipynb", 4).cells[0].source
        == "**ML 1**"
    )


@pytest.fixture
def copy(run, tmp_path):
    return copy_course(run.course, tmp_path / "copy")[0]


def test_going_further_can_be_ungraded(copy):
    with (copy.root / "nbgrader_config.py").open("a") as config:
        config.write('c.Grader.going_further = "ungraded"\n')
    cells = {
        each.id: each
        for each in load_source(open_course(copy.root), "06-logistic").notebooks["06-logistic"].cells
    }
    assert [cells[f"check_{name}"].metadata.nbgrader.points for name in ("sgd", "linreg_gradient")] == [50, 0]
    assert "(going further, not graded)" in cells["gradient-prompt"].source


def test_the_audit_finds_a_failing_solution_and_each_way_for_a_secret_to_get_out(copy):
    source = copy.source("06-logistic")
    (source / "private/course_checks.py").write_text(PRIVATE.replace('ask_choice("slope", "abc"),', ""))
    public = PUBLIC.replace("ask_class,", "ask_choice, ask_class,", 1)
    (source / "course_checks.py").write_text(f'{public}\nEXERCISES += [ask_choice("slope", "abc", "b")]')
    shutil.copy(source / "private/held_out.csv", source / "backup.csv")
    (source / "private/labels.txt").write_text("the seventh student passed the exam\n")
    test = cell('assert slope == "c", open("private/labels.txt").read()', "plain", grade=True, points=1)
    edit(source / "06-logistic.ipynb", lambda notebook: notebook.cells.append(test))
    (findings,) = audit_course(copy, ["06-logistic"])
    for fault in (
        "the answer to `slope`",
        "backup.csv",
        "plain: the solution does not get full marks",
    ):
        assert sum(fault in each for each in findings.faults) == 1, findings.faults
    assert "the seventh" not in " ".join(findings.faults)


def test_a_copy_may_not_share_this_years_gradebook(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/nbgrader_config.py").write_text(f"c.CourseDirectory.root = {str(tmp_path / 'old')!r}")
    with pytest.raises(UsageError, match="fixed path"):
        copy_course(open_course(tmp_path / "old"), tmp_path / "new")
    assert not (tmp_path / "new").exists()
