"""Small regression problems to check with, and how a (weights, bias) result is compared."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from grader.checks import Draw, Message, Mistake, Trial, close, compare, kind_of, need_sequence, require

from .ready_made import Pair, predict

BIAS_SHAPE = Mistake(
    "bias-shape",
    "The part for the bias is one number, but not in a tensor of shape (1,), as the exercise asks.",
    "Print its type and its shape. A slice keeps an axis, while an index, a sum or a mean drops one.",
    apart=True,
)
NOT_FLOATS = Mistake(
    "not-a-float",
    "The result is left in a tensor or an array, where the exercise asks for Python floats.",
    "Which method takes the Python number out of a tensor with one element?",
    apart=True,
)


def problem(draw: Draw, rows: int, columns: int) -> Pair:
    """Features and a column of noisy labels, well conditioned on every seed.

    Up to the rounding that keeps messages short, the features are uncorrelated with variance 1. Neither
    they nor the labels are centred, which would hide mistakes with the bias.
    """
    basis, _ = np.linalg.qr(np.c_[np.ones(rows), draw.rng.normal(size=(rows, columns))])
    X = torch.tensor(basis[:, 1:] * rows**0.5, dtype=torch.float32) + draw.uniform(0.5, 0.8, columns)
    y = predict(X, draw.uniform(1, 3, columns, 1), draw.number(2, 4)) + draw.uniform(-0.5, 0.5, rows, 1)
    return X.round(decimals=1), y.round(decimals=1)


def _is_number(value: Any) -> bool:
    is_array = isinstance(value, torch.Tensor | np.ndarray)
    return set(value.shape) <= {1} if is_array else isinstance(value, int | float)


def weights_and_bias(first: str, second: str, rtol: float = 1e-4) -> Callable[[Trial], None]:
    """Expects a column and a flat tensor with one entry, under these names."""

    def expect(trial: Trial) -> None:
        (column, number), (weights, bias) = need_sequence(trial.value, 2), trial.expected
        # One tolerance for both: a bias near zero carries the rounding error of the weights.
        atol = rtol * max(1.0, weights.abs().max().item(), abs(bias.item()))
        compare(column, weights, first, 0, atol)
        compare(number, bias.item(), second, 0, atol)
        if _is_number(number) and not (isinstance(number, torch.Tensor) and number.shape == (1,)):
            evidence = Message.of(
                "Expected {what} to be a tensor of shape (1,), not {kind}.",
                what=Message(second),
                kind=kind_of(number),
            )
            require(False, evidence, BIAS_SHAPE.name)

    return expect


def require_floats(result: Any) -> None:
    """The result is a Python number, or a list of them."""
    parts = result if isinstance(result, list) else [result]
    for part in [part for part in parts if isinstance(part, torch.Tensor | np.ndarray)][:1]:
        require(False, Message.of("Your result is or holds {kind}.", kind=kind_of(part)), NOT_FLOATS.name)


def is_pair(value: Any, pair: Pair) -> bool:
    return close(value, [pair[0], pair[1].item()], atol=1e-4)


def gives_pair(result: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda trial: is_pair(trial.value, result(trial))
