"""The two tasks with no single right answer earn their points in steps."""

import time
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from grader.course.audit.rehearsal import rehearse

SOLUTIONS = Path(__file__).parents[2] / "solutions"

RIDGE_CLASSIFIER = """
def best_classifier(X, y):
    Z, Y = X - X.mean(0), F.one_hot(y, 10).float()
    W = Z.T @ torch.linalg.solve(Z @ Z.T + {decay} * torch.eye(len(X)), Y)
    return lambda rows: (rows - X.mean(0)) @ W + Y.mean(0)
"""
# A decay of 200 earns all the points, 7 three of them, 3 two and 1.2 one.
UNEVEN_CLASSIFIER = RIDGE_CLASSIFIER.format(decay="next(decays)") + "decays = iter({decays})"
HOUSE_MODEL = """
def final_prices(train, new):
    def matrix(table):
        numbers = [fill_missing(table[name], train[name])[:, :1] for name in {numbers}]
        words = [encode_categories(table[name], train[name]) for name in {words}]
        return torch.hstack([torch.ones(len(table["bedrooms"]), 1), *numbers, *words]).double()
    w = torch.linalg.lstsq(matrix(train), train["price"].double().log()[:, None], driver="gelsd").solution
    return (matrix(new) @ w).exp()
"""


@cache
def rehearsal(assignment):
    return rehearse(SOLUTIONS / assignment / f"{assignment}.ipynb")


def verdict(assignment, name, answer):
    return rehearsal(assignment).verdict(name, 0, {name: answer}, read_code=False)


@pytest.mark.parametrize(("decay", "points"), [(0.01, 0), (1.2, 1), (3, 2), (7, 3), (200, 4)])
def test_a_classifier_earns_a_point_for_each_step_of_accuracy(decay, points):
    judged = verdict("05-generalisation", "best_classifier", RIDGE_CLASSIFIER.format(decay=decay))
    assert judged.score(4) == points, judged.lines


@pytest.mark.parametrize(
    ("decays", "points"),
    [
        pytest.param([7, 200, 200, 200], 4, id="one unlucky run"),
        pytest.param([7, 200, 3, 3], 3, id="one lucky run"),
        pytest.param([7, 1.2, 1.2, 1.2], 3, id="worse further runs"),
        pytest.param([7], 3, id="a further run fails"),
        pytest.param([1.2, 200, 200, 200], 1, id="a wide miss"),
    ],
)
def test_after_a_near_miss_the_mean_of_further_runs_counts_if_it_is_higher(decays, points):
    judged = verdict("05-generalisation", "best_classifier", UNEVEN_CLASSIFIER.format(decays=decays))
    assert judged.score(4) == points, judged.lines


def test_a_near_miss_is_trained_again_on_a_slow_machine_too(monkeypatch):
    for clock in ("thread_time", "process_time", "monotonic", "perf_counter"):
        monkeypatch.setattr(time, clock, count(step=100).__next__)
    answer = UNEVEN_CLASSIFIER.format(decays=[7, 200, 200, 200])
    assert verdict("05-generalisation", "best_classifier", answer).score(4) == 4


@pytest.mark.parametrize(
    ("numbers", "words", "points"),
    [
        ([], [], 0),
        (["living_area"], [], 2),
        (["living_area"], ["neighbourhood"], 4),
        ("NUMBER_COLUMNS", [], 6),
        ("NUMBER_COLUMNS", "WORD_COLUMNS", 8),
    ],
)
def test_the_project_earns_more_as_it_uses_more_of_the_table(numbers, words, points):
    judged = verdict("06-your-own-model", "final_prices", HOUSE_MODEL.format(numbers=numbers, words=words))
    assert judged.score(8) == points


def test_no_sealed_house_is_handed_out():
    sealed = (SOLUTIONS / "06-your-own-model" / "private" / "sealed.csv").read_text("utf-8").splitlines()[1:]
    released = (SOLUTIONS.parent / "notebooks" / "06-your-own-model").rglob("*.*")
    lines = {
        line for file in released if file.suffix != ".pyc" for line in file.read_text("utf-8").splitlines()
    }
    assert len(sealed) == 813 and len(lines) > 1600 and not lines & set(sealed)
