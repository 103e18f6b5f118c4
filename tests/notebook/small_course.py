"""A course small enough to run in the test's own process, with every kind of cell in it."""

import ast
import contextlib
import copy
import io
import uuid

from nbformat import from_dict
from nbgrader.utils import compute_checksum

RAISE = "# YOUR CODE HERE\n    raise NotImplementedError()"
ANSWERS = {
    "mean": 'def mean(values):\n    """The mean."""\n    total = sum(\n        values\n    )\n\n    return total / len(values)',  # noqa: E501
    "spread": "def spread(values):\n    centre = mean(values)\n    return math.sqrt(mean([square(v - centre) for v in values]))",  # noqa: E501
    "scale": "@logged\ndef scale(values):\n    for i, v in enumerate(values):\n        if v:\n            values[i] = v * FACTOR\n        else:\n            values[i] = 0",  # noqa: E501
    "rate": "half = FACTOR / 2\nrate = half / 10",
    "why": "Because the errors would cancel.\n\nSquares are never negative: $e^2 \\ge 0$.",
    "when": "When one value is far from the rest.",
}
HELPERS = {
    "spread": "import math\n\n\ndef square(x):\n    return x * x",
    "scale": "def logged(function):\n    return function",
}
FULL_MARKS = {"check_mean", "check_spread", "check_scale", "test_rate"}


def cell(kind, source, cell_id=None, tags=(), **grading):
    made = from_dict({"cell_type": kind, "source": source, "metadata": {"tags": list(tags)} if tags else {}})
    made.id = cell_id or uuid.uuid4().hex
    if kind == "code":
        made.update(outputs=[], execution_count=None)
    if grading:
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made.metadata.nbgrader = from_dict({**flags, "grade_id": cell_id, **grading})
        made.metadata.nbgrader.checksum = compute_checksum(made)
    return made


def code(source):
    return cell("code", source)


def prose(source):
    return cell("markdown", source)


def notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells})


def exercise(name):
    return [
        cell(
            "markdown",
            f"### Exercise: {name}\n\nWrite `{name}(values)` for a list of numbers.",
            f"ask-{name}",
        ),
        cell("code", f"def {name}(values):\n    {RAISE}", name, solution=True),
        cell("code", f'check("{name}")', f"check_{name}", grade=True, locked=True, points=1),
    ]


def question(name, text):
    answer = cell("markdown", "YOUR ANSWER HERE", name, solution=True, grade=True, points=1)
    return [cell("markdown", text, f"ask-{name}"), answer]


def release():
    return notebook(
        [
            cell("markdown", "# Summaries\n\nHow to say a lot about many numbers with a few.", "title"),
            cell("code", 'NAME = ""', "name"),
            cell("code", "import statistics\n\nFACTOR = 3\nDATA = [1, 2, 6]", "setup", locked=True),
            *exercise("mean"),
            cell("code", "import fractions\n\nprint(fractions.Fraction(mean(DATA)))", "show", tags=["demo"]),
            *exercise("spread"),
            *question("why", "**Question.** Why are the errors squared before they are averaged?"),
            *question("when", "**Question.** In which case does the mean mislead its reader?"),
            *exercise("scale"),
            cell(
                "markdown",
                "Set `rate` to a twentieth of the factor that the set-up cell defines.",
                "ask-rate",
            ),
            cell("code", "# YOUR CODE HERE\nraise NotImplementedError()", "rate", solution=True),
            cell(
                "code", "assert rate > 0\nassert rate == 0.15", "test_rate", grade=True, locked=True, points=1
            ),
            cell("markdown", "That is all for this week.", "end"),
        ]
    )


def other_release():
    return notebook([cell("markdown", "# Order", "order"), *exercise("median"), *exercise("mode")])


def filled(helpers=True, **answers):
    """A right notebook, but for `answers`. Its helpers are in added cells."""
    work = release()
    for name, source in (ANSWERS | answers).items():
        at(work, name).source = source
    for name, source in HELPERS.items() if helpers else ():
        work.cells.insert(index(work, name), cell("code", source, f"for-{name}"))
    return work


def index(work, cell_id):
    return next(n for n, each in enumerate(work.cells) if each.get("id") == cell_id)


def at(work, cell_id):
    return work.cells[index(work, cell_id)]


def stripped(work):
    return notebook([cell(each.cell_type, each.source) for each in copy.deepcopy(work.cells)])


def added(work):
    return [each for each in work.cells if each.metadata == {"grader": {"added": True}}]


def passed(work):
    """The test cells that pass when the notebook runs as in grading: past errors, without demonstrations."""
    names = {}

    def check(name):
        values = [0, 2, 4]
        result = names[name](values)
        expected = {
            "mean": (2, [0, 2, 4]),
            "spread": ((8 / 3) ** 0.5, [0, 2, 4]),
            "scale": (None, [0, 6, 12]),
        }
        assert (result, values) == expected[name]

    names["check"] = check
    good = set()
    for each in work.cells:
        if each.cell_type == "code" and "demo" not in each.metadata.get("tags", ()):
            with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
                exec("\n".join(line for line in each.source.split("\n") if not line.startswith("%")), names)
                if each.metadata.get("nbgrader", {}).get("grade"):
                    good.add(each.metadata.nbgrader.grade_id)
    return good


def answers_of(work):
    """Each written answer's words, and the syntax tree of each function that has an answer cell."""
    found = {}
    for each in work.cells:
        grading = each.metadata.get("nbgrader", {})
        if grading.get("solution") and each.cell_type == "markdown":
            found[grading.grade_id] = each.source.split()
        elif grading.get("solution"):
            named = [n for n in ast.parse(each.source).body if getattr(n, "name", "") == grading.grade_id]
            for node in (inner for function in named for inner in ast.walk(function)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    node.value = " ".join(node.value.split())  # a split drops a docstring's blank line
            found[grading.grade_id] = [ast.dump(node) for node in named[-1:]]
    return found
