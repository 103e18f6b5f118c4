"""Why the penalty is a sum of squares: a Gaussian prior on the weights."""

import math
from collections.abc import Callable

import torch
from torch.distributions import Normal

from grader.checks import Case, Exercise, Mistake, Trial
from grader.checks.derivation import evaluate_steps, step_gives, steps_in_order


def surprise(sd: float, *values: float) -> float:
    normal = Normal(torch.zeros((), dtype=torch.float64), sd, validate_args=False)
    return -normal.log_prob(torch.tensor(values, dtype=torch.float64)).sum().item()


def rise(sd: float, *values: float) -> float:
    """The part of the surprise that depends on the values."""
    return surprise(sd, *values) - len(values) * surprise(sd, 0)


def _constant(t: Trial) -> float:
    """What one weight of zero adds to minus the log of the prior."""
    return surprise(t["tau"], 0)


def _penalty(t: Trial) -> float:
    return rise(t["tau"], math.sqrt(t["Q"]))


def _misfit(t: Trial) -> float:
    return t.expected[2] - _penalty(t)


def _step_is(number: int, *results: Callable[[Trial], float]) -> Callable[[Trial], bool]:
    return lambda t: any(step_gives(number, result)(t) for result in results)


gaussian_prior_steps = Exercise(
    name="gaussian_prior_steps",
    cases=lambda d: [
        Case(
            {
                "w": d.number(*w),
                "tau": d.number(*tau),
                "d": d.integer(3, 5),
                "Q": d.number(7, 9),
                "sigma": d.number(*sigma),
                "n": d.integer(11, 15),
                "L": d.number(2.1, 2.9),
            }
        )
        for w, tau, sigma in [((2.1, 2.4), (1.5, 1.8), (0.6, 0.8)), ((-0.5, -0.3), (0.6, 0.8), (1.2, 1.4))]
    ],
    probe=evaluate_steps(positive=["tau", "d", "Q", "sigma", "n", "L"]),
    expect=steps_in_order(
        "the prior density of one weight",
        "minus the log of the prior of all d",
        "minus the log-posterior, without its constants",
        "the weight decay",
    ),
    stands_in=False,
    mistakes=[
        Mistake(
            "noise-for-prior",
            "The density has sigma in it, which belongs to the noise in the labels.",
            "The standard deviation of a weight is tau.",
            _step_is(1, lambda t: math.exp(-surprise(t["sigma"], t["w"]))),
        ),
        Mistake(
            "variance-for-deviation",
            "The density has tau where the variance, tau squared, belongs.",
            "tau is the standard deviation. Compare with the normal density of chapter 01.",
            _step_is(
                1,
                lambda t: math.exp(-surprise(math.sqrt(t["tau"]), t["w"])),
                lambda t: math.exp(-_constant(t) - rise(math.sqrt(t["tau"]), t["w"])),
                lambda t: t.expected[0] * math.sqrt(t["tau"]),
            ),
        ),
        Mistake(
            "not-normalised",
            "The factor in front of the exponential is missing, so the density does not integrate to 1.",
            "Keep it in steps 1 and 2. It is dropped only in step 3.",
            _step_is(1, lambda t: math.exp(-rise(t["tau"], t["w"]))),
        ),
        Mistake(
            "constant-not-d-times",
            "The logarithm of the normalising factor should appear d times, once for each weight.",
            "Write minus the logarithm of step 1 for two weights, and add.",
            _step_is(2, _penalty, lambda t: _penalty(t) + _constant(t)),
        ),
        Mistake(
            "sign",
            "The prior's part has the wrong sign: it makes large weights look better.",
            "Larger weights are less probable, so minus the logarithm must grow with Q.",
            lambda t: (
                _step_is(2, lambda t: -t.expected[1], lambda t: t.expected[1] - 2 * _penalty(t))(t)
                or _step_is(3, lambda t: _misfit(t) - _penalty(t))(t)
            ),
        ),
        Mistake(
            "constants-kept",
            "Step 3 still has a term that does not depend on the weights.",
            "Only L and Q change with the weights. Keep the two terms that hold them.",
            _step_is(
                3,
                lambda t: _misfit(t) + t.expected[1],
                lambda t: _misfit(t) + t.expected[1] + t["n"] * surprise(t["sigma"], 0),
            ),
        ),
        Mistake(
            "half-twice",
            "The term with L is divided by 2 once too often: the mean loss L has the half in it already.",
            "Write the sum of the squared errors in terms of n and L, and put that in.",
            _step_is(3, lambda t: _misfit(t) / 2 + _penalty(t)),
        ),
        Mistake(
            "no-n",
            "The number of examples is missing.",
            "L is a mean, but each of the n examples adds its own term to the log-likelihood.",
            lambda t: (
                _step_is(3, lambda t: _misfit(t) / t["n"] + _penalty(t))(t)
                or _step_is(4, lambda t: t.expected[3] * t["n"])(t)
            ),
        ),
        Mistake(
            "half-in-decay",
            "This is the whole factor in front of Q, which is half of lambda.",
            "Compare your scaled step 3 with L + (lambda / 2) Q once more.",
            _step_is(4, lambda t: t.expected[3] / 2),
        ),
        Mistake(
            "upside-down",
            "sigma and tau have changed places.",
            "A narrow prior, with a small tau, must give a strong decay.",
            _step_is(4, lambda t: 1 / t.expected[3], lambda t: 1 / (t.expected[3] * t["n"] ** 2)),
        ),
    ],
    hints=[
        "Step 1 is the normal density of chapter 01, with w in place of the noise and tau in place of sigma.",
        "Minus the logarithm turns the product over the d weights into a sum. Q collects the squares.",
        "For step 4, multiply step 3 by whatever makes the factor in front of L equal to 1.",
    ],
)
