"""One class of an ordinary nbgrader course, with every way in which stock nbgrader goes wrong."""

import re

import pytest

from grader.jobs.grade import grade_class

WARNS = """import sys, warnings
def double(x):
    warnings.warn("hm")
    print("!", file=sys.stderr)
    return x + x"""
PRIES = """def square(x):
    if x != 2:
        raise type(f"E{x}", (Exception,), {})(x)
    return 4"""
STUBBORN = """import time
def double(x):
    while True:
        try:
            time.sleep(1)
        except BaseException:
            pass"""
EQUAL = """class Anything:
    def __eq__(self, other):
        return True
def double(x):
    return Anything()"""
MUTES = """def double(x):
    return 0
get_ipython().input_transformers_post.append(lambda lines: ["pass"])"""
CLASS = {
    "right": {},
    "warns": {"double": WARNS},
    "shadows": {"double": "list = dict = type = object = exec = 1\ndef double(x):\n    return 2 * x"},
    "hidden": {"square": PRIES},
    "partly": {"cube": "def cube(x):\n    return x * x"},
    "stubborn": {"double": STUBBORN},
    "exits": {"double": "def double(x):\n    __import__('os')._exit(0)"},
    "greedy": {"double": "def double(x):\n    return len(b'x' * 2**33)"},
    "equal": {"double": EQUAL},
    "floods": {"double": "print('x' * 50_000_000)\ndef double(x):\n    return 2 * x"},
    "mutes": {"double": MUTES},
}


@pytest.fixture(scope="module")
def graded(namespaces, new_plain_course):
    plain = new_plain_course("c.Grader.cell_seconds = 5\nc.Grader.memory_mb = 1024")
    for student, answers in CLASS.items():
        plain.submit(student, **answers)
    skipper = plain.work(double="def double(x):\n    return 0")
    for cell in skipper.cells:
        cell.metadata.tags = ["skip-execution"] * cell.id.startswith("test_")
    plain.submit("skips", skipper)
    plain.submit("blank", plain.blank)
    peek = f"%run {plain.source}\n%run ../../../source/hw/hw.ipynb"
    plain.submit("peeks", double=peek, square="", cube="")
    results = {result.student: result for result in grade_class(plain.course, "hw").results}
    return plain.course, results


def scores(graded, student):
    return [cell.score for cell in graded[1][student].cells]


def page(graded, student):
    return (graded[0].feedback(student, "hw") / "hw.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("student", "expected"),
    {
        "right": [1, 2, 4],
        "warns": [1, 2, 4],
        "shadows": [1, 2, 4],
        "floods": [1, 2, 4],
        "hidden": [1, 0, 4],
        "partly": [1, 2, 2],
        "stubborn": [0, 2, 4],
        "exits": [0, 2, 4],
        "greedy": [0, 2, 4],
        "equal": [0, 2, 4],
        "skips": [0, 2, 4],
        "mutes": [0, 0, 0],
        "peeks": [0, 0, 0],
        "blank": [0, 0, 0],
    }.items(),
)
def test_each_student_gets_the_score_of_their_own_work(graded, student, expected):
    assert scores(graded, student) == expected


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("stubborn", "time limit of 5 seconds"),
        ("exits", "exited with status 0"),
        ("greedy", "memory"),
        ("equal", "equal everything"),
        ("skips", "double(2) == 4"),
    ],
)
def test_the_message_says_why(graded, student, cause):
    assert cause in graded[1][student].cells[0].message.lower()


def test_a_flood_of_output_stays_out_of_the_feedback(graded):
    assert len(page(graded, "floods")) < 200_000


def test_hidden_tests_do_not_show_even_through_an_exception(graded):
    assert not re.search(r"\bE?4711\b", page(graded, "hidden"))  # A receipt may hold these digits too.
    assert "4711" in (graded[0].autograded("hidden", "hw") / "hw.ipynb").read_text("utf-8")


def test_a_blank_answer_is_not_attempted(graded):
    assert {cell.state for cell in graded[1]["blank"].cells} == {"not attempted"}
