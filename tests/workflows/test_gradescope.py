import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import nbformat
import pytest

from grader.course.release import load_master
from grader.engine.results import CellResult
from grader.errors import UsageError
from grader.workflows.grade import Result
from grader.workflows.gradescope import gradescope_bundle
from grader.workflows.gradescope_run import as_results, require_memory, run_autograder
from grader.workflows.packing import write_zip
from grader.workflows.samples.work import fill

A, B = "01-linear-regression-scratch", "03-softmax-mle"
GRADED = Result("student", A, "graded", 2, (CellResult(A, "check_sgd", "right", 2, 2),))


@pytest.fixture(scope="module")
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def archive(course, tmp_path_factory):
    file = tmp_path_factory.mktemp("upload") / "autograder.zip"
    write_zip(file, gradescope_bundle(course, course.assignments()))
    return file


@pytest.fixture
def autograder(archive, tmp_path):
    """Laid out as in Gradescope's specification. This environment stands in for the one of setup.sh."""
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "source")
        mode = opened.getinfo("run_autograder").external_attr >> 16
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    (tmp_path / "run_autograder").chmod(mode & 0o777)
    (tmp_path / "source" / "venv").symlink_to(sys.prefix)
    for folder in ("submission", "results"):
        (tmp_path / folder).mkdir()
    return tmp_path


def results(autograder):
    return json.loads((autograder / "results" / "results.json").read_text("utf-8"))


def test_run_autograder_knows_the_chapter_and_scores_it(course, autograder):
    master = load_master(course, B)
    overflows = "def softmax(X):\n    return X.exp() / X.exp().sum(1, keepdim=True)"
    nbformat.write(fill(master, {"softmax": overflows}), autograder / "submission" / "hw (1).ipynb")
    nbformat.write(load_master(course, A).notebooks[A], autograder / "submission" / "untouched.ipynb")
    done = subprocess.run(["./run_autograder"], cwd=autograder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr

    found = results(autograder)
    (failed,) = [test for test in found["tests"] if test["status"] == "failed"]
    assert failed["name"] == "softmax" and "nan" in failed["output"]
    assert len(found["tests"]) == len(master.tests)
    assert found["score"] == sum(test["max_score"] for test in found["tests"]) - failed["max_score"]
    assert B in found["output"]


def test_the_zip_has_a_sound_setup_script_and_no_solution(course, autograder):
    subprocess.run(["bash", "-n", autograder / "source" / "setup.sh"], check=True)
    assert "nbgrader==" in (autograder / "source" / "requirements.txt").read_text("utf-8")
    notebooks = list((autograder / "source").rglob("*.ipynb"))
    assert len(notebooks) == len(course.assignments())
    assert not [file for file in notebooks if b"BEGIN SOLUTION" in file.read_bytes()]


@pytest.mark.parametrize(
    ("upload", "accepted", "cause"),
    [
        ({"hw.ipynb": '{"cells": [{"source": "def sg'}, [A, B], "middle of its JSON"),
        ({"hw.ipynb": B}, [A], f"is the notebook for {B}"),
        ({"a.ipynb": A, "b.ipynb": B}, [A, B], "Hand in only one"),
        ({}, [A], "no file"),
    ],
    ids=["cut off", "another chapter", "two chapters", "nothing"],
)
def test_what_cannot_be_graded_gets_its_cause_and_no_score(course, autograder, upload, accepted, cause):
    for name, content in upload.items():
        text = nbformat.writes(fill(load_master(course, content))) if content in (A, B) else content
        (autograder / "submission" / name).write_text(text, "utf-8")
    run_autograder(autograder, accepted)
    found = results(autograder)
    assert found["output"].startswith("NOT GRADED") and cause in found["tests"][0]["output"]
    assert "score" not in found and "score" not in found["tests"][0]


def test_a_fault_of_ours_leaves_no_results(autograder):
    (autograder / "results" / "results.json").write_text('{"score": 0}', "utf-8")
    (autograder / "source" / "course" / "nbgrader_config.py").write_text("broken(", "utf-8")
    with pytest.raises(UsageError):
        run_autograder(autograder, [A])
    assert not (autograder / "results" / "results.json").exists()

    ungraded = CellResult(A, "check_linreg", "not graded", None, 1)
    with pytest.raises(UsageError, match="ours"):
        as_results(replace(GRADED, status="needs_review", cells=(*GRADED.cells, ungraded), reasons=("ours",)))


def test_an_unsure_repair_marks_the_score_as_provisional():
    found = as_results(replace(GRADED, status="needs_review", reasons=("Two answers.",)))
    assert found["score"] == 2
    assert (found["tests"][0]["status"], found["tests"][0]["output"]) == ("failed", "Two answers.")


def test_too_little_memory_is_refused_before_it_can_cost_points(tmp_path):
    for name, limit in {"unlimited": "max", "enough": 2048 * 2**20, "default": 768 * 2**20}.items():
        (tmp_path / name).write_text(f"{limit}\n", "utf-8")
    require_memory([tmp_path / "unlimited", tmp_path / "enough", tmp_path / "absent"])
    with pytest.raises(UsageError, match="has 768 MB"):
        require_memory([tmp_path / "default"])
