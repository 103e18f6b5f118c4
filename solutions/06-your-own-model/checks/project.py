"""The project. The first model is tried on the learner's houses; the final one is judged in private."""

import csv
import re
from contextlib import suppress
from copy import deepcopy
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    NAN_CAUSES,
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    NanWatch,
    Trial,
    Wrong,
    ask_function,
    need_tensor,
    raises,
    require,
)

Table = dict[str, Any]

_WORD_COLUMNS = ("neighbourhood", "building_type", "foundation", "condition", "central_air")
_TRAINING_ROWS = 1200
_FIRST_LIMIT = 0.30
_NAN_FROM_GAPS, _OWN_CATEGORIES = "gaps-not-filled", "own-categories"
_GOOD_FEATURES = 0.20  # Below this log error, the choice of features need not be what is lacking.


def read_table(name: str) -> Table:
    with Path(name).open(encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    return {
        column: list(texts)
        if column in _WORD_COLUMNS
        else torch.tensor([float(text or "nan") for text in texts])
        for column, texts in zip(heading, zip(*rows, strict=True), strict=True)
    }


HOUSES = read_table("houses.csv")


def prediction_case(train: Table, new: Table, about: str) -> Case:
    features = {column: values for column, values in new.items() if column != "price"}
    return Case({"train": train, "new": features}, about, facts={"prices": new["price"]})


def predict(answer: Function, case: Case) -> Any:
    """An answer that has plainly failed is tried again on easier tables, to see what the cause is."""
    given = deepcopy(case.args)  # The answer may change its tables.
    try:
        prices = answer(*case.args)
    except RuntimeError as error:
        with suppress(Exception):
            if re.search("size mismatch|cannot be multiplied", str(error)):
                answer(given[0], _with_words_of(*given))
                return _OWN_CATEGORIES
        raise
    if isinstance(prices, Tensor) and prices.isnan().any():
        with NanWatch() as watch:
            if answer(*map(_without_gaps, given)).isfinite().all():
                return _NAN_FROM_GAPS
        return watch.cause or prices
    return prices


def _with_words_of(train: Table, new: Table) -> Table:
    """The new houses, with every category of the training houses and no other."""
    return new | {
        column: list(islice(cycle(sorted(set(train[column]))), len(new[column]))) for column in _WORD_COLUMNS
    }


def _without_gaps(table: Table) -> Table:
    return {
        column: values.where(values.isfinite(), values.nanmean()) if isinstance(values, Tensor) else [*values]
        for column, values in table.items()
    }


def error_on_new_houses(t: Trial) -> float:
    if isinstance(t.value, str) and t.value in (_NAN_FROM_GAPS, *(cause.name for cause in NAN_CAUSES)):
        raise Wrong("Some of your prices are nan or inf.", t.value)
    if isinstance(t.value, str) and t.value == _OWN_CATEGORIES:
        raise Wrong("Your code raised an error, because the shapes in a product do not fit.", t.value)
    count, predicted = len(t["prices"]), need_tensor(t.value)
    if predicted.shape != (count, 1):
        need_tensor(predicted, shape=(count,))
    predicted = predicted.flatten().double()
    cause = "not-finite" if predicted.isnan().any() else "infinite"
    require(predicted.isfinite().all(), "Some of your prices are nan or inf.", cause)
    require(predicted.min() > 0, "Some of your prices are not positive.", "not-positive")
    return torch.dist(predicted.log(), t["prices"].double().log()).item() / count**0.5


def _first_cases(d: Draw) -> list[Case]:
    # In another currency, so that only the table that is given tells the prices.
    houses = HOUSES | {"price": HOUSES["price"] * d.number(2, 3)}
    train, new = (
        {column: values[rows] for column, values in houses.items()}
        for rows in (slice(_TRAINING_ROWS), slice(_TRAINING_ROWS, None))
    )
    return [prediction_case(train, new, "1,200 houses to train on and 400 new ones")]


def _typical(prices: Tensor) -> float:
    return prices.double().median().log().item()


def _misses(columns: list[Tensor], target: Tensor) -> float:
    """The root mean square error of the best weighted sum of these columns."""
    table = torch.stack(columns, 1).double()
    return (table @ (table.pinverse() @ target) - target).square().mean().sqrt().item()


def why_inaccurate(t: Trial, error: float) -> str:
    """The mistake that these valid prices show, if they show one."""
    logs, truth, new = t.value.flatten().double().log(), t["prices"].double().log(), t["new"]
    if abs(_typical(t.value) - _typical(truth)) < 0.1:
        return "logarithms-returned"
    if logs.std() < 0.01:
        return "features-unused"
    features = [values for values in new.values() if isinstance(values, Tensor) and values.isfinite().all()]
    features += [new[area].log() for area in ("living_area", "lot_area")]
    if abs(logs.mean()) < 0.3 or _misses(features, logs) < 1e-4:
        return "no-bias"
    # No line through these predictions does better, so they hold all that their features tell.
    is_well_fitted = error < 1.03 * _misses([logs, torch.ones_like(logs)], truth)
    return "weak-features" if is_well_fitted and error > _GOOD_FEATURES else ""


def _expect_first(t: Trial) -> None:
    error = error_on_new_houses(t)
    evidence = Message.of(
        "The log error is {error:.3f}; it must be below {limit:.2f}.", error=error, limit=_FIRST_LIMIT
    )
    require(abs(_typical(t.value) - _typical(HOUSES["price"])) > 0.1, evidence, "notebook-table")
    if error >= _FIRST_LIMIT:
        raise Wrong(evidence, why_inaccurate(t, error))


# The sealed test tells these too. They say nothing of its houses.
MISTAKES = [
    Mistake(
        "logarithms-returned",
        "These are the logarithms of prices.",
        "Turn the model's output back into dollars.",
    ),
    Mistake(
        "features-unused",
        "Every house gets nearly the same price, as in the baseline.",
        "The price must depend on a feature, such as the living area, through a trained weight.",
        symptom=True,
    ),
    Mistake(
        "no-bias",
        "The model has no bias, so nothing sets the general level of the prices.",
        "Add a column of ones to the features, for train and for new.",
    ),
    Mistake(
        "weak-features",
        "The fit is sound, but its features say too little about the price.",
        "Use more columns, and first those that show a clear band against the price.",
    ),
    Mistake(
        "gaps-not-filled",
        "The gaps of a column are not filled, and one nan spreads to the predictions.",
        "lot_frontage has gaps, in train and in new. Fill them before you use it.",
    ),
    Mistake(
        "not-finite",
        "A nan arises in the model, and spreads to its predictions.",
        "Find the first value that is not finite: test each intermediate result with isfinite().",
        symptom=True,
    ),
    *NAN_CAUSES,
    Mistake(
        _OWN_CATEGORIES,
        "The new houses are encoded with their own categories, so their columns are not those of train.",
        "Take the categories from train, for both tables.",
    ),
    Mistake(
        "infinite",
        "Some prices are infinite, as the exponential of a number above 89 is.",
        "Print the model's output for train and for new. The logarithm of a price is about 12.",
        symptom=True,
    ),
    Mistake(
        "not-positive",
        "A price of zero or less has no logarithm.",
        "Fit the logarithm of the price. Its exponential is always positive.",
    ),
    Mistake(
        "prices-of-train",
        "There is one price for each house of train, and not for each of new.",
        "Fit the model to train, and then apply it to the features of new.",
        lambda t: len(t.value) == len(t["train"]["price"]),
    ),
    Mistake(
        "price-of-new",
        "The new houses have no column price: that is what you predict.",
        "Take the labels from train, and only the features from new.",
        raises("KeyError: 'price'"),
    ),
]

first_prices = Exercise(
    name="first_prices",
    cases=_first_cases,
    probe=predict,
    expect=_expect_first,
    mutates=["train", "new"],
    trains=True,
    open_ended=True,
    stands_in=False,
    mistakes=[
        *MISTAKES,
        Mistake(
            "notebook-table",
            "These prices are at the notebook's level, but the check multiplies all prices by a factor.",
            "Learn from the argument train only, and not from the variable houses.",
        ),
    ],
    hints=[
        "The picture of section 6 shows a straight band: fit a line to the logarithms of area and price.",
        "Write one helper that makes the matrix of features from a table, and call it for train and for new.",
        "The model's output is the logarithm of a price. Do not forget exp at the end.",
    ],
)

# The learner's copy has the hints only: private/course_checks.py replaces it.
final_prices = ask_function(
    "final_prices",
    _first_cases,
    probe=predict,
    hints=[
        "Begin with all the columns of numbers: fill their gaps, and standardise by the training rows.",
        "A column that says where the gaps were may be all zeros. Do not divide by its deviation of 0.",
        "Add the one-hot columns of every column of words, and fit the logarithm of the price.",
        "Ridge regression with a small decay, such as 0.001, has one solution and needs no learning rate.",
    ],
)
