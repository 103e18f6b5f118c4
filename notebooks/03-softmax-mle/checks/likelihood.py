"""Losses computed from probabilities: the likelihood and cross-entropy."""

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
)

from . import ready_made, rows
from .inputs import predictions, small_labels, small_predictions

_EPSILON = 1e-5


def _one_hot_case(draw: Draw, examples: int, classes: int) -> Case:
    labels = ready_made.one_hot_rows(draw.labels(classes, examples), classes)
    return Case({"y_hat": predictions(draw, examples, classes), "Y": labels})


def _small_one_hot_case(draw: Draw) -> Case:
    return Case({"y_hat": small_predictions(draw), "Y": ready_made.one_hot_rows(small_labels(draw), 3)})


def _likelihood_cases(draw: Draw) -> list[Case]:
    counts = torch.tensor(draw.rng.permuted([[2.0, 0.0, 1.0], [1.0, 1.0, 0.0]], axis=1)).float()
    order = torch.tensor(draw.rng.permutation(3))
    with_zeros = torch.tensor([[0.0, 0.4, 0.6], [0.0, 1.0, 0.0], [0.5, 0.0, 0.5], [0.9, 0.1, 0.0]])[:, order]
    return [
        _small_one_hot_case(draw),
        _one_hot_case(draw, 7, 5),
        _one_hot_case(draw, 1, 2),
        Case({"y_hat": small_predictions(draw), "Y": counts}),
        Case(
            {"y_hat": with_zeros, "Y": ready_made.one_hot_rows(torch.tensor([2, 1, 1, 0]), 3)[:, order]},
            facts={"zeros": True},
        ),
    ]


def _as_if_one_hot(trial: Trial) -> bool:
    chances, counts = trial["y_hat"], trial["Y"]
    weighted, seen = chances * counts, chances.masked_fill(counts == 0, 1)
    picked = [chances.gather(1, counts.argmax(1, keepdim=True))[:, 0], weighted.amax(1), weighted.sum(1)]
    picked += [seen.prod(1), chances.masked_fill(counts != 1, 1).prod(1), (weighted + 1 - counts).prod(1)]
    picked += [chances[counts == 1], chances[counts > 0]]
    return counts.max() > 1 and any(close(trial.value, each) for each in picked)


label_likelihood = Exercise(
    name="label_likelihood",
    cases=_likelihood_cases,
    mistakes=[
        rows.ONE_NUMBER,
        rows.WRONG_AXIS,
        rows.EVERY_CLASS,
        rows.KEPT_AXIS,
        Mistake(
            "zero-factor",
            "The result is 0, as when a label's 0 is a factor or a base, or the product starts at 0.",
            "A class that did not occur must contribute 1. Where does a 0 have that effect?",
            lambda t: close(t.value, t.expected * (t.expected == 1)) or close(t.value, 0 * t.expected),
        ),
        Mistake(
            "adds-factors",
            "The factors were added, so each class that did not occur adds 1 and the result exceeds 1.",
            "The sign ∏ is a product. Which operation is left unchanged by a 1?",
            gives(lambda t: torch.xlogy(t["Y"], t["y_hat"]).exp().sum(1)),
        ),
        Mistake(
            "takes-logarithm",
            "That is the logarithm of the likelihood, or its negative; the probability itself is wanted.",
            "The logarithm comes in the next section.",
            lambda t: torch.allclose(t.value.abs().float(), -t.expected.log(), atol=1e-4),
        ),
        Mistake(
            "one-exponent",
            "All the probabilities get the same power, but each needs its own count as its exponent.",
            "First make the matrix of factors, of the same shape as y_hat. Then reduce each row.",
            gives(lambda t: t["y_hat"].prod(1) ** t["Y"].sum(1)),
        ),
        Mistake(
            "only-one-hot",
            "Selecting or weighting by the label agrees with the product only while the row is one-hot.",
            "A class that was seen twice must contribute its probability twice, as a factor.",
            _as_if_one_hot,
        ),
        Mistake(
            "impossible-label",
            "A label whose probability is 0 gets the likelihood 1, as when the zeros of y_hat are replaced "
            "or skipped.",
            "0 to the power 1 is 0, and 0 to the power 0 is 1, so the zeros need no special care.",
            gives(lambda t: t.expected.where(t.expected > 0, 1)),
        ),
        Mistake(
            "zero-times-log-zero",
            "A probability of 0 spoils the result, as when logarithms lead to 0 × log 0, which is nan. But 0 "
            "to the power 0 is 1.",
            "Use the powers themselves.",
            lambda t: t["zeros"] and rows.not_finite(t),
        ),
    ],
    hints=[
        "First make the matrix of factors, of the same shape as y_hat. Then reduce each row.",
        "** works entry by entry on two tensors, and prod takes a dim, as sum does.",
    ],
)

