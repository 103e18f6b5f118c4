"""Two classes: the sigmoid and the logistic loss."""

import math

import torch
from torch.nn import functional

from grader.checks import Case, Draw, Exercise, Mistake, Trial, close, gives, gives_fault, raises
from grader.checks.derivation import evaluate_steps, step_gives, steps_in_order

logistic_steps = Exercise(
    name="logistic_steps",
    # Only 0 and 1 are labels, so two formulas that agree on those are the same answer.
    cases=lambda d: [
        Case({"o": d.number(*o), "p": d.number(0.11, 0.19), "y": y})
        for o, y in [((0.6, 0.9), 0), ((0.6, 0.9), 1), ((-1.4, -1.1), 0), ((-1.4, -1.1), 1)]
    ],
    probe=evaluate_steps(positive=["p"]),
    expect=steps_in_order(
        "the probability of yes", "the probability of the label", "the loss", "the derivative of the loss"
    ),
    stands_in=False,
    mistakes=[
        Mistake(
            "probability-of-no",
            "Step 1 is the probability of no: it falls as the score rises.",
            "Yes has the score o, and no has the score 0. Which exponential belongs in the numerator?",
            step_gives(1, lambda t: 1 - t.expected[0]),
        ),
        Mistake(
            "zero-for-its-exponential",
            "The class with the score 0 adds nothing to your denominator.",
            "Softmax adds up the exponentials of the scores. What is the exponential of 0?",
            step_gives(1, lambda _: 1),
        ),
        Mistake(
            "no-factor-for-no",
            "Step 2 has a part for the label yes, but none for no.",
            "The one-hot label of the two classes is (1 - y, y). Each class needs its factor.",
            step_gives(2, lambda t: t["p"] ** t["y"], lambda t: t["p"] * t["y"], lambda t: t["p"]),
        ),
        Mistake(
            "labels-swapped",
            "For y = 0, y = 1 or both, step 2 gives the probability of the other label.",
            "Write one formula, as `if` cannot test a symbol. Putting y = 1 into it should leave p.",
            step_gives(2, lambda t: 1 - t.expected[1]),
        ),
        Mistake(
            "log-likelihood",
            "Step 3 is the log-likelihood, which is negative.",
            "The loss is minus that.",
            step_gives(3, lambda t: -t.expected[2]),
        ),
        Mistake(
            "only-yes",
            "Step 3 has a term for the label yes, but none for no.",
            "Take the logarithm of both factors of step 2.",
            step_gives(3, lambda t: t["y"] * t.expected[2]),
        ),
        Mistake(
            "p-for-score",
            "Step 3 or 4 still contains the symbol p.",
            "In steps 3 and 4, put your step 1 in the place of p.",
            lambda t: (
                step_gives(3, lambda t: -math.log(t.expected[1]))(t)
                or step_gives(4, lambda t: t["p"] - t["y"])(t)
            ),
        ),
        Mistake(
            "slope-of-sigmoid",
            "Step 4 is the derivative of the probability, and not that of the loss.",
            "Differentiate your step 3.",
            step_gives(4, lambda t: t.expected[0] * (1 - t.expected[0])),
        ),
        Mistake(
            "label-minus-prediction",
            "The derivative in step 4 has the wrong sign: it is the label minus the probability.",
            "If the label is yes, should the loss rise or fall as the score rises?",
            step_gives(4, lambda t: -t.expected[3]),
            implied_by=("log-likelihood",),
        ),
        Mistake(
            "not-normalised",
            "Step 1 is the exponential of the score alone, which is not divided by the sum over both "
            "classes.",
            "Write softmax for the two scores 0 and o.",
            step_gives(1, lambda t: math.exp(t["o"])),
        ),
        Mistake(
            "factors-for-exponents",
            "In step 2 the labels multiply the probabilities, where they should be exponents.",
            "Write one formula, as `if` cannot test a symbol. Putting y = 1 into it should leave p.",
            step_gives(2, lambda _: 0),
        ),
        Mistake(
            "logarithm-too-early",
            "Step 2 is a logarithm already, but it asks for the probability itself.",
            "Write one formula, as `if` cannot test a symbol. Putting y = 1 into it should leave p.",
            lambda t: any(
                step_gives(2, lambda t, sign=sign: sign * math.log(t.expected[1]))(t) for sign in (1, -1)
            ),
        ),
        Mistake(
            "plus-minus-labels",
            "With the label 0 step 3 ignores the score, as a formula for the labels -1 and 1 does.",
            "Take minus the logarithm of your step 2, whose labels are 0 and 1.",
            step_gives(3, lambda t: t.expected[2] if t["y"] else math.log(2)),
        ),
        Mistake(
            "label-ignored",
            "Step 3 is the loss for the label yes, whatever the label is.",
            "Take the logarithm of both factors of step 2.",
            step_gives(3, lambda t: -math.log(t.expected[0])),
        ),
        Mistake(
            "loss-of-other-label",
            "Step 3 is the loss that the other label would have.",
            "The label 1 means yes, so its loss must fall as the score rises.",
            step_gives(3, lambda t: -math.log(1 - math.exp(-t.expected[2]))),
            implied_by=("probability-of-no", "labels-swapped"),
        ),
        Mistake(
            "zero-in-logsumexp",
            "In step 3 the class with the score 0 adds nothing to the sum of the exponentials.",
            "Softmax adds up the exponentials of the scores. What is the exponential of 0?",
            step_gives(3, lambda t: (1 - t["y"]) * t["o"]),
        ),
        Mistake(
            "slope-by-probability",
            "Step 4 is the derivative with respect to the probability, and not to the score.",
            "The chain rule adds one more factor.",
            step_gives(4, lambda t: t.expected[3] / t.expected[0] / (1 - t.expected[0])),
        ),
        Mistake(
            "sigmoid-slope-twice",
            "Step 4 has the slope of the sigmoid as a factor too many.",
            "Differentiate your step 3.",
            step_gives(4, lambda t: t.expected[3] * t.expected[0] * (1 - t.expected[0])),
        ),
        Mistake(
            "other-score-for-no",
            "The score of no is -o or 1 in step 1, but it is fixed at 0.",
            "Write softmax for the two scores 0 and o.",
            lambda t: any(
                step_gives(1, lambda t, no=no: 1 / (1 + math.exp(no - t["o"])))(t) for no in (-t["o"], 1)
            ),
        ),
    ],
    hints=[
        "For step 1, write softmax for two classes, and put in the scores 0 and o.",
        "For step 2, use chapter 03's exponents as switches. The label of no is 1 - y.",
        "Step 3 is logsumexp of the two scores minus the true class's score, and that score is y times o.",
    ],
)


