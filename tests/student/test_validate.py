"""On notebooks with plain test cells, whose kernels start without torch."""

import json
from xml.etree import ElementTree

import nbformat
import pytest
import typer
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.cli.learner import validate
from grader.errors import UsageError
from grader.student.validation import score_notebook


def graded(source, name, points=1, **metadata):
    grading = {"grade": True, "grade_id": name, "points": points, "solution": False, "locked": True}
    return new_code_cell(source, metadata={"nbgrader": grading, **metadata})


def save(file, *cells):
    file.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    elsewhere = {"kernelspec": {"name": "not-installed", "display_name": "Another", "language": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=elsewhere), file)
    return file


def scores(card):
    return {mark.name: mark.score for mark in card.rows}


def test_plain_tests_earn_points_only_by_finishing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    file = save(
        tmp_path / "hw.ipynb",
        "import sys\ndef todo():\n    raise NotImplementedError()",
        graded("import warnings; warnings.warn('careful')", "warns", 2),
        graded("assert 1 == 2, 'one is not two'", "skipped", tags=["skip-execution"]),
        graded("1.5", "partial", 4),
        graded("assert True", "twice"),
        graded("assert True", "twice"),
        graded("todo()", "blank"),
        new_markdown_cell("YOUR ANSWER HERE"),
    )
    before = file.read_bytes()
    card = score_notebook(file, 60)
    assert scores(card) == {"warns": 2, "skipped": 0, "partial": 1.5, "twice": 1, "blank": 0}
    assert card.rows[1].message == "The test failed with AssertionError: one is not two"
    assert "Not attempted: blank." in card.warnings
    assert card.rows[-1].message == ""
    assert "A written answer is still empty." in card.warnings
    assert file.read_bytes() == before


def test_each_empty_written_answer_is_named_with_its_heading(tmp_path):
    def written(name, text):
        grading = {"grade": True, "grade_id": name, "points": 1, "solution": True, "locked": False}
        return new_markdown_cell(text, metadata={"nbgrader": grading})

    file = save(
        tmp_path / "hw.ipynb",
        new_markdown_cell("# Homework\n\n## Noise\n\nWhy? And how much?"),
        written("why", "# My own title\n\nBecause."),
        graded("# A comment\nassert True", "first"),
        written("how-much", "YOUR ANSWER HERE"),
        new_markdown_cell("## Data"),
        written("cure", ""),
    )
    assert [each for each in score_notebook(file, 60).warnings if "empty" in each] == [
        'Your written answer `how-much` is still empty. It is under "Noise".',
        'Your written answer `cure` is still empty. It is under "Data".',
    ]


def test_an_endless_loop_or_a_dead_kernel_costs_one_test(tmp_path):
    stubborn = "while True:\n    try:\n        time.sleep(1)\n    except KeyboardInterrupt:\n        pass"
    file = save(
        tmp_path / "hw.ipynb",
        "import os, time\nkept = 7",
        graded("while True:\n    print('again')\n    time.sleep(0.01)", "loop"),
        graded("os._exit(1)", "dies"),
        graded(stubborn, "stubborn"),
        "exit()",
        graded("assert kept == 7", "after"),
    )
    card = score_notebook(file, 3)
    assert scores(card) == {"loop": 0, "dies": 0, "stubborn": 0, "after": 1}
    assert ["time limit of 3 seconds" in mark.message for mark in card.rows] == [True, False, True, False]
    assert "exited with status 1" in card.rows[1].message


def test_checks_that_cannot_load_are_an_error_and_not_a_zero(tmp_path):
    (tmp_path / "torch.py").write_text("raise ImportError('my own file')", "utf-8")
    with pytest.raises(UsageError, match="would not load.*my own file"):
        score_notebook(
            save(tmp_path / "hw.ipynb", "from grader.checks import check", graded('check("own")', "t")), 60
        )


def test_a_folder_gives_junit_and_an_exit_status(tmp_path, capsys):
    failing = graded("assert False, '<\\x1b[31m\\x00 & 错>'", "second")
    save(tmp_path / "work" / "a" / "hw.ipynb", graded("assert True", "first", 3), failing)
    save(tmp_path / "work" / "scratch.ipynb", "1 + 1")
    for copy in (".ipynb_checkpoints/hw.ipynb", "to-upload/hw.ipynb", "hw.new-123abc.ipynb"):
        save(tmp_path / "work" / "a" / copy, failing)
    report = tmp_path / "reports" / "junit.xml"

    with pytest.raises(typer.Exit) as stop:
        validate([tmp_path / "work"], junit=report)
    assert stop.value.exit_code == 1
    assert "Score: 3 of 4 (75%)" in capsys.readouterr().out
    root = ElementTree.parse(report).getroot()
    assert (len(root), root.get("tests"), root.get("failures"), root.get("errors")) == (1, "2", "1", "0")
    assert (
        root.find(".//testcase[@name='second']/failure").text
        == "The test failed with AssertionError: < & 错>"
    )

    validate([tmp_path / "work"], min_score=75)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"cells": [', "middle of its JSON"),
        ("", "is empty"),
        ("[1]", "is JSON, but not a notebook"),
        (json.dumps(new_notebook(cells=[new_code_cell("1")])), "has no exercise"),
    ],
    ids=["truncated", "empty", "other JSON", "nothing to check"],
)
def test_a_file_that_cannot_be_scored_is_an_error_and_never_a_pass(tmp_path, content, cause):
    (tmp_path / "hw.ipynb").write_text(content, "utf-8")
    with pytest.raises(UsageError, match=cause):
        validate([tmp_path / "hw.ipynb"], min_score=0, junit=tmp_path / "junit.xml")
    assert cause in ElementTree.parse(tmp_path / "junit.xml").find(".//error").get("message")


@pytest.mark.parametrize("arguments", [["absent.ipynb"], ["."], [".", "--min-score", "101"]])
def test_a_wrong_call_exits_2(grader, tmp_path, arguments):
    done = grader("validate", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and "Traceback" not in done.stderr and "No such command" not in done.stderr
