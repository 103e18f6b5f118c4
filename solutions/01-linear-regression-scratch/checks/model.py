"""The model, its loss, and the loss's gradient."""

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Mistake,
    Trial,
    close,
    gives,
    has_shape,
    raises,
)

from . import ready_made
from .problems import gives_pair, problem, weights_and_bias

linreg = Exercise(
    name="linreg",
    stand_in=ready_made.predict,
    cases=lambda d: [
        Case({"X": d.small(3, 2), "w": d.small(2, 1), "b": d.small(1)}),
        Case({"X": d.normal(1, 5), "w": d.normal(5, 1), "b": d.uniform(1, 2, 1)}),
        Case({"X": d.normal(9, 1, sd=1000), "w": d.normal(1, 1), "b": d.uniform(-900, -500, 1)}),
    ],
    differentiable=["w", "b"],
    ready_made=["linear", "Linear"],
    mistakes=[
        Mistake(
            "no-bias",
            "The bias is missing, so the model can only draw lines through the origin.",
            "What should the prediction be when every feature is 0?",
            gives(lambda t: t.expected - t["b"]),
        ),
        Mistake(
            "bias-subtracted",
            "The bias is subtracted from the weighted sum instead of added to it.",
            "Compare your signs with the model's formula.",
            gives(lambda t: t.expected - 2 * t["b"]),
        ),
        Mistake(
            "bias-on-weights",
            "The bias is added to every weight before the product, not once to each prediction.",
            "Look at your brackets: which operation must come first?",
            gives(lambda t: ready_made.predict(t["X"], t["w"] + t["b"], 0)),
        ),
        Mistake(
            "bias-per-feature",
            "The bias counts once for every feature, as when it is added inside the sum.",
            "Sum over the features first.",
            gives(lambda t: t.expected + (len(t["w"]) - 1) * t["b"]),
        ),
        Mistake(
            "bias-on-features",
            "The bias is added to every feature before the product, not once to each prediction.",
            "Look at your brackets: which operation must come first?",
            gives(lambda t: ready_made.predict(t["X"] + t["b"], t["w"], 0)),
        ),
        Mistake(
            "one-feature",
            "Only one of the features reaches the prediction.",
            "Which operation takes the dot product of every row of X with w?",
            lambda t: (
                len(t["w"]) > 1 and any(close(t.value, t["X"][:, [j]] * t["w"][j] + t["b"]) for j in (0, -1))
            ),
            symptom=True,
        ),
        Mistake(
            "product-of-sums",
            "The features are summed, and so are the weights, but each feature needs its own weight.",
            "Which operation takes the dot product of every row of X with w?",
            lambda t: len(t["w"]) > 1 and close(t.value, t["X"].sum(1, True) * t["w"].sum() + t["b"]),
        ),
        Mistake(
            "elementwise-product",
            "X and w are combined entry by entry, as by *, where a matrix product is needed.",
            "Which operation takes the dot product of every row of X with w?",
            lambda t: raises("must match the size")(t) or t.value.shape == t["X"].shape != t.expected.shape,
        ),
        Mistake(
            "not-a-column",
            "The predictions are not a column, so they would broadcast against a column of labels.",
            "An (n, d) matrix times a (d, 1) column has the right shape already. Where does yours lose it?",
            lambda t: t.value.shape != t.expected.shape and close(t.value.reshape(-1, 1), t.expected),
        ),
    ],
    hints=[
        "Write down the shapes: X is (n, d) and w is (d, 1). Which product of the two is (n, 1)?",
        "You need no loop. A tensor with one element broadcasts, so it can be added to a whole column.",
    ],
)


def _reduced(t: Trial) -> bool:
    return t.expected.numel() > 1 and (isinstance(t.value, float) or t.value.numel() == 1)


def _distance(t: Trial) -> torch.Tensor:
    return (2 * t.expected).sqrt()


def _every_pair_of_errors(t: Trial) -> bool:
    return len(t["y"]) > 1 and close(2 * t.value.abs(), _distance(t) * _distance(t).T)


