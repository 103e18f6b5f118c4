"""The project. The first model is tried on the learner's houses; the final one is judged in private."""

import csv
import re
from contextlib import suppress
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

from .experiments import Table, cause_of_poor, copied, looks_poor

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


def _prices_or_fault(answer: Function, case: Case) -> Any:
    """An answer that has plainly failed is tried again on easier tables, to see what the cause is."""
    given = [*map(copied, case.args)]
    try:
        prices = answer(*case.args)
    except RuntimeError as error:
        with suppress(Exception):
            if re.search("size mismatch|cannot be multiplied|must match the size", str(error)):
                answer(given[0], _with_words_of(*given))
                return _OWN_CATEGORIES
        raise
    if isinstance(prices, Tensor) and prices.isnan().any():
        with NanWatch() as watch:
            if answer(*map(_without_gaps, given)).isfinite().all():
                return _NAN_FROM_GAPS
        return watch.cause or prices
    return prices


def predict(answer: Function, case: Case) -> Any:
    """The prices, and what experiments show of their cause if they look poor."""
    train, new = map(copied, case.args)
    prices = _prices_or_fault(answer, case)
    is_complete = isinstance(prices, Tensor) and prices.numel() == len(new["neighbourhood"])
    if is_complete and looks_poor(train, new, prices):
        return {"prices": prices, "cause": cause_of_poor(answer, train, new, prices)}
    return prices


def _prices(t: Trial) -> Any:
    return t.value.get("prices", t.value) if isinstance(t.value, dict) else t.value


def _shown_cause(t: Trial) -> str:
    cause = t.value.get("cause") if isinstance(t.value, dict) else ""
    return next((mistake.name for mistake in MISTAKES if mistake.name == cause), "")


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
    count, predicted = len(t["prices"]), need_tensor(_prices(t))
    if predicted.shape != (count, 1):
        need_tensor(predicted, shape=(count,))
    predicted = predicted.flatten().double()
    cause = "not-finite" if predicted.isnan().any() else _shown_cause(t) or "infinite"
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


def _unused_columns(new: Table, logs: Tensor) -> int:
    """How many columns these predictions can do without, if they are a weighted sum of the usual features."""
    features = {}
    for name, values in new.items():
        if isinstance(values, Tensor):
            known = values.double().nan_to_num()
            features[name] = [known / known.std(), known.log1p(), values.isnan(), known.clamp(min=1).log()]
        else:
            features[name] = [torch.tensor([word == one for word in values]) for one in sorted({*values})]

    def misses(without: str) -> float:
        kept = [part.double() for name, parts in features.items() if name != without for part in parts]
        return _misses([torch.ones_like(logs), *kept], logs)

    return sum(misses(name) < 1e-4 for name in features) if misses("") < 1e-4 else 0


def why_inaccurate(t: Trial, error: float) -> str:
    """The mistake that these valid prices show, if they show one."""
    logs, truth, new = _prices(t).flatten().double().log(), t["prices"].double().log(), t["new"]
    if abs(_typical(_prices(t)) - _typical(truth)) < 0.1:
        return "logarithms-returned"
    if cause := _shown_cause(t):
        return cause
    if logs.std() < 0.01:
        return "features-unused"
    features = [values for values in new.values() if isinstance(values, Tensor) and values.isfinite().all()]
    features += [new[area].log() for area in ("living_area", "lot_area")]
    if abs(logs.mean()) < 0.3 or _misses(features, logs) < 1e-4:
        return "no-bias"
    # No line through these predictions does better, so they hold all that their features tell.
    is_well_fitted = error < 1.03 * _misses([logs, torch.ones_like(logs)], truth)
    if is_well_fitted and error > _GOOD_FEATURES:
        return "weak-features"
    if is_well_fitted and error <= _GOOD_FEATURES and _unused_columns(new, logs) >= 4:
        return "columns-unused"
    # Shrinking them about their mean would help much.
    shift = abs(logs.mean() - truth.mean())
    if shift < 0.2 and logs.std() > 1.5 * truth.std() and torch.stack([logs, truth]).corrcoef()[0, 1] > 0.6:
        return "overshoots"
    # Stretching them about their mean would help much.
    is_timid = logs.std() < 0.7 * truth.std() and shift < 0.05
    return "held-back" if is_timid and error > 1.1 * _misses([logs, torch.ones_like(logs)], truth) else ""


