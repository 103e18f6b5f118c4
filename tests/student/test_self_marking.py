import shutil
from pathlib import Path

import nbformat
import pytest

from grader.notebook.cells import grading
from grader.student.self_marking import comparison

ROOT = Path(__file__).parents[2]
CHAPTER, QUESTION = "02-linear-regression-concise", "two-losses"
IN_THE_SCHEME, IN_THE_ANSWER = "- **0.5** · ", "same errors on different scales"


@pytest.fixture
def checkout(tmp_path):
    for folder in ("solutions", "notebooks"):
        shutil.copytree(ROOT / folder / CHAPTER, tmp_path / folder / CHAPTER)
    return tmp_path


def copy_with_answer(checkout, place, answer):
    folder = shutil.copytree(checkout / "notebooks" / CHAPTER, checkout / place / CHAPTER)
    notebook = nbformat.read(folder / f"{CHAPTER}.ipynb", as_version=4)
    next(cell for cell in notebook.cells if grading(cell).get("grade_id") == QUESTION).source = answer
    nbformat.write(notebook, folder / f"{CHAPTER}.ipynb")
    return folder


def test_a_written_answer_brings_the_scheme_and_the_model_answer(checkout):
    shown = comparison(QUESTION, copy_with_answer(checkout, "my-work", "One has a half."))
    assert IN_THE_SCHEME in shown and IN_THE_ANSWER in shown and "MARK SCHEME" not in shown


@pytest.mark.parametrize("blank", ["YOUR ANSWER HERE", " \n"])
def test_running_every_cell_gives_nothing_away(checkout, blank):
    assert comparison(QUESTION, copy_with_answer(checkout, "my-work", blank)).startswith("The saved")


def test_a_bundle_says_that_the_teacher_marks(checkout):
    shutil.rmtree(checkout / "solutions")
    assert "your teacher marks" in comparison(QUESTION, copy_with_answer(checkout, "my-work", "Mine."))


def test_grading_in_the_teachers_folder_puts_no_scheme_into_the_feedback(checkout):
    assert "your teacher marks" in comparison(QUESTION, copy_with_answer(checkout, "autograded/s1", "Mine."))


def test_a_misspelt_question_lists_those_that_exist(checkout):
    assert f"There are: `{QUESTION}`." in comparison(
        "two-loses", copy_with_answer(checkout, "my-work", "Mine.")
    )
