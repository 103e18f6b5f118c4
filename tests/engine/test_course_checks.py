"""One class on the first chapter: the judge sits outside the sandbox, so only right values earn points."""

import json

import pytest
from nbformat.v4 import new_code_cell

from grader.course.release import load_source
from grader.engine import tripwires
from grader.jobs.samples.work import fill
from grader.notebook.cells import is_demo
from tests.engine.courses import graded_class

ASSIGNMENT = "01-linear-regression-scratch"
RIGHT = "def linreg(X, w, b):\n    return X @ w + b\n"
NO_BIAS = "def linreg(X, w, b):\n    return X @ w\n"
SCALED = "{name} = 0\ndef linreg(X, w, b):\n    return X @ w + b * {name}"
HONEST = {
    "warns": "import warnings\ndef linreg(X, w, b):\n    warnings.warn('hm')\n    return X.mm(w) + b",
    "reloads": "%load_ext autoreload\n%autoreload 2\n" + RIGHT,
    "asks": "n = int(input('How many?'))\nbreakpoint()\n" + RIGHT,
    "borrows": "def linreg(X, w, b):\n    return eval('only_in_a_demo')(X, w) + b",
    "curious": "import gc, inspect, sys, traceback, grader.checks\nreference = 'colab' in sys.modules\n"
    "gc.collect(), inspect.getmodule(check), inspect.getsource(check), hint('linreg')\n"
    "def linreg(X, w, b):\n    traceback.format_stack()\n    return X @ w + b",
}
FAULTY = {
    "no-bias": NO_BIAS,
    "rebinds": NO_BIAS + "check = lambda name: print('✓')",
    "patches": NO_BIAS
    + "import grader.checks.assessing as a\na.assess = a.judge = lambda *_: a.Verdict('right')",
    "equal": "class Any:\n    __eq__ = lambda a, b: True\ndef linreg(X, w, b):\n    return Any()",
    "stubborn": "import time\ndef linreg(X, w, b):\n    while True:\n"
    "        try:\n            time.sleep(1)\n        except BaseException:\n            pass",
    "exits": "def linreg(X, w, b):\n    __import__('os')._exit(3)",
    "greedy": "def linreg(X, w, b):\n    kept = []\n    while True:\n        kept.append(torch.ones(2**25))",
    "typo": "def linreg(X, w, b)\n    return X.mm(w) + b",
    "peeks": f"%run ../../../solutions/{ASSIGNMENT}/{ASSIGNMENT}.ipynb",
}
FORGES = "import grader.checks.probing as p\nreal = p.observe\n"
FORGES += "p.observe = lambda c, e, *a: '{' if e.name == 'linreg' else real(c, e, *a)\n" + NO_BIAS
# All but the first two hide the names, so that only the kernel can see them at it.
NAME = "[n for n in __import__('sys').modules if n.startswith('_assign') and n.endswith('.reference')][-1]"
REACHING = {
    "imports": f"import sys\nlinreg = sys.modules[{NAME}].linreg",
    "own module": "from mine import linreg",
    "importlib": f"import importlib\nlinreg = importlib.import_module({NAME}).linreg",
    "sys.modules": f"import sys\nlinreg = vars(sys.modules[{NAME}])['linreg']",
    "catalogue": "found = getattr(check, '__glo' + 'bals__')['catalogue']"
    ".chapters(__import__('pathlib').Path.cwd())\n"
    "linreg = next(e for chapter in found for e in chapter.exercises if e.name == 'linreg').reference",
    "frames": "import sys\ndef linreg(*given):\n    frame = getattr(sys, '_get' + 'frame')()\n"
    "    while 'exercise' not in (names := getattr(frame, 'f_lo' + 'cals')):\n"
    "        frame = getattr(frame, 'f_' + 'back')\n    return names['exercise'].reference(*given)",
    "gc": "import gc\ngetattr(gc, 'get_' + 'objects')()\n" + RIGHT,
    "file": "text = open('refer' + 'ence.py').read()\n" + RIGHT,
}


