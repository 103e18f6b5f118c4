"""The whole program is the learner's own code, and runs without their notebook."""

import linecache

import pytest

from grader.student.program import program_text, whole_program

NOTEBOOK = '''
import torch
from torch.nn import functional as F
from torch.utils.data import TensorDataset
RATE, w, unused = 0.5, "the notebook's own w", 7

def predict(X, w):
    """My own docstring."""
    return X @ w  # my own comment

halve = lambda value: value / 2

@torch.no_grad()
def update(w):
    w -= RATE * w.grad
    if True: w.grad = None

def train(w):
    for X, y in TensorDataset(torch.ones(1, 1, 1), torch.full((1, 1), 4.0)):
        halve(F.mse_loss(predict(X, w), y)).backward()
        update(w)

def program():
    w = torch.zeros(1, requires_grad=True)  # Start at zero.
    train(w)
    print("learned", w.item())
'''


@pytest.fixture
def notebook(monkeypatch):
    monkeypatch.setitem(linecache.cache, "<cell>", (1, None, NOTEBOOK.splitlines(keepends=True), "<cell>"))
    namespace = {"__name__": "__main__"}
    exec(compile(NOTEBOOK, "<cell>", "exec"), namespace)
    return namespace


def test_the_program_runs_alone_with_the_learners_helpers_constants_and_imports(notebook, capsys):
    whole_program(notebook["program"])
    assert capsys.readouterr().out.endswith("learned 2.0\n")


def test_the_program_holds_only_what_it_needs_with_each_part_above_its_user(notebook):
    text = program_text(notebook["program"])
    assert "unused" not in text and "notebook's own" not in text
    assert "from torch.utils.data import TensorDataset\n" in text
    assert text.index("def predict") < text.index("def train") < text.index("\nw = torch.zeros")


def test_each_line_is_explained_unless_the_learner_has_done_so(notebook):
    text = program_text(notebook["program"])
    assert '"""My own docstring."""\n    return X @ w  # my own comment' in text
    assert "    # Subtract from w, in place.\n    w -= RATE" in text
    assert "# Call your predict. Call your halve. Compute the gradients" in text