data_log_likelihood = Exercise(
    name="data_log_likelihood",
    core=False,
    cases=lambda d: [
        _small_one_hot_case(d),
        _one_hot_case(d, 9, 4),
        _one_hot_case(d, 1, 3),
        # The likelihood of these is near exp(-1900), which underflows in float64 too.
        _one_hot_case(d, 1000, 5),
    ],
    atol=1e-3,
    mistakes=[
        Mistake(
            "underflow",
            "The result fails for many examples, as when the probabilities are multiplied first, and their "
            "product rounds to 0 before the logarithm.",
            "Turn the logarithm of a product into a sum, so that the product is never formed.",
            lambda t: len(t["Y"]) > 100 and (rows.not_finite(t) or t.expected / 2 < t.value < -10),
        ),
        Mistake(
            "negated",
            "The sign is reversed, as for a loss: the logarithm of a probability is never above 0.",
            "Leave the minus sign for the loss.",
            gives(lambda t: -t.expected),
        ),
        Mistake(
            "averages",
            "The examples are averaged, but the logarithm of a product is a sum.",
            "Add the examples' logarithms, and do not divide by their number.",
            gives(lambda t: t.expected / len(t["Y"])),
        ),
        Mistake(
            "adds-probabilities",
            "The examples' probabilities are added or averaged, but the probabilities of independent events "
            "multiply.",
            "It is their logarithms that add. Which comes first, the logarithm or the sum?",
            gives(
                lambda t: t["y_hat"][t["Y"].bool()].sum().log(),
                lambda t: t["y_hat"][t["Y"].bool()].mean().log(),
            ),
        ),
        Mistake(
            "no-logarithm",
            "The logarithm of the likelihood is not taken.",
            "Work with logarithms from the start.",
            lambda t: t.value != 0 and close(t.value, t.expected.exp(), atol=0),
        ),
        Mistake(
            "other-classes-counted",
            "Each example adds the logarithms of other classes too, and not only that of its own label.",
            "Multiply the labels and the logarithms entry by entry. A matrix product also pairs entries "
            "that do not belong together.",
            lambda t: any(
                close(t.value, (weights * t["y_hat"].log()).sum()) for weights in (1, t["Y"].sum(0))
            ),
        ),
        Mistake(
            "per-example",
            "There is one value per example, but the data set as a whole has a single likelihood.",
            "Combine the examples into one number.",
            has_shape(lambda t: (len(t["Y"]),)),
        ),
    ],
    hints=[
        "label_likelihood gives you one probability per example.",
        "log(ab) = log a + log b. Only one side of that equation is safe for a thousand factors.",
    ],
)


def _cross_entropy_cases(draw: Draw) -> list[Case]:
    sizes = [(9, 4), (5, 5), (1, 2)]
    return [
        # The first class leads, so that the largest probability is neither at the label 2 nor next to it.
        Case({"y_hat": small_predictions(draw).sort(descending=True).values, "y": small_labels(draw)}),
        Case({"y_hat": predictions(draw, 3, 10), "y": 1 + draw.labels(8, 3)}),  # The last class is absent.
        *(Case({"y_hat": predictions(draw, n, q), "y": draw.labels(q, n)}) for n, q in sizes),
        Case({"y_hat": torch.tensor([[0.99, 0.005, 0.005]] * 2), "y": torch.tensor([0, draw.integer(1, 2)])}),
        Case({"y_hat": torch.tensor([[1 - 5e-5, 5e-5]] * 2), "y": torch.tensor([0, 1])}),
    ]


def _labels_as_weights(trial: Trial) -> bool:
    if trial.seen.error:
        return "must match the size of tensor" in trial.seen.error
    return close(trial.value.flatten(), -trial["y"] * trial["y_hat"].log().sum(1))


def _expect_losses(trial: Trial) -> None:
    # An epsilon or a clamp of up to _EPSILON moves the loss of a probability p by less than _EPSILON / p.
    slack = _EPSILON / trial["y_hat"].min().item()
    rows.one_loss_per_example(rtol=1e-4, atol=max(slack, 2e-3))(trial)


def _picks_other_entries(trial: Trial) -> bool:
    gaps = trial.value.reshape(len(trial["y"]), 1) + trial["y_hat"].log().flatten()
    return bool((gaps.abs().amin(1) < 1e-5).all())


def _logs_the_label(trial: Trial) -> bool:
    """Each row then holds the logarithm of one epsilon, weighted by the probability of the other classes."""
    ratios = trial.value.flatten() / (1 - (-trial.expected).exp())
    return bool(10 < ratios[0] < 1000) and close(ratios, ratios[:1].expand_as(ratios))


