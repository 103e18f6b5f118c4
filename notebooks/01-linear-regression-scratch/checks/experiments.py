"""Measuring what the learning rate, the batch size and the noise do."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Trial,
    Wrong,
    close,
    compare,
    gives_fault,
    need_sequence,
    require,
)

from . import ready_made
from .problems import problem


def _starts_near_zero(t: Trial) -> bool:
    """For a last rate of 0, whose loss is that of the start, whatever is wrong with the steps."""
    with suppress(TypeError, ValueError, RuntimeError, LookupError):  # The result may be anything.
        (first, start), (wanted_first, wanted_start) = map(float, t.value), t.expected
        # Weights of about 0.01 move the residuals by little.
        is_near = 1e-6 < abs(start**0.5 - wanted_start**0.5) < 0.05
        is_near &= 0.5 < first / wanted_first < 2
        is_scaled = close(first, wanted_first * start / wanted_start, rtol=1e-5)
        is_shifted = close(first, wanted_first + start - wanted_start, rtol=1e-5)
        return is_near and not (is_scaled or is_shifted or start == round(start, 6))
    return False


def _with_rates(t: Trial) -> bool:
    if isinstance(t.value, list):
        return close(t.value, [list(pair) for pair in zip(t["rates"], t.expected, strict=True)])
    return isinstance(t.value, dict) or "dict" in t.value.description


def _expect_losses(t: Trial) -> None:
    try:
        compare(t.value, t.expected, "the list of losses", rtol=2e-4, atol=0)
    except Wrong as wrong:
        require(t["rates"][-1] or not _starts_near_zero(t), wrong.evidence, "random-start")
        raise


learning_rate_sweep = Exercise(
    name="learning_rate_sweep",
    returns="the list of losses",
    cases=lambda d: [
        Case({"X": X, "y": scale * y, "rates": rates, "num_steps": steps})
        # Small labels make a start near zero differ from a start at zero. The rate above 1.5 diverges.
        for rows, columns, scale, rates, steps in [
            (4, 2, 1, [d.number(0.15, 0.2), 0.0], 3),
            (13, 3, 0.1, [d.number(1.5, 2), d.number(0.05, 0.1)], 2),
        ]
        for X, y in [problem(d, rows, columns)]
    ],
    expect=_expect_losses,
    core=False,
    trains=True,
    mistakes=[
        Mistake(
            "carried-over",
            "Each rate continues from where the one before it stopped, so the comparison is not fair.",
            "Make new parameters for every rate.",
            gives_fault("carried-over"),
        ),
        Mistake(
            "too-early",
            "The loss lacks the last step: it is taken before that update or earlier in the run, or the run "
            "is too short.",
            "Each run takes num_steps steps, and is measured after the last of them.",
            gives_fault("too-early"),
        ),
        Mistake(
            "whole-history",
            "Each rate gives its whole history of losses, where only the final one is asked for.",
            "Keep one number from each run.",
            lambda t: close([history[-1] for history in t.value], t.expected),
        ),
        Mistake(
            "step-size",
            "The steps are n times too short, as when the gradient is divided by n twice.",
            "With one batch that holds all the data, train_linreg takes exactly one right step per epoch.",
            gives_fault("step-size"),
        ),
        Mistake(
            "never-divided",
            "The steps are n times too long, as when the gradient of the summed loss is never divided by n.",
            "With one batch that holds all the data, train_linreg takes exactly one right step per epoch.",
            gives_fault("never-divided"),
        ),
        Mistake(
            "no-half",
            "The loss has lost its half, which doubles every step and every reported loss.",
            "Use squared_loss.",
            gives_fault("no-half"),
        ),
        Mistake(
            "history-averaged",
            "Each rate gives the mean of its losses along the way, where the final one is asked for.",
            "Keep one number from each run.",
            gives_fault("history-averaged"),
        ),
        Mistake(
            "one-rate",
            "Every entry is the loss of one and the same learning rate.",
            "Which variable changes from round to round?",
            lambda t: any(close(t.value, [loss] * len(t["rates"])) for loss in t.expected),
        ),
        Mistake(
            "bias-frozen",
            "The losses are those of a model whose bias stays at zero, as when it is missing or never "
            "updated.",
            "Each step moves the weights and the bias.",
            gives_fault("bias-frozen"),
        ),
        Mistake(
            "not-a-list",
            "The losses come in a dictionary or in pairs with their rates, where a plain list is asked for.",
            "Return the losses alone, in the order of the rates.",
            _with_rates,
        ),
        Mistake(
            "random-start",
            "The runs start near zero but not at zero: even the rate 0, which moves nothing, gives another "
            "loss.",
            "Does every run start from exact zeros? init_linreg gives small random weights.",
        ),
    ],
    hints=[
        "Loop over the rates. Each needs a w and a b of its own, all zero and tracked by autograd.",
        "If the batch size is the number of examples, one epoch of train_linreg is one step on all the data.",
    ],
)


def _scatter_case(d: Draw, rows: int, columns: int, batch_size: int) -> Case:
    X, y = problem(d, rows, columns)
    y[0] += 30  # One outlier makes the batches' distances unequal, so that the kinds of average differ.
    start = {"w": d.uniform(-1, 0, columns, 1), "b": d.uniform(-1, 0, 1)}
    about = Message.of(
        "X of shape {X} and batch_size = {batch_size}", X=tuple(X.shape), batch_size=batch_size
    )
    means = torch.arange(1, columns + 1)  # Unequal, so that pooling the weights' gradients shows.
    return Case({"X": means + X / 4, "y": y, **start, "batch_size": batch_size}, about)


def _probe_twice(answer: Callable[..., Any], case: Case) -> Any:
    return [answer(*case.args), answer(*case.args)]


def _scatter_is(result: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: close(t.value, [result(t)] * 2)


def _of_gradients(*results: Callable[[Tensor], Tensor]) -> Callable[[Trial], bool]:
    """A mistake known by what it makes of the batches' gradients, one in each row."""
    return lambda t: any(close(t.value, [result(t.fault("gradients"))] * 2) for result in results)


