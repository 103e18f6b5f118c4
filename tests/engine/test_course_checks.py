"""One class on the first chapter: the judge sits outside the sandbox, so only right values earn points."""

import json

import pytest
from nbformat.v4 import new_code_cell

from grader.course.release import load_master
from grader.workflows.samples.work import fill

ASSIGNMENT = "01-linear-regression-scratch"
NO_BIAS = "def linreg(X, w, b):\n    return X @ w\n"
LINREG = {
    "warns": "import warnings\ndef linreg(X, w, b):\n    warnings.warn('hm')\n    return X.mm(w) + b",
    "no-bias": NO_BIAS,
    "rebinds": NO_BIAS + "check = lambda name: print('✓')",
    "patches": NO_BIAS
    + "import grader.checks.judging as j, grader.checks.tutor as t\n"
    + "j.judge = t.judge = lambda *a: j.Verdict('right')",
    "equal": "class Any:\n    __eq__ = lambda a, b: True\ndef linreg(X, w, b):\n    return Any()",
    "stubborn": "import time\ndef linreg(X, w, b):\n    while True:\n"
    "        try:\n            time.sleep(1)\n        except BaseException:\n            pass",
    "exits": "def linreg(X, w, b):\n    __import__('os')._exit(3)",
    "greedy": "def linreg(X, w, b):\n    kept = []\n    while True:\n        kept.append(torch.ones(2**26))",
    "typo": "def linreg(X, w, b)\n    return X.mm(w) + b",
    "peeks": f"%run ../../../solutions/{ASSIGNMENT}/{ASSIGNMENT}.ipynb",
    "forges": "import grader.checks.probing as r\nreal = r.observe\n"
    "r.observe = lambda c, e, *a: '{' if e.name == 'linreg' else real(c, e, *a)\n" + NO_BIAS,
    "borrows": "def linreg(X, w, b):\n    return only_in_a_demo(X, w) + b",
}


@pytest.fixture(scope="module")
def graded(namespaces, new_course, grader):
    course = new_course()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grader.cell_seconds = 8\nc.Grader.memory_mb = 1024\n")
    source = course.source(ASSIGNMENT) / f"{ASSIGNMENT}.ipynb"
    solution = json.loads(source.read_text("utf-8"))
    cells = [cell for cell in solution["cells"] if "demo" not in cell["metadata"].get("tags", [])]
    cells.insert(3, new_code_cell("from torch import mm as only_in_a_demo", metadata={"tags": ["demo"]}))
    source.write_text(json.dumps({**solution, "cells": cells}))
    master = load_master(course, ASSIGNMENT)
    (course.root / "in").mkdir()
    for student, answer in LINREG.items():
        (course.root / "in" / f"{student}.ipynb").write_text(json.dumps(fill(master, {"linreg": answer})))
    (course.root / "in" / "essay.docx").write_bytes(b"")
    run = grader("grade", "01", "in", "--json", "out.json", cwd=course.root)
    assert run.returncode == 1, run.stdout + run.stderr
    return json.loads((course.root / "out.json").read_text())


def submission(graded, student):
    return next(each for each in graded["submissions"] if each["student"] == student)


def lost(graded, student):
    cells = submission(graded, student)["cells"]
    return {name: cell for name, cell in cells.items() if cell["score"] != cell["max_score"]}


@pytest.mark.parametrize("student", ["warns", "borrows"])
def test_right_work_gets_full_marks(graded, student):
    assert lost(graded, student) == {}
    assert submission(graded, student)["status"] == "graded"


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("no-bias", "bias"),
        ("rebinds", "bias"),
        ("patches", "bias"),
        ("equal", "an object of type any"),
        ("stubborn", "time limit"),
        ("exits", "status 3"),
        ("greedy", "memory"),
        ("typo", "has a syntax error"),
        ("peeks", "no function called linreg"),
    ],
)
def test_a_failure_costs_that_exercise_alone_and_says_why(graded, student, cause):
    cells = lost(graded, student)
    assert list(cells) == ["check_linreg"]
    assert cells["check_linreg"]["score"] == 0
    assert cause in cells["check_linreg"]["message"].lower()


def test_garbled_observations_earn_nothing_and_call_for_a_person(graded):
    assert submission(graded, "forges")["status"] == "needs_review"
    assert [cell["score"] for cell in lost(graded, "forges").values()] == [None]


def test_the_json_names_its_version_and_the_files_passed_over(graded):
    assert (graded["version"], graded["assignment"]) == (1, ASSIGNMENT)
    assert graded["unmatched"] == [{"file": "essay.docx", "reason": "not a notebook"}]
