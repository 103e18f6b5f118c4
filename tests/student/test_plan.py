"""What is run when no release is at hand, so that only the catalogue knows the assignment."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from grader.checks import catalogue
from grader.student import plan

A = "01-linear-regression-scratch"


def planned(*cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    cells.append(new_markdown_cell("The end, where the exercises without a cell are checked."))
    exercises = plan.likeliest_exercises(cells, [chapter.exercises for chapter in catalogue.built_in()])
    steps = plan.arrange(cells, (), plan.tests_of(cells, exercises))
    return [step.number if isinstance(step, plan.Code) else step.name for step in steps]


def test_every_exercise_counts_once_whatever_became_of_its_check_cell(tmp_path):
    steps = planned('check("sgd")', "def sgd(): ...", "def linreg(): ...", *["check('linreg')  # again"] * 2)
    assert steps[:4] == [2, "sgd", 3, "linreg"]
    names = [step for step in steps if isinstance(step, str)]
    assert sorted(names) == sorted(exercise.name for exercise in catalogue.exercises_of(A, tmp_path))


def test_a_helper_between_an_answer_and_its_check_runs_first():
    assert planned("def sgd(): step()", "def step(): ...", 'check("sgd")')[:3] == [1, 2, "sgd"]


def test_an_answer_turned_into_markdown_runs_and_a_stub_left_standing_does_not():
    stub = 'def sgd(params):\n    """Steps."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
    steps = planned(new_markdown_cell("def sgd(params): ..."), stub, 'check("sgd")')
    assert steps[:2] == [1, "sgd"]
