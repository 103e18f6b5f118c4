"""Exercises that draw normal numbers: the synthetic data and the initial parameters."""

from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    need_sequence,
    need_tensor,
    require,
)
from grader.checks.thresholds import normal_limit, spread_limits

from . import ready_made

NOISE = 0.01
INITIAL_SPREAD = 0.01

# Below this many draws only shapes are judged. This many normal ones span less than _SPAN of their own
# standard deviations with a probability under 1e-9, while uniform ones span 3.46.
_MANY = 1000
_SPAN = 3.8
# Random comparisons in one check, at most.
_TESTS = 20


DRAWS_REPEATED = Mistake(
    "draws-repeated",
    "A few values are repeated many times, where each entry needs a normal draw of its own.",
    "Draw them all in one call, with the full shape.",
)


def _require_normal(draws: Tensor, sd: float, what: Message, *, spread: str, shape: str) -> None:
    """`draws` are normal with mean 0 and this deviation; `spread` and `shape` name the two mistakes."""
    mean, size = draws.mean().item(), draws.square().mean().sqrt().item()
    centred = abs(mean) <= normal_limit(sd / draws.numel() ** 0.5, _TESTS)
    low, high = spread_limits(sd, draws.numel(), _TESTS)
    found = Message.of(
        "Expected {what} to have mean 0 and standard deviation {expected:g}, not {mean:.2g} and {sd:.2g}.",
        what=what,
        expected=sd,
        mean=mean,
        sd=draws.std(),
    )
    least, most = draws.min().item(), draws.max().item()
    if 1 < len(set(draws.flatten()[:100].tolist())) < 20 and (count := len(draws.unique())) < 20:
        repeats = Message.of("There are only {count} different values in {what}.", count=count, what=what)
        require(False, repeats, "draws-repeated")
    flat = 0 < most - least < _SPAN * draws.std().item()
    no_tails = Message.of(
        "The values of {what} fill the range from {least:.2g} to {most:.2g}, with no tails.",
        what=what,
        least=least,
        most=most,
    )
    require(not flat, no_tails, shape)
    require(low <= size <= high, found, spread if abs(mean) <= size / 2 else "")
    require(centred, found)


def _noise_follows_w(t: Trial) -> bool:
    X, y = t.value
    spread = (y.reshape(-1, 1) - ready_made.predict(X, t["w"][:, None], t["b"])).std()
    return len(X) >= _MANY and bool(abs(spread / (NOISE * t["w"].norm()) - 1) < 0.1)


def _expect_data(t: Trial) -> None:
    rows, columns = t["num_examples"], len(t["w"])
    X, y = need_sequence(t.value, 2)
    shapes = [tuple(part.shape) if isinstance(part, Tensor) else () for part in (X, y)]
    found = Message.of(
        "X has shape {X} and y has shape {y}; expected {expected_X} and {expected_y}.",
        X=shapes[0],
        y=shapes[1],
        expected_X=(rows, columns),
        expected_y=(rows, 1),
    )
    require(columns == 1 or shapes != [(rows, 1), (rows, columns)], found, "swapped")
    require(rows == 1 or shapes[1] not in [(rows, rows), (rows**2, 1)], found, "broadcast")
    require(shapes != [(rows, columns), (rows,)], found, "flat-labels")
    y = y[:, None] if shapes[1] == (rows,) else y  # So that a second mistake can be seen.
    X = need_tensor(X, "X", (rows, columns), torch.float32).double()
    y = need_tensor(y, "y", (rows, 1), torch.float32).double()
    if rows < _MANY:
        return
    _require_normal(X, 1, Message.of("the features"), spread="feature-spread", shape="uniform-features")
    if columns > 1:
        # Given the first column, its product with an independent standard normal one is exactly normal.
        overlap = (X[:, 0] @ X[:, 1] / X[:, 0].norm()).item()
        require(
            abs(overlap) <= normal_limit(1, _TESTS), "The first two features are correlated.", "same-feature"
        )
    noise = y - ready_made.predict(X, t["w"].double()[:, None], t["b"])
    mean, sd = noise.mean().item(), noise.std().item()
    shifted = Message.of("The labels are off by {mean:.3g} on average.", mean=mean)
    require(not (abs(mean + t["b"]) < 0.1 and sd < 1.2), shifted, "no-bias")
    require(noise.abs().max() > 2e-5, "The labels lie exactly on the model's plane.", "no-noise")
    require(sd > 2e-5, Message.of("Every label is off by the same {mean:.2g}.", mean=mean), "shared-noise")
    require(abs(mean) < 0.1 or sd > 0.02, shifted, "other-bias")
    require(
        abs(mean) < 1 and sd < 1.2,
        Message.of("The labels are typically {distance:.2g} from the model's.", distance=noise.abs().mean()),
    )
    cause = "variance-for-deviation" if 0.08 < sd < 0.12 or 8e-5 < sd < 12e-5 else "noise-spread"
    cause = "" if abs(sd - NOISE) > NOISE / 5 and _noise_follows_w(t) else cause
    _require_normal(noise, NOISE, Message.of("the noise in the labels"), spread=cause, shape="uniform-noise")
    is_apart = (noise.T @ X / X.norm(dim=0)).abs().max() <= normal_limit(NOISE, _TESTS)
    require(is_apart, "The noise is correlated with a feature.", "noise-from-features")


