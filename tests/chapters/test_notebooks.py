"""What holds for every chapter's notebook, however a learner goes through it."""

import ast
import inspect
from pathlib import Path

import nbformat
import pytest

from grader.checks import catalogue
from grader.notebook.cells import grading

ROOT = Path(__file__).parents[2]
CHAPTERS = {chapter.assignment: chapter for chapter in catalogue.chapters(ROOT)}


def released_cells(assignment):
    return nbformat.read(ROOT / "notebooks" / assignment / f"{assignment}.ipynb", as_version=4).cells


def arguments_of(function, cells):
    calls = (
        node for cell in cells for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Call)
    )
    return [call.args[0].value for call in calls if getattr(call.func, "id", "") == function]


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_chapter_ends_with_handing_in(assignment):
    assert released_cells(assignment)[-1].source.endswith("\nhand_in()")


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_each_prediction_is_asked_and_awaited_and_is_no_part_of_the_grade(assignment):
    code = [cell for cell in released_cells(assignment) if cell.cell_type == "code"]
    predictions = [each.name for each in CHAPTERS[assignment].exercises if each.name.startswith("predict_")]
    asked = arguments_of("check", [cell for cell in code if not grading(cell)])
    assert predictions and predictions == asked == arguments_of("answered", code)


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_stand_in_takes_the_stubs_parameters_and_no_further_positional_one(assignment):
    code = "\n".join(cell.source for cell in released_cells(assignment) if cell.cell_type == "code")
    stubs = {node.name: node.args.args for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)}
    for exercise in filter(lambda each: each.stands_in, CHAPTERS[assignment].exercises):
        parameters = inspect.signature(exercise.reference).parameters.values()
        positional = [each.name for each in parameters if each.kind != each.KEYWORD_ONLY]
        assert positional == [each.arg for each in stubs[exercise.name]]
