"""What a learner sees, in an IPython shell beside the notebook's file."""

import io
import pdb
import re
import sys
import time

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from grader.checks import tutor, waiting

IMPORTS = "import torch\nfrom grader.checks import answered, check, hint, progress, solved"
LINREG = "def linreg(X, w, b):\n    return X.mm(w) + b"
LOSS = "def squared_loss(y_hat, y):\n    return (y_hat - y.reshape_as(y_hat)).square() / 2"


def checked(name, points, *tags):
    role = {"grade": True, "solution": False, "grade_id": f"check_{name}", "points": points}
    return new_code_cell(f'check("{name}")', metadata={"nbgrader": role, "tags": list(tags)})


def save(file, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in (IMPORTS, *cells)]
    nbformat.write(new_notebook(cells=cells), file)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs cells, and returns what the last one showed."""
    monkeypatch.setattr(tutor, "folder", tmp_path)
    monkeypatch.setattr(waiting, "_cell_that_defines", {})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")

    def run_cells(*sources):
        for source in sources:
            capsys.readouterr()
            shell.run_cell(source, store_history=True)
        return capsys.readouterr().out

    run_cells(IMPORTS)
    yield run_cells
    InteractiveShell.clear_instance()


def test_the_notebook_decides_the_exercises_their_order_and_their_points(run, tmp_path):
    save(
        tmp_path / "a.ipynb",
        checked("sgd", 50),
        checked("linreg", 7),
        checked("squared_loss", 1, "extra-credit"),
    )
    assert run(LINREG, 'check("linreg")') == "✓ linreg  7 of 7\n"
    assert [" ".join(line.split()) for line in run(LOSS, 'progress("01")').splitlines()] == [
        "Core: 7 of 57",
        "○ sgd 0 of 50 cell not run",
        "✓ linreg 7 of 7",
        "Extra credit: 1 of 1",
        "✓ squared_loss 1 of 1",
        "Total: 8 of 57, without the written answers.",
    ]


def test_each_half_of_a_split_chapter_has_its_own_progress(run, tmp_path):
    save(tmp_path / "second.ipynb", checked("squared_loss", 4))
    save(tmp_path / "first.ipynb", checked("linreg", 2))
    (tmp_path / "damaged.ipynb").write_text("{")
    assert "Total: 4 of 4" in run(LOSS, 'check("squared_loss")', "progress()")


def test_a_function_taken_out_of_the_notebook_is_supplied_but_earns_nothing(run, tmp_path):
    save(tmp_path / "a.ipynb", checked("squared_loss", 4))
    one = "torch.ones(1, 1)"
    assert run(f'if solved("linreg"):\n    print(linreg({one}, {one}, torch.ones(1)).item())') == "2.0\n"
    assert "not attempted" in run('check("linreg")')


def test_a_waiting_cell_names_the_earlier_one_that_it_needs(run):
    first = '# Make the data\nif solved("linreg"):\n    features = 3'
    second = 'def show():\n    print(features)\n\nif solved("linreg"):\n    show()'
    assert "when you have solved: linreg" in run(first, second)
    said = run(LINREG, second)
    assert ("needs features" in said, "`# Make the data`" in said, "NameError" in said) == (True, True, False)
    assert run(first, second) == "3\n"


@pytest.mark.parametrize(
    ("slip", "reply"),
    [
        ("check(linreg)", "✓ linreg"),
        ("hint(linreg)", "Hint 1"),
        ('hint("squared_los")', 'Did you mean "squared_loss"?'),
        ("check(print)", "in quotes"),
        ('progress("01")', "Total: 2 of"),
        ("progress(1)", "Total: 2 of"),
    ],
)
def test_a_slip_in_a_call_gets_a_plain_reply(run, slip, reply):
    said = run(LINREG, slip)
    assert (reply in said, "Traceback" in said) == (True, False)


def test_an_experiment_waits_for_any_prediction(run, tmp_path):
    (tmp_path / "course_checks.py").write_text(
        'from grader.checks import ask_choice\nEXERCISES = [ask_choice("slope", ["up", "down"], "down")]'
    )
    experiment = 'if answered("slope"):\n    print("ran")'
    ran = [run(f"slope = {typed}", experiment) == "ran\n" for typed in ("...", '"sideways"', '"up"')]
    assert ran == [False, False, True]


HALFLESS = "def squared_loss(y_hat, y):\n    {}\n    return (y_hat - y.reshape_as(y_hat)) ** 2"


def test_a_check_draws_no_figure_and_keeps_the_open_one(run, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("The check paused."))
    setup = "import time, matplotlib.pyplot as plt\nplt.switch_backend('agg')\nfigure, ax = plt.subplots()"
    drawing = "plt.plot([1]); ax.plot([1]); plt.figure(); plt.show(); plt.pause(1); time.sleep(1); display(9)"
    said = run(setup, HALFLESS.format(drawing), 'check("squared_loss")')
    assert "half" in said and "printed" not in said
    assert run("print(plt.get_fignums(), plt.gcf() is figure, len(ax.lines)); plt.close()") == "[1] True 0\n"


def test_a_check_moves_no_variable_and_no_generator(run):
    setup = "w, b = torch.ones(2), torch.ones(1)\nw.grad, b.grad = w.clone(), b.clone()\nseen = []"
    sgd = """def sgd(params, lr, batch_size):
    seen.append(torch.rand(1))
    with torch.no_grad():
        for p in [w, b]:
            p -= lr * p.grad / batch_size
            p.grad.zero_()"""
    said = run(setup, sgd, "state = torch.get_rng_state()", 'check("sgd")')
    assert "»[w, b]«" in said and "p = p -" not in said
    after = "print(w.tolist(), w.grad.tolist(), seen, state.equal(torch.get_rng_state()))"
    assert run(after) == "[1.0, 1.0] [1.0, 1.0] [] True\n"


def test_what_the_learner_prints_is_shown_once_for_the_case_shown(run):
    said = run(HALFLESS.format("print('labels', y.flatten().int().tolist())"), 'check("squared_loss")')
    (labels,) = re.findall(r"labels (\[.*\])", said)
    assert labels in said.partition("You returned")[0].replace("], [", ", ")


@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_the_debugger_stops_once_in_the_case_shown(run, monkeypatch, stop):
    monkeypatch.setattr(sys, "breakpointhook", sys.__breakpointhook__)
    monkeypatch.setattr(pdb, "set_trace", lambda: pdb.Pdb(nosigint=True).set_trace(sys._getframe(1)))
    monkeypatch.setattr(sys, "stdin", io.StringIO("p 'axes', y_hat.ndim\nc\n"))
    said = run(HALFLESS.format(stop), 'check("squared_loss")')
    assert said.count("('axes', 2)") == 1 and "✗ squared_loss" in said


@pytest.mark.parametrize("call", ['check("linreg")', 'hint("linreg")', 'solved("linreg")', "progress()"])
def test_after_its_folder_is_renamed_a_notebook_asks_for_a_restart(run, tmp_path, monkeypatch, call):
    monkeypatch.setattr(tutor, "folder", tmp_path / "its old name")
    said = run(LINREG, call)
    assert "restart the kernel" in said and "Traceback" not in said