synthetic_data = Exercise(
    name="synthetic_data",
    returns=("X", "y"),
    cases=lambda d: [
        Case({"w": d.small(2), "b": d.number(2, 5), "num_examples": 3}),
        # Small enough that noise which grows with w or with the label is not taken for noise of 0.1.
        Case({"w": d.small(3) / 2, "b": d.number(2.5, 3), "num_examples": 2000}),
        Case({"w": d.small(1), "b": d.number(-9, -5), "num_examples": d.integer(_MANY, 1200)}),
        Case({"w": d.normal(5), "b": d.number(2, 5), "num_examples": 1}),
    ],
    expect=_expect_data,
    ready_made=["SyntheticRegressionData", "make_regression"],
    mistakes=[
        Mistake(
            "flat-labels",
            "The labels are a flat vector, which would broadcast against a column of predictions.",
            "A matrix times a flat vector is flat. Give the result a second axis of length 1.",
            lambda t: t.value[1].shape == (t["num_examples"],),
        ),
        Mistake(
            "noise-from-features",
            "What is added to the model's value depends on X, but noise is independent of the features.",
            "Draw new random numbers for it. Neither use X for that, nor set a seed again.",
        ),
        Mistake(
            "swapped",
            "The result is (labels, features), the wrong way round.",
            "The features come first.",
        ),
        Mistake(
            "broadcast",
            "A column plus a flat vector broadcasts: every label met every draw of the noise.",
            "Give the noise the same shape as the labels that it is added to.",
        ),
        Mistake(
            "fixed-size",
            "The code assumes the sizes of the worked example instead of reading them from its arguments.",
            "The number of features is the length of w, and the number of rows is num_examples.",
            lambda t: (
                "size mismatch, got" in t.seen.error
                and len(t["w"]) != 2
                or len(t.value[0]) == 1000 != t["num_examples"]
            ),
        ),
        Mistake(
            "only-noise",
            "The labels are only the noise: the model's value is lost.",
            "Compute the labels from this same X, with w and b, and then add the noise.",
            lambda t: len(t.value[1]) >= _MANY and abs(t.value[1].square().mean().sqrt() / NOISE - 1) < 0.1,
        ),
        Mistake(
            "other-model",
            "The labels do not follow the model for the X that is returned.",
            "Compute the labels from this same X, with w and b, and then add the noise.",
            lambda t: (
                len(t.value[1]) >= _MANY
                and (t.value[1] - ready_made.predict(t.value[0], t["w"][:, None], t["b"])).std() > 1.2
            ),
            symptom=True,
        ),
        Mistake(
            "uniform-features",
            "The features are not normal: they have no tails, as when they are drawn from a uniform "
            "distribution.",
            "Use normal draws as they come. torch.randn makes them, while torch.rand is uniform.",
            apart=True,
            implied_by=("draws-repeated",),
        ),
        DRAWS_REPEATED,
        Mistake(
            "feature-spread",
            "The features are not standard normal: their standard deviation must be 1.",
            "Draw X with the standard deviation 1, and scale only the noise.",
            apart=True,
            implied_by=("uniform-features", "draws-repeated"),
        ),
        Mistake(
            "same-feature",
            "The features share their random draws, so no fit can separate their weights.",
            "Draw every entry of X separately, in one call with the full shape.",
        ),
        Mistake(
            "no-bias",
            "The labels leave out the bias.",
            "What should a label be when every feature is 0?",
            apart=True,
        ),
        Mistake(
            "other-bias",
            "All the labels are shifted by one amount, so the bias in them is not b.",
            "b is added exactly once, and nothing else is the same for every label.",
        ),
        Mistake(
            "no-noise",
            "The labels have no noise, so a model could fit them perfectly.",
            "The labels that you return need a small random number added to each.",
            apart=True,
        ),
        Mistake(
            "shared-noise",
            "The same number is added to all the labels, which only shifts the bias.",
            "Each example needs a random draw of its own, so the noise has the shape of the labels.",
        ),
        Mistake(
            "variance-for-deviation",
            "The noise's standard deviation is the root or the square of 0.01, as if confused with a "
            "variance.",
            "0.01 is the standard deviation, and that is also what torch's generators ask for.",
            apart=True,
            implied_by=("uniform-noise", "no-noise", "shared-noise"),
        ),
        Mistake(
            "noisy-features",
            "The noise in the labels grows with w, as it does when it is added to the features.",
            "Leave X as it was drawn, and add the noise to the finished labels.",
            _noise_follows_w,
        ),
        Mistake(
            "noise-spread",
            "The noise does not have the standard deviation that was asked for.",
            "Scale standard normal draws by that number, and add them to the finished labels.",
        ),
        Mistake(
            "uniform-noise",
            "The noise is drawn from a uniform distribution, not a normal one.",
            "torch.rand and torch.rand_like are uniform. Look for the versions that draw normal numbers.",
        ),
    ],
    hints=[
        "Work in three steps: draw X, compute the labels without noise, add the noise. Print each shape.",
        "torch.randn(rows, columns) draws standard normal numbers. Scaling them scales their deviation.",
        "w is flat here, and linreg wants a column. reshape(-1, 1) turns any flat tensor into one.",
    ],
)


