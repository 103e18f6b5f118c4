"""Situations in which a score would be wrong if nobody looked."""

import json

import pytest

from grader.engine.spec import GradingSpec, Rules, Task
from grader.engine.task import perform
from grader.notebook.cells import is_test
from grader.runner import Limits, start_kernels
from tests.engine.courses import answer, asserts, given, notebook, scores

STUB = answer("f", "...")


@pytest.fixture(scope="module")
def grade(namespaces):
    with start_kernels() as kernels:

        def grade(releases, edits, **limits):
            """`edits` has the new text of cells by their place, for each notebook that is handed in."""
            tests = {
                (name, cell.metadata.nbgrader.grade_id): cell.source
                for name, each in releases.items()
                for cell in filter(is_test, each.cells)
            }
            work = {name: json.loads(json.dumps(releases[name])) for name in edits}
            for name, texts in edits.items():
                for place, text in texts.items():
                    work[name]["cells"][place]["source"] = text
            spec = GradingSpec(notebooks=releases, tests=tests, checks={}, files={}, limits=Limits(**limits))
            task = Task("sample", b"", {name: json.dumps(each).encode() for name, each in work.items()}, {})
            graded = perform(spec, task, kernels)
            return scores(graded), [note.kind for note in graded.notes if note.review]

        yield grade


def test_a_flood_of_printing_does_not_crowd_out_a_failure_on_stderr(grade):
    release = notebook(STUB, asserts("t", "import sys\nf() or print('wrong', file=sys.stderr)"))
    assert grade({"hw": release}, {"hw": {0: "def f():\n    print('x' * 99_000)"}}) == ({"t": 0}, [])


def test_an_older_copy_of_an_unlocked_cell_lacks_what_the_test_uses(grade):
    release = notebook(given("import os, math"), STUB, asserts("t", "assert math.isclose(f, 1)"))
    assert grade({"hw": release}, {"hw": {0: "import os", 1: "f = 1"}}) == ({"t": 0}, ["given-cell-differs"])


def test_a_library_that_only_the_student_has(grade):
    releases = {"hw": notebook(given("# Try things here."), STUB, asserts("t", "assert f == 1"))}
    assert grade(releases, {"hw": {1: "import absent\nf = absent.one"}}) == ({"t": 0}, ["missing-library"])
    assert grade(releases, {"hw": {1: "import absent\nf = 1"}}) == ({"t": 1}, [])
    assert grade(releases, {"hw": {0: "import absent", 1: "f = 2"}}) == ({"t": 0}, [])


def test_a_notebook_of_helpers_need_not_be_handed_in(grade):
    releases = {"helpers": notebook(given("one = 1")), "hw": notebook(STUB, asserts("t", "assert f == 1"))}
    assert grade(releases, {"hw": {0: "%run helpers.ipynb\nf = one"}}) == ({"t": 1}, [])


def test_the_machines_trouble_in_one_notebook_costs_nothing_in_the_next(grade):
    releases = {"p1": notebook(STUB), "p2": notebook(asserts("t", "open('stage');"))}
    killed = "import os\nos.kill(os.getpid(), 9)\nopen('stage', 'w')"
    assert grade(releases, {"p1": {0: killed}, "p2": {}}) == ({"t": None}, [])


def test_the_last_test_is_cut_short_by_the_notebooks_limit(grade):
    release = notebook(STUB, asserts("t", "import time\ntime.sleep(9)"))
    assert grade({"hw": release}, {"hw": {}}, notebook_seconds=1) == ({"t": 0}, ["out-of-time"])


def test_a_long_cell_has_four_times_the_limit_unless_it_has_its_own():
    limits, rules = Limits(cell_seconds=10), Rules(seconds={"own": 5})
    spec = GradingSpec(notebooks={}, tests={}, checks={}, files={}, limits=limits, rules=rules)
    cells = asserts("usual", ""), asserts("trains", "", tags=["long"]), asserts("own", "", tags=["long"])
    assert list(map(spec.seconds_for, cells)) == [10, 40, 5]
