"""Mean against sum, the learning rate that goes with each, and the Huber loss."""

from typing import Any

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Mistake,
    Trial,
    close,
    compare,
    gives,
    has_shape,
    raises,
)


def _stacked(answer: Function, case: Case) -> Any:
    """Two scalar tensors as one tensor, whose gradient can then be checked."""
    pair = answer(*case.args)
    is_pair = isinstance(pair, tuple | list) and len(pair) == 2
    if is_pair and all(isinstance(each, torch.Tensor) and each.numel() == 1 for each in pair):
        return torch.stack([each.reshape(()) for each in pair])
    return pair


def _expect_two_losses(trial: Trial) -> None:
    pair = trial.value
    if isinstance(pair, torch.Tensor) and pair.shape == (2,):
        pair = pair.tolist()
    compare(pair, trial.expected, ["the mean", "the sum"])


def _every_pair(trial: Trial) -> torch.Tensor:
    squares = torch.cdist(trial["y_hat"], trial["y"].reshape(-1, 1)) ** 2
    return torch.stack([squares.mean(), squares.sum()])


mean_and_sum_loss = Exercise(
    name="mean_and_sum_loss",
    cases=lambda d: [
        Case(dict(zip(("y_hat", "y"), d.small(2, 3, 1), strict=True))),
        Case({"y_hat": d.small(4, 1), "y": d.normal(4)}),
        Case({"y_hat": d.normal(7, 1, sd=100), "y": d.normal(7)}),
        Case({"y_hat": d.normal(1, 1), "y": d.normal(1, 1)}),
    ],
    probe=_stacked,
    expect=_expect_two_losses,
    differentiable=["y_hat"],
    mistakes=[
        Mistake(
            "class-called-on-data",
            "nn.MSELoss is a class: calling it makes a loss function, and that function takes the data.",
            "Two calls are needed: one with the options, then one with the tensors.",
            lambda t: (
                raises("Boolean value of Tensor")(t)
                and "Loss(" in t.seen.line
                or "MSELoss" in t.value[0].description
            ),
        ),
        Mistake(
            "mean-and-sum-swapped",
            "The mean and the sum have changed places: nn.MSELoss takes the mean unless told otherwise.",
            "The mean comes first.",
            lambda t: len(t["y"]) > 1 and close([t.value[1], t.value[0]], t.expected.tolist()),
        ),
        Mistake(
            "default-is-mean",
            "The second value is the mean, not the sum. nn.MSELoss takes the mean unless told otherwise.",
            "Look up the option of nn.MSELoss that chooses between the two.",
            lambda t: close(t.value[1], t.expected[0]) and not close(t.value[0], t.expected[1]),
        ),
        Mistake(
            "half",
            "Both values are halved, but nn.MSELoss has no factor of one half.",
            "Leave the half out here; the learning rate will compensate.",
            gives(lambda t: t.expected / 2),
        ),
        Mistake(
            "broadcast",
            "The predictions and the labels differ in shape and broadcast: every prediction met every label.",
            "nn.MSELoss only warns of this. Give y the shape of y_hat first.",
            lambda t: t["y"].ndim == 1 and any(map(close, t.value, _every_pair(t))),
        ),
    ],
    hints=[
        "Make two loss objects, with different values of the option `reduction`, and call each.",
        "Try your function with y of shape (3,). If torch warns about sizes, the result is wrong.",
    ],
)


def _off_by(trial: Trial, *factors: float) -> bool:
    return any(close(trial.value, factor * trial.expected, atol=0) for factor in factors)


def _off_by_size(trial: Trial, *powers: int) -> bool:
    """By one of these powers of the batch size, whatever has become of the half."""
    size = trial["batch_size"]
    return size > 1 and _off_by(trial, *(k * size**power for k in (1, 2, 4) for power in powers))


