"""A new assignment to edit: one question of each usual kind."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course.folder import Course
from grader.errors import UsageError
from grader.files import whole, write_whole
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER
from grader.messages import tr

_CHECKS = '''"""Handed out with the notebook. `grader release` takes the right answers from your solution."""

from grader.checks import ask_function

EXERCISES = [
    ask_function("centre", lambda draw: {"x": draw.normal(5)}, hints=["Which number must you subtract?"]),
]
'''
_PRIVATE_CHECKS = '''"""Never handed out, like all in this folder. Only grading judges these questions."""

from grader.checks import ask_choice, ask_number

EXERCISES = [
    ask_number("largest_gap", within=0.01),
    ask_choice("centred_mean", "abc"),
]
'''
_IMPORTS = "import torch\n\nfrom grader.checks import check, hint, progress, solved"
_QUESTIONS = {
    "centre": (
        "Write `centre(x)`, which shifts the entries of the tensor `x` so that their mean is 0.",
        "def centre(x):\n    ### BEGIN SOLUTION\n    return x - x.mean()\n    ### END SOLUTION",
    ),
    "largest_gap": (
        "Of the numbers 2, 3 and 8, how far from their mean is the farthest? Give it to two decimals.",
        "### BEGIN SOLUTION\nlargest_gap = 8 - 13 / 3\n### END SOLUTION",
    ),
    "centred_mean": (
        "You add 5 to every entry of `x`, and centre it. The mean of the result is\n\n"
        '- `"a"` 5\n- `"b"` 0\n- `"c"` the mean of `x`',
        '### BEGIN SOLUTION\ncentred_mean = "b"\n### END SOLUTION',
    ),
}
_DEMO = """if solved("centre"):
    torch.manual_seed(0)
    x = centre(torch.randn(200) + 5)
    y = 3 * x + 0.1 * torch.randn(200)
    w, lr = 0.0, 0.5
    for _ in range(30):
        w -= lr * ((w * x - y) * x).mean()
    loss = ((w * x - y) ** 2).mean().item()
    print(f"Gradient descent ends at w = {w:.2f}, with the loss {loss:.4f}.")"""
_THRESHOLD = """# For CI, not for students. `grader seeds` shows how near it comes to failing.
assert loss < 0.02"""
_WRITTEN = """A shift moves the mean along with every entry, so no distance from the mean changes.

=== BEGIN MARK SCHEME ===
- 1: Says that the variance stays the same.
- 1: Gives the reason: distances from the mean do not change.
=== END MARK SCHEME ==="""


def scaffold(course: Course, assignment: str) -> Path:
    # nbgrader finds notebooks by glob, and its exchange parts a folder's name at "+".
    if not re.fullmatch(r"\w[\w.-]{0,99}", assignment):
        raise UsageError(
            tr(
                "{name!r} cannot name an assignment. Use letters, digits and -, as in 07-trees.",
                name=assignment,
            )
        )
    source = course.source(assignment)
    if source.exists():
        raise UsageError(tr("{folder} is there already. Choose another name.", folder=source))
    with whole(source) as draft:
        write_whole(draft / f"{assignment}.ipynb", nbformat.writes(_notebook(assignment)).encode() + b"\n")
        write_whole(draft / CHECKS_FILE, _CHECKS.encode())
        write_whole(draft / PRIVATE_FOLDER / CHECKS_FILE, _PRIVATE_CHECKS.encode())
    return source


def _notebook(title: str) -> NotebookNode:
    cells = [
        new_markdown_cell(f"# {title}", id="title"),
        new_code_cell(_IMPORTS, **_role("imports", locked=True)),
    ]
    for name, (question, answer) in _QUESTIONS.items():
        cells += [
            new_markdown_cell(f"### {name} (2 points)\n\n{question}", id=f"{name}-question"),
            new_code_cell(answer, **_role(name, solution=True)),
            new_code_cell(f'check("{name}")', **_role(f"check_{name}", grade=True, locked=True, points=2)),
        ]
    cells += [
        new_code_cell(_DEMO, id="descent", metadata={"tags": ["demo"]}),
        new_code_cell(_THRESHOLD, id="threshold-descent", metadata={"tags": ["threshold"]}),
        new_markdown_cell(
            "### In your own words\n\nWhat does centring do to the variance, and why?", id="why-question"
        ),
        new_markdown_cell(_WRITTEN, **_role("why", grade=True, solution=True, points=2)),
        new_code_cell("progress()", id="progress", metadata={"tags": ["demo", "live"]}),
        new_code_cell(
            "from grader.student import hand_in\n\nhand_in()",
            id="hand-in",
            metadata={"tags": ["demo", "live"]},
        ),
    ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "language_info": {"name": "python"}})


def _role(grade_id: str, **marks: Any) -> dict[str, Any]:
    usual = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    return {"id": grade_id, "metadata": {"nbgrader": {**usual, "grade_id": grade_id, **marks}}}
