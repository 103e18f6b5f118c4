from contextlib import chdir
from functools import cache
from pathlib import Path

import pytest

from grader.checks import catalogue
from grader.checks.fix_search import tester
from grader.course.audit.rehearsal import rehearse

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def patient_search(monkeypatch):
    """However slow the machine is, only counts limit the search for causes."""
    monkeypatch.setattr(tester, "_SECONDS", 600)


@pytest.fixture(scope="session")
def rehearsal_of():
    """The solution notebook that holds an exercise, run in this process."""

    @cache
    def run(assignment):
        with chdir(ROOT / "solutions" / assignment):  # A notebook may read its data by a relative path.
            return rehearse(ROOT / "solutions" / assignment / f"{assignment}.ipynb")

    return lambda exercise: run(catalogue.find(exercise, ROOT)[0].assignment)