def _squared_early(t: Trial) -> bool:
    y_hat, square = t["y_hat"], t["y"].reshape_as(t["y_hat"]).square()
    slips = (y_hat - square / 2, (y_hat - square) / 2, (y_hat.square() - square) / 2)
    return any(close(t.value, slip) for slip in slips)


squared_loss = Exercise(
    name="squared_loss",
    stand_in=ready_made.losses,
    cases=lambda d: [
        # Errors of both signs and of sizes 3 and more, where a square is neither a double nor a size.
        Case({"y_hat": (p := d.small(3, 1)), "y": p.flatten() + torch.tensor([3, -4, d.integer(5, 7)])}),
        Case({"y_hat": d.normal(7, 1, sd=1000), "y": d.normal(7, 1, sd=1000)}),
        Case({"y_hat": d.normal(5, 1, sd=0.01), "y": d.normal(5, sd=0.01)}),
        Case({"y_hat": d.normal(1, 1), "y": d.normal(1)}),
    ],
    differentiable=["y_hat"],
    ready_made=["mse_loss", "MSELoss"],
    atol=1e-9,
    mistakes=[
        Mistake(
            "outer-product",
            "A column times its transpose pairs every error with every other, and does not square each.",
            "Square entry by entry.",
            _every_pair_of_errors,
        ),
        Mistake(
            "broadcast",
            "A column and a flat vector or a row broadcast: every prediction met every label.",
            "What shape must y have before you subtract?",
            has_shape(lambda t: (len(t["y"]),) * 2),
        ),
        Mistake(
            "extra-axis",
            "The result has three axes, as when a tensor that is a column already gets a new axis.",
            "Ask for the shape that you want, so that it does not matter which one y had.",
            lambda t: t.value.ndim == 3,
        ),
        Mistake(
            "reduced",
            "The losses are reduced to one number, as by a sum or a mean. That is for the training loop and "
            "sgd to do.",
            "Return one loss per example.",
            _reduced,
        ),
        Mistake(
            "divided-by-count",
            "Each loss is divided by the number of examples, and sgd will divide by it again.",
            "An example's loss does not depend on how many others there are.",
            gives(lambda t: t.expected / len(t["y"])),
        ),
        Mistake(
            "no-half",
            "The factor of one half is missing, which doubles every loss.",
            "Which factor cancels the 2 that appears when you differentiate a square?",
            gives(lambda t: 2 * t.expected),
        ),
        Mistake(
            "half-inside-square",
            "Each loss is a quarter of the squared error, where half is needed.",
            "The half applies once, to the squared error.",
            gives(lambda t: t.expected / 2),
        ),
        Mistake(
            "not-squared",
            "The loss grows with the error and not with its square: the square is missing, or is undone.",
            "An error of 4 should cost 8. In Python, a power is written with **.",
            lambda t: any(close(t.value.abs(), _distance(t) / divisor) for divisor in (1, 2)),
        ),
        Mistake(
            "squared-before-subtracting",
            "The square is taken of the label or the prediction, not of their difference.",
            "Look at your brackets: the subtraction comes first.",
            _squared_early,
        ),
        Mistake(
            "other-shape",
            "The losses do not have the shape of the predictions.",
            "The result needs the shape that y_hat came with. Where does yours lose it?",
            lambda t: t.value.shape != t.expected.shape and close(t.value.reshape_as(t.expected), t.expected),
        ),
    ],
    hints=[
        "Try torch.ones(3, 1) - torch.ones(3) in a new cell, and look at the shape of the result.",
        "Give y the shape of y_hat first. Everything after that works entry by entry.",
    ],
)


def _gradient_case(d: Draw, rows: int, columns: int) -> Case:
    X, y = problem(d, rows, columns)
    w, b = -d.small(columns, 1).abs(), -d.small(1).abs()
    y[0] = ready_made.predict(X, w, b)[0].round() - 2  # So that the residuals have both signs.
    return Case({"X": X, "y": y, "w": w, "b": b})


