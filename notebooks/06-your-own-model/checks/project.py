"""The project. The first model is tried on the learner's houses; the final one is judged in private."""

import csv
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Trial,
    ask_function,
    need_tensor,
    raises,
    require,
)

Table = dict[str, Any]

_WORD_COLUMNS = ("neighbourhood", "building_type", "foundation", "condition", "central_air")
_TRAINING_ROWS = 1200
_FIRST_LIMIT = 0.30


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


def error_on_new_houses(t: Trial) -> float:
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


def _expect_first(t: Trial) -> None:
    error = error_on_new_houses(t)
    evidence = Message.of(
        "The log error is {error:.3f}; it must be below {limit:.2f}.", error=error, limit=_FIRST_LIMIT
    )
    level = _typical(t.value)
    require(abs(level - _typical(t["prices"].log())) > 0.1, evidence, "logarithms-returned")
    require(abs(level - _typical(HOUSES["price"])) > 0.1, evidence, "notebook-table")
    require(t.value.double().log().std() > 0.01, evidence, "features-unused")
    require(error < _FIRST_LIMIT, evidence)


first_prices = Exercise(
    name="first_prices",
    cases=_first_cases,
    expect=_expect_first,
    mutates=["train", "new"],
    trains=True,
    stands_in=False,
    mistakes=[
        Mistake(
            "logarithms-returned",
            "These are the logarithms of prices.",
            "Turn the model's output back into dollars.",
        ),
        Mistake(
            "notebook-table",
            "These prices are at the notebook's level, but the check multiplies all prices by a factor.",
            "Learn from the argument train only, and not from the variable houses.",
        ),
        Mistake(
            "features-unused",
            "Every house gets nearly the same price, as in the baseline.",
            "The price must depend on a feature, such as the living area, through a trained weight.",
        ),
        Mistake(
            "not-finite",
            "One nan or inf anywhere in the model spreads to its predictions.",
            "lot_frontage has gaps, and basement_area has zeros. For SGD, standardise the features first.",
        ),
        Mistake(
            "infinite",
            "Some prices are infinite, as the exponential of a number above 89 is.",
            "Fit the logarithm of the price, and prepare the features of new just as those of train.",
        ),
        Mistake(
            "not-positive",
            "A price of zero or less has no logarithm.",
            "Fit the logarithm of the price. Its exponential is always positive.",
        ),
        Mistake(
            "price-of-new",
            "The new houses have no column price: that is what you predict.",
            "Take the labels from train, and only the features from new.",
            raises("KeyError: 'price'"),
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
    hints=[
        "Begin with all the columns of numbers: fill their gaps, and standardise by the training rows.",
        "A column that says where the gaps were may be all zeros. Do not divide by its deviation of 0.",
        "Add the one-hot columns of every column of words, and fit the logarithm of the price.",
        "Ridge regression with a small decay, such as 0.001, has one solution and needs no learning rate.",
    ],
)
