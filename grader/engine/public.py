"""The part of an assignment whose results a student may see while they can still hand in again."""

import json
from dataclasses import replace

from grader.engine.results import Cell
from grader.engine.spec import GradingSpec, checks_among
from grader.layout import PRIVATE_FOLDER, RECORD_FILE, decides_no_score
from grader.notebook.cells import grading, is_test


def public_tests(spec: GradingSpec) -> dict[Cell, str]:
    """The tests that a student can run, as they were released."""
    private = json.loads(spec.files.get(RECORD_FILE, b"{}")).get("private", {})
    released = {
        (name, grading(cell)["grade_id"]): cell.source
        for name, notebook in spec.notebooks.items()
        for cell in filter(is_test, notebook.cells)
    }

    def is_public(test: Cell, code: str) -> bool:
        if test in spec.checks:
            return spec.checks[test] not in private
        has_code = any(line.strip() and not line.lstrip().startswith("#") for line in code.splitlines())
        return has_code and not (spec.private_files and PRIVATE_FOLDER in code)

    return {test: code for test, code in released.items() if is_public(test, code)}


def has_secrets(spec: GradingSpec) -> bool:
    """If so, public results need a run of their own: code could spell a secret out in them."""
    return public_tests(spec) != spec.tests or not all(map(decides_no_score, spec.private_files))


def public_spec(spec: GradingSpec) -> GradingSpec:
    """The other tests do nothing in it, so their results mean nothing."""
    tests = dict.fromkeys(spec.tests, "pass") | public_tests(spec)
    return replace(spec, tests=tests, checks=checks_among(spec.notebooks, tests), private_files={})
