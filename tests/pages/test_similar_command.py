"""`grader similar` on a small course, through the record."""

import json

import nbformat
import pytest
from nbformat import v4

from grader.course.folder import open_course
from grader.errors import UsageError
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_assignment
from grader.pages.similarity import search, similar_pairs
from grader.record.facts import Member

USUAL = "def total(xs):\n    return sum(xs)"
ODD = """def total(xs):
    pile = sorted(xs, key=abs, reverse=True)
    while len(pile) > 1:
        first, second = pile.pop(), pile.pop()
        pile.append(math.fsum([first, second]) or 0.0)
    return round(pile[0], 12) if pile else 0"""


@pytest.fixture
def course(tmp_path):
    role = {
        "grade": True,
        "grade_id": "total",
        "locked": False,
        "schema_version": 3,
        "solution": True,
        "points": 1,
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    source = v4.new_notebook(cells=[v4.new_code_cell(USUAL, metadata={"nbgrader": role})], metadata=kernel)
    (tmp_path / "source/hw").mkdir(parents=True)
    nbformat.write(source, tmp_path / "source/hw/hw.ipynb")
    (tmp_path / "nbgrader_config.py").touch()
    course = open_course(tmp_path)
    release(course, "hw")
    for number in range(6):
        hand_in(course, f"s{number}", USUAL)
    hand_in(course, "ada", ODD)
    hand_in(course, "bob", ODD.replace("pile", "rest"))
    return course


def hand_in(course, student, answer, *added):
    notebook = nbformat.read(course.release("hw") / "hw.ipynb", as_version=4)
    notebook.cells[0].source = answer
    notebook.cells += added
    course.submitted(student, "hw").mkdir(parents=True, exist_ok=True)
    (course.submitted(student, "hw") / "hw.ipynb").write_text(json.dumps(notebook), "utf-8")


def test_command_prints_and_saves_the_pairs_and_names_what_it_could_not_read(course, grader):
    for student in ("cy", "di"):
        hand_in(course, student, USUAL, v4.new_code_cell("total([1])", id="9f3c2b7e"))
    (course.submitted("s0", "hw") / "hw.ipynb").write_text('{"cells": [', "utf-8")
    done = grader("similar", "h", "--json", "pairs.json", cwd=course.root)
    assert done.returncode == 0 and "s0 is not compared." in done.stderr, done.stderr
    saved = json.loads((course.root / "pairs.json").read_text("utf-8"))
    assert saved["version"] == 1 and [pair["students"] for pair in saved["pairs"]] == [
        ["cy", "di"],
        ["ada", "bob"],
    ]
    assert "9f3c2b7e" in saved["pairs"][0]["evidence"][0]
    assert "2. ada and bob" in done.stdout and saved["pairs"][1]["evidence"][0] in done.stdout


def test_a_class_too_large_to_compare_is_refused(course, monkeypatch):
    monkeypatch.setattr(search, "MAX_HAND_INS", 7)
    with pytest.raises(UsageError, match=r"There are 8 hand-ins.* at most 7"):
        similar_pairs(course, "hw")


def test_a_group_counts_once_and_a_resubmission_replaces_what_was_compared(course):
    def join(group, *students):
        with open_assignment(course, "hw") as book:
            book.add(*(Member(student=student, group=group) for student in students))

    (course.submitted("s0", "hw") / "hw.ipynb").unlink()
    course.submitted("s0", "hw").rmdir()
    join("Red", "ada", "s0")
    (pair,) = similar_pairs(course, "hw")
    assert pair.students == ("ada", "bob") and pair.evidence[-1] == "ada stands for group Red (ada, s0)."
    join("Red", "bob")
    assert similar_pairs(course, "hw") == []
    join("", "bob")
    assert len(similar_pairs(course, "hw")) == 1
    hand_in(course, "bob", USUAL)
    assert similar_pairs(course, "hw") == []
