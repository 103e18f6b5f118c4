"""The loss and its gradient computed from scores, and a step of training."""

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Mistake,
    Trial,
    close,
    gives,
    raises,
)

from . import ready_made, rows
from .inputs import scores_far_apart, scores_near, small_labels, small_scores

_AUTOGRAD = ("backward", "grad", "grad_and_value", "jacobian", "jacrev", "jacfwd", "vjp", "jvp")
_USES_AUTOGRAD = Mistake(
    "ready-made",
    "Autograd found the gradient, but the exercise is to code the formula that you derived.",
    "Use the formula; autograd will check it afterwards.",
)


def _shifted_once(t: Trial) -> bool:
    shifts = [times * top for top in (t["X"].amax(1), t["X"].max()) for times in (1, -1, 2)]
    return any(close(t.value.flatten(), t.expected - shift) for shift in shifts)


stable_logsumexp = Exercise(
    name="stable_logsumexp",
    stand_in=ready_made.log_totals,
    core=False,
    cases=rows.score_cases,
    ready_made=["logsumexp", "logcumsumexp", "logaddexp", "log_softmax"],
    rtol=1e-6,  # Beside a score of 1,000 the default would hide an error of 0.1.
    atol=1e-4,
    mistakes=[
        *rows.SHIFT_MISTAKES,
        rows.ONE_NUMBER,
        rows.WRONG_AXIS,
        rows.KEPT_AXIS,
        Mistake(
            "shift-not-restored",
            "The shift is not taken off the scores once and put back on the result once. Unlike softmax, "
            "logsumexp moves with it.",
            "The shift divides the sum by a factor. What is the logarithm of that factor?",
            _shifted_once,
        ),
        Mistake(
            "broadcast",
            "A column plus a flat vector broadcasts: every row's shift met every row's sum.",
            "Give both terms the same shape before you add them.",
            lambda t: len(t["X"]) > 1 and t.value.shape == (len(t["X"]),) * 2,
        ),
        Mistake(
            "clamps-scores",
            "For extreme scores the result is far too near 0, as when the scores are clamped or a shift is "
            "not put back.",
            "Shift each row as you did in softmax.",
            lambda t: t["extreme"] and bool(((t.value.abs() > 5) & (t.value.abs() < 800)).all()),
        ),
        Mistake(
            "only-the-maximum",
            "The result is only the largest score, which is near the logsumexp but leaves out the other "
            "scores.",
            "Read the name from right to left: exp, then sum, then log.",
            gives(lambda t: t["X"].amax(1)),
            symptom=True,
        ),
        Mistake(
            "scaled-by-maximum",
            "The scores are divided by their maximum, but only a shift can be taken out of the "
            "exponential again.",
            "Shift each row as you did in softmax.",
            lambda t: any(
                close(t.value, undo(t["X"].div(t["X"].amax(1, True)).logsumexp(1), t["X"].amax(1)))
                for undo in (torch.add, torch.mul)
            ),
        ),
        Mistake(
            "log-inside-sum",
            "The result is a plain sum of scores, as when the logarithm is taken before the sum, where it "
            "merely undoes exp.",
            "Read the name from right to left: exp, then sum, then log.",
            lambda t: any(
                close(t.value, t["X"].sum(1) - shifts * t["X"].amax(1)) for shifts in (0, t["X"].shape[1] - 1)
            ),
        ),
    ],
    hints=[
        "Shift each row as you did in softmax.",
        "If every score drops by c, the sum is divided by exp(c). What happens to its logarithm?",
        "You need the shift twice: as a column to subtract, and flat to add.",
    ],
)


def _labelled_scores(draw: Draw) -> list[Case]:
    apart = scores_far_apart(draw)
    return [
        Case({"O": small_scores(draw), "y": small_labels(draw)}),
        Case({"O": draw.normal(8, 5, sd=2), "y": draw.labels(4, 8)}),
        Case({"O": draw.normal(4, 4, sd=2), "y": draw.labels(4, 4)}),
        Case({"O": draw.normal(1, 6), "y": draw.labels(6, 1)}),
        Case({"O": scores_near(draw, 1000, -1000), "y": small_labels(draw)}, facts={"extreme": "together"}),
        Case({"O": apart, "y": apart.argmin(1)}, facts={"extreme": "confidently wrong"}),
    ]