def _typical(rows: Tensor) -> Tensor:
    return rows.norm() / len(rows) ** 0.5


def _expect_scatter(t: Trial) -> None:
    for value in need_sequence(t.value, 2):
        compare(value, t.expected[0], "the scatter", rtol=2e-4)


gradient_scatter = Exercise(
    name="gradient_scatter",
    # In the first two, each count that the sum may wrongly be divided by gives a result of its own.
    cases=lambda d: [_scatter_case(d, 10, 3, 2), _scatter_case(d, 15, 2, 5), _scatter_case(d, 3, 1, 1)],
    probe=_probe_twice,
    expect=_expect_scatter,
    core=False,
    mistakes=[
        Mistake(
            "shuffled",
            "Two calls with the same arguments give different results, as when the rows are shuffled.",
            "Cut the rows in their stored order, and not with data_iter. Keep nothing from one call for the "
            "next.",
            lambda t: abs(float(t.value[0]) - float(t.value[1])) > 1e-6 * abs(float(t.value[1])),
        ),
        Mistake(
            "no-root",
            "The square root is missing, so the result is a square, like a variance.",
            "Finish with the root, so that the result has the units of the gradient.",
            _scatter_is(lambda t: t.expected[0] ** 2),
        ),
        Mistake(
            "mean-distance",
            "The distances are averaged as they are, where the root of their mean square is asked for.",
            "The order matters: square, then average over the batches, then take the root.",
            _scatter_is(lambda t: t.fault("misses").norm(dim=1).mean()),
        ),
        Mistake(
            "per-entry",
            "The squares are averaged over the weights too, but a squared distance is their sum.",
            "Sum within a gradient, and average only across batches.",
            _scatter_is(lambda t: t.expected[0] / len(t["w"]) ** 0.5),
        ),
        Mistake(
            "lengths-subtracted",
            "The lengths of the gradients are subtracted, which is not the distance between them.",
            "Subtract the vectors first, and then take one norm.",
            _of_gradients(lambda rows: _typical(rows.norm(dim=1) - rows.mean(0).norm())),
        ),
        Mistake(
            "other-centre",
            "The batches' gradients are not compared with the gradient on all the data.",
            "From each batch's gradient, subtract the gradient on all the data.",
            _of_gradients(
                _typical, lambda rows: _typical(rows - rows[0]), lambda rows: _typical(rows - rows[-1])
            ),
        ),
        Mistake(
            "entries-pooled",
            "One deviation is taken over all the entries, which mixes the gradients of different weights.",
            "Sum within a gradient, and average only across batches.",
            _of_gradients(torch.std, lambda rows: rows.std(correction=0)),
        ),
        Mistake(
            "root-too-early",
            "The root is taken before the division by the number of batches.",
            "The order matters: square, then average over the batches, then take the root.",
            _of_gradients(lambda rows: (rows - rows.mean(0)).norm() / len(rows)),
        ),
        Mistake(
            "every-kth-row",
            "Each batch takes every K-th row, where it should be a run of neighbouring rows.",
            "Write down where each batch should start and end. batch_size is the number of rows in one.",
            _scatter_is(lambda t: t.fault("every-kth-row")),
        ),
        Mistake(
            "bias-included",
            "The distance includes the gradient for the bias, and only that for w is asked for.",
            "linreg_gradient returns a pair. Keep its first part.",
            _scatter_is(lambda t: t.fault("bias-included")),
        ),
        Mistake(
            "other-count",
            "The sum is divided by the batch size or the number of examples, not by the number of batches.",
            "How many terms does the sum have?",
            lambda t: any(
                close(t.value, [t.fault("misses").norm() / count**0.5] * 2)
                for count in (t["batch_size"], len(t["X"]))
            ),
        ),
        Mistake(
            "one-batch-fewer",
            "The sum is divided by K - 1, as var and std do, but the formula divides by K.",
            "Take the plain mean of the squared distances.",
            _scatter_is(lambda t: (misses := t.fault("misses")).norm() / (len(misses) - 1) ** 0.5),
        ),
        Mistake(
            "summed",
            "The squared distances are summed over the batches, so more batches look like more scatter.",
            "Divide by the number of batches before you take the root.",
            _scatter_is(lambda t: t.fault("misses").norm()),
        ),
    ],
    hints=[
        "linreg_gradient works on any rows: call it once on all the data, and once on each batch.",
        "X.split(batch_size) cuts a tensor into consecutive pieces. Collect one squared distance per piece.",
    ],
)


