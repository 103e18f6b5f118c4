"""The three derivations: the one-hot likelihood, cross-entropy from it, and its gradient.

Labels are only ever one-hot, so every form that agrees on real labels passes.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from grader.checks import Case, Draw, Exercise, Mistake, Opaque, Trial, close, raises
from grader.checks.derivation import evaluate_steps, step_gives, steps_in_order

_CLASSES = 3

_NOTATION = (
    Mistake(
        "whole-vector",
        "To SymPy a whole column is a matrix, so *, **, exp and adding a number do not work entry by entry.",
        "Unpack the column into its three symbols, and write the terms out.",
        raises(r"NonSquareMatrixError|mismatch: \(3, 1\) \* \(3, 1\)|unsupported operand.*Matrix"),
    ),
    Mistake(
        "caret",
        "In Python ^ is exclusive or, not a power.",
        "Write powers with **.",
        raises(r"unsupported operand type\(s\) for \^|Xor|expecting bool or Boolean"),
    ),
)


def _prediction(draw: Draw) -> torch.Tensor:
    """Three different probabilities in hundredths. In float64, so that 1 - p_1 - p_2 passes for p_3."""
    low, middle = draw.number(0.06, 0.19), draw.number(0.22, 0.34)
    return torch.tensor(draw.rng.permutation([low, middle, 1 - low - middle]))


def _label(index: int) -> torch.Tensor:
    return torch.eye(_CLASSES, dtype=torch.float64)[index % _CLASSES]


def _step_gives_any(number: int, *results: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: any(step_gives(number, result)(t) for result in results)


def _sighting_cases(draw: Draw) -> list[Case]:
    # Small counts keep the product far above the absolute tolerance.
    counts = torch.tensor(draw.rng.permutation([1.0, 2.0, 3.0]))
    return [Case({"p": _prediction(draw), "n": counts.roll(k), "y": _label(k)}) for k in range(_CLASSES)]


one_hot_likelihood_steps = Exercise(
    name="one_hot_likelihood_steps",
    cases=_sighting_cases,
    probe=evaluate_steps(positive=["p"]),
    expect=steps_in_order("cat, dog, cat", "any counts", "one label", "the label chicken"),
    stands_in=False,
    mistakes=[
        *_NOTATION,
        Mistake(
            "adds",
            "The probabilities were added, but those of independent events that all happen multiply.",
            "What is the chance that a fair coin shows heads three times in a row?",
            lambda t: (
                step_gives(1, lambda t: t["p"][[0, 2, 0]].sum())(t)
                or step_gives(2, lambda t: (t["p"] ** t["n"]).sum())(t)
                or step_gives(3, lambda t: t.expected[2] + 2)(t)
                or step_gives(4, lambda t: t.expected[3] + 2)(t)
            ),
        ),
        Mistake(
            "counts-orders",
            "The result counts every order of the animals, but one particular sequence was asked for.",
            "Leave out the number of arrangements.",
            lambda t: (
                step_gives(1, lambda t: 3 * t.expected[0])(t)
                or step_gives(2, lambda t: 60 * t.expected[1])(t)
            ),
        ),
        Mistake(
            "count-as-factor",
            "A count multiplies its probability, but seeing a class n times repeats that factor n times.",
            "How did the two cats show up in step 1?",
            lambda t: (
                step_gives(2, lambda t: (t["n"] * t["p"]).prod())(t)
                or step_gives(2, lambda t: t["n"] @ t["p"])(t)
            ),
        ),
        Mistake(
            "one-exponent",
            "All the probabilities get the same power, but each needs its own count as its exponent.",
            "Try your expression on step 1's counts: 2, 0 and 1.",
            _step_gives_any(2, lambda t: t["p"].prod() ** t["n"].sum()),
        ),
        Mistake(
            "power-zero-kept",
            "A probability to the power 0 is left as it was, but it is 1.",
            "Compute the three factors one by one.",
            step_gives(4, lambda t: t["p"].prod()),
        ),
        Mistake(
            "base-and-exponent",
            "Base and exponent are swapped: the probability is repeated, as often as the count says.",
            "Try your expression on step 1's counts: 2, 0 and 1.",
            step_gives(2, lambda t: (t["n"] ** t["p"]).prod()),
        ),
        Mistake(
            "zero-factor",
            "The step comes out as 0, as when a label's 0 is a factor or a base: one factor of 0 makes the "
            "whole product 0.",
            "A one-hot label is a list of counts. Put it where the counts stood in step 2.",
            step_gives(3, lambda t: 0.0),
            implied_by=("count-as-factor",),
        ),
        Mistake(
            "power-zero",
            "The result is 0, as if a probability to the power 0 were 0. It is 1.",
            "Compute the three factors one by one.",
            step_gives(4, lambda t: 0.0),
        ),
    ],
    hints=[
        "Independent events multiply: write one factor for each animal seen.",
        "In step 2, collect equal factors into powers. Step 1 is the case of the counts 2, 0 and 1.",
        "If you see just one animal, what are the three counts?",
    ],
)


def _two_example_cases(draw: Draw) -> list[Case]:
    return [
        Case({"p": _prediction(draw), "y": _label(k), "r": _prediction(draw), "z": _label(k + 1)})
        for k in range(_CLASSES)
    ]


def _takes_log_of_label(trial: Trial) -> bool:
    return close(trial.value[0], trial.expected[0]) and any(
        step == Opaque("not a real number") or (isinstance(step, float) and not math.isfinite(step))
        for step in trial.value
    )


cross_entropy_steps = Exercise(
    name="cross_entropy_steps",
    cases=_two_example_cases,
    probe=evaluate_steps(positive=["p", "r"]),
    expect=steps_in_order(
        "the likelihood of both", "its logarithm", "the first example's loss", "that loss for a dog"
    ),
    stands_in=False,
    mistakes=[
        *_NOTATION,
        Mistake(
            "adds-examples",
            "The two likelihoods were added, but those of independent examples multiply.",
            "Both labels were observed: the first and the second.",
            step_gives(1, lambda t: t["p"] @ t["y"] + t["r"] @ t["z"]),
        ),
        Mistake(
            "one-label-for-both",
            "Both examples are given the label y, but the second has its own label, z.",
            "Each prediction goes with its own label.",
            step_gives(1, lambda t: (t["p"] @ t["y"]) * (t["r"] @ t["y"])),
        ),
        Mistake(
            "multiplies-logarithms",
            "The logarithm of a product was written as a product of logarithms, but it is their sum.",
            "Try it with numbers: is log(2 × 1) equal to log 2 × log 1?",
            lambda t: (
                step_gives(2, lambda t: 0.0)(t)
                or step_gives(2, lambda t: t.expected[2] * -(t["r"] @ t["z"]).log())(t)
            ),
        ),
        Mistake(
            "negates-early",
            "That is the negative log-likelihood, one step early.",
            "Step 2 is the plain logarithm; the sign changes in step 3.",
            step_gives(2, lambda t: -t.expected[1]),
        ),
        Mistake(
            "no-minus",
            "The sign is reversed: a log-likelihood grows as the model improves, and a loss must shrink.",
            "The logarithm of a probability is at most 0. What sign should a loss have?",
            lambda t: (
                step_gives(3, lambda t: -t.expected[2])(t) or step_gives(4, lambda t: -t.expected[3])(t)
            ),
        ),
        Mistake(
            "both-examples",
            "That is the total or the mean of both examples' losses, where the first one's is asked for.",
            "Keep only the terms in p and y.",
            lambda t: (
                step_gives(3, lambda t: -t.expected[1])(t) or step_gives(3, lambda t: -t.expected[1] / 2)(t)
            ),
        ),
        Mistake(
            "other-class",
            "This is the loss for another class: the dog is the third.",
            "The classes are cat, chicken and dog, in that order. Write down the one-hot label of a dog.",
            lambda t: (
                step_gives(4, lambda t: -t["p"][1].log())(t) or step_gives(4, lambda t: -t["p"][0].log())(t)
            ),
        ),
        Mistake(
            "label-as-factor",
            "The step comes out as 0, as when a label's 0 is a factor or a base: one factor of 0 makes the "
            "whole product 0.",
            "Each example has a likelihood of the form that you derived last time, and they are independent.",
            step_gives(1, lambda t: 0.0),
        ),
        Mistake(
            "one-example",
            "This is the likelihood of one example only.",
            "Both labels were observed: the first and the second.",
            step_gives(1, lambda t: t["p"] @ t["y"]),
        ),
        Mistake(
            "examples-mixed",
            "The two predictions share their exponents, so each is also raised to the other's label.",
            "Each prediction goes with its own label.",
            step_gives(1, lambda t: ((t["p"] * t["r"]) ** (t["y"] + t["z"])).prod()),
        ),
        Mistake(
            "labels-dropped",
            "The labels are dropped from the sum, so every class counts as if it were the true one.",
            "Two rules are enough: log(ab) = log a + log b, and log(a ** b) = b log a.",
            lambda t: (
                step_gives(2, lambda t: (t["p"] * t["r"]).log().sum())(t)
                or step_gives(3, lambda t: -t["p"].log().sum())(t)
            ),
        ),
        Mistake(
            "log-of-label",
            "A step has no real value, as when the logarithm is taken of 0 or of a negative number.",
            "Only probabilities belong inside a logarithm here. In log(a ** b), which becomes a factor?",
            _takes_log_of_label,
        ),
    ],
    hints=[
        "Each example has a likelihood of the form that you derived last time, and they are independent.",
        "Two rules are enough: log(ab) = log a + log b, and log(a ** b) = b log a.",
        "Step 2 has six terms. Three belong to the first example.",
    ],
)


def _score_cases(draw: Draw) -> list[Case]:
    # Away from 0 and 1, where a score, its exponential and a label could coincide.
    scores = [draw.number(1.2, 1.9), draw.number(-0.9, -0.2), draw.number(0.2, 0.8)]
    o = torch.tensor(scores, dtype=torch.float64)
    return [Case({"o": o.roll(k), "y": _label(k)}) for k in range(_CLASSES)]


def _by_power_rule(less: int, trial: Trial) -> torch.Tensor:
    return trial["o"][0] * (trial["o"][0] - less).exp()


softmax_gradient_steps = Exercise(
    name="softmax_gradient_steps",
    cases=_score_cases,
    probe=evaluate_steps(),
    expect=steps_in_order(
        "the slope of S", "the slope of log S", "the slope of T", "the slope of the loss", "the gradient"
    ),
    ready_made=["diff", "Derivative", "jacobian", "derive_by_array", "fdiff"],
    stands_in=False,
    mistakes=[
        *_NOTATION,
        Mistake(
            "ready-made",
            "SymPy did the differentiating, but the exercise is to do it by hand.",
            "Find each derivative on paper, and type in the result.",
        ),
        Mistake(
            "every-term-varies",
            "Every term was kept, but in a partial derivative the other scores are constants.",
            "Which terms contain o_1?",
            step_gives(1, lambda t: t["o"].exp().sum()),
        ),
        Mistake(
            "power-rule",
            "The exponential is differentiated like a power, but that rule holds only for a constant "
            "exponent.",
            "Here the exponent is the variable. What is the derivative of exp(x)?",
            lambda t: any(step_gives(1, partial(_by_power_rule, less))(t) for less in (0, 1)),
        ),
        Mistake(
            "no-chain-rule",
            "The logarithm was differentiated, but the inner derivative is missing.",
            "S itself depends on o_1. Where is step 1 needed?",
            step_gives(2, lambda t: (-t["o"].logsumexp(0)).exp()),
        ),
        Mistake(
            "log-cancels-exp",
            "The slope is 1, as if the logarithm cancelled the exponentials. But a sum stands between them.",
            "Treat S as one block, and use the chain rule.",
            step_gives(2, lambda t: 1.0),
        ),
        Mistake(
            "assumes-true-class",
            "The slope is always 1, which is right only when class 1 is the true class.",
            "Only one term of T contains o_1. What is its constant factor, as a symbol?",
            step_gives(3, lambda t: 1.0),
        ),
        Mistake(
            "score-for-label",
            "The slope of T is given as the score, but the score is the variable, and the label is its "
            "constant factor.",
            "What is the derivative of c * x with respect to x?",
            step_gives(3, lambda t: t["o"][0]),
        ),
        Mistake(
            "reversed",
            "The sign is reversed: that is the slope of the log-likelihood.",
            "Look at the order of the two terms in the loss.",
            lambda t: (
                step_gives(4, lambda t: -t.expected[3])(t) or step_gives(5, lambda t: -t.expected[4])(t)
            ),
        ),
        Mistake(
            "first-label-everywhere",
            "Every entry of the gradient subtracts the same label, such as the first class's, but each class "
            "needs its own.",
            "Step 4 has the index 1 in two places. Both must change from one entry to the next.",
            step_gives(5, lambda t: t.expected[4] + t["y"] - t["y"][0]),
        ),
        Mistake(
            "first-entry-only",
            "Only the first entry is worked out, and the others are 0 or copies of it.",
            "Nothing was special about class 1. For step 5, repeat step 4 with each index.",
            _step_gives_any(5, lambda t: t.expected[3] * _label(0), lambda t: t.expected[3] + 0 * t["y"]),
        ),
        Mistake(
            "for-probability",
            "That is the slope with respect to the probability, not the score.",
            "The loss is log S minus T. Use steps 2 and 3.",
            step_gives(4, lambda t: -t["y"][0] / t.expected[1]),
        ),
        Mistake(
            "log-of-slope",
            "This is the logarithm of the slope of S, which is not the slope of its logarithm.",
            "Treat S as one block, and use the chain rule.",
            step_gives(2, lambda t: t["o"][0]),
        ),
        Mistake(
            "label-varies",
            "The label is differentiated too, but it is a constant.",
            "What is the derivative of c * x with respect to x?",
            step_gives(3, lambda t: t["o"][0] + t["y"][0]),
        ),
        Mistake(
            "label-as-zero",
            "The slope of T is 0, but a constant factor stays when you differentiate.",
            "What is the derivative of c * x with respect to x?",
            step_gives(3, lambda t: 0.0),
        ),
        Mistake(
            "first-probability-everywhere",
            "Every entry of the gradient has the first class's probability, but each class needs its own.",
            "Step 4 has the index 1 in two places. Both must change from one entry to the next.",
            step_gives(5, lambda t: t.expected[1] - t["y"]),
        ),
    ],
    hints=[
        "In a partial derivative with respect to o_1, the other scores and all of y are constants.",
        "The chain rule: the derivative of log S is the derivative of S, divided by S.",
        "Nothing was special about class 1. For step 5, repeat step 4 with each index.",
    ],
)