matching_lr = Exercise(
    name="matching_lr",
    cases=lambda d: [
        Case({"scratch_lr": d.number(0.02, 0.9), "batch_size": size, "reduction": reduction})
        for size in (10, d.integer(11, 300), 1)
        for reduction in ("mean", "sum")
    ],
    atol=0,
    mistakes=[
        Mistake(
            "forgets-the-half",
            "The scratch loss has a factor of one half and nn.MSELoss has none, so their gradients differ.",
            "Differentiate e²/2 and e². Which is steeper, and by how much?",
            lambda t: _off_by(t, 2),
        ),
        Mistake(
            "wrong-direction",
            "The rate is scaled the wrong way: a steeper loss needs a smaller rate for the same step.",
            "Learning rate times gradient must come out the same in both versions.",
            lambda t: _off_by(t, 4) or _off_by_size(t, 2),
        ),
        Mistake(
            "batch-size-misplaced",
            "The batch size is missing from a rate, or in the wrong place: a mean has divided by it already, "
            "and a sum has not.",
            "Write one step under each reduction, and see in which of them the batch size appears.",
            lambda t: _off_by_size(t, 1, -1),
        ),
    ],
    hints=[
        "Let g be the sum over the batch of error times the error's gradient. Write each step with g.",
        "Set the scratch step equal to the concise step, cancel g, and solve. Do it once per reduction.",
    ],
)


def _huber_case(draw: Draw, errors: torch.Tensor, delta: float, flat: bool = False) -> Case:
    y = draw.small(len(errors), 1)
    return Case({"y_hat": y + errors[:, None], "y": y.flatten() if flat else y, "delta": delta})


def _huber_cases(draw: Draw) -> list[Case]:
    delta = draw.number(0.3, 0.7)
    return [
        _huber_case(draw, torch.tensor([1.0, draw.integer(5, 9), -draw.integer(5, 9)]), 3.0),
        _huber_case(draw, delta * torch.tensor([-4, -1.1, -0.9, 0, 0.3, 0.9, 1.1, 4]), delta, flat=True),
        _huber_case(draw, torch.tensor([-2.0, -1.5, 2.0, 2.5]), 2.0),
        _huber_case(draw, draw.normal(1, sd=1000), 1.5),  # At 1, a slope of 1 would be a slope of delta.
    ]


def _errors(trial: Trial) -> torch.Tensor:
    return trial["y_hat"] - trial["y"].reshape(-1, 1)


def _wrong_only(trial: Trial, region: torch.Tensor) -> bool:
    wrong = ~torch.isclose(trial.value.float(), trial.expected, rtol=1e-4, atol=1e-5)
    return bool(trial.value.shape == region.shape and wrong.any() and not wrong[~region].any())


def _sign_kept(trial: Trial) -> bool:
    """The error with its sign, either way round, decides on the piece, or goes into the straight one."""
    delta, size = trial["delta"], _errors(trial).abs()
    return any(
        close(trial.value, (delta * straight - delta**2 / 2).where(deciding > delta, size.square() / 2))
        for signed in (_errors(trial), -_errors(trial))
        for deciding, straight in ((signed, size), (size, signed), (signed, signed))
    )


def _straight_part_wrong(trial: Trial) -> bool:
    beyond = _errors(trial).abs() > trial["delta"]
    if beyond.all():  # No small error shows that the rest is right, so the slope must be a likely one.
        factors = (0, 0.5, 1, 2, 1 / trial["delta"])
        return any(close(trial.value, factor * trial.expected, atol=2.5) for factor in factors)
    return _wrong_only(trial, _errors(trial).abs() >= trial["delta"])


def _straight_part_is(trial: Trial, slope: float) -> bool:
    """Whether the loss is right up to delta, and beyond it a line of this slope with a likely constant."""
    size, delta = _errors(trial).abs(), trial["delta"]
    return any(
        close(trial.value, (slope * size - constant).where(beyond, trial.expected), rtol=1e-5)
        for constant in (
            0,
            0.5,
            delta / 2,
            delta,
            delta**2 / 2,
            delta**2,
            -(delta**2) / 2,
            delta - delta**2 / 2,
        )
        for beyond in (size > delta, size >= delta)
    )


def _curved_part_doubled(trial: Trial) -> bool:
    size, delta = _errors(trial).abs(), trial["delta"]
    return any(close(trial.value, trial.expected * (1 + small)) for small in (size < delta, size <= delta))


def _curved_part_wrong(trial: Trial) -> bool:
    """Wrong for the small errors alone, or with the two pieces exchanged."""
    size, delta = _errors(trial).abs(), trial["delta"]
    exchanged = size.square() / 2 + delta * size - delta**2 / 2 - trial.expected
    return _wrong_only(trial, size <= delta) or close(trial.value, exchanged)