def _lost_or_capped(trial: Trial) -> bool:
    """A probability of 0 gives an infinite loss or, with an epsilon, the same modest loss in every row."""
    losses = trial.value.flatten()
    return (
        rows.not_finite(trial)
        or close(losses, losses[:1].expand(2))
        and 4 < losses[0] < trial.expected[0] / 2
    )


def _shifted_in_one_term(trial: Trial) -> bool:
    shifts = [sign * top for top in (trial["O"].amax(1), trial["O"].max()) for sign in (1, -1)]
    return any(close(trial.value.flatten(), trial.expected + shift) for shift in shifts)


loss_from_scores = Exercise(
    name="loss_from_scores",
    stand_in=ready_made.losses,
    core=False,
    cases=_labelled_scores,
    expect=rows.one_loss_per_example(rtol=1e-5, atol=1e-3),
    ready_made=["cross_entropy", "cross_entropy_loss", "log_softmax"],
    mistakes=[
        rows.ONE_NUMBER,
        rows.LABELS_AS_ROWS,
        rows.OVERFLOW,
        Mistake(
            "through-probabilities",
            "The loss of a confident mistake is lost, as when the true class's probability is formed first "
            "and rounds to 0, or an exponential overflows.",
            "The formula needs no probability and no epsilon, and no exponent in it may be above 0.",
            lambda t: t["extreme"] == "confidently wrong" and _lost_or_capped(t),
        ),
        Mistake(
            "broadcast",
            "Every example met every label.",
            "Print the shape of both terms. Each should hold one number per example, in the same shape.",
            lambda t: len(t["y"]) > 1 and t.value.shape == (len(t["y"]),) * 2,
            symptom=True,
        ),
        Mistake(
            "reversed",
            "The sign is reversed, which gives the log-probability and not the loss.",
            "Which of the two terms is always the larger?",
            rows.flat_gives(lambda t: -t.expected),
        ),
        Mistake(
            "predicted-class",
            "The loss uses the largest score of each row, where the true class's score belongs.",
            "Which argument says what the true class is?",
            rows.flat_gives(lambda t: ready_made.losses(t["O"], t["O"].argmax(1))),
        ),
        Mistake(
            "label-as-score",
            "The class index itself is subtracted, where the score of that class belongs.",
            "Use each label to pick one entry of its row.",
            rows.flat_gives(lambda t: t["O"].logsumexp(1) - t["y"]),
        ),
        Mistake(
            "shift-in-one-term",
            "The scores are shifted in one of the two terms but not in the other, so the shift stays in the "
            "loss.",
            "A shift cancels only if both terms have it, or if it is added back.",
            _shifted_in_one_term,
        ),
        Mistake(
            "scores-as-probabilities",
            "The logarithm is taken of the raw score, as if it were a probability.",
            "Scores need not be positive, and do not sum to 1. Use the formula with logsumexp.",
            lambda t: t.value.flatten().allclose(
                -t["O"].gather(1, t["y"][:, None])[:, 0].log(), equal_nan=True
            ),
        ),
        Mistake(
            "one-total-for-all",
            "One logsumexp is taken over the whole batch, where each row needs its own.",
            "Work within each row only. The caller combines the examples.",
            rows.flat_gives(lambda t: t.expected - t["O"].logsumexp(1) + t["O"].logsumexp((0, 1))),
        ),
        Mistake(
            "quotient-of-logarithms",
            "The two terms are divided, but the logarithm of a quotient is a difference.",
            "Write out the logarithm of softmax, one rule at a time.",
            lambda t: close(t.value.flatten().abs(), (1 - t.expected / t["O"].logsumexp(1)).abs()),
        ),
        Mistake(
            "no-normaliser",
            "Only the true class's score is used, so raising all scores together would lower the loss.",
            "Where is softmax's denominator in your formula?",
            rows.flat_gives(lambda t: t.expected - t["O"].logsumexp(1)),
        ),
    ],
    hints=[
        "There are two terms per example: one uses the whole row, the other a single entry.",
        "Pick the true class's score the way you picked its probability in cross_entropy.",
    ],
)


def _labels(trial: Trial) -> torch.Tensor:
    return ready_made.one_hot_rows(trial["y"], trial["O"].shape[1])


