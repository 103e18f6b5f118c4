"""Mistakes that show in the result of any exercise. An exercise's own come first."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import close


def differences(value: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    """The smallest parts in which a result and the expected one differ, side by side."""
    if isinstance(expected, dict) and isinstance(value, dict) and value.keys() == expected.keys():
        value, expected = [value[key] for key in expected], list(expected.values())
    if isinstance(expected, list) and isinstance(value, list) and len(value) == len(expected):
        for pair in zip(value, expected, strict=True):
            yield from differences(*pair)
    elif not agree(value, expected):
        yield value, expected


def agree(value: Any, expected: Any) -> bool:
    try:
        return close(value, expected, rtol=1e-4, atol=1e-7)
    except (TypeError, ValueError):  # The expected value is not one that `compare` knows.
        return False


def _each_part(test: Callable[[Tensor, Tensor, Trial], Any]) -> Callable[[Trial], bool]:
    """Fits if `test(yours, expected, trial)` holds wherever the result is wrong."""

    def fits(trial: Trial) -> bool:
        pairs = [
            [torch.as_tensor(each).double() for each in pair]
            for pair in differences(trial.value, trial.expected)
        ]
        return bool(pairs) and all(test(yours, wanted, trial) for yours, wanted in pairs)

    return fits


def _becomes(*changes: Callable[[Tensor], Tensor]) -> Callable[[Trial], bool]:
    return _each_part(lambda yours, wanted, _: any(agree(yours, change(wanted)) for change in changes))


def _times_count(sign: int, power: int) -> Callable[[Trial], bool]:
    def fits(yours: Tensor, wanted: Tensor, trial: Trial) -> bool:
        count = next(len(each) for each in trial.case.args if isinstance(each, Tensor))
        return agree(yours, sign * count**power * wanted)

    return _each_part(fits)


def _swapped(trial: Trial) -> bool:
    (first, first_wanted), (second, second_wanted) = differences(trial.value, trial.expected)
    return agree(first, second_wanted) and agree(second, first_wanted)


# An expectation cites these by name.
OBSERVED_MISTAKES = (
    Mistake(
        "ready-made",
        "This exercise is from scratch: the library function is the thing you are asked to write.",
        "Build it from plain operations, following the formula above.",
    ),
    Mistake(
        "changes-input",
        "An in-place operation (-=, /=, a[...] =, a method ending in _) writes into the caller's tensor.",
        "Make a new tensor instead: a = a - b, not a -= b.",
    ),
    Mistake(
        "cuts-gradient",
        "The result is detached from the autograd graph, so no gradient flows back and nothing could learn.",
        "Look for detach(), .data, .item(), no_grad, NumPy or torch.tensor(...) around a result.",
    ),
    Mistake(
        "wrong-gradient",
        "The values are right, but autograd gets another gradient from the way in which they are computed.",
        "Is one of the terms detached, or copied into a new tensor? Is a root or logarithm taken of 0?",
    ),
    Mistake(
        "numpy-result",
        "The result is a NumPy array, but the rest of the notebook works with tensors.",
        "Stay in torch, or convert the result with torch.as_tensor.",
    ),
    Mistake(
        "dtype",
        "The result has another dtype than the one asked for. NumPy's default is float64, "
        "and torch's float32.",
        "Print the .dtype of each tensor you create, and convert with .to(...).",
    ),
    Mistake(
        "unfinished",
        "The derivation is not finished.",
        "Put the next step in the place of its None.",
    ),
    Mistake(
        "no-return",
        "For this input your function gives None.",
        "Does every branch end with return? Printing does not return a value, and calls such as append give "
        "None.",
        lambda trial: trial.value is None and not trial.seen.error,
    ),
)

RESULT_MISTAKES = (
    Mistake(
        "list-result",
        "The numbers are right, but they are in a Python list, and the rest of the notebook needs a tensor.",
        "Compute all the rows at once, or join the pieces with torch.stack.",
        lambda trial: isinstance(trial.value, list) and close(torch.tensor(trial.value), trial.expected),
    ),
    Mistake(
        "results-swapped",
        "The two results are right, but they have changed places.",
        "Compare their order with the exercise.",
        _swapped,
    ),
    Mistake(
        "result-shape",
        "The numbers are right, but their shape is not.",
        "Follow the shapes through your code: where is an axis added or lost?",
        _each_part(lambda yours, wanted, _: agree(yours.flatten(), wanted.flatten())),
    ),
    Mistake(
        "result-one-item",
        "Only the first or the last item is returned, where all of them are asked for.",
        "Collect one item in each round of the loop, and return them all after it.",
        _each_part(lambda yours, wanted, _: agree(yours, wanted[0]) or agree(yours, wanted[-1])),
    ),
    Mistake(
        "result-transposed",
        "The result is transposed: its rows and columns have changed places.",
        "What does a row of the result stand for?",
        _becomes(lambda wanted: wanted.transpose(0, 1)),
    ),
    Mistake(
        "result-reduced",
        "The values are summed or averaged, where they should be returned one by one.",
        "Leave the combining to the caller.",
        _becomes(torch.sum, torch.mean),
    ),
    Mistake(
        "result-not-reduced",
        "The values are returned one by one, where their sum or mean is asked for.",
        "Combine them into one number.",
        _each_part(lambda yours, wanted, _: agree(yours.sum(), wanted) or agree(yours.mean(), wanted)),
    ),
    Mistake(
        "result-sign",
        "The result has the right size but the opposite sign.",
        "Look for a missing minus sign, or a subtraction the wrong way round.",
        _becomes(torch.neg),
    ),
    Mistake(
        "result-doubled",
        "The result is exactly twice what it should be.",
        "Is a half missing, or is something counted twice?",
        _becomes(lambda wanted: 2 * wanted),
    ),
    Mistake(
        "result-halved",
        "The result is exactly half of what it should be.",
        "Is a half applied that the formula does not have, or applied twice?",
        _becomes(lambda wanted: wanted / 2),
    ),
    Mistake(
        "result-summed",
        "The result is too large by a factor of the number of examples, as a sum is where a mean is meant.",
        "Where do you divide by the number of examples?",
        _times_count(1, 1),
    ),
    Mistake(
        "result-averaged",
        "The result is divided by the number of examples once too often.",
        "A mean has divided already. Does the exercise ask for a mean at all?",
        _times_count(1, -1),
    ),
    Mistake(
        "result-sign-and-count",
        "Two things are wrong: the sign is reversed, and a sum and a mean over the examples are confused.",
        "Compare both with the formula.",
        lambda trial: _times_count(-1, 1)(trial) or _times_count(-1, -1)(trial),
    ),
    Mistake(
        "result-squared",
        "The result is the square of what it should be.",
        "Is a square root missing?",
        _becomes(torch.square),
    ),
    Mistake(
        "result-rooted",
        "The result is the square root of what it should be.",
        "Is a square missing, or a root one too many?",
        _becomes(torch.sqrt),
    ),
    Mistake(
        "result-base",
        "A logarithm has the base 2 or 10, where the natural logarithm is meant.",
        "log, in math and in torch, is the natural one.",
        _becomes(lambda wanted: wanted / math.log(2), lambda wanted: wanted / math.log(10)),
    ),
    Mistake(
        "not-finite",
        "The result holds inf or nan. They come from log 0, a division by 0, "
        "a root or logarithm of a negative "
        "number, or an overflow.",
        "Print the intermediate values, and find the first that is not finite.",
        _each_part(lambda yours, wanted, _: wanted.isfinite().all() and not yours.isfinite().all()),
    ),
)