huber_loss = Exercise(
    name="huber_loss",
    core=False,
    cases=_huber_cases,
    differentiable=["y_hat"],
    ready_made=["HuberLoss", "smooth_l1_loss", "SmoothL1Loss", "huber"],
    mistakes=[
        Mistake(
            "if-on-tensor",
            "Python's if makes one decision for the whole tensor, and each example needs its own.",
            "torch.where chooses entry by entry.",
            lambda t: raises("Boolean value of Tensor")(t) and "if " in t.seen.line,
        ),
        Mistake(
            "broadcast",
            "A column and a flat vector broadcast to an n by n table, as when the predictions and the labels "
            "differ in shape.",
            "Print the shapes. y, and all that you compute from it, must have the shape of y_hat.",
            has_shape(lambda t: (len(t["y"]),) * 2),
            apart=True,
        ),
        Mistake(
            "reduced",
            "The result is one number, where one loss per example is asked for.",
            "Return every example's loss. A mean or a sum is left to the caller.",
            has_shape(lambda t: ()),
        ),
        Mistake(
            "signed-error",
            "Errors of one sign are handled wrongly: the Huber loss depends only on the size of the error.",
            "Check two places: the comparison with delta, and the straight part. Does each use the absolute "
            "value?",
            _sign_kept,
        ),
        Mistake(
            "books-version",
            "The whole loss is divided by delta, as in the book's version and in SmoothL1Loss.",
            "Use this notebook's formula, whose outer slope is delta.",
            gives(lambda t: t.expected / t["delta"]),
        ),
        Mistake(
            "slope-of-one",
            "Beyond delta the loss rises with slope 1: the size of the error lacks the factor delta.",
            "The pieces meet at delta. Put an error of delta into both, and compare their values and slopes.",
            lambda t: _straight_part_is(t, slope=1),
        ),
        Mistake(
            "pieces-do-not-meet",
            "Beyond delta the slope is right, but not the constant term, so the loss jumps at delta.",
            "The pieces meet at delta. Put an error of delta into both, and compare their values and slopes.",
            lambda t: _straight_part_is(t, slope=t["delta"]),
        ),
        Mistake(
            "capped",
            "Beyond delta the loss stays flat, as when the error is clamped, so large errors give no "
            "gradient.",
            "Beyond delta the loss must go on rising, along a straight line.",
            gives(lambda t: t.expected.clamp(max=t["delta"] ** 2 / 2)),
        ),
        Mistake(
            "always-curved",
            "The parabola is used for the large errors too.",
            "Choose the piece for each example by comparing the size of its error with delta. The larger of "
            "the two pieces is always the parabola.",
            gives(lambda t: _errors(t).square() / 2),
            symptom=True,
        ),
        Mistake(
            "pieces-added",
            "Beyond delta both pieces are added, where the line should replace the parabola.",
            "Choose the piece for each example by comparing the size of its error with delta.",
            gives(lambda t: t.expected + _errors(t).square() / 2 * (_errors(t).abs() > t["delta"])),
        ),
        Mistake(
            "regrouped",
            "The losses no longer stand beside their examples, as when they are grouped by piece.",
            "torch.where chooses entry by entry.",
            lambda t: (
                close(t.value.flatten().sort().values, t.expected.flatten().sort().values)
                and not close(t.value.flatten(), t.expected.flatten())
            ),
        ),
        Mistake(
            "straight-part",
            "The loss is wrong for some errors of size delta or more, where a straight line should continue "
            "the parabola.",
            "Check which errors get the straight piece. Then put an error of delta into both pieces, and "
            "compare their values and slopes.",
            _straight_part_wrong,
        ),
        Mistake(
            "curved-part-doubled",
            "For errors below delta the loss is the squared error without its half.",
            "The pieces meet at delta. Put an error of delta into both, and compare their values and slopes.",
            _curved_part_doubled,
        ),
        Mistake(
            "always-straight",
            "The straight line is used for the small errors too.",
            "Choose the piece for each example by comparing the size of its error with delta. The smaller "
            "of the two pieces is always the line.",
            gives(lambda t: t["delta"] * _errors(t).abs() - t["delta"] ** 2 / 2),
            symptom=True,
        ),
        Mistake(
            "curved-part",
            "For errors up to delta the loss should be half the squared error, and for some it is not.",
            "Check the half, and which piece goes with which side of the comparison.",
            _curved_part_wrong,
            symptom=True,
        ),
    ],
    hints=[
        "Start from the absolute errors, after giving y the shape of y_hat.",
        "Compute both pieces for every example, then pick with torch.where(condition, if_true, if_false).",
    ],
)