score_gradient = Exercise(
    name="score_gradient",
    stand_in=ready_made.by_autograd,
    cases=_labelled_scores,
    ready_made=_AUTOGRAD,
    atol=1e-4,
    mistakes=[
        _USES_AUTOGRAD,
        rows.OVERFLOW,
        rows.LABELS_AS_ROWS,
        Mistake(
            "reversed",
            "That is the direction in which the loss falls; the gradient points the other way.",
            "Raising the true class's score lowers the loss. What sign must its entry have?",
            gives(lambda t: -t.expected),
        ),
        Mistake(
            "averages",
            "The gradient is divided by the number of examples, as for the mean loss, but each row should "
            "belong to its own example's loss.",
            "Leave the division by the number of examples to the training step.",
            gives(lambda t: t.expected / len(t["y"])),
        ),
        Mistake(
            "scores-as-probabilities",
            "The label was subtracted from the raw scores, not from the probabilities.",
            "Every entry of this gradient lies between -1 and 1. What must happen to the scores first?",
            gives(lambda t: t.expected - t["O"].softmax(1) + t["O"]),
        ),
        Mistake(
            "indices-as-one-hot",
            "The class indices themselves were subtracted, but the formula's y is the one-hot row.",
            "Encode the labels, with as many columns as the scores have.",
            lambda t: (
                ("must match the size of tensor" in t.seen.error and t["O"].shape == (2, 3))
                or close(t["O"].softmax(1) - t.value, t["y"][:, None].expand_as(t["O"]))
            ),
        ),
        Mistake(
            "width-from-labels",
            "The one-hot rows are too narrow: a batch need not contain every class.",
            "Take the number of classes from the shape of the scores.",
            lambda t: (
                raises(rf"must match the size of tensor b \({t['y'].max() + 1}\)")(t) and t["O"].shape[1] == 5
            ),
        ),
        Mistake(
            "label-missing",
            "The one-hot label is not subtracted: every entry is lowered by the same amount, or none is.",
            "Only the entry of the true class differs from its probability.",
            lambda t: any(close(t.value, t["O"].softmax(1) - amount) for amount in (0, 1)),
        ),
        Mistake(
            "whole-columns",
            "Each label's 1 is subtracted in every row, not only in its own.",
            "Pair each label with its own row number.",
            gives(
                lambda t: t["O"].softmax(1) - _labels(t).sum(0),
                lambda t: t["O"].softmax(1) - _labels(t).amax(0),
            ),
        ),
        Mistake(
            "for-probabilities",
            "That is the gradient with respect to the probabilities, not the scores.",
            "The last step of your derivation is one row of the answer.",
            lambda t: close(t.value, -_labels(t) / t["O"].softmax(1)),
        ),
        Mistake(
            "hard-predictions",
            "The predicted class is used as a one-hot row, where the probabilities belong.",
            "The last step of your derivation is one row of the answer.",
            lambda t: close(t.value + _labels(t), (t["O"] == t["O"].amax(1, True)).float()),
        ),
        Mistake(
            "entry-overwritten",
            "The true class's entry ends as a fixed number, where 1 should be subtracted from its "
            "probability.",
            "The new value starts from the old one. If you assign it, compare = with -=.",
            lambda t: any(close(t.value, t.expected.masked_fill(_labels(t) == 1, n)) for n in (-1, 0, 1)),
        ),
        Mistake(
            "true-class-only",
            "Only the true class has a gradient, but the other scores act through the denominator.",
            "Apply the formula to every class.",
            gives(lambda t: t.expected.clamp(max=0)),
        ),
    ],
    hints=[
        "The last step of your derivation is one row of the answer.",
        "You have written a function for each of its two terms.",
    ],
)


def _step_cases(draw: Draw) -> list[Case]:
    def case(X: torch.Tensor, y: torch.Tensor, classes: int, lr: float) -> Case:
        W, b = draw.uniform(-0.3, 0.3, X.shape[1], classes), draw.uniform(-1, 1, classes)
        return Case({"X": X, "y": y, "W": W.round(decimals=1), "b": b.round(decimals=1), "lr": lr})

    return [
        case(draw.small(2, 1), small_labels(draw), 3, 0.4),
        case(draw.normal(9, 2), draw.labels(4, 9), 4, draw.number(0.2, 0.7)),
        case(draw.normal(3, 3), draw.labels(3, 3), 3, draw.number(1.5, 3)),
        case(draw.normal(1, 5), draw.labels(2, 1), 2, draw.number(0.2, 0.7)),
    ]


