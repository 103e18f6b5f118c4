"""Why the loss is a square: Gaussian noise and maximum likelihood."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch.distributions import Normal

from grader.checks import Case, Exercise, Mistake, Trial
from grader.checks.derivation import evaluate_steps, step_gives, steps_in_order

_CONSTANT = math.log(math.tau) / 2


def surprise(error: float, sigma: float) -> float:
    noise = Normal(torch.zeros((), dtype=torch.float64), sigma, validate_args=False)
    return -noise.log_prob(torch.tensor(error, dtype=torch.float64)).item()


def _peak(t: Trial) -> float:
    return math.exp(-surprise(0, t["sigma"]))


def _bell(t: Trial) -> float:
    """The exponential factor of the density."""
    return t.expected[0] / _peak(t)


def _step_gives_any(number: int, results: Callable[[Trial], Sequence[float]]) -> Callable[[Trial], bool]:
    return lambda t: any(step_gives(number, partial(_constant, value))(t) for value in results(t))


def _constant(value: float, _: Trial) -> float:
    return value


gaussian_likelihood_steps = Exercise(
    name="gaussian_likelihood_steps",
    cases=lambda d: [
        Case(
            {
                "y": d.number(*y),
                "y_hat": d.number(0.3, 0.8),
                "sigma": d.number(*sigma),
                "n": d.integer(3, 6),
                "S": d.number(13, 20),
            }
        )
        for y, sigma in [((2.1, 2.25), (1.3, 1.8)), ((-0.6, -0.3), (0.5, 0.8))]
    ],
    probe=evaluate_steps(positive=["sigma", "n", "S"]),
    expect=steps_in_order(
        "the density of one label",
        "minus its logarithm",
        "minus the log-likelihood of all n",
        "the best sigma",
    ),
    stands_in=False,
    mistakes=[
        Mistake(
            "variance-for-deviation",
            "The density has sigma where the variance, sigma squared, belongs.",
            "sigma is the standard deviation. Compare each place where it occurs with the formula above.",
            _step_gives_any(
                1,
                lambda t: [
                    math.exp(-surprise(t["y"] - t["y_hat"], math.sqrt(t["sigma"]))),
                    _peak(t) * _bell(t) ** t["sigma"],
                    t.expected[0] * math.sqrt(t["sigma"]),
                ],
            ),
        ),
        Mistake(
            "not-normalised",
            "The factor in front of the exponential is missing, so the density does not integrate to 1.",
            "Keep it: it does not depend on the weights, but it does depend on sigma.",
            step_gives(1, _bell),
        ),
        Mistake(
            "exponent-sign",
            "The exponent of the density has the wrong sign, so a larger error would be more likely.",
            "The density must be highest where the label equals the prediction.",
            step_gives(1, lambda t: _peak(t) / _bell(t)),
        ),
        Mistake(
            "exponent-half",
            "The exponent of the density lacks its half.",
            "Compare the exponent's denominator with the formula.",
            step_gives(1, lambda t: _peak(t) * _bell(t) ** 2),
        ),
        Mistake(
            "exponent-brackets",
            "The exponent of the density is multiplied by the variance, where it should be divided by it.",
            "Look at your brackets. In Python, a / 2 * c multiplies by c.",
            step_gives(1, lambda t: _peak(t) * _bell(t) ** t["sigma"] ** 4),
        ),
        Mistake(
            "sign",
            "This is the log-likelihood itself, which is maximised; a loss is its negative.",
            "A worse prediction must give a larger value. Negate every term.",
            lambda t: (
                step_gives(2, lambda t: -t.expected[1])(t) or step_gives(3, lambda t: -t.expected[2])(t)
            ),
        ),
        Mistake(
            "constant-dropped",
            "The logarithm of the normalising factor is dropped, although it depends on sigma.",
            "The logarithm of a product is a sum of two terms. Keep both.",
            lambda t: (
                step_gives(2, lambda t: -math.log(_bell(t)))(t)
                or step_gives(3, lambda t: t.expected[2] + t["n"] * math.log(_peak(t)))(t)
            ),
            implied_by=("not-normalised",),
        ),
        Mistake(
            "two-pi-dropped",
            "The term with 2π is left out. It does not move the minimum, but this step keeps every term.",
            "Take the logarithm of the whole factor in front of the exponential.",
            lambda t: (
                step_gives(2, lambda t: t.expected[1] - _CONSTANT)(t)
                or step_gives(3, lambda t: t.expected[2] - t["n"] * _CONSTANT)(t)
            ),
        ),
        Mistake(
            "constant-once",
            "The normalising term is counted once, although each of the n examples brings its own.",
            "Write step 2 out for two examples and add them. What happens to the term without a residual?",
            step_gives(3, lambda t: t.expected[2] + (t["n"] - 1) * math.log(_peak(t))),
        ),
        Mistake(
            "squares-counted-n-times",
            "The term with S is multiplied by n, although S is the sum over all n examples already.",
            "Write step 2 out for two examples and add them. Which part of the result is S?",
            step_gives(3, lambda t: t.expected[2] + (t["n"] - 1) * t["S"] / t["sigma"] ** 2 / 2),
        ),
        Mistake(
            "sample-deviation",
            "This divides by n - 1, like the sample standard deviation, but the maximum of the likelihood "
            "does not.",
            "Differentiate step 3 with respect to sigma, and solve.",
            step_gives(4, lambda t: t.expected[3] * math.sqrt(t["n"] / (t["n"] - 1))),
        ),
        Mistake(
            "one-residual-for-all",
            "Step 2 is multiplied by n, as if every example had the same residual.",
            "Each example has its own residual, and S is the sum of their squares.",
            step_gives(3, lambda t: t["n"] * t.expected[1]),
        ),
        Mistake(
            "averaged",
            "This is the mean over the examples, but the logarithm of a product is a sum.",
            "Do not divide by the number of examples.",
            step_gives(3, lambda t: t.expected[2] / t["n"]),
        ),
        Mistake(
            "best-variance",
            "This is the best variance, where its square root, the standard deviation, is asked for.",
            "You have solved for sigma squared. One step remains.",
            step_gives(4, lambda t: t.expected[3] ** 2),
            implied_by=("variance-for-deviation",),
        ),
        Mistake(
            "negative-root",
            "This is the negative root, but a standard deviation is positive.",
            "The equation has two solutions. Look at both before you choose.",
            step_gives(4, lambda t: -t.expected[3]),
        ),
    ],
    hints=[
        "The label is y exactly when the noise is y - y_hat. Put that into the density of the noise.",
        "Independent examples multiply their densities, so their logarithms add. S collects the squares.",
        "For step 4, differentiate step 3 with respect to sigma, set that to zero, and solve.",
    ],
)
