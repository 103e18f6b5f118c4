"""Sample students' work, made from the solutions and the audit's samples."""

import random
from collections.abc import Mapping, Sequence

from nbformat import NotebookNode

from grader.course.release import AssignmentSource, solved_notebook
from grader.course.samples import SampleAnswer
from grader.notebook.cells import grade_id_of


def fill(
    source: AssignmentSource, answers: Mapping[str, str | None] | None = None, written: bool = False
) -> NotebookNode:
    """The assignment's one notebook, solved. `answers` replaces some answers; None leaves one blank."""
    (name,) = source.notebooks
    notebook = solved_notebook(source, name)
    for cell, blank in zip(notebook.cells, source.notebooks[name].cells, strict=True):
        grade_id = grade_id_of(cell)
        if answers and grade_id in answers:
            cell.source = answers[grade_id] or blank.source
        elif cell.cell_type == "markdown" and not written:
            cell.source = blank.source
    return notebook


def pick_answers(samples: Sequence[SampleAnswer], skill: float, rng: random.Random) -> dict[str, str | None]:
    """Answers for `fill`. Each is right with probability `skill`; mistakes listed first are likelier."""
    answers: dict[str, str | None] = {}
    for exercise in dict.fromkeys(sample.exercise for sample in samples):
        right = rng.random() < skill
        choices = [
            sample.source for sample in samples if sample.exercise == exercise and sample.right == right
        ]
        if not right and rng.random() < 0.2:
            answers[exercise] = None
        elif choices:
            weights = [1 if right else 1 / place for place in range(1, len(choices) + 1)]
            answers[exercise] = rng.choices(choices, weights)[0]
    return answers
