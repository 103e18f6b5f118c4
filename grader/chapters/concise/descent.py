"""Gradient descent on a linear layer without an optimiser: the oracle of the training checks.

A training check hands over the start and the batches, so a right loop ends at one exact place, and
so does each known faulty loop.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import nn
from torch.nn.utils import vector_to_parameters
from torch.utils.data import TensorDataset

from grader.checks import Case, Mistake, Trial, close, compare, need_sequence, require
from grader.checks.exercise import Function, Wrong
from grader.checks.wording import kind_of

Batch = tuple[torch.Tensor, torch.Tensor]
Probe = Callable[[Function, Case], Any]

NEVER = 10**9
WEIGHT, BIAS, RESULT = "the weight afterwards", "the bias afterwards", "your result"
_TOLERANCE = {"rtol": 1e-4, "atol": 1e-4}


def net_holding(weight: torch.Tensor, bias: torch.Tensor) -> nn.Sequential:
    layer = nn.Linear(1, 1)
    layer.out_features, layer.in_features = weight.shape
    layer.weight, layer.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())
    return nn.Sequential(layer)


def in_batches(X: torch.Tensor, y: torch.Tensor, sizes: int | list[int]) -> list[Batch]:
    return list(zip(X.split(sizes), y.split(sizes), strict=True))


class Batches(list[Batch]):
    """Serves code that was written for a list of batches, and code that reads a DataLoader's sizes."""

    @property
    def dataset(self) -> TensorDataset:
        return TensorDataset(*map(torch.cat, zip(*self, strict=True)))

    @property
    def batch_size(self) -> int:
        return len(self[0][1])


def descend(
    model: Function,
    parameters: Iterable[torch.Tensor],
    batches: Iterable[Batch],
    lr: float,
    objective: Function,
    clear_every: int = 1,
) -> list[float]:
    """Takes one step per batch, in place, and returns the objective before each."""
    moving = list(parameters)
    held, values = torch.zeros(()), []
    for step, (X, y) in enumerate(batches):
        value = objective(model(X), y)
        slope = _as_vector(torch.autograd.grad(value, moving))
        held = held + slope if step % clear_every else slope
        vector_to_parameters(_as_vector(moving).add(held, alpha=-lr), moving)
        values.append(value.item())
    return values


def _as_vector(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors])


def outcome(parameters: Iterable[torch.Tensor], result: Any = None) -> dict[str, Any]:
    """What a training probe reports."""
    return {**dict(zip((WEIGHT, BIAS), parameters, strict=False)), RESULT: result}


def part(trial: Trial, key: str) -> Any:
    """One entry of a probe's report."""
    require(isinstance(trial.value, dict) and key in trial.value, f"you returned {kind_of(trial.value)}")
    return trial.value[key]


def expect_parameters(trial: Trial, mistake: str = "") -> None:
    """`mistake` is cited if the parameters have the right shapes and other values."""
    for key in (WEIGHT, BIAS):
        try:
            compare(part(trial, key), trial.expected[key], key, **_TOLERANCE)
        except Wrong as wrong:
            if wrong.by_shape or not mistake:
                raise
            raise Wrong(wrong.evidence, mistake) from None


def need_float(value: Any, what: str) -> None:
    evidence = f"{what} is {kind_of(value)}; expected a Python float"
    require(not isinstance(value, torch.Tensor), evidence, LOSS_AS_TENSOR.name)
    require(isinstance(value, float), evidence)


def expect_two_calls(trial: Trial) -> None:
    """For a function that trains and returns a loss, and was called twice in a row."""
    expect_parameters(trial)
    losses = need_sequence(part(trial, RESULT), 2)
    for call, yours, wanted in zip(("first", "second"), losses, trial.expected[RESULT], strict=True):
        require(yours is not None, "you returned None", "no-return")
        need_float(yours, "your result")
        compare(yours, wanted, f"the loss from the {call} call")


def ends_like(probe: Probe, *loops: Function) -> Callable[[Trial], bool]:
    """A mistake known by where it leaves the parameters: where one of these faulty loops does."""
    return lambda trial: (
        not ends_right(trial) and any(_same_place(trial.value, probe(loop, trial.case)) for loop in loops)
    )


def ends_right(trial: Trial) -> bool:
    return _same_place(trial.value, trial.expected)


def reports_other_numbers(trial: Trial) -> bool:
    """The training is right, and the result is wrong in more than the type of its numbers."""
    return ends_right(trial) and not close(trial.value[RESULT], trial.expected[RESULT], rtol=1e-4)


def _same_place(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(close(one[key], other[key], **_TOLERANCE) for key in (WEIGHT, BIAS))


def stands_still(*_: Any) -> None:
    """The faulty loop that never updates anything."""


def nothing_moves(when: Callable[[Trial], bool]) -> Mistake:
    return Mistake(
        "nothing-moves",
        "The parameters never moved: a step needs backward() to fill the gradients and then step() to "
        "use them, with no clearing in between.",
        "Are both there, in that order, with their parentheses, and on the net that is to be trained?",
        when,
    )


def gradients_pile_up(when: Callable[[Trial], bool]) -> Mistake:
    return Mistake(
        "gradients-pile-up",
        "backward() adds to the gradients that are already there, so without clearing them a step also "
        "follows the earlier batches.",
        "How often are the gradients cleared, and how often is backward() called?",
        when,
    )


def summed_loss(when: Callable[[Trial], bool]) -> Mistake:
    return Mistake(
        "summed-loss",
        "The loss is summed over the batch, not averaged, so each step is too long by a factor of the "
        "batch size.",
        "Which reduction does the exercise ask for?",
        when,
    )


def one_epoch(when: Callable[[Trial], bool]) -> Mistake:
    return Mistake(
        "one-epoch",
        "Training stops after the first pass over the data.",
        "Is there a loop over the epochs, and does the return stand outside it?",
        when,
    )


LOSS_AS_TENSOR = Mistake(
    "loss-as-tensor",
    "A number kept as a tensor can keep its whole autograd graph alive, and then cannot be plotted.",
    "Which method takes the Python number out of a tensor with one element?",
)
