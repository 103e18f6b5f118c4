"""The whole program is the learner's own code, runs without their notebook, and explains each line."""

import linecache
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from grader.course.audit.rehearsal import rehearse
from grader.student import program
from grader.student.lessons import LAST_RESORTS

SOLUTIONS = Path(__file__).parents[2] / "solutions"
NOTEBOOK = '''
import torch
from torch.nn import functional as F
from torch.utils.data import TensorDataset
RATE, w, unused = 0.5, "the notebook's own w", 7
TARGETS = torch.full((1, 1), 4.0)

class Model:
    def __call__(self, X, w):
        """My own docstring."""
        return X @ w  # my own comment

halve = lambda value: value / 2

@torch.no_grad()
def my_update(w):
    """One step downhill."""
    # YOUR CODE HERE
    w -= RATE * w.grad
    if True: w.grad = None

update = my_update

def train(w):
    for X, y in TensorDataset(torch.ones(1, 1, 1), TARGETS):
        halve(F.mse_loss(Model()(X, w), y)).backward()
        my_update(w)

def program():
    w = torch.zeros(1, requires_grad=True)  # Start at zero.
    train(w)
    assert update
    print("learned", w.item())
'''


def run_cell(source, namespace, monkeypatch):
    monkeypatch.setitem(linecache.cache, "<cell>", (1, None, source.splitlines(keepends=True), "<cell>"))
    exec(compile(source, "<cell>", "exec"), namespace)


@pytest.fixture
def shown(monkeypatch):
    listings = []
    monkeypatch.setattr(program, "display", lambda markdown: listings.append(markdown.data))
    return listings


@pytest.fixture
def notebook(monkeypatch):
    run_cell(NOTEBOOK, namespace := {"__name__": "__main__"}, monkeypatch)
    return namespace


def test_the_listing_runs_alone_with_the_learners_helpers_classes_and_constants(notebook, shown, capsys):
    program.whole_program(notebook["program"])
    exec(shown[0].strip("`").removeprefix("python"), {})
    assert capsys.readouterr().out == "learned 2.0\n" * 2


def test_the_program_holds_only_what_it_needs_with_each_part_above_its_user(notebook):
    text = program.program_text(notebook["program"])
    assert "unused" not in text and "notebook's own" not in text and text.count("def my_update") == 1
    assert "from torch.utils.data import TensorDataset\n" in text
    assert text.index("class Model") < text.index("def train") < text.index("\nw = torch.zeros")


def test_a_line_gets_its_purpose_and_shapes_unless_the_learner_has_explained_it(notebook, shown):
    program.whole_program(notebook["program"])
    assert '"""My own docstring."""\n        return X @ w  # my own comment' in shown[0]
    assert "which points uphill. The rate sets how far.\n    w -= RATE" in shown[0]
    assert "TARGETS):  # X: (1, 1), y: (1,)\n" in shown[0]
    assert "# my_update: One step downhill.\n        my_update(w)" in shown[0]


def test_a_program_that_fails_is_still_shown(notebook, shown):
    notebook["RATE"] = "fast"
    with pytest.raises(TypeError):
        program.whole_program(notebook["program"])
    assert "RATE = 'fast'" in shown[0]


@pytest.mark.parametrize("chapter", ["01", "02", "04"])
def test_each_line_of_a_solution_has_a_lesson_of_its_own(chapter, shown, monkeypatch):
    (file,) = SOLUTIONS.glob(f"{chapter}*/*.ipynb")
    (outline,) = (cell.source for cell in nbformat.read(file, 4).cells if "def program" in cell.source)
    namespace = rehearse(file).namespace
    run_cell(f"from grader.datasets import fashion\n{outline}", namespace, monkeypatch)
    program.whole_program(namespace["program"])
    lines = [line.strip() for line in shown[0].splitlines()[:-1]]
    bare = [
        line
        for above, line in pairwise(lines)
        if line and not (above.startswith("#") or "#" in line or line.startswith(("def ", '"""')))
    ]
    assert bare == []
    assert max(len(line) for line in shown[0].splitlines() if "#" in line) <= 88
    assert not [lesson for lesson in LAST_RESORTS[-3:] if str(lesson.sentence) in shown[0]]
