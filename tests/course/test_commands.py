import csv
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grader.course.folder import open_course
from grader.course.template import create_course
from grader.errors import UsageError
from grader.jobs.release import release

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_from_a_wheel_and_without_d2l(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    (site / "d2l.py").write_text("raise ImportError('not installed')")
    run = subprocess.run(
        [Path(sys.executable).with_name("grader"), "demo"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert list(site.glob("grader/course/template/solutions/*/*.ipynb"))
    with (tmp_path / "demo" / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    shares = {float(row["auto_score"]) / float(row["auto_max"]) for row in rows if row["auto_score"]}
    assert shares > {0, 1}
    assert len(list(tmp_path.glob("demo/feedback/*/*/*.html"))) == len(rows) > 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "99"], "There is no assignment '99'"),
        (["grade", "01", "absent.zip"], "absent.zip"),
        (["grade", "01"], "There are no submissions"),
        (["formgrader"], "No such command"),
        (["demo", "."], "would be overwritten"),
    ],
)
def test_a_wrong_call_exits_2_with_its_cause(course, grader, arguments, cause):
    run = grader(*arguments, cwd=course.root)
    assert (run.returncode, "Traceback" in run.stderr) == (2, False)
    assert cause in run.stderr


def test_doctor_gives_the_cure_for_a_missing_d2l(tmp_path, grader):
    (tmp_path / "d2l.py").write_text("raise ImportError('not installed')")
    run = grader("doctor", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert (run.returncode, "pip install --no-deps d2l==1.0.3" in run.stdout) == (0, True)


def test_outside_a_course_folder_the_way_to_make_one_is_named(tmp_path):
    with pytest.raises(UsageError, match="grader init"):
        open_course(tmp_path)


def test_init_overwrites_nothing(course):
    with pytest.raises(UsageError, match="already has solutions"):
        create_course(course.root)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("c.Grader.cell_secs = 1", "has no cell_secs"),
        ("c.Grader.disk_mb = '9'", "positive number"),
        ("c.(", "SyntaxError"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, line, cause):
    (tmp_path / "nbgrader_config.py").write_text(line)
    with pytest.raises(UsageError, match=cause):
        assert open_course(tmp_path).settings


def test_a_source_that_nbgrader_refuses_leaves_the_last_release(course):
    assignment = course.assignment("02")
    source = course.source(assignment) / f"{assignment}.ipynb"
    source.write_text(source.read_text("utf-8").replace("END SOLUTION", "END", 1), "utf-8")
    with pytest.raises(UsageError, match="no end solution statement"):
        release(course, assignment)
    assert list(course.release(assignment).glob("*.ipynb"))


def test_an_empty_secret_is_replaced_and_then_kept(tmp_path):
    course = create_course(tmp_path)
    course.secret()
    (course.private / "secret").write_bytes(b"")
    secret = course.secret()
    assert len(secret) == 64
    assert course.secret() == secret
