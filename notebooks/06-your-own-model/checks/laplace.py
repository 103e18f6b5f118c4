"""From Laplace noise to the absolute loss, and to the constant that it aims at."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Modelled,
    Trial,
    close,
    compare,
    gives,
    has_shape,
    need_number,
    require,
)
from grader.checks.derivation import evaluate_steps, steps_in_order

laplace_likelihood_steps = Exercise(
    name="laplace_likelihood_steps",
    cases=lambda d: [
        Case({"a": d.number(*a), "s": d.number(*s), "n": d.integer(11, 15), "A": d.number(31.1, 32.9)})
        for a, s in [((2.1, 2.4), (1.5, 1.8)), ((0.3, 0.45), (0.6, 0.8))]
    ],
    probe=evaluate_steps(positive=["a", "s", "n", "A"]),
    expect=steps_in_order(
        "minus the log of one density", "the negative log-likelihood of all n", "the best scale"
    ),
    stands_in=False,
    mistakes=[
        Modelled(
            "density-itself",
            "Step 1 is the density itself.",
            "This time the first step is already minus its logarithm.",
        ),
        Modelled(
            "constant-left-out",
            "The term from the factor in front of the exponential is missing.",
            "It does not depend on the weights, but it does depend on s, and step 3 needs it.",
        ),
        Modelled(
            "two-lost",
            "The logarithm has lost the 2 of the density's denominator.",
            "The step asks for every term, constants included.",
        ),
        Modelled(
            "constant-not-n-times",
            "The logarithm of the normalising factor should appear n times, once for each example.",
            "Write step 1 for two examples, and add.",
        ),
        Modelled(
            "sum-n-times",
            "A is counted n times, but it is a sum over the examples already.",
            "Write step 1 for two examples, and add. Which part of the result is A?",
        ),
        Modelled(
            "root-as-for-normal",
            "The square root belongs to the normal distribution, where the scale is squared.",
            "Differentiate your step 2 with respect to s, and set the result to zero.",
        ),
        Modelled(
            "log-likelihood",
            "A step is the logarithm itself, where minus the logarithm is asked for.",
            "Change the sign of every term.",
        ),
        Modelled(
            "constant-sign",
            "The logarithm of the normalising factor has the wrong sign.",
            "The factor divides the density. What is minus the logarithm of a reciprocal?",
        ),
        Modelled(
            "residual-sign",
            "The residual's term has the wrong sign: it makes large errors look better.",
            "Minus the logarithm must grow with the size of the residual.",
        ),
        Modelled(
            "squared-as-for-normal",
            "The residual is squared, as in the normal density.",
            "Start from the Laplace density above.",
        ),
        Modelled(
            "mean-for-sum",
            "Step 2 is the mean over the examples, and not their sum.",
            "Write step 1 for two examples, and add.",
        ),
        Modelled(
            "n-in-logarithm",
            "n stands inside the logarithm, but it should multiply it.",
            "Write step 1 for two examples, and add.",
        ),
        Modelled(
            "upside-down",
            "The best scale is upside down: larger errors would give a smaller scale.",
            "Differentiate your step 2 with respect to s, and set the result to zero.",
        ),
        Modelled(
            "not-solved",
            "Step 3 is the derivative of step 2, and not the s at which it is zero.",
            "Set it to zero, and solve for s.",
        ),
        Modelled(
            "lowest-value",
            "Step 3 is the lowest value of step 2, and not the s that gives it.",
            "Differentiate your step 2 with respect to s, and set the result to zero.",
        ),
    ],
    hints=[
        "The logarithm of a product is a sum, and the logarithm undoes the exponential.",
        "Step 2 is step 1, added up over the n examples. A collects their values of a.",
        "For step 3, set the derivative of step 2 with respect to s to zero.",
    ],
)


def _residuals(t: Trial) -> Tensor:
    return t["y_hat"] - t["y"].reshape(-1, 1)


def _loss_cases(d: Draw) -> list[Case]:
    numbers = d.small(3).abs().sort().values
    return [
        Case({"y_hat": numbers[:, None], "y": torch.tensor([[9.5], [0.5], [-1.5]])}),
        Case({"y_hat": d.normal(5, 1, sd=3), "y": d.normal(5)}),
        Case({"y_hat": d.normal(40, 1, sd=30), "y": d.normal(40, 1)}),
        Case({"y_hat": numbers[:, None], "y": numbers[[1, 1, 1], None]}),
    ]


def _with_free_corner(answer: Function, case: Case) -> Any:
    """At a residual of 0 no one slope is right. Times 0, all the finite ones agree, and nan stays nan."""
    has_slope = case["y_hat"] != case["y"].reshape(-1, 1)
    case["y_hat"].register_hook(lambda gradient: gradient * has_slope)
    return answer(*case.args)


def _expect_losses(t: Trial) -> None:
    compare(t.value, t.expected)
    gradient, is_exact = t.seen.gradients.get("y_hat"), _residuals(t) == 0
    if isinstance(gradient, Tensor) and gradient.shape == is_exact.shape:
        evidence = "The gradient is not finite where a prediction equals its label."
        require(gradient[is_exact].isfinite().all(), evidence, "no-slope-at-zero")


def _is_smoothed(t: Trial) -> bool:
    least = t.value[t.expected == 0].max() if (t.expected == 0).any() else (t.value - t.expected).mean()
    forms = (t.expected.hypot(least), t.expected + least, t.expected.clamp(min=least))
    return 0 < least < 0.2 and any(close(t.value, form, 1e-5) for form in forms)


absolute_loss = Exercise(
    name="absolute_loss",
    cases=_loss_cases,
    probe=_with_free_corner,
    expect=_expect_losses,
    differentiable=["y_hat"],
    ready_made=["l1_loss", "L1Loss"],
    stand_in=lambda y_hat, y: functional.l1_loss(y_hat, y.view_as(y_hat), reduction="none"),
    mistakes=[
        Mistake(
            "broadcast",
            "A column and a flat vector or a row broadcast: every prediction met every label.",
            "What shape must y have before you subtract?",
            has_shape(lambda t: (len(t["y"]), len(t["y"]))),
            apart=True,
        ),
        Mistake(
            "reduced",
            "The losses of the examples were combined into one number.",
            "Return one loss for each example: no sum and no mean.",
            lambda t: close(t.value, t.expected.mean()) or close(t.value, t.expected.sum()),
        ),
        Mistake(
            "signed",
            "These are the residuals with their signs, so errors in opposite directions would cancel.",
            "The loss is the size of a residual.",
            gives(_residuals, lambda t: -_residuals(t)),
        ),
        Mistake(
            "halved",
            "The loss is half as large as it should be.",
            "The half of the squared loss cancels a 2 from differentiating. Here no 2 appears.",
            gives(lambda t: t.expected / 2),
        ),
        Mistake(
            "squared",
            "These are the squares of the residuals, as for normal noise.",
            "The loss is the size of a residual.",
            lambda t: close(t.value, t.expected**2) or close(t.value, t.expected**2 / 2),
        ),
        Mistake(
            "no-slope-at-zero",
            "An operation in your formula has no slope where the residual is 0, so one exact prediction "
            "would turn the weights into nan.",
            "Do you take a root of the residual's square, or divide by its size? Neither has a slope at 0.",
        ),
        Mistake(
            "sizes-subtracted",
            "The sizes of the prediction and the label are subtracted, which is not the size of their "
            "difference.",
            "Subtract first.",
            lambda t: any(
                close(t.value, way(t["y_hat"].abs() - t["y"].abs().reshape(-1, 1)))
                for way in (torch.positive, torch.neg, torch.abs)
            ),
        ),
        Mistake(
            "shape-of-labels",
            "The result is flat like y, but it must have the shape of y_hat.",
            "Give y the shape of y_hat, and not the other way round.",
            lambda t: t["y"].ndim == 1 and close(t.value, t.expected.flatten()),
        ),
        Mistake(
            "smoothed",
            "A small constant is added or set as a floor, so an exact prediction does not have the loss 0.",
            "abs() needs no smoothing: autograd gives it the slope 0 at 0.",
            _is_smoothed,
        ),
        Mistake(
            "signs-returned",
            "These are the signs of the residuals, and not their sizes.",
            "The loss is the size of a residual.",
            gives(lambda t: _residuals(t).sign(), lambda t: -_residuals(t).sign()),
        ),
        Mistake(
            "huber",
            "This is the smooth Huber loss, which is quadratic near 0.",
            "The loss is the size of a residual.",
            gives(lambda t: (t.expected - 0.5).where(t.expected > 1, t.expected**2 / 2)),
        ),
    ],
    hints=["Give y the shape of y_hat first, as in chapter 01.", "A tensor has a method abs()."],
)


def _constant_cases(d: Draw) -> list[Case]:
    few = d.small(3).abs().sort().values
    few[2] += 50
    few[0] *= -1
    skewed = [Case({"y": d.normal(n, sd=1.5).exp() - 3}) for n in (8, 41)]
    return [Case({"y": few[[1, 2, 0]]}), *skewed, Case({"y": few[[2, 0, 0, 1, 0]] + 0.5})]


def _expect_lowest_sum(t: Trial) -> None:
    constant = need_number(t.value)
    yours, lowest = ((t["y"].double() - c).abs().sum().item() for c in (constant, t.expected))
    evidence = Message.of(
        "Your constant {constant:.5g} gives the sum {yours:.5g}, and the smallest possible is {lowest:.5g}.",
        constant=constant,
        yours=yours,
        lowest=lowest,
    )
    require(yours <= lowest * (1 + 1e-5), evidence)


def _is_position(t: Trial, power: int = 1) -> bool:
    """Whether it is the position of the label that is best for this power of the residuals."""
    place, sums = need_number(t.value), torch.cdist(t["y"][:, None], t["y"][:, None]).pow(power).sum(1)
    return place.is_integer() and place >= 0 and close(sums[int(place)], sums.min())


def _is_on_grid(t: Trial) -> bool:
    """Whether it is the best of some usual number of evenly spaced candidates."""
    counts = (10, 11, 20, 50, 100, 101, 200, 500, 1000, 1001, 2000, 5000, 10000, 10001)
    grids = (torch.linspace(t["y"].min(), t["y"].max(), count) for count in counts)
    return any(close(t.value, grid[(grid[:, None] - t["y"]).abs().sum(1).argmin()], 1e-5) for grid in grids)


best_constant = Exercise(
    name="best_constant",
    cases=_constant_cases,
    expect=_expect_lowest_sum,
    mistakes=[
        Mistake(
            "mean",
            "This is the mean, which is best for the squared loss.",
            "Under the absolute loss, does a far label pull harder than a near one?",
            gives(lambda t: t["y"].mean()),
        ),
        Mistake(
            "not-sorted",
            "This is the label that is stored in the middle, but the labels come in any order.",
            "What counts is how many labels are smaller than your constant, and how many are larger.",
            gives(lambda t: t["y"][len(t["y"]) // 2], lambda t: t["y"][(len(t["y"]) - 1) // 2]),
        ),
        Mistake(
            "middle-of-range",
            "This is halfway between the smallest and the largest label, so only those two count.",
            "Every label adds a term to the sum. What is the slope of each term?",
            gives(lambda t: (t["y"].min() + t["y"].max()) / 2),
        ),
        Mistake(
            "position-returned",
            "This is the position of the best label in y, and not that label.",
            "Use the position to look the label up.",
            _is_position,
        ),
        Mistake(
            "loss-returned",
            "This is the value of the smallest loss.",
            "Return the constant at which the loss is smallest.",
            lambda t: any(close(t.value, (t["y"] - t.expected).abs().sum() / n) for n in (1, len(t["y"]))),
        ),
        Mistake(
            "repeats-dropped",
            "Labels that are equal are counted only once.",
            "Every label adds a term to the sum, also one that repeats.",
            lambda t: (
                len(distinct := t["y"].unique()) < len(t["y"]) and close(t.value, distinct.quantile(0.5))
            ),
        ),
        Mistake(
            "commonest",
            "This is the smallest label, which is also what mode() gives when no label repeats.",
            "What counts is how many labels are smaller than your constant, and how many are larger.",
            gives(lambda t: t["y"].min()),
            symptom=True,
        ),
        Mistake(
            "nearest-to-mean",
            "This is the label nearest to the mean, which is best for the squared loss.",
            "Under the absolute loss, does a far label pull harder than a near one?",
            gives(lambda t: t["y"][(t["y"] - t["y"].mean()).abs().argmin()]),
        ),
        Mistake(
            "middle-position",
            "This is the number of the middle position, and not the label that stands there after sorting.",
            "Use the position to look the label up.",
            lambda t: any(close(t.value, place) for place in (len(t["y"]) // 2, len(t["y"]) / 2)),
        ),
        Mistake(
            "only-near",
            "The constant is only near the best one, as after a search in steps.",
            "No search is needed: one of the labels is always a best constant.",
            _is_on_grid,
        ),
        Mistake(
            "position-for-squares",
            "This is a position in y, and that of the label which is best for the squared loss.",
            "Add up the sizes of the residuals, and return the label itself.",
            lambda t: _is_position(t, power=2),
        ),
    ],
    hints=[
        "A label below c adds +1 to the slope of the sum. What does a label above c add?",
        "The slope is zero when equally many labels lie on each side. That value has a name in statistics.",
    ],
)