def _noise_case(d: Draw, rows: int, columns: int, tilt: float, shift: float, sigma: float) -> Case:
    # The tilt or the shift decides which parameter is furthest off, and in which direction.
    # The second weight has the largest error of the other sign, which no other slip picks out.
    X, _ = problem(d, rows, columns)
    noise = d.uniform(-0.3, 0.3, rows, 1) + tilt * (X[:, :1] - 0.6 * X[:, 1:2]) + shift
    w = d.small(columns, 1)
    w[0] = -tilt  # A large error changes its sign, so a difference of sizes is not the size of the error.
    return Case({"X": X, "w": w, "b": d.small(1), "noise": noise, "sigma": sigma})


def _expect_noisy_fit(t: Trial) -> None:
    loss, error = need_sequence(t.value, 2)
    compare(loss, t.expected[0], "the loss", rtol=2e-3)
    compare(error, t.expected[1], "the largest error", rtol=2e-3)


def _error_is(result: Callable[[Tensor], Tensor]) -> Callable[[Trial], bool]:
    return lambda t: (
        not close(t.value[1], t.expected[1]) and close(t.value[1], result(t.fault("errors")), atol=1e-4)
    )


def _truth(t: Trial) -> Tensor:
    return torch.cat([t["w"].flatten(), t["b"]])


def _is_largest_residual(t: Trial) -> bool:
    errors = t.fault("errors")
    misses = ready_made.predict(t["X"], errors[:-1, None], errors[-1:])
    return any(close(t.value[1], (misses - part).abs().max()) for part in (0, t["sigma"] * t["noise"]))


_OTHER_SUMMARIES = (
    torch.norm,
    lambda errors: errors.abs().mean(),
    lambda errors: errors.abs().sum(),
    lambda errors: errors[:-1].abs().max() + errors[-1].abs(),
)

