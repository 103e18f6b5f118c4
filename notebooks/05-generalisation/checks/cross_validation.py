"""The error of a way of fitting, measured over K folds."""

from collections.abc import Sequence

import torch
from torch import Tensor

from grader.checks import Case, Draw, Exercise, Function, Message, Mistake, Modelled, show


def _fit_mean(X: Tensor, y: Tensor) -> Function:
    return lambda rows: y.mean().expand(len(rows), 1)


def _fit_line(X: Tensor, y: Tensor) -> Function:
    weights = torch.linalg.pinv(X) @ y
    return lambda rows: rows @ weights


def _validation_case(
    fit: Function, X: Tensor, y: Tensor, held: Sequence[Sequence[int]], about: Message
) -> Case:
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
            Message.of(
                "the labels {labels}, the validation rows {held} and a fit that predicts the mean of its "
                "training labels",
                labels=show(labels.flatten()),
                held=held,
            ),
        ),
        _validation_case(
            _fit_line,
            d.normal(17, 3),
            d.normal(17, 1),
            [order[:5], order[5:9], order[9:13], order[13:]],
            Message.of("17 examples in 4 folds and a linear fit"),
        ),
    ]


cross_validate = Exercise(
    name="cross_validate",
    cases=_validation_cases,
    mistakes=[
        Modelled(
            "fitted-on-all",
            "The model is fitted on all the rows, so it has seen those that should test it.",
            "Call fit once for each pair, on that pair's training rows only.",
        ),
        Modelled(
            "training-error",
            "Each model is measured on the rows that it was fitted on. That is its training error.",
            "Fit on the first rows of the pair, and measure on the second.",
        ),
        Modelled(
            "measured-on-all",
            "Each model is measured on all the rows, among them those that it was fitted on.",
            "Predict only the pair's validation rows.",
        ),
        Modelled(
            "pair-swapped",
            "Each model is fitted on the single fold, and measured on all the other rows.",
            "In each pair the training rows come first.",
        ),
        Mistake(
            "one-for-each-fold",
            "The result has one entry for each fold, where one number for all the examples is asked for.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
            lambda t: len(t.value) == len(t["folds"]),
        ),
        Modelled(
            "halved",
            "The error is halved, as in the mean loss of chapter 01. The mean squared error has no half.",
            "Leave out the half.",
        ),
        Modelled(
            "mean-of-means",
            "Each fold counts equally, so the examples of a small fold count more than the others.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
        Modelled(
            "divided-by-folds",
            "The total of the squared errors is divided by the number of folds.",
            "The mean is over the examples.",
        ),
        Modelled(
            "order-lost",
            "The predictions are joined fold by fold, and then compared with y in its stored order.",
            "Compare each prediction with the label of its own row.",
        ),
        Modelled(
            "first-model-only",
            "The model of the first pair is used for every fold, so it has seen the other folds' rows.",
            "Call fit once for each pair, on that pair's training rows only.",
        ),
        Modelled(
            "root-taken",
            "The square root is taken, but the mean squared error has none.",
            "Leave out the root.",
        ),
        Modelled(
            "absolute-errors",
            "The sizes of the errors are used, and not their squares.",
            "Square each error.",
        ),
        Modelled(
            "last-fold-only",
            "Only the last fold counts.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
        Modelled(
            "best-fold-only",
            "Only the fold with the lowest error counts.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
        Modelled(
            "weighted-by-training",
            "Each fold is weighted by its number of training rows, and not of validation rows.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
        Modelled(
            "last-model-only",
            "The model of the last pair is used for every fold, so it has seen the other folds' rows.",
            "Call fit once for each pair, on that pair's training rows only.",
        ),
        Modelled(
            "means-added",
            "The folds' mean errors are added up, and not averaged.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
        Modelled(
            "divided-twice",
            "A fold's error is a mean already, and their sum is divided by the number of examples again.",
            "Keep a total of the squared errors, and divide once, by the number of examples.",
        ),
    ],
    hints=[
        "fit(...) returns a function. Call that function on the validation rows of X to get predictions.",
        "Add up the squared errors of all the folds, and divide at the end.",
    ],
)
