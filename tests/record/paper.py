"""An assignment whose questions keep their identity, whatever ids, numbers and words they are given."""

import json
import re
import zlib
from dataclasses import dataclass
from fractions import Fraction

from tests.record.homework import SQUARES, _cell

_ASKED = {
    "signs": "Why is the square of a negative number never negative?",
    "growth": "What happens to the area of a field when each of its sides is doubled?",
}
_REMARKS = ("", " Be brief.", " Answer in words.")


@dataclass(frozen=True)
class Question:
    key: str  # What it truly is. The product is never told.
    grade_id: str
    points: int
    meaning: int = 0  # Raised when it asks for something else. A test is strict when this is odd.
    wording: int = 0  # Raised when it asks for the same in other words.


@dataclass(frozen=True)
class Paper:
    topic: str
    tests: tuple[Question, ...] = (Question("first", "test_first", 4), Question("second", "test_second", 6))
    written: tuple[Question, ...] = (Question("signs", "q1", 4), Question("growth", "q2", 4))

    def source(self) -> str:
        cells = []
        for test in self.tests:
            name = f"{self.topic}_{test.key}"
            solution = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION"
            check = f"assert {name}({-3 if test.meaning % 2 else 3}) == 9, 'Version {test.meaning}'"
            cells.append(_cell(name, solution, solution=True))
            cells.append(_cell(test.grade_id, check, grade=True, locked=True, points=test.points))
        for number, question in enumerate(self.written, 1):
            prompt = (
                f"### Question {number}\n{_ASKED[question.key]} "
                f"Give {question.meaning + 2} reasons.{_REMARKS[question.wording % 3]}"
            )
            role = {"grade": True, "solution": True, "points": question.points}
            cells.append(
                {"id": f"on-{question.key}", "cell_type": "markdown", "source": prompt, "metadata": {}}
            )
            cells.append(_cell(question.grade_id, "So it is.", "markdown", **role) | {"id": question.key})
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        return json.dumps(
            {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
        )


@dataclass(frozen=True)
class Work:
    """What a student wrote."""

    code: tuple[tuple[str, str], ...]  # For each exercise: one of SQUARES, and a comment that sets it apart.
    points_made: dict[str, tuple[str, ...]]  # By question: in its cell, and in one that is added below.

    def file(self, paper: Paper, release: str) -> bytes:
        """`release` is the notebook that the student fetched, when the assignment was `paper`."""
        notebook, cells = json.loads(release), []
        names = [f"{paper.topic}_{test.key}" for test in paper.tests]
        code = dict(zip(names, self.code, strict=True))
        prose = {question.grade_id: self.points_made[question.key] for question in paper.written}
        for cell in notebook["cells"]:
            cells.append(cell)
            name = cell["metadata"].get("nbgrader", {}).get("grade_id")
            if name in code:
                cell["source"] = f"def {name}(x):\n    return {SQUARES[code[name][0]]}  # {code[name][1]}"
            elif prose.get(name):
                first, *more = (f"It is because of {point}." for point in prose[name])
                cell["source"] = first
                cells += [
                    {"id": f"{name}-more", "cell_type": "markdown", "source": text, "metadata": {}}
                    for text in more
                ]
        return json.dumps(notebook | {"cells": cells}).encode()


def points_made_in(shown: str) -> tuple[str, ...]:
    return tuple(re.findall(r"because of (\w+)", shown))


def merit(question: Question, points_made: tuple[str, ...]) -> Fraction:
    """The share of a question's points that any marker gives to this answer."""
    judgement = zlib.crc32(repr((question.key, question.meaning, points_made)).encode())
    return Fraction(judgement % 5, 4) if points_made else Fraction(0)
