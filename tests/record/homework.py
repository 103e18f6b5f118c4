"""A small assignment, and students' work on it."""

import json
from dataclasses import dataclass

SQUARES = {"right": "x * x", "positive": "x * abs(x)", "wrong": "x + x"}
STUB = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Homework:
    square_points: int = 6
    tests_negatives: bool = False
    why_points: int = 5
    has_cube_test: bool = False

    def notebook(self, work=None):
        square = f"def square(x):\n    return {SQUARES[work.square if work else 'right']}"
        double = "def double(x):\n    return 2 * x"
        if work is None:
            square, double = (
                each.replace("\n", "\n    ### BEGIN SOLUTION\n") + "\n    ### END SOLUTION"
                for each in (square, double)
            )
        test = "assert square(3) == 9" + "\nassert square(-3) == 9" * self.tests_negatives
        cells = [
            _cell("double", double, solution=True),
            _cell("test_double", "assert double(3) == 6", grade=True, locked=True, points=4),
            _cell("square", square, solution=True),
            _cell("test_square", test, grade=True, locked=True, points=self.square_points),
            *[_cell("test_cube", "assert 3 * square(3) == 27", grade=True, locked=True, points=1)]
            * self.has_cube_test,
            _cell(
                "why",
                work.why if work else "Signs cancel.",
                "markdown",
                grade=True,
                solution=True,
                points=self.why_points,
            ),
        ]
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        return json.dumps(
            {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
        )


@dataclass(frozen=True)
class Work:
    square: str = "right"
    why: str = STUB
    is_readable: bool = True

    def file(self):
        whole = Homework().notebook(self)
        return whole if self.is_readable else whole[:-20]


def written(*questions):
    """A notebook of written questions, each a grade id, its prompt and an answer. Each is worth 5."""
    notebook = json.loads(Homework().notebook())
    notebook["cells"] = []
    for name, prompt, answer in questions:
        notebook["cells"] += [
            {"id": f"{name}-prompt", "cell_type": "markdown", "source": prompt, "metadata": {}},
            _cell(name, answer, "markdown", grade=True, solution=True, points=5),
        ]
    return json.dumps(notebook)


def _cell(name, source, kind="code", **role):
    flags = {
        "grade_id": name,
        "schema_version": 3,
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
    }
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"id": name, "cell_type": kind, "source": source, "metadata": {"nbgrader": flags | role}, **code}