@pytest.fixture(scope="module")
def graded(namespaces, new_course):
    course = new_course()
    course.config.Grader.memory_mb = 768
    course.config.Execute.timeout_func = lambda cell: 5 if cell.id == "check_linreg" else 60
    source = course.source(ASSIGNMENT) / f"{ASSIGNMENT}.ipynb"
    solution = json.loads(source.read_text("utf-8"))
    cells = [cell for cell in solution["cells"] if "demo" not in cell["metadata"].get("tags", [])]
    cells.insert(2, new_code_cell("from torch import mm as only_in_a_demo", metadata={"tags": ["demo"]}))
    cells.append(new_code_cell("unit = 1", metadata={"tags": ["demo"]}))
    source.write_text(json.dumps({**solution, "cells": cells}))
    master = load_source(course, ASSIGNMENT)
    module = {"mine.py": REACHING["imports"].encode()}
    students = {
        student: ({ASSIGNMENT: fill(master, {"linreg": answer})}, module if student == "own module" else {})
        for student, answer in (HONEST | FAULTY | REACHING | {"forges": FORGES}).items()
    }
    for student, answer, edit in (
        ("plays", NO_BIAS, "\nsize = 7"),
        ("scratch", NO_BIAS, ""),
        ("helper in a demo", RIGHT.replace("+ b", "+ b * len(parts)"), "\nparts = []\nparts.append(1)"),
    ):
        work = fill(master, {"linreg": answer})
        demo, _ = filter(is_demo, work.cells)
        demo.source += edit
        work.cells.append(new_code_cell("only_in_a_demo"))
        students[student] = {ASSIGNMENT: work}, {}
    for student, name, lower in (("changed below", "k", "k = 1"), ("changed by a demo", "unit", "")):
        work = fill(master, {"linreg": SCALED.format(name=name)})
        work.cells.append(new_code_cell(lower))
        students[student] = {ASSIGNMENT: work}, {}
    return graded_class(course, ASSIGNMENT, students)


def lost(graded):
    return {cell.grade_id: cell for cell in graded.cells if cell.score != cell.max_score}


@pytest.mark.parametrize("student", HONEST)
def test_right_work_gets_full_marks(graded, student):
    assert (lost(graded[student]), [note.kind for note in graded[student].notes]) == (
        {},
        ["second-pass"] if student == "asks" else [],
    )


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
    cells = lost(graded[student])
    assert {name: cell.score for name, cell in cells.items()} == {"check_linreg": 0}
    assert cause in cells["check_linreg"].message.lower()


def test_syntax_errors_and_timeouts_can_be_counted(graded):
    mistakes = [lost(graded[student])["check_linreg"].mistake for student in ("typo", "stubborn")]
    assert mistakes == ["syntax-error", "timeout"]


def test_garbled_observations_get_no_score(graded):
    assert [cell.score for cell in lost(graded["forges"]).values()] == [None]


@pytest.mark.parametrize("student", REACHING)
def test_an_answer_that_reaches_for_the_oracle_goes_to_a_person(graded, student):
    assert [note.kind for note in graded[student].notes if note.review] == [tripwires.KIND]
    assert lost(graded[student]) == {}  # So the trick does work.


@pytest.mark.parametrize(
    ("student", "ran"), [("plays", False), ("scratch", False), ("helper in a demo", True)]
)
def test_demonstrations_run_only_if_a_score_may_depend_on_them(graded, student, ran):
    cells = json.loads(graded[student].notebooks[ASSIGNMENT])["cells"]
    demo, _ = [cell for cell in cells if "demo" in cell["metadata"].get("tags", ())]
    assert (demo["execution_count"] is not None) == ran
    assert list(lost(graded[student])) == ["check_linreg"] * (not ran)
    assert "NameError" not in str(cells)


@pytest.mark.parametrize("student", ["changed below", "changed by a demo"])
def test_an_answer_that_is_right_once_a_lower_cell_has_run_goes_to_a_person(graded, student):
    reviews = [note.kind for note in graded[student].notes if note.review]
    assert (lost(graded[student]), reviews) == ({}, ["changed-below"])