def _moves_times(trial: Trial, factor: float) -> bool:
    """Whether W, at least, moved `factor` times as far as it should, with or without b in the scores."""
    ends = trial.expected[0], trial.fault("scores-without-bias")
    return any(close(trial.value[0] - trial["W"], factor * (end - trial["W"])) for end in ends)


def _lacks_bias(trial: Trial) -> bool:
    moved, right = trial.value[0] - trial["W"], trial.expected[0] - trial["W"]
    without = trial.fault("scores-without-bias") - trial["W"]
    factors = (1, -1, len(trial["y"]), 1 / trial["lr"])
    return not close(without, right) and any(close(moved, factor * without) for factor in factors)


softmax_descent_step = Exercise(
    name="softmax_descent_step",
    cases=_step_cases,
    returns=("the new W", "the new b"),
    ready_made=_AUTOGRAD,
    mistakes=[
        _USES_AUTOGRAD,
        Mistake(
            "climbs",
            "The step for W goes along the gradient, which is the direction in which the loss rises.",
            "Go the other way.",
            lambda t: _moves_times(t, -1),
        ),
        Mistake(
            "sums",
            "The step for W is n times too long, as when it follows the summed loss and not the mean.",
            "Where does the number of examples come in?",
            lambda t: len(t["y"]) > 1 and _moves_times(t, len(t["y"])),
            apart=True,
        ),
        Mistake(
            "no-learning-rate",
            "The whole gradient is subtracted from W, whatever the learning rate.",
            "Scale the step by lr.",
            lambda t: _moves_times(t, 1 / t["lr"]),
        ),
        Mistake(
            "returns-the-change",
            "The gradient of W, or its step, is returned in place of the new W.",
            "The new parameters start from the old ones.",
            lambda t: any(
                close(t.value[0], size * (t["W"] - t.expected[0])) for size in (1, -1, 1 / t["lr"])
            ),
        ),
        Mistake(
            "bias-stays",
            "The bias does not move: it gets no step, or one of 0.",
            "Each class has its own bias, so reduce the gradient over the examples only. Over the classes "
            "it adds up to 0.",
            gives(lambda t: [t.expected[0], t["b"]]),
            symptom=True,
        ),
        Mistake(
            "bias-sums",
            "The step for b is n times too long, as when it follows the summed loss and not the mean.",
            "Treat both gradients alike.",
            gives(lambda t: [t.expected[0], torch.lerp(t["b"], t.expected[1], len(t["y"]))]),
        ),
        Mistake(
            "scores-without-bias",
            "The scores were computed without the bias, so the gradient belongs to another model.",
            "Write the scores as the model defines them.",
            _lacks_bias,
            apart=True,
        ),
        Mistake(
            "softmax-twice",
            "Softmax is applied twice, as when score_gradient is given probabilities: it expects scores.",
            "Give it the scores as they are.",
            lambda t: close(t.value[1], t.fault("softmax-twice")),
        ),
        Mistake(
            "step-per-example",
            "The parameters move after each example, so the later gradients are taken at other parameters.",
            "Take both gradients at the old parameters, then update.",
            lambda t: any(close(t.value, end) for end in t.fault("step-per-example")),
        ),
        Mistake(
            "product-of-means",
            "The mean feature is multiplied by the mean gradient, but the mean of products is not the "
            "product of means.",
            "Multiply each example's features by its own row of G, and average afterwards.",
            lambda t: (
                len(t["y"]) > 1 and close(t.value[0], t["W"] + t["X"].mean(0).outer(t.expected[1] - t["b"]))
            ),
        ),
        Mistake(
            "no-features",
            "The weights take the bias's step: their gradient does not use the features.",
            "Use the shapes: X is (n, d) and G is (n, q); the gradients must be (d, q) and (q,).",
            lambda t: close(t.value[0], t["W"] + t.expected[1] - t["b"]),
        ),
        Mistake(
            "one-after-the-other",
            "The bias's gradient was computed after the weights had moved.",
            "Take both gradients at the old parameters, then update.",
            gives(lambda t: [t.expected[0], t.fault("one-after-the-other")]),
        ),
    ],
    hints=[
        "Compute the scores, then their gradient G, once. Both updates come from that G.",
        "Use the shapes: X is (n, d) and G is (n, q); the gradients must be (d, q) and (q,).",
    ],
)
