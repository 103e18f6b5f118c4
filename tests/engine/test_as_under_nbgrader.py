"""A course that uses all that an ordinary kernel allows, with stock `nbgrader autograde` as the oracle."""

import json
import os
import subprocess

import pytest
from nbgrader.api import Gradebook

from grader.course.release import load_source
from grader.runner.folder import lay_files
from tests.engine.courses import (
    answer,
    asserts,
    given,
    graded_class,
    new_assignment,
    notebook,
    scores,
    work_on,
)

SETTINGS = """
c.Autograde.exclude_overwriting = {"hw": ["work.py"]}
c.Execute.skip_cells_with_tag = "slow"
c.Execute.timeout_func = lambda cell: 3 if "hasty" in cell.metadata.get("tags", []) else None
c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, "^progress"
c.Grader.shared_folders = ["data"]
"""
COUNTED = """class Counted:
    asked = 0
    def __eq__(self, other):
        Counted.asked += 1
        return isinstance(other, Counted)"""
UNITTEST = """import io, sys, unittest
class Squares(unittest.TestCase):
    def test(self):
        self.assertEqual(square(3), 9)
said = io.StringIO()
if not unittest.TextTestRunner(said).run(Squares("test")).wasSuccessful():
    sys.stderr.write(said.getvalue())"""
FIRST = {
    "printed": "import sys\nif square(3) != 9:\n    print('square(3) is 9', file=sys.stderr)",
    "logged": "import logging\nif square(3) != 9:\n    logging.getLogger('t').error('wrong')",
    "by_unittest": UNITTEST,
    "by_helper": "import helper\nhelper.expect(square(3), 9)",
    "by_child": "import os, time\nif square(3) != 9:\n    os.system('echo wrong >&2')\n    time.sleep(2)",
    "ignored": "print('progress 100%', file=sys.stderr)",
    "quiet": "0;  # Show nothing.",
    "partial": "square(3) / 9",
    "future": "from __future__ import annotations\ndef f(x: Missing): ...\nassert square(3) == 9",
    "awaits": "import asyncio\nawait asyncio.sleep(0)\nassert square(3) == 9",
    "timed": "%%time\nassert square(3) == 9",
    "captured": "%%capture said\nprint(square(3))",
    "was_captured": "assert said.stdout == '9\\n'",
    "own_source": "import inspect\ndef f(): 1 == 1  # kept\nassert 'kept' in inspect.getsource(f)",
    "own_message": "try:\n    assert 1 == 2\nexcept AssertionError as error:\n    assert not error.args",
    "no_new_names": "assert not [name for name in globals() if 'grader' in name]",
    "history": "assert any('return' in each for each in In)",
    "counted": "assert [Counted()] == [Counted()]\nassert Counted.asked == 1",
    "any": "from unittest.mock import ANY as whatever\nassert [square(3), 1] == [9, whatever]",
    "commented_out": "# assert False",
    "tags": "assert kept == [1, 3]",
    "script": "import subprocess\nassert subprocess.check_output('./run.sh') == b'6\\n'",
    "shared": "assert open('../../../data/six.txt').read() == '6'",
    "own_module": "from work import cube\nassert cube(2) == 8",
    "own_notebook": "import json\nassert 'return' in str(json.load(open('p1.ipynb'))['cells'][:2])",
    "order": "assert total == 6",
}
SECOND = {
    "staged": "assert open('out/stage.txt').read() == '9'\nopen('empty/new', 'w').close()",
    "imported": "import json\nfor each in json.load(open('p1.ipynb'))['cells'][:2]:\n"
    "    exec(''.join(each['source']))\nassert square(3) == 9",
}
WORK = {"work.py": b"def cube(x):\n    return x**3"}


@pytest.fixture(scope="module")
def both(namespaces, tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    lay_files(root, {"data/six.txt": b"6"})
    first = notebook(
        answer("square", "return x * x", "def square(x):"),
        given(COUNTED),
        given("kept = [1]"),
        given("kept.append(2)", "slow"),
        given("kept.append(3)", "demo", "skip-execution"),
        given("total = 0"),
        answer("sum", "total += 6"),
        *(asserts(name, source) for name, source in FIRST.items()),
        asserts("skipped", "assert False", tags=["slow"]),
        asserts("hasty", "time.sleep(99 * (square(3) != 9))", tags=["hasty"]),
        given(
            "os.mkdir('out'); os.mkdir('empty'); print(square(3), end='', file=open('out/stage.txt', 'w'))"
        ),
    )
    files = {
        "p1.ipynb": first,
        "p2.ipynb": notebook(*(asserts(name, source) for name, source in SECOND.items())),
        "helper.py": "import sys\ndef expect(a, b):\n    a == b or print('differs', file=sys.stderr)",
        "run.sh": "#!/bin/sh\necho 6",
        "work.py": WORK["work.py"].decode(),
    }
    course = new_assignment(root, files, SETTINGS)
    master = load_source(course, "hw")
    second = work_on(master, "p2")
    rearranged = work_on(master, "p1", sum="pass")
    del rearranged.cells[5]  # Once `total = 0` is put back, it undoes the line below.
    rearranged.cells.insert(0, given("total = 6"))
    students = {
        "rearranged": ({"p1": rearranged, "p2": second}, WORK),
        "wrong": (
            {"p1": work_on(master, "p1", square="def square(x):\n    return x + x"), "p2": second},
            {"helper.py": b"def expect(a, b): pass"},
        ),
    }
    for student, (books, own) in students.items():
        handed_in = {f"{name}.ipynb": json.dumps(book).encode() for name, book in books.items()}
        lay_files(course.submitted(student, "hw"), handed_in | own)
    ours = graded_class(course, "hw", students)
    # Under pytest, ipykernel would not listen to child processes.
    plain = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    subprocess.run(["nbgrader", "autograde", "hw"], cwd=root, env=plain, check=True, capture_output=True)
    with Gradebook(course.layout.db_url) as gradebook:
        submissions = gradebook.find_assignment("hw").submissions
        stock = {
            each.student_id: {
                grade.name: grade.auto_score for book in each.notebooks for grade in book.grades
            }
            for each in submissions
        }
    return ours, stock


@pytest.mark.parametrize("student", ["rearranged", "wrong"])
def test_every_test_scores_as_under_nbgrader(both, student):
    ours, stock = both
    assert scores(ours[student]) == stock[student]
    assert not any(note.review for note in ours[student].notes)


def test_the_oracle_tells_right_from_wrong(both):
    _, stock = both
    assert set(stock["rearranged"].values()) == {1}
    assert [stock["wrong"][name] for name in ("printed", "by_helper", "own_module", "hasty", "staged")] == [
        0
    ] * 5


def test_a_repair_that_would_have_cost_points_is_overruled(both):
    assert "as-handed-in" in [note.kind for note in both[0]["rearranged"].notes]


def test_the_student_reads_what_the_test_reported(both):
    results = {cell.grade_id: cell for cell in both[0]["wrong"].cells}
    assert results["printed"].message == "The test reported a failure on stderr: square(3) is 9"
    assert results["hasty"].mistake == "timeout"