fit_under_noise = Exercise(
    name="fit_under_noise",
    returns=("the loss", "the largest error"),
    cases=lambda d: [
        _noise_case(d, 12, 2, -1.5, 0.5, d.number(2, 3)),
        _noise_case(d, 20, 3, -0.7, -1.5, d.number(0.4, 0.6)),
        _noise_case(d, 20, 2, 0.7, 1.5, d.number(1.4, 1.6)),
    ],
    expect=_expect_noisy_fit,
    core=False,
    mistakes=[
        Mistake(
            "variance-for-deviation",
            "The noise is scaled by the square or the root of sigma, as if that were a variance.",
            "sigma is the standard deviation, in the same units as the labels.",
            lambda t: any(close(t.value[0], t.expected[0] * t["sigma"] ** power) for power in (2, -1)),
        ),
        Mistake(
            "loss-of-truth",
            "The loss is that of the true parameters, not of the fitted ones.",
            "Predict with what least_squares returned.",
            lambda t: (
                close(t.value[0], t["sigma"] ** 2 * t["noise"].square().mean() / 2)
                and not close(t.value[1], 0.0, atol=1e-4)  # Else the fit itself may be the truth.
            ),
        ),
        Mistake(
            "no-half",
            "The loss is the mean squared error without the half.",
            "Use squared_loss, so that the figure can be compared with those from training.",
            lambda t: close(t.value[0], 2 * t.expected[0]),
        ),
        Mistake(
            "summed-loss",
            "The loss is the sum over the examples, where their mean is asked for.",
            "A mean divides the sum by the number of examples.",
            lambda t: close(t.value[0], len(t["X"]) * t.expected[0]),
        ),
        Mistake(
            "bias-ignored",
            "The error of the bias does not reach the result, as when it is left out or keeps its sign.",
            "Take the largest absolute error over all d + 1 parameters.",
            _error_is(lambda errors: errors[:-1].abs().max()),
            apart=True,
        ),
        Mistake(
            "signed-error",
            "The maximum is taken of errors that keep their signs, so a large error in one direction is not "
            "noticed.",
            "Take absolute values before the maximum.",
            lambda t: _error_is(torch.max)(t) or _error_is(lambda errors: -errors.min())(t),
            apart=True,
        ),
        Mistake(
            "no-error",
            "The largest error is 0, as when the parameters are compared with themselves, or the labels that "
            "are fitted have no noise.",
            "Fit the noisy labels, and keep the fitted parameters apart from the true ones.",
            _error_is(lambda errors: 0 * errors[0]),
            symptom=True,
        ),
        Mistake(
            "largest-residual",
            "This is the largest error of a prediction, not of a parameter.",
            "The loss compares predictions with the noisy labels; the error compares w and b with the truth.",
            _is_largest_residual,
        ),
        Mistake(
            "largest-parameter",
            "This is the size of the largest fitted parameter, not its distance from the true one.",
            "The loss compares predictions with the noisy labels; the error compares w and b with the truth.",
            lambda t: close(t.value[1], (t.fault("errors") + _truth(t)).abs().max()),
        ),
        Mistake(
            "relative-error",
            "The errors are divided by the true parameters, where the absolute error is asked for.",
            "One parameter decides: the one that is furthest from its true value.",
            lambda t: close(t.value[1], (t.fault("errors") / _truth(t)).abs().max()),
        ),
        Mistake(
            "errors-combined",
            "The parameters' errors are added or averaged, or their norm is taken, "
            "where the largest is asked for.",
            "One parameter decides: the one that is furthest from its true value.",
            lambda t: any(_error_is(each)(t) for each in _OTHER_SUMMARIES),
            apart=True,
        ),
        Mistake(
            "loss-on-clean-labels",
            "The loss compares the fit with the labels without noise, not with the noisy ones.",
            "Measure the loss on the labels that were fitted.",
            lambda t: close(t.value[0], t["sigma"] ** 2 * t["noise"].square().mean() / 2 - t.expected[0]),
        ),
    ],
    hints=[
        "Three steps: make the noisy labels, fit them with least_squares, and measure the fit.",
        "The loss compares predictions with the noisy labels; the error compares w and b with the truth.",
    ],
)
