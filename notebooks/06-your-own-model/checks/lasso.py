"""From a Laplace prior to the lasso and its zeros."""

import torch
from torch.nn import functional

from grader.checks import Case, Draw, Exercise, Mistake, Modelled, Trial, close, gives, slips_by_part
from grader.checks.derivation import evaluate_steps, steps_in_order

laplace_prior_steps = Exercise(
    name="laplace_prior_steps",
    cases=lambda d: [
        Case(
            {
                "tau": d.number(*tau),
                "B": d.number(7, 9),
                "sigma": d.number(*sigma),
                "n": d.integer(11, 15),
                "L": d.number(2.1, 2.9),
            }
        )
        for tau, sigma in [((1.5, 1.8), (0.6, 0.68)), ((0.6, 0.68), (1.2, 1.38))]
    ],
    probe=evaluate_steps(positive=["tau", "B", "sigma", "n", "L"]),
    expect=steps_in_order("minus the log-posterior, without its constants", "the strength of the penalty"),
    stands_in=False,
    mistakes=[
        Modelled(
            "normal-prior",
            "tau is squared, as for a normal prior.",
            "Take minus the logarithm of the Laplace density of section 1, with tau as its scale.",
        ),
        Modelled(
            "sign",
            "The prior's part has the wrong sign: it makes large weights look better.",
            "Larger weights are less probable, so minus the logarithm must grow with B.",
        ),
        Modelled(
            "half-twice",
            "The term with L is divided by 2 once too often: the mean loss L has the half in it already.",
            "Write the sum of the squared errors in terms of n and L, and put that in.",
        ),
        Modelled(
            "constants-kept",
            "Step 1 still has a term that does not depend on the weights.",
            "Only L and B change with the weights. Keep the two terms that hold them.",
        ),
        Modelled(
            "no-n",
            "The number of examples is missing from a step.",
            "Each of the n examples adds its own term, so n is in the factor in front of L, and thus in "
            "lambda.",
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
            "half-in-prior",
            "The prior's part is halved, but the exponent of the Laplace density has no half.",
            "The 2 stands only in the factor in front, which does not depend on the weights.",
        ),
        Modelled(
            "half-as-for-decay",
            "Lambda is doubled, as for weight decay, whose penalty has a half. This one has none.",
            "Compare your scaled step 1 with L + lambda B once more.",
        ),
        Modelled(
            "log-posterior",
            "A step is the logarithm itself, where minus the logarithm is asked for.",
            "Change the sign of every term.",
        ),
        Modelled(
            "scales-swapped",
            "sigma and tau have changed places.",
            "sigma belongs to the noise in the labels, and tau to the weights.",
        ),
        Modelled(
            "upside-down",
            "Lambda is upside down in sigma and tau: it grows with tau and shrinks with sigma.",
            "A narrow prior, with a small tau, must give a strong penalty.",
        ),
        Modelled(
            "not-rescaled",
            "Lambda is read from the penalty alone, without dividing by the factor in front of L.",
            "First scale the whole sum, so that the factor in front of L is 1.",
        ),
        Modelled(
            "labels-sign",
            "The labels' part has the wrong sign: it makes a large loss look better.",
            "A worse fit is less probable, so minus the logarithm must grow with L.",
        ),
    ],
    hints=[
        "Minus the log-posterior has a part from the labels and a part from the prior, as in chapter 05.",
        "The labels' part is that of chapter 05. The prior's part is exercise 1, with weights for residuals.",
        "For step 2, multiply step 1 by whatever makes the factor in front of L equal to 1.",
    ],
)


def _threshold_cases(d: Draw) -> list[Case]:
    large = d.integer(4, 9)
    return [
        Case({"z": torch.tensor([large, 0.5, -0.5, -large]), "t": 2.0}),
        Case({"z": d.normal(20, 1), "t": d.number(0.3, 0.8)}),
        Case({"z": torch.tensor([[0.0, 1.5], [-1.5, large]]), "t": 1.5}),
        Case({"z": torch.cat([d.normal(3), torch.zeros(1)]), "t": 0.0}),
    ]


