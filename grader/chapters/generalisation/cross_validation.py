"""The error of a way of fitting, measured over K folds."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from grader.chapters.generalisation.validation import Fold
from grader.checks import Case, Draw, Exercise, Mistake, Trial, gives
from grader.checks.exercise import Function
from grader.checks.wording import show


def _fit_mean(X: Tensor, y: Tensor) -> Function:
    return lambda rows: y.mean().expand(len(rows), 1)


def _fit_line(X: Tensor, y: Tensor) -> Function:
    weights = torch.linalg.pinv(X) @ y
    return lambda rows: rows @ weights


def _fold_errors(
    fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold], learn: int | None = 0, judge: int = 1
) -> list[Tensor]:
    """The squared errors by fold. `learn` and `judge` pick a side of each pair; None is all the rows."""
    everything = torch.arange(len(X))
    rows = [(everything if learn is None else fold[learn], fold[judge]) for fold in folds]
    return [torch.nn.MSELoss(reduction="none")(fit(X[a], y[a])(X[b]), y[b]) for a, b in rows]


def _cross_validated(fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold]) -> float:
    return torch.cat(_fold_errors(fit, X, y, folds)).mean().item()


def _pooled(errors: list[Tensor]) -> Tensor:
    return torch.cat(errors).mean()


def _by_fold(errors: list[Tensor]) -> Tensor:
    return torch.stack([each.mean() for each in errors]).mean()


def _averages(*ways: Callable[[list[Tensor]], Tensor], **sides: int | None) -> Callable[[Trial], bool]:
    def result(way: Callable[[list[Tensor]], Tensor], t: Trial) -> Tensor:
        return way(_fold_errors(*t.case.args, **sides))  # type: ignore[arg-type]

    return lambda t: any(gives(partial(result, way))(t) for way in ways)


def _validation_case(fit: Function, X: Tensor, y: Tensor, held: Sequence[Sequence[int]], about: str) -> Case:
    folds = [
        (torch.tensor([row for row in range(len(X)) if row not in rows]), torch.tensor(rows)) for rows in held
    ]
    return Case({"fit": fit, "X": X, "y": y, "folds": folds}, about)


def _validation_cases(d: Draw) -> list[Case]:
    labels = torch.tensor([[1.0], [2], [4], [7], [16]]) + d.integer(0, 4)
    held, order = [[0, 2], [1, 3], [4]], d.rng.permutation(17).tolist()
    return [
        _validation_case(
            _fit_mean,
            d.normal(5, 1),
            labels,
            held,
            f"the labels {show(labels.flatten())}, the validation rows {held} and a fit that predicts the "
            "mean of its training labels",
        ),
        _validation_case(
            _fit_line,
            d.normal(17, 3),
            d.normal(17, 1),
            [order[:5], order[5:9], order[9:13], order[13:]],
            "17 examples in 4 folds and a linear fit",
        ),
    ]


cross_validate = Exercise(
    name="cross_validate",
    points=3,
    cases=_validation_cases,
    reference=_cross_validated,
    mistakes=[
        Mistake(
            "mean-of-means",
            "Each fold counts equally, so the examples of a small fold count more than the others.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
            _averages(_by_fold),
        ),
        Mistake(
            "fitted-on-all",
            "The model is fitted on all the rows, so it has seen those that should test it.",
            "Call fit once for each pair, on that pair's training rows only.",
            _averages(_pooled, _by_fold, learn=None),
        ),
        Mistake(
            "training-error",
            "Each model is measured on the rows that it was fitted on. That is its training error.",
            "Fit on the first rows of the pair, and measure on the second.",
            lambda t: any(
                _averages(_pooled, _by_fold, lambda e: torch.cat(e).sum() / len(t["X"]), learn=i, judge=i)(t)
                for i in (0, 1)
            ),
        ),
        Mistake(
            "pair-swapped",
            "Each model is fitted on the single fold, and measured on all the other rows.",
            "In each pair the training rows come first.",
            lambda t: _averages(
                _pooled, _by_fold, lambda e: torch.cat(e).sum() / len(t["X"]), learn=1, judge=0
            )(t),
        ),
        Mistake(
            "halved",
            "This is the mean loss of chapter 01, which has a half. The mean squared error has none.",
            "Leave out the half.",
            _averages(lambda errors: _pooled(errors) / 2, lambda errors: _by_fold(errors) / 2),
        ),
        Mistake(
            "divided-by-folds",
            "The total of the squared errors is divided by the number of folds.",
            "The mean is over the examples.",
            _averages(lambda errors: torch.cat(errors).sum() / len(errors)),
        ),
    ],
    hints=[
        "fit(...) returns a function. Call that function on the validation rows of X to get predictions.",
        "Add up the squared errors of all the folds, and divide at the end.",
    ],
)