def _one_example(d: Draw) -> Case:
    return Case(
        {
            "X": d.uniform(1, 2, 1, 3),
            "y": d.small(1, 1).abs(),
            "w": -d.small(3, 1).abs(),
            "b": -d.small(1).abs(),
        }
    )


def _scaled(t: Trial, factor: float) -> list[torch.Tensor]:
    return [factor * part for part in t.expected]


linreg_gradient = Exercise(
    name="linreg_gradient",
    returns=("the gradient for w", "the gradient for b"),
    stand_in=ready_made.gradient,
    cases=lambda d: [
        _gradient_case(d, 3, 2),
        _gradient_case(d, 11, 4),
        _gradient_case(d, 6, 1),
        _one_example(d),
    ],
    expect=weights_and_bias("the gradient for w", "the gradient for b"),
    ready_made=["backward", "grad", "jacobian"],
    core=False,
    mistakes=[
        Mistake(
            "summed",
            "At least one of the two gradients is that of the summed loss, which is n times that of the "
            "mean.",
            "Where does the 1/n in front of the loss go when you differentiate?",
            lambda t: (
                (n := len(t["X"])) > 1
                and (close(t.value[0], n * t.expected[0]) or close(t.value[1], n * t.expected[1].item()))
            ),
        ),
        Mistake(
            "downhill",
            "The sign is reversed: a gradient points uphill, and it is the update that reverses it.",
            "If every prediction is too high, does raising b raise or lower the loss?",
            gives_pair(lambda t: _scaled(t, -1)),
        ),
        Mistake(
            "factor-two",
            "The result is twice too large, as when the 2 from differentiating the square is kept: the half "
            "in the loss cancels it.",
            "Differentiate the loss of one example once more, half included.",
            gives_pair(lambda t: _scaled(t, 2)),
        ),
        Mistake(
            "residual-without-bias",
            "The residuals are computed from predictions that leave out the bias.",
            "Get the predictions from linreg.",
            gives_pair(lambda t: ready_made.gradient(t["X"], t["y"], t["w"], 0 * t["b"])),
        ),
        Mistake(
            "loss-for-residual",
            "The losses are used where their derivatives, the residuals, belong.",
            "What is the derivative of half a square?",
            lambda t: close(t.value[1], ready_made.mean_loss(*t.case.args)),
        ),
        Mistake(
            "not-a-column",
            "The gradient does not have the shape of w, so an update would broadcast.",
            "A gradient always has the shape of its parameter. Follow the shapes through your code.",
            lambda t: t.value[0].shape != t["w"].shape and close(t.value[0].reshape(-1, 1), t.expected[0]),
        ),
        Mistake(
            "product-of-means",
            "The mean feature is multiplied by the mean residual, but the mean of products is not the "
            "product of means.",
            "Multiply each example's features by its own residual, and average afterwards.",
            lambda t: len(t["X"]) > 1 and close(t.value[0], t["X"].mean(0)[:, None] * t.expected[1]),
        ),
        Mistake(
            "no-features",
            "The weights' gradient does not use the features, although they are the slopes of the "
            "prediction.",
            "How much does a prediction change per unit of one weight?",
            lambda t: any(close(t.value[0], t.expected[1] * other) for other in (t["w"], t["w"] ** 0)),
        ),
        Mistake(
            "bias-slope-only",
            "The bias's gradient is 1, the slope of the prediction, without the residual from the chain "
            "rule.",
            "The loss depends on b through the residual. Multiply the two slopes.",
            lambda t: close(t.value[1], 1.0),
        ),
        Mistake(
            "bias-per-example",
            "The bias has one slope per example here, but it is one number that all examples share.",
            "Combine the examples in the same way as the loss does.",
            lambda t: t.value[1].numel() == len(t["X"]) > 1,
        ),
    ],
    hints=[
        "For one example, the chain rule gives the residual times the derivative of the prediction.",
        "The prediction changes by x_j per unit of w_j, and by 1 per unit of b. Then average the examples.",
        "To sum over the examples, find the matrix product of X and the residuals that is (d, 1).",
    ],
)
