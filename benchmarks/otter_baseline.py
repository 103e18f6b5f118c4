"""The same checks as Otter tests, graded by Otter without Docker, from one process that stays up."""

import importlib.util
import json
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from benchmarks.harness import without_demos
from grader.notebook.cells import is_test

_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "check_{exercise}"

@test_case(points={points})
def test(env):
    from pathlib import Path
    from grader.checks import catalogue
    from grader.checks import judging
    from grader.checks import probing
    chapter, exercise = catalogue.find("{exercise}", Path())
    assert judging.judge(exercise, 0, probing.observe(chapter, exercise, env, 0)).passed
"""


def available() -> bool:
    return importlib.util.find_spec("otter") is not None


def grade(works: Sequence[NotebookNode]) -> tuple[float, list[dict[str, float | None]]]:
    from otter.api import grade_submission

    with TemporaryDirectory() as scratch:
        tests, file = Path(scratch, "autograder.zip"), Path(scratch, "work.ipynb")
        with zipfile.ZipFile(tests, "w") as archive:
            archive.writestr("otter_config.json", "{}")
            for cell in filter(is_test, works[0].cells):
                exercise, points = cell.metadata.nbgrader.grade_id[6:], cell.metadata.nbgrader.points
                archive.writestr(f"tests/check_{exercise}.py", _TEST.format(exercise=exercise, points=points))
        scores: list[dict[str, float | None]] = []
        start = time.perf_counter()
        for work in map(without_demos, works):
            cells = [cell for cell in work.cells if not is_test(cell)]
            file.write_text(json.dumps({**work, "cells": cells}), "utf-8")
            results = grade_submission(str(file), str(tests), quiet=True)
            scores.append({name: test.score for name, test in results.results.items()})
        return (time.perf_counter() - start) / len(works), scores