def _probe_parameters(answer: Function, case: Case) -> Any:
    result = answer(*case.args)
    parts = result if isinstance(result, tuple | list) else []
    return [result, [[part.requires_grad, part.is_leaf] for part in parts if isinstance(part, Tensor)]]


def _expect_parameters(t: Trial) -> None:
    result, flags = need_sequence(t.value, 2)
    w, b = need_sequence(result, 2)
    w = need_tensor(w, "w", (t["num_features"], 1), torch.float32)
    b = need_tensor(b, "b", dtype=torch.float32)
    evidence = Message.of("The bias b has shape {shape}; expected (1,).", shape=tuple(b.shape))
    require(b.shape == (1,), evidence, "bias-shape")
    for name, pair in zip("wb", need_sequence(flags, 2), strict=True):
        tracked, leaf = need_sequence(pair, 2)
        require(
            tracked is True,
            Message.of("The result has {name}.requires_grad set to False.", name=name),
            "untracked",
        )
        require(
            leaf is True, Message.of("The result has {name}.is_leaf set to False.", name=name), "not-a-leaf"
        )
    for bias in b.flatten()[:1].tolist():
        require(bias == 0, Message.of("The bias b is {bias:.3g}; expected 0.", bias=bias), "bias-not-zero")
    if len(w) >= _MANY:
        require(
            w.min() != w.max(),
            Message.of("Every weight is {weight:.3g}.", weight=w[0].item()),
            "spread-as-mean" if abs(w[0].item() - INITIAL_SPREAD) < 1e-8 else "equal-weights",
        )
        _require_normal(
            w.double(), INITIAL_SPREAD, Message.of("the weights"), spread="spread", shape="uniform"
        )


init_linreg = Exercise(
    name="init_linreg",
    cases=lambda d: [Case({"num_features": count}) for count in (3, 1, d.integer(2000, 2500))],
    probe=_probe_parameters,
    expect=_expect_parameters,
    ready_made=["Linear"],
    mistakes=[
        Mistake(
            "not-a-column",
            "The weights are not a column, so the predictions would not be one either.",
            "linreg wants one row per feature and a single column.",
            lambda t: (w := t.value[0][0]).numel() == t["num_features"] and w.shape != (w.numel(), 1),
        ),
        Mistake(
            "bias-shape",
            "The bias does not have the shape (1,): the model has one bias, whatever the number of features.",
            "Make it a flat tensor with a single entry.",
            apart=True,
        ),
        Mistake(
            "untracked",
            "Autograd does not track this parameter, so it would never get a gradient.",
            "Both tensors need requires_grad.",
            apart=True,
        ),
        Mistake(
            "not-a-leaf",
            "A tensor computed from a tracked one is not a leaf, and backward() fills .grad only on leaves.",
            "Finish scaling and reshaping first, and switch tracking on as the very last step.",
            apart=True,
        ),
        Mistake(
            "bias-not-zero", "The bias does not start at zero.", "Only the weights are random.", apart=True
        ),
        Mistake(
            "equal-weights",
            "All weights start equal, which a network with hidden layers could never recover from.",
            "Draw each weight separately.",
            apart=True,
        ),
        DRAWS_REPEATED,
        Mistake(
            "bias-is-a-number",
            "The bias is a Python number, which autograd cannot track and sgd cannot change.",
            "Make it a flat tensor with a single entry.",
            lambda t: isinstance(t.value[0][1], int | float),
        ),
        Mistake(
            "spread-as-mean",
            "0.01 is used as the mean or the value of the weights, with no spread around it.",
            "The mean is 0, and 0.01 is the standard deviation. torch.normal takes them in that order.",
            apart=True,
        ),
        Mistake(
            "spread",
            "The initial weights are drawn at the wrong scale: their standard deviation should be 0.01.",
            "Print w.std() for 1,000 features. Which number in your code sets it?",
            apart=True,
            implied_by=("equal-weights", "spread-as-mean", "uniform", "draws-repeated"),
        ),
        Mistake(
            "uniform",
            "The initial weights are drawn from a uniform distribution, not a normal one.",
            "torch.rand is uniform between 0 and 1. The function for normal draws has one more letter.",
            apart=True,
            implied_by=("draws-repeated",),
        ),
    ],
    hints=[
        "Make the two tensors as you would any others, then think about tracking.",
        "Functions that create tensors take requires_grad=True, and a finished tensor has requires_grad_().",
    ],
)
