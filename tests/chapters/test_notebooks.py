"""What holds for every chapter's notebook, however a learner goes through it."""

import ast
import importlib.util
import inspect
import re
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from grader.checks import catalogue
from grader.checks.judging import judge
from grader.checks.probing import observe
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


def names_in(node, use):
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, use)}


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_chapter_ends_with_handing_in(assignment):
    assert released_cells(assignment)[-1].source.endswith("\nhand_in()")


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_each_prediction_is_asked_and_awaited_and_is_no_part_of_the_grade(assignment):
    code = [cell for cell in released_cells(assignment) if cell.cell_type == "code"]
    predictions = [each.name for each in CHAPTERS[assignment].exercises if each.name.startswith("predict_")]
    asked = arguments_of("check", [cell for cell in code if not grading(cell)])
    awaited = list(dict.fromkeys(arguments_of("answered", code)))
    assert predictions and predictions == asked == awaited


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_threshold_waits_if_its_experiment_waits_for_a_prediction(assignment):
    """Or "Run All" in a copy of the solution would stop there, since it has made no predictions."""
    undefined = set()
    for cell in nbformat.read(ROOT / "solutions" / assignment / f"{assignment}.ipynb", as_version=4).cells:
        for statement in ast.parse(cell.source).body if cell.cell_type == "code" else ():
            read, stored = names_in(statement, ast.Load), names_in(statement, ast.Store)
            if "answered" in read or ("solved" in read and (read - stored) & undefined):
                undefined |= stored
            elif not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                assert not (read - stored) & undefined, cell.id
                undefined -= stored


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_folded_cell_begins_with_a_comment_that_says_what_it_draws(assignment):
    cells = released_cells(assignment)
    folded = [cell for cell in cells if cell.metadata.get("jupyter", {}).get("source_hidden")]
    assert folded and all(
        cell.source.startswith(("# Figure: ", "# Tools for the figures")) for cell in folded
    )
    assert [cell.id for cell in cells if "alt" in cell.metadata and cell not in folded] == []


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_each_section_names_its_place_in_the_book(assignment):
    prose = "\n".join(cell.source for cell in released_cells(assignment) if cell.cell_type == "markdown")
    below_headings = re.findall(r"^## \d+ · .*\n\n(.*)", prose, re.MULTILINE)
    assert below_headings and all(
        line.startswith(("*In the book: ", "*The book has")) for line in below_headings
    )


def test_the_names_that_the_course_says_d2l_lacks_are_missing():
    (comparison,) = (cell.source for cell in released_cells("05-generalisation") if cell.id == "library")
    lacking = re.findall(r"`(\w+)`", re.search(r"It has no (.*), so", comparison)[1])
    library = Path(importlib.util.find_spec("d2l").origin).with_name("torch.py").read_text("utf-8")
    defined = set(re.findall(r"^(?:def|class) (\w+)", library, re.MULTILINE))
    assert "train_ch3" in lacking and not defined & set(lacking)
    assert {"load_array", "load_data_fashion_mnist", "evaluate_loss", "DataModule", "Trainer"} <= defined


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_stand_in_takes_the_stubs_parameters_and_no_further_positional_one(assignment):
    code = "\n".join(cell.source for cell in released_cells(assignment) if cell.cell_type == "code")
    stubs = {node.name: node.args.args for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)}
    for exercise in filter(lambda each: each.stands_in, CHAPTERS[assignment].exercises):
        parameters = inspect.signature(exercise.reference).parameters.values()
        positional = [each.name for each in parameters if each.kind != each.KEYWORD_ONLY]
        assert positional == [each.arg for each in stubs[exercise.name]]


@pytest.mark.parametrize("name", ["linreg", "squared_loss", "linreg_gradient", "sgd"])
def test_a_reference_written_by_hand_agrees_with_torchs_ready_made_function(name):
    chapter, exercise = catalogue.find(name, ROOT)
    allowing = replace(exercise, ready_made=())
    for seed in range(3):
        assert judge(allowing, seed, observe(chapter, allowing, {name: exercise.stand_in}, seed)).passed