def _overflows(t: Trial) -> bool:
    """Whether only extreme scores give inf or nan, be the other results right or not."""
    return bool(t.value[t["o"].abs() < 5].isfinite().all() and not t.value.isfinite().all())


def _extreme(d: Draw) -> torch.Tensor:
    return torch.tensor([1000, -1000, 200, -200, 30, -30, 2, -2]) * d.number(0.8, 1)


def _score_cases(d: Draw) -> list[Case]:
    around_zero = torch.tensor([-1.0, 0, 1])
    return [Case({"o": o}) for o in (d.small(2) / 2, d.normal(3, 4), _extreme(d), around_zero)]


sigmoid = Exercise(
    name="sigmoid",
    cases=_score_cases,
    ready_made=["sigmoid", "sigmoid_", "expit", "softmax", "log_softmax", "logsigmoid", "log_sigmoid"],
    stand_in=lambda o: torch.sigmoid(o),
    mistakes=[
        Mistake(
            "probability-of-no",
            "This is the probability of no: it falls as the score rises.",
            "Check the sign in the exponent.",
            gives(lambda t: 1 - t.expected),
        ),
        Mistake(
            "overflow",
            "For a large score the exponential overflows, and inf divided by inf is nan.",
            "Divide the numerator and the denominator by the exponential, so that it appears only once.",
            lambda t: _overflows(t) and t.value.isnan().any(),
            apart=True,
            implied_by=("across-examples",),
        ),
        Mistake(
            "across-examples",
            "Your probabilities add up to 1 over the examples, so each depends on the others.",
            "Each score is a separate example, and competes only with its own score of 0 for no.",
            lambda t: (
                close(t.value, t["o"].flatten().softmax(0).view_as(t["o"]))
                or close(t.value, t["o"].softmax(-1))
            ),
        ),
        Mistake(
            "scores-shifted",
            "The largest score is subtracted from o but not from the score 0 of no, which changes the gap.",
            "Whatever is taken from o must be taken from that 0 too, and each example has its own two "
            "scores.",
            gives(lambda t: (t["o"] - t["o"].max()).sigmoid(), lambda t: (t["o"] - t["o"].relu()).sigmoid()),
        ),
        Mistake(
            "nan-made-zero",
            "For a large score the exponential overflows, and the resulting nan is replaced by 0.",
            "Divide the numerator and the denominator by the exponential, so that it appears only once.",
            lambda t: (t["o"] > 89).any() and close(t.value, t.expected * (t["o"] < 89)),
        ),
        Mistake(
            "decisions",
            "These are decisions, 0 or 1, and not probabilities.",
            "Return the probability as it is.",
            gives(lambda t: t.expected.round()),
        ),
        Mistake(
            "both-classes",
            "The result holds the probabilities of both classes.",
            "Return only that of yes.",
            lambda t: t.value.numel() == 2 * t["o"].numel() and close(t.value.sum(), t["o"].numel()),
        ),
        Mistake(
            "tanh",
            "This is tanh, which runs from -1 to 1, so it is no probability.",
            "Start from your step 1.",
            gives(lambda t: t["o"].tanh()),
        ),
        Mistake(
            "math-overflows",
            "For a large score Python's own arithmetic, such as math.exp, raises an error, where torch "
            "gives inf.",
            "Compute with the whole tensor.",
            raises("^OverflowError"),
            apart=True,
        ),
    ],
    hints=[
        "Start from your step 1. What does it give in float32 when the exponential is inf?",
        "1 divided by inf is 0, which is harmless. Only inf divided by inf is nan.",
    ],
)