def _keeps_large_ones(t: Trial) -> bool:
    positive = t["z"] > 0
    kept = t["z"] * (t.expected != 0)
    return t["t"] > 0 and (kept > 0).any() and close(t.value[positive], kept[positive])


def _loses_negative_ones(t: Trial) -> bool:
    negative = t.expected < 0
    if close(t.value[negative], t.expected[negative]):
        return False
    is_plain = close(t.value[negative], t.expected[negative].abs()) or not t.value[negative].any()
    is_modelled = "negative-ones-lost" in slips_by_part(t).get(0, ())
    return is_modelled or (is_plain and t.value.min() >= 0 < t.value.max())


def _lowers_large_ones(t: Trial) -> bool:
    large = t.expected != 0
    return t.expected.min() < 0 and close(t.value[large], t["z"][large] - t["t"])


soft_threshold = Exercise(
    name="soft_threshold",
    cases=_threshold_cases,
    ready_made=["softshrink", "Softshrink"],
    stand_in=lambda z, t: functional.softshrink(z, float(t)),
    mistakes=[
        Modelled(
            "no-stop-at-zero",
            "The size of z minus t is not stopped at zero, so a small z does not become 0.",
            "Your formula for positive w must give a positive w. Where is the minimum if it does not?",
        ),
        Modelled(
            "other-threshold",
            "z is moved by half of t, or by twice t, and not by t itself.",
            "Set the derivative of f to zero for a positive w.",
        ),
        Modelled(
            "z-for-its-sign",
            "The reduced size is multiplied by z itself, and not by its sign.",
            "Look at sign().",
        ),
        Modelled(
            "pushed-outwards",
            "t is added to the size of z, which moves it away from zero.",
            "The penalty pulls towards zero from both sides.",
        ),
        Mistake(
            "clipped",
            "z is cut off at -t and t. That is the part to remove, and not the part to keep.",
            "Set the derivative of f to zero for a positive w.",
            gives(lambda t: t["z"].clamp(-t["t"], t["t"])),
        ),
        Mistake(
            "value-of-f",
            "This is the lowest value of f, and not the w that gives it.",
            "Return that w itself.",
            gives(lambda t: (t.expected - t["z"]) ** 2 / 2 + t["t"] * t.expected.abs()),
        ),
        Mistake(
            "zero-by-zero",
            "Where z is 0, dividing by its size gives nan.",
            "Look at sign().",
            lambda t: (t["z"] == 0).any() and torch.equal(t.value.isnan(), t["z"] == 0),
        ),
        Mistake(
            "tested-after-shrinking",
            "Sizes between t and 2t become 0 too, as when a value is compared with t after it has been "
            "shrunk.",
            "Decide each entry's case from z itself.",
            gives(lambda t: t.expected * (t.expected.abs() > t["t"])),
        ),
        Modelled(
            "crosses-zero",
            "A small z is pushed through zero to the other side.",
            "Your formula for positive w must give a positive w. Where is the minimum if it does not?",
        ),
        Mistake(
            "large-ones-kept",
            "Large values stay as they were, where they should move towards zero by t.",
            "The penalty pulls on large weights too. Set the derivative of f to zero for a positive w.",
            _keeps_large_ones,
        ),
        Mistake(
            "negative-ones-lost",
            "A negative z is not treated as the mirror image of a positive one.",
            "f is symmetric: if z changes its sign, so does the best w.",
            _loses_negative_ones,
            apart=True,
        ),
        Mistake(
            "negative-ones-pushed-away",
            "t is subtracted from a negative z too, which moves it away from zero.",
            "The penalty pulls towards zero from both sides.",
            _lowers_large_ones,
        ),
        Mistake(
            "small-ones-kept",
            "A z between -t and t stays as it was.",
            "Neither side has a zero of the derivative for such a z. Where must the minimum be?",
            lambda t: t["z"][small := t.expected == 0].any() and close(t.value[small], t["z"][small]),
        ),
        Mistake(
            "weight-decay",
            "This is the minimum for the squared penalty of weight decay.",
            "For a positive w, the derivative of the lasso's penalty is the constant t.",
            gives(lambda t: t["z"] / (1 + t["t"])),
        ),
    ],
    hints=[
        "For a positive w, the derivative of f is w - z + t. Its zero counts only if it is positive.",
        "Read the three dots in the picture: how far is each from its z?",
        "Work on the size of z, and give the sign back at the end. clamp(min=0) makes negative numbers 0.",
    ],
)