def _padded(trial: Trial) -> bool:
    padding = (-trial.value.flatten()).exp() - (-trial.expected).exp()
    return len(padding) > 1 and bool(((padding > -1e-5) & (padding < 0.011)).all())


cross_entropy = Exercise(
    name="cross_entropy",
    cases=_cross_entropy_cases,
    expect=_expect_losses,
    mistakes=[
        rows.ONE_NUMBER,
        rows.LABELS_AS_ROWS,
        Mistake(
            "whole-columns",
            "Every example met every label, as when a colon is the row index and selects whole columns.",
            "Pair each label with its own row number.",
            lambda t: len(t["y"]) > 1 and t.value.shape == (len(t["y"]),) * 2,
        ),
        rows.EVERY_CLASS,
        Mistake(
            "no-minus",
            "The sign is reversed: a log-likelihood grows as the model improves, and a loss must shrink.",
            "The logarithm of a probability is at most 0. What sign should a loss have?",
            rows.flat_gives(lambda t: -t.expected),
        ),
        Mistake(
            "softmax-twice",
            "y_hat was treated as scores and put through softmax again, but it already holds probabilities.",
            "Use the probabilities as they are. (torch's own cross_entropy expects scores.)",
            rows.flat_gives(lambda t: torch.nn.CrossEntropyLoss(reduction="none")(t["y_hat"], t["y"])),
        ),
        Mistake(
            "no-logarithm",
            "The true class's probability was picked out, but its logarithm was never taken.",
            "The loss should be 0 for a probability of 1, "
            "and grow without limit as the probability falls to 0.",
            lambda t: torch.allclose(t.value.flatten().abs().float(), (-t.expected).exp(), atol=1e-4),
        ),
        Mistake(
            "predicted-class",
            "The loss uses the largest probability, so it rewards confidence even in the wrong class.",
            "Which argument says what the true class is?",
            rows.flat_gives(lambda t: -t["y_hat"].amax(1).log()),
        ),
        Mistake(
            "width-from-labels",
            "The one-hot rows take their width from the labels, but a batch need not contain every class.",
            "Which argument's shape says how many classes there are?",
            lambda t: f"({int(t['y'].max()) + 1}) " in t.seen.error and t["y_hat"].shape[1] == 10,
        ),
        Mistake(
            "labels-as-one-hot",
            "y was used like the one-hot vector of the formula, but here it holds class indices.",
            "Use y to index y_hat, or encode it first.",
            _labels_as_weights,
        ),
        Mistake(
            "counts-from-one",
            "The probability comes from the column before the label's, but class indices start at 0.",
            "Use the label as it is.",
            rows.flat_gives(lambda t: t.fault("counts-from-one")[0]),
        ),
        Mistake(
            "divided",
            "Each loss is divided by the number of examples or of classes, as a mean would do.",
            "The formula has a sum and no division.",
            lambda t: any(close(t.value.flatten() * size, t.expected) for size in {*t["y_hat"].shape} - {1}),
        ),
        Mistake(
            "one-minus-probability",
            "The loss is 1 minus the true class's probability, and not minus its logarithm.",
            "The loss should be 0 for a probability of 1, and grow without limit as the probability falls "
            "to 0.",
            rows.flat_gives(lambda t: 1 - (-t.expected).exp()),
        ),
        Mistake(
            "binary-formula",
            "This is the formula for two classes, in which y is 0 or 1. Here y is a class index.",
            "With a one-hot label only one term of the sum survives, so you need one entry of each row.",
            rows.flat_gives(lambda t: t["y"] * t.expected - (1 - t["y"]) * (1 - (-t.expected).exp()).log()),
        ),
        Mistake(
            "log-of-label",
            "The logarithm is taken of the label and weighted by the prediction, the wrong way round.",
            "Only probabilities belong inside a logarithm here. In log(a ** b), which becomes a factor?",
            _logs_the_label,
        ),
        Mistake(
            "weighted-by-prediction",
            "The logarithm is weighted by the predicted probability, as in entropy, and not by the label.",
            "What is the label's entry for the true class?",
            rows.flat_gives(lambda t: t.expected / t.expected.exp()),
        ),
        Mistake(
            "other-entries",
            "The indexing picks other entries of y_hat than each example's true class.",
            "Each example needs the entry in its own row, and in the column of its label.",
            _picks_other_entries,
            symptom=True,
        ),
        rows.OTHER_BASE,
        Mistake(
            "large-epsilon",
            "The loss is changed as by a large epsilon or a clamp, most of all for confident mistakes.",
            "You need none here. A guard against log 0 should be tiny, such as 1e-12.",
            _padded,
        ),
    ],
    hints=[
        "With a one-hot label only one term of the sum survives, so you need one entry of each row.",
        "A[[0, 1], [2, 0]] is the pair A[0, 2], A[1, 0]. Which two sequences do you need here?",
    ],
)