def _loss_cases(d: Draw) -> list[Case]:
    large = _extreme(d)
    return [
        Case({"o": torch.tensor([d.small(1).item() / 2, 0.5]), "y": torch.tensor([1.0, 0.0])}),
        Case({"o": d.uniform(-4, 4, 12), "y": (torch.arange(12) % 3 == 0).float()}),
        Case({"o": large, "y": (large < 0).float()}),
        Case({"o": large, "y": (large > 0).float()}),
    ]


def _is_nan_unless_probability(t: Trial) -> bool:
    outside = (t["o"] < 0) | (t["o"] > 1)
    return outside.any() and torch.equal(t.value.isnan(), outside)


def _is_capped(t: Trial) -> bool:
    """Whether the sizes are right for ordinary scores, and far too small for extreme ones."""
    sizes, ordinary = t.value.abs(), t["o"].abs() < 5
    is_right = not ordinary.all() and close(sizes[ordinary], t.expected[ordinary])
    return is_right and sizes.isfinite().all() and 0 < sizes.max() < t.expected.max() / 2


logistic_loss = Exercise(
    name="logistic_loss",
    cases=_loss_cases,
    differentiable=["o"],
    rtol=1e-5,
    atol=1e-4,
    ready_made=[
        "binary_cross_entropy",
        "binary_cross_entropy_with_logits",
        "cross_entropy",
        "soft_margin_loss",
        "BCELoss",
        "BCEWithLogitsLoss",
    ],
    stand_in=lambda o, y: functional.binary_cross_entropy_with_logits(o, y, reduction="none"),
    mistakes=[
        Mistake(
            "reduced",
            "The losses of the examples were combined into one number.",
            "Return one loss for each example: no sum and no mean.",
            lambda t: close(t.value, t.expected.mean()) or close(t.value, t.expected.sum()),
        ),
        Mistake(
            "log-likelihood",
            "This is the log-likelihood, which is negative.",
            "The loss is minus that.",
            gives(lambda t: -t.expected),
        ),
        Mistake(
            "labels-swapped",
            "Each example has the loss that the other label would have.",
            "The label 1 means yes, so its loss must fall as the score rises.",
            gives_fault("labels-swapped"),
        ),
        Mistake(
            "only-yes",
            "The examples with the label 0 have no loss, so always saying yes would be perfect.",
            "Both labels have a term. Compare with your step 3.",
            gives(lambda t: t.expected * t["y"]),
        ),
        Mistake(
            "scores-as-probabilities",
            "The logarithm is taken of the score itself, as if it were a probability.",
            "A score can be any number. Use your step 3, which is in terms of the score.",
            _is_nan_unless_probability,
        ),
        Mistake(
            "plus-minus-labels",
            "This formula is for the labels -1 and 1. With the label 0 it ignores the score.",
            "Compare with your step 3, whose labels are 0 and 1.",
            gives(lambda t: t.expected.where(t["y"] == 1, math.log(2))),
        ),
        Mistake(
            "overflow",
            "For extreme scores, an exponential overflows or a probability is rounded to 0.",
            "Compute the loss from the score, and let torch.logaddexp take the logarithm of the sum.",
            _overflows,
            apart=True,
        ),
        Mistake(
            "capped",
            "The loss stops growing for extreme scores, as under a clamp or an epsilon, which hides large "
            "errors.",
            "Compute the loss from the score, and let torch.logaddexp take the logarithm of the sum.",
            _is_capped,
            apart=True,
        ),
        Mistake(
            "slope-for-loss",
            "This is the derivative of the loss, and not the loss.",
            "Use your step 3.",
            gives(lambda t: t["o"].sigmoid() - t["y"]),
        ),
        Mistake(
            "squared-error",
            "This is the squared error of the probability, and not the cross-entropy.",
            "Use your step 3.",
            lambda t: any(close(t.value, (t["o"].sigmoid() - t["y"]) ** 2 / by) for by in (1, 2)),
        ),
        Mistake(
            "maximum-for-logsumexp",
            "The larger of the two scores stands in place of their logsumexp.",
            "Compute the loss from the score, and let torch.logaddexp take the logarithm of the sum.",
            gives(lambda t: t.expected - functional.softplus(-t["o"].abs())),
        ),
        Mistake(
            "probabilities-as-scores",
            "The sigmoid is applied first, and the probabilities are then treated as scores.",
            "Compute the loss from the score, and never form the probability.",
            gives_fault("probabilities-as-scores"),
        ),
        Mistake(
            "maximum-not-added",
            "The loss lacks the term max(0, o), as when that is taken out of the logarithm and not added "
            "back.",
            "Compute the loss from the score, and let torch.logaddexp take the logarithm of the sum.",
            gives(lambda t: t.expected - t["o"].relu()),
        ),
        Mistake(
            "labels-ignored",
            "The labels have no effect: every example has the loss of one and the same label.",
            "Both labels have a term. Compare with your step 3.",
            gives_fault("labels-ignored"),
        ),
        Mistake(
            "across-examples",
            "The logsumexp is taken over all the examples, so each loss depends on the others.",
            "Each score is a separate example, and competes only with its own score of 0 for no.",
            gives_fault("across-examples"),
        ),
    ],
    hints=[
        "As in chapter 03: logsumexp of the scores, minus the true class's score.",
        "The two scores are 0 and o. torch.zeros_like(o) makes a tensor of zeros in the shape of o.",
    ],
)