def _step_cases(d: Draw) -> list[Case]:
    def case(rows: int, columns: int) -> Case:
        X, w = d.normal(rows, columns), d.normal(columns, 1)
        X[:, 0], w[0], w[-1] = X[:, 0] / 100, 0.01, 3  # One weight must end at zero, and one must not.
        given = {"X": X, "y": d.normal(rows, 1) + 5, "w": w, "b": d.uniform(1, 2, 1)}
        return Case(given | {"lr": d.number(0.1, 0.2), "strength": d.number(0.4, 0.8)})

    return [case(3, 2), case(12, 5), case(4, 9)]


lasso_step = Exercise(
    name="lasso_step",
    cases=_step_cases,
    returns=("the weights", "the bias"),
    mistakes=[
        Modelled(
            "threshold-without-rate",
            "The weights are pulled towards zero by the whole strength, whatever the learning rate is.",
            "Multiply the quantity in part 2 by the learning rate, and compare it with f.",
        ),
        Modelled(
            "bias-penalised",
            "The bias is pulled towards zero too.",
            "Only the weights have a penalty.",
        ),
        Modelled(
            "penalty-in-gradient",
            "You step along the slope of the penalty, so a weight jumps across zero and never rests there.",
            "Take the step on L alone. Your soft_threshold then deals with the penalty.",
        ),
        Modelled(
            "threshold-first",
            "The weights are pulled towards zero before the gradient step, which moves them away again.",
            "Take the gradient step first.",
        ),
        Modelled(
            "summed",
            "The gradient is that of the summed loss.",
            "L is the mean over the examples.",
        ),
        Modelled(
            "no-half",
            "The gradient has a factor of 2 too many, as that of the mean squared error has.",
            "L has the half.",
        ),
        Modelled(
            "bias-stays",
            "The bias is returned as it was given.",
            "The bias has no penalty, but it takes its gradient step too.",
        ),
        Modelled(
            "bias-from-new-weights",
            "The bias's gradient is computed after the weights have moved.",
            "Compute both gradients first, from the same residuals.",
        ),
        Modelled(
            "uphill",
            "The steps go along the gradient, which is the direction in which the loss rises.",
            "Check the order of the subtraction in the residuals, and the sign of the update.",
        ),
        Modelled(
            "no-penalty",
            "Nothing pulls the weights that you return towards zero.",
            "Give the new weights to your soft_threshold, with a t above 0, and return its result.",
        ),
        Modelled(
            "squared-penalty",
            "The weights shrink in proportion to their size, as under weight decay, and not by the lasso's "
            "fixed amount.",
            "Part 2 is one call of your soft_threshold, on the weights only.",
        ),
        Modelled(
            "large-ones-kept",
            "Small values become zero, but large ones stay as they were.",
            "Part 2 is one call of your soft_threshold, on the weights only.",
        ),
        Modelled(
            "penalty-twice",
            "The penalty acts twice: in the gradient, and again in the threshold.",
            "Take the step on L alone. Your soft_threshold then deals with the penalty.",
        ),
        Modelled(
            "step-thresholded",
            "The threshold is applied to the gradient or the step, and not to the weights that the step "
            "gives.",
            "Part 2 is one call of your soft_threshold, on the weights only.",
        ),
    ],
    hints=[
        "Part 1 is a step of chapter 01: find the residuals, and from them the gradients for w and for b.",
        "Part 2 is one call of your soft_threshold, on the weights only.",
    ],
)
