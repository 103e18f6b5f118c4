"""Why the penalty is a sum of squares: a Gaussian prior on the weights."""

from functools import lru_cache

import torch
from torch.distributions import Normal

from grader.checks import Case, Exercise, Modelled
from grader.checks.derivation import evaluate_steps, steps_in_order


@lru_cache
def surprise(sd: float, *values: float) -> float:
    normal = Normal(torch.zeros((), dtype=torch.float64), sd, validate_args=False)
    return -normal.log_prob(torch.tensor(values, dtype=torch.float64)).sum().item()


def rise(sd: float, *values: float) -> float:
    """The part of the surprise that depends on the values."""
    return surprise(sd, *values) - len(values) * surprise(sd, 0)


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
        Modelled(
            "noise-for-prior",
            "The density has sigma in it, which belongs to the noise in the labels.",
            "The standard deviation of a weight is tau.",
        ),
        Modelled(
            "variance-for-deviation",
            "The density has tau where the variance, tau squared, belongs.",
            "tau is the standard deviation. Compare with the normal density of chapter 01.",
        ),
        Modelled(
            "not-normalised",
            "The factor in front of the exponential is missing, so the density does not integrate to 1.",
            "Keep it in steps 1 and 2. It is dropped only in step 3.",
        ),
        Modelled(
            "constant-not-d-times",
            "The logarithm of the normalising factor should appear d times, once for each weight.",
            "Write minus the logarithm of step 1 for two weights, and add.",
        ),
        Modelled(
            "sign",
            "The prior's part has the wrong sign: it makes large weights look better.",
            "Larger weights are less probable, so minus the logarithm must grow with Q.",
        ),
        Modelled(
            "constants-kept",
            "Step 3 still has a term that does not depend on the weights.",
            "Only L and Q change with the weights. Keep the two terms that hold them.",
        ),
        Modelled(
            "half-twice",
            "The term with L is divided by 2 once too often: the mean loss L has the half in it already.",
            "Write the sum of the squared errors in terms of n and L, and put that in.",
        ),
        Modelled(
            "no-n",
            "The number of examples is missing from a step.",
            "Each of the n examples adds its own term, so n is in the factor in front of L, and thus in "
            "lambda.",
        ),
        Modelled(
            "half-in-decay",
            "Lambda has a half too many, as when it is taken to be the whole factor in front of Q.",
            "Compare your scaled step 3 with L + (lambda / 2) Q once more.",
        ),
        Modelled(
            "upside-down",
            "Lambda is upside down in sigma and tau: it grows with tau and shrinks with sigma.",
            "A narrow prior, with a small tau, must give a strong decay.",
        ),
        Modelled(
            "rescaled",
            "The step is divided by the factor in front of L already, so it is not minus the log-posterior.",
            "Scale it only to find lambda, in the next step.",
        ),
        Modelled(
            "plain-loss",
            "The labels' part is L alone, without the factor that comes from the noise.",
            "Minus the log-likelihood depends on n and on sigma too.",
        ),
        Modelled(
            "deviation-not-squared",
            "A standard deviation stands where its square, the variance, belongs.",
            "Look at the exponent of the normal density.",
        ),
        Modelled(
            "exponent-sign",
            "The density's exponent has no minus sign, so large weights would be the most probable.",
            "Compare with the normal density above.",
        ),
        Modelled(
            "no-logarithm",
            "Step 2 is the density of all the weights, and not minus its logarithm.",
            "Take the logarithm of each factor, and change the sign.",
        ),
        Modelled(
            "constant-sign",
            "The logarithm of the normalising factor has the wrong sign.",
            "The factor divides the density. What is minus the logarithm of a reciprocal?",
        ),
        Modelled(
            "root-lost",
            "The logarithm of the normalising factor has lost the half that comes from the square root.",
            "What is the logarithm of a square root?",
        ),
        Modelled(
            "constant-incomplete",
            "A part of the normalising factor is missing from its logarithm.",
            "The step asks for every term, constants included.",
        ),
        Modelled(
            "not-rescaled",
            "Lambda is read from the penalty alone, without dividing by the factor in front of L.",
            "First scale the whole sum, so that the factor in front of L is 1.",
        ),
        Modelled(
            "sum-squared-again",
            "Q is squared, but it is the sum of the squared weights already.",
            "Write minus the logarithm of step 1 for two weights, and add.",
        ),
        Modelled(
            "half-lost",
            "The density's exponent has lost its half.",
            "Compare with the normal density above.",
        ),
    ],
    hints=[
        "Step 1 is the normal density of chapter 01, with w in place of the noise and tau in place of sigma.",
        "Minus the logarithm turns the product over the d weights into a sum. Q collects the squares.",
        "For step 4, multiply step 3 by whatever makes the factor in front of L equal to 1.",
    ],
)
