"""Expectations and mistakes shared by the exercises that work on a matrix row by row."""

import math
from collections.abc import Callable, Sequence

import torch

from grader.checks import (
    Case,
    Draw,
    Mistake,
    Trial,
    close,
    compare,
    has_shape,
    raises,
)

from .inputs import scores_far_apart, scores_near, small_scores


def score_cases(draw: Draw) -> list[Case]:
    """Ordinary scores, then extreme ones in an order that tells the half-cures of overflow apart."""
    return [
        Case({"X": small_scores(draw)}),
        Case({"X": draw.normal(7, 4, sd=2)}),
        Case({"X": draw.normal(5, 5, sd=2)}),
        Case({"X": draw.normal(1, 10)}),
        Case({"X": scores_near(draw, 1000, 1000)}, facts={"extreme": "together"}),
        Case({"X": scores_near(draw, -1000, -1000)}, facts={"extreme": "low"}),
        Case({"X": scores_near(draw, 1000, -1000)}, facts={"extreme": "between rows"}),
        Case({"X": scores_far_apart(draw)}, facts={"extreme": "within rows"}),
    ]


def not_finite(trial: Trial) -> bool:
    if trial.seen.error:
        return raises("OverflowError|math domain error|expected a positive input")(trial)
    return not torch.as_tensor(trial.value).isfinite().all()


def _row_lost(trial: Trial) -> bool:
    """An epsilon in the divisor, or nan_to_num, turns a row of nan into a row of zeros."""
    return not_finite(trial) or (trial.value.ndim == 2 and not trial.value.any(1).all())


def flat_gives(result: Callable[[Trial], torch.Tensor]) -> Callable[[Trial], bool]:
    """Like `gives`, for a result that may be flat or a column. Right numbers show no mistake."""
    return lambda t: close(t.value.flatten(), result(t)) and not close(t.value.flatten(), t.expected)


def one_loss_per_example(rtol: float, atol: float) -> Callable[[Trial], None]:
    """An expectation that takes the losses flat or as a column."""

    def expect(trial: Trial) -> None:
        losses = trial.value
        if isinstance(losses, torch.Tensor) and losses.shape == (len(trial.expected), 1):
            losses = losses.flatten()
        compare(losses, trial.expected, rtol=rtol, atol=atol)

    return expect


def _shape(trial: Trial) -> Sequence[int]:
    return trial.case.args[0].shape


OVERFLOW = Mistake(
    "overflow",
    "Your code fails for scores far from 0, as when they are not shifted by the largest of their row, and an "
    "exponential becomes inf or 0.",
    "No exponent in your code may be above 0, and the largest of each row must be 0. Which number can you "
    "take from every score of a row?",
    lambda t: t["extreme"] == "together" and _row_lost(t),
    apart=True,
    implied_by=(
        "shift-not-restored",
        "scores-as-probabilities",
        "shifts-columns",
        "no-exponential",
        "hard-predictions",
    ),
)
ONE_SHIFT_FOR_ALL = Mistake(
    "one-shift-for-all",
    "A row that lies far from the others fails, as when all rows share one shift: in a far lower row every "
    "exponential becomes 0.",
    "Give each row a shift of its own.",
    lambda t: t["extreme"] == "between rows" and _row_lost(t),
)
SHIFT_MISTAKES = (
    OVERFLOW,
    Mistake(
        "low-rows-not-lifted",
        "A row of very negative scores fails, as when it is not shifted by its largest score, and every "
        "exponential becomes 0.",
        "The largest score can be negative. Does your maximum start at 0, or ignore the signs?",
        lambda t: t["extreme"] == "low" and _row_lost(t),
    ),
    ONE_SHIFT_FOR_ALL,
    Mistake(
        "shift-too-small",
        "A row whose scores lie far apart fails, as when its top score is still so large after the shift "
        "that its exponential overflows.",
        "Which shift leaves no score above 0?",
        lambda t: t["extreme"] == "within rows" and _row_lost(t),
    ),
    Mistake(
        "max-returns-pair",
        "max along an axis returns a pair: the largest values and their positions.",
        "Take .values from the pair, or use amax.",
        raises(r"return_types\.max|not max\b"),
    ),
    Mistake(
        "lost-axis",
        "A sum or maximum along the rows is flat, and a flat vector broadcasts against columns, not rows.",
        "Print the shape of each sum and maximum, and look up keepdim.",
        raises("must match the size of tensor"),
    ),
)

ONE_NUMBER = Mistake(
    "one-number",
    "The result is one number for the whole batch, but each example needs a value of its own.",
    "Work within each row only. The caller combines the examples.",
    lambda t: isinstance(t.value, float) or (t.value.numel() == 1 < _shape(t)[0]),
)
WRONG_AXIS = Mistake(
    "wrong-axis",
    "There are as many values as classes, as when the reduction runs down the examples and not across the "
    "classes.",
    "The axis that you name in dim= is the one that disappears.",
    lambda t: t.value.shape == (_shape(t)[1],) != t.expected.shape,
)
EVERY_CLASS = Mistake(
    "every-class",
    "The result still has an entry for every class, where each example should have one number.",
    "Which step of the formula turns a row into a single number?",
    has_shape(lambda t: tuple(_shape(t))),
)
KEPT_AXIS = Mistake(
    "kept-axis",
    "The result is a column, which would broadcast to n by n against a flat vector.",
    "Drop the axis of length 1 before you return.",
    has_shape(lambda t: (_shape(t)[0], 1)),
)
LABELS_AS_ROWS = Mistake(
    "labels-as-rows",
    "An index is beyond the last row, as when labels are used as row numbers. Rows are examples, and a label "
    "names a column.",
    "Index with two sequences: the row numbers first, then the labels.",
    raises("out of bounds for dimension 0"),
)
OTHER_BASE = Mistake(
    "other-base",
    "The logarithm is to base 2 or 10, where the natural logarithm is meant.",
    "Use log, which in torch is the natural one.",
    lambda t: any(close(t.value.flatten() * math.log(base), t.expected) for base in (2, 10)),
)
