"""Mistakes that show in the result of any exercise."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import close
from grader.checks.mistakes.kinds import Exact
from grader.checks.traits import Trait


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


def _each_pair(test: Callable[[Any, Any], Any]) -> Callable[[Trial], bool]:
    """Fits if `test(yours, expected)` holds wherever the result is wrong."""

    def fits(trial: Trial) -> bool:
        pairs = list(differences(trial.value, trial.expected))
        return bool(pairs) and all(test(*pair) for pair in pairs)

    return fits


def _each_part(test: Callable[[Tensor, Tensor], Any]) -> Callable[[Trial], bool]:
    """As `_each_pair`, with both as tensors. A number and a tensor with one element are the same thing."""

    def holds(*pair: Any) -> Any:
        yours, wanted = (torch.as_tensor(part).double() for part in pair)
        return test(yours.squeeze(), wanted.squeeze()) if wanted.numel() == 1 else test(yours, wanted)

    return _each_pair(holds)


def _becomes(*changes: Callable[[Tensor], Tensor]) -> Callable[[Trial], bool]:
    return _each_part(lambda yours, wanted: any(agree(yours, change(wanted)) for change in changes))


def _times_count(power: int) -> Callable[[Trial], bool]:
    def fits(trial: Trial) -> bool:
        count = next(len(argument) for argument in trial.case.args if isinstance(argument, Tensor))
        return _becomes(lambda wanted: count**power * wanted)(trial)

    return fits


def _holds_it(several: Any, one: Any) -> bool:
    """Whether a few results have this one among them. A list of numbers may well hold any number."""
    if not isinstance(several, list) or not 1 < len(several) <= 3 or one is None:
        return False
    return any(agree(item, one) for item in several)


def _is_list_for_tensor(trial: Trial) -> bool:
    if not (isinstance(trial.value, list) and isinstance(trial.expected, Tensor)):
        return False
    count = sum(torch.as_tensor(item).numel() for item in trial.value)
    return count == trial.expected.numel()


def _is_rounded(yours: Tensor, wanted: Tensor) -> bool:
    rounded = (wanted.round(decimals=digits) for digits in (1, 2, 3, 4))
    return (
        bool(yours.any())
        and not agree(yours, wanted)
        and any(close(yours, numbers, 1e-6, 0) for numbers in rounded)
    )


def _gives_none(trial: Trial) -> bool:
    if trial.seen.error:  # The probe went on to use the result.
        return "'NoneType' object" in trial.seen.error and not trial.seen.line
    return trial.value is None


# An expectation cites these by name.
OBSERVED = (
    Mistake(
        "ready-made",
        "This exercise is from scratch, and that function does work which you are asked to do yourself.",
        "Build it from plain operations, following the formula above.",
    ),
    Mistake(
        "changes-input",
        "An operation that works in place changes the value that the caller passed in.",
        "Look for +=, -= and the like, a[...] =, sort() and methods that end in _. Change only a copy, or "
        "compute a new value: a = a - b, not a -= b.",
        apart=True,
    ),
    Mistake(
        "wrong-gradient",
        "The values are right, but autograd gets another gradient from the way in which they are computed.",
        "Follow each term back to the arguments. A detached term passes no gradient, and an inf or nan "
        "spoils it even where torch.where discards that value.",
        symptom=True,
    ),
    Mistake(
        "gradient-not-finite",
        "An inf or nan arises inside the computation. The result hides it, but it spoils the gradient.",
        "torch.where computes both of its branches for every entry. Keep each of them finite.",
    ),
    Mistake(
        "numpy-result",
        "The result is a NumPy array, but the rest of the notebook works with tensors.",
        "Stay in torch, or convert the result with torch.as_tensor.",
    ),
    Mistake("unfinished", "The derivation is not finished.", "Put the next step in the place of its None."),
    Mistake(
        "no-return",
        "For this input your function gives None.",
        "Every branch must end with return. Printing returns no value, and calls such as append give None.",
        _gives_none,
    ),
)

RESULTS = (
    Mistake(
        "part-is-none",
        "One of the results is None.",
        "Follow it back. A function without return gives None, and so do some calls that work in place, and "
        "a .grad before backward().",
        lambda trial: any(yours is None for yours, _ in differences(trial.value, trial.expected)),
    ),
    Exact(
        "list-result",
        "The result is a Python list or tuple, but the exercise asks for one tensor.",
        "Compute all the rows at once, or join the pieces with torch.stack.",
        _is_list_for_tensor,
        traits=Trait.FORM,
    ),
    Exact(
        "extra-results",
        "The function returns several things, but the exercise asks for only one of them.",
        "Read again what is to be returned, and leave out the rest.",
        _each_pair(_holds_it),
    ),
    Exact(
        "results-missing",
        "The function returns only a part of the results that the exercise asks for.",
        "Read again what is to be returned. Separate the results by commas.",
        _each_pair(lambda yours, wanted: _holds_it(wanted, yours)),
    ),
    Exact(
        "dict-result",
        "The results are in a dict, but the exercise asks for the values themselves, in order.",
        "Separate the results by commas.",
        _each_pair(lambda yours, wanted: isinstance(yours, dict) and not isinstance(wanted, dict)),
        traits=Trait.FORM,
    ),
    Exact(
        "result-rounded",
        "The result is rounded, which loses digits that are needed.",
        "Return the number as it is. Round only when you print it.",
        _each_part(_is_rounded),
    ),
    Mistake(
        "result-shape",
        "The result has an axis too many or too few, or its entries lie along the wrong one.",
        "Follow the shapes through your code: where is an axis added or lost?",
        _each_part(lambda yours, wanted: agree(yours.flatten(), wanted.flatten())),
    ),
    Exact(
        "result-transposed",
        "The result is transposed: its rows and columns have changed places.",
        "What does a row of the result stand for?",
        _becomes(lambda wanted: wanted.transpose(0, 1)),
    ),
    Exact(
        "result-reduced",
        "The values are combined into one number, where they should be returned one by one.",
        "Leave the combining to the caller.",
        _becomes(torch.sum, torch.mean),
    ),
    Exact(
        "result-sign",
        "A sign is reversed, which turns the result into its negative.",
        "Follow each minus sign, and the order of each subtraction.",
        _becomes(torch.neg),
        traits=Trait.EFFECT,
    ),
    Exact(
        "result-doubled",
        "Something doubles the result, such as a missing half, an extra factor of 2 or a term counted twice.",
        "Compare each factor of 2 and each half with the formula.",
        _becomes(lambda wanted: 2 * wanted),
        traits=Trait.EFFECT,
    ),
    Exact(
        "result-halved",
        "Something halves the result, such as a half too many or a missing factor of 2.",
        "Compare each factor of 2 and each half with the formula.",
        _becomes(lambda wanted: wanted / 2),
        traits=Trait.EFFECT,
    ),
    Exact(
        "result-summed",
        "The result has an extra factor of the number of rows, as when a sum stands for a mean.",
        "Follow each sum, and each division or multiplication by that number.",
        _times_count(1),
        traits=Trait.EFFECT,
    ),
    Exact(
        "result-averaged",
        "The result is divided by the number of rows once too often, as when a mean stands for a sum.",
        "A mean has divided already. Look at where the exercise divides, and how often.",
        _times_count(-1),
        traits=Trait.EFFECT,
    ),
    Mistake(
        "not-finite",
        "The result holds inf or nan.",
        "Find the first value that is not finite: test each intermediate result with isfinite().",
        _each_part(lambda yours, wanted: wanted.isfinite().all() and not yours.isfinite().all()),
    ),
)