def _expect_first(t: Trial) -> None:
    error = error_on_new_houses(t)
    evidence = Message.of(
        "The log error is {error:.3f}; it must be below {limit:.2f}.", error=error, limit=_FIRST_LIMIT
    )
    is_at_old_level = abs(_typical(_prices(t)) - _typical(HOUSES["price"])) <= 0.1
    require(not is_at_old_level, evidence, _shown_cause(t) or "notebook-table")
    if error >= _FIRST_LIMIT:
        raise Wrong(evidence, why_inaccurate(t, error))


# The sealed test tells these too. They say nothing of its houses.
MISTAKES = [
    Mistake(
        "logarithms-returned",
        "These numbers have the size of the logarithms of prices, as when the final exp is missing.",
        "Turn the model's output back into dollars. The exponential comes last, after every addition.",
    ),
    Mistake(
        "features-unused",
        "Every house gets nearly the same price, as in the baseline.",
        "The price must depend on a feature, such as the living area, through a trained weight.",
        symptom=True,
    ),
    Mistake(
        "no-bias",
        "Nothing sets the general level of the prices, as when the model has no bias or it is left out of "
        "the predictions.",
        "Fit a bias, and add it for new too. A column of ones in both tables does that.",
    ),
    Mistake(
        "weak-features",
        "The prices have the right level, but follow the true ones too loosely, as when the features say "
        "too little.",
        "Use more columns, and first those that show a clear band against the price.",
    ),
    Mistake(
        "held-back",
        "The prices stay too close to the average, as under too strong a penalty or too short a training.",
        "Lower the decay, or train for longer.",
        symptom=True,
    ),
    Mistake(
        "overshoots",
        "The prices lie far too widely around the average, as when the labels are standardised and "
        "their deviation is not multiplied back.",
        "Undo everything that you did to the labels, and prepare new just as you prepare train.",
        symptom=True,
    ),
    Mistake(
        "no-logarithm",
        "The model is fitted to the prices themselves, but its output goes through exp as if it were a "
        "logarithm.",
        "Fit the logarithm of the price, and take the exponential once, at the end.",
    ),
    Mistake(
        "fitted-in-dollars",
        "The model is fitted to the prices in dollars, but it is judged by their logarithms.",
        "Fit the logarithm of the price, and take the exponential once, at the end.",
        symptom=True,
    ),
    Mistake(
        "other-base",
        "The logarithm and the power that undoes it have different bases.",
        "log is undone by exp.",
    ),
    Mistake(
        "other-unit",
        "The prices are in thousands, and not in dollars.",
        "Undo everything that you did to the labels.",
    ),
    Mistake(
        "mean-not-added",
        "The mean is subtracted from the log prices, and is not added back to the model's output.",
        "Undo everything that you did to the labels.",
    ),
    Mistake(
        "bias-penalised",
        "Every price is pulled down, as when the penalty acts on the bias too.",
        "Only the weights have a penalty.",
    ),
    Mistake(
        "level-not-reached",
        "The training ends before the bias has grown to the level of the log prices, or a decay holds "
        "it back.",
        "Subtract the mean log price before you train, and add it back afterwards.",
        symptom=True,
    ),
    Mistake(
        "collinear",
        "The matrix that you solve with has no inverse, because some of its columns depend on each other.",
        "The one-hot columns of one feature add up to 1, and a column may be all zeros. Ridge regression "
        "still has one solution.",
        raises("singular|not invertible"),
    ),
    Mistake(
        "depends-on-order",
        "A house's price depends on the order of the new houses, as when new decides the order of the "
        "categories.",
        "Take the categories from train, for both tables, and keep the rows in their order.",
    ),
    Mistake(
        "prepared-differently",
        "The model fails even on its own training houses, as when the features of new are not prepared as "
        "those of train are.",
        "Take the same logarithms, and standardise by the same means and deviations, for both tables.",
    ),
    Mistake(
        "gaps-not-filled",
        "A nan from the gaps of a column gets into the model, and spreads to the predictions.",
        "lot_frontage has gaps, in train and in new. Fill them with a number before any other use of it.",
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
        "Fit the logarithm of the price, and return exp of the model's output, which should be about 12.",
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
# Only the sealed test asks for so much.
COLUMNS_UNUSED = Mistake(
    "columns-unused",
    "Several columns have no effect on the prices.",
    "Use more columns, those of numbers and those of words.",
)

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
