"""How good a classifier is: on one batch, and over batches of unequal size."""

from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    close,
    compare,
    gives,
    gives_fault,
    need_sequence,
    raises,
    require,
)
from grader.checks.training import (
    LOSS_AS_TENSOR,
    RECORDING_LEFT_OFF,
    RESULT,
    Batches,
    in_batches,
    need_float,
    net_holding,
    part,
)

_MANY = 400


def double_softmax(when: Function) -> Mistake:
    return Mistake(
        "double-softmax",
        "Softmax is applied twice: torch's cross-entropy takes raw scores and does the softmax itself.",
        "What exactly goes into the loss: scores, or probabilities?",
        when,
        apart=True,
    )


def mean_of_means(when: Function) -> Mistake:
    return Mistake(
        "mean-of-means",
        "The batches' averages are averaged, so an example in the short last batch counts more than others.",
        "Add up totals over the examples, and divide once, at the end.",
        when,
    )


def _spaced_scores(draw: Draw, rows: int, classes: int) -> torch.Tensor:
    """No two scores of a row are close, so rounding cannot change a prediction."""
    ranks = draw.uniform(0, 1, rows, classes).argsort(1)
    return ranks + draw.uniform(0, 0.5, rows, classes) + draw.normal(rows, 1, sd=4)


def _labels(scores: torch.Tensor, misses: Any) -> torch.Tensor:
    """The best class of each row, and the runner-up in the rows `misses`."""
    best, runner_up = scores.topk(2).indices.T.clone()
    best[misses] = runner_up[misses]
    return best


def _accuracy_case(draw: Draw, scores: torch.Tensor, misses: int) -> Case:
    # The first row is the last to be missed, so a loop that stops after it counts 1.
    order = np.append(1 + draw.rng.permutation(len(scores) - 1), 0)
    return Case({"y_hat": scores, "y": _labels(scores, order[:misses])})


accuracy = Exercise(
    name="accuracy",
    cases=lambda d: [
        _accuracy_case(d, d.small(4, 2), 1),
        _accuracy_case(d, _spaced_scores(d, 41, 5).log_softmax(1), d.integer(2, 4)),
        # No probability reaches one half, and more are right than a byte can count.
        _accuracy_case(d, (_spaced_scores(d, _MANY, 10) / 4).softmax(1), d.integer(90, 130)),
        _accuracy_case(d, _spaced_scores(d, 1, 3), 0),
        _accuracy_case(d, _spaced_scores(d, 3, 3), 3),
    ],
    ready_made=["accuracy_score"],
    mistakes=[
        Mistake(
            "fraction",
            "This is the share of right predictions, not their number, and shares cannot be added up.",
            "Count, and leave the dividing to the caller.",
            lambda t: (
                any(close(t.value, scale * t.expected / len(t["y"])) for scale in (1, 100))
                or raises("could not infer output dtype")(t)
            ),
        ),
        Mistake(
            "broadcast",
            "The predictions and the labels differ in shape and broadcast: every prediction met every label.",
            "Print the shape of your comparison. It should have one entry per example.",
            gives_fault("broadcast"),
        ),
        Mistake(
            "no-class-per-row",
            "The labels are not compared with one predicted class per example.",
            "Rows are examples and columns are classes. Along which axis do you look for the largest?",
            raises("must match the size of tensor"),
        ),
        Mistake(
            "not-counted",
            "The result has one entry per example, where a single count is asked for.",
            "True counts as 1 and False as 0.",
            lambda t: t.value.shape == t["y"].shape,
        ),
        Mistake(
            "half-as-threshold",
            "A prediction counts as right if the true class's value is above 0.5, but it only has to be "
            "the largest.",
            "Compare the position of the largest score with the label.",
            gives(lambda t: int((t["y_hat"].gather(1, t["y"][:, None]) > 0.5).sum())),
        ),
        Mistake(
            "counts-misses",
            "This is the number of wrong predictions.",
            "Look at your comparison.",
            gives(lambda t: len(t["y"]) - t.expected),
        ),
        Mistake(
            "counts-all",
            "Every example is counted, right or wrong.",
            "Compare the predictions with the labels, and count only where they agree.",
            gives(lambda t: len(t["y"])),
        ),
        Mistake(
            "one-example",
            "The count does not get beyond 1, although more predictions are right.",
            "Each right prediction must add 1 to the total before the function returns.",
            gives(lambda t: 1),
            symptom=True,
        ),
        Mistake(
            "not-the-best-class",
            "No right prediction is counted, as when the labels are compared with the largest scores "
            "themselves and not with their positions.",
            "Print your predictions: is each the position of its row's maximum? max gives a score, argmax "
            "its place. If they are right, does your total grow?",
            gives(lambda t: 0),
            symptom=True,
        ),
        Mistake(
            "some-share",
            "The result is a share of the examples, where a count is asked for.",
            "Count, and leave the dividing to the caller.",
            lambda t: 0 < t.value < 1 and close(count := t.value * len(t["y"]), round(float(count)), 1e-6),
            symptom=True,
        ),
        Mistake(
            "scores-added",
            "The true classes' values are added up, and no prediction is made.",
            "Compare the position of the largest score with the label.",
            gives(lambda t: t["y_hat"].gather(1, t["y"][:, None]).sum()),
        ),
    ],
    hints=[
        "First turn each row of scores into one class index.",
        "Comparing two tensors of shape (n,) gives n truth values, which can be added up.",
    ],
)


def _evaluation_case(draw: Draw, sizes: list[int], classes: int, misses: list[int], model: str) -> Case:
    scores = _spaced_scores(draw, sum(sizes), classes)
    batches = in_batches(scores.flip(1), _labels(scores, misses), sizes)
    values = {"right": len(scores) - len(misses), "count": len(scores), "sizes": sizes}
    if model == "network":
        about = Message.of("a network that gets {right} of {count} right, in batches of {sizes}", **values)
    else:
        about = Message.of("a function that gets {right} of {count} right, in batches of {sizes}", **values)
    return Case({"model": model, "batches": batches}, about)


def _evaluate(answer: Function, case: Case) -> Any:
    classes = case["batches"][0][0].shape[1]
    net, recording = net_holding(torch.eye(classes).flip(0), torch.zeros(classes)), []
    net.register_forward_hook(lambda _net, _inputs, scores: recording.append(scores.requires_grad))
    with torch.enable_grad():
        if case["model"] == "network":
            result = answer(net, case["batches"])
        else:
            batches = Batches(case["batches"])
            result = answer(lambda X: net(X), DataLoader(batches.dataset, batches.batch_size))
        return {RESULT: result, "recorded": sum(recording), "records": torch.is_grad_enabled()}


def _expect_measures(trial: Trial) -> None:
    result = part(trial, RESULT)
    require(result is not None, "You returned None.", "no-return")
    names = Message.of("the loss"), Message.of("the accuracy")
    for what, yours, wanted in zip(names, need_sequence(result, 2), trial.expected[RESULT], strict=True):
        need_float(yours, what)
        compare(yours, wanted, what)
    require(
        close(part(trial, "recorded"), 0), "Autograd was recording while the model ran.", "graph-recorded"
    )
    require(
        part(trial, "records"), "Autograd does not record any more after the call.", RECORDING_LEFT_OFF.name
    )


def _either_is(variant: Function) -> Function:
    """Fits when the loss or the accuracy is wrong, and is what `variant(trial)` gives for it."""
    return lambda t: any(
        close(yours, faulty) and not close(yours, wanted, rtol=1e-4)
        for yours, faulty, wanted in zip(t.value[RESULT], variant(t), t.expected[RESULT], strict=True)
    )


def _examples(trial: Trial) -> int:
    return sum(len(y) for _, y in trial["batches"])


def _scaled(factor: Function) -> Function:
    return _either_is(lambda t: [value * factor(t) for value in t.expected[RESULT]])


evaluate_model = Exercise(
    name="evaluate_model",
    cases=lambda d: [
        # No batch's accuracy is the mean of the three.
        _evaluation_case(d, [4, 4, 1], 3, [0, 1, 2, 5], "network"),
        _evaluation_case(d, [d.integer(5, 9), 2], 10, [1], "function"),
    ],
    probe=_evaluate,
    expect=_expect_measures,
    mistakes=[
        Mistake(
            "loss-and-accuracy-swapped",
            "The loss and the accuracy have changed places.",
            "The loss comes first.",
            lambda t: close(t.value[RESULT], t.expected[RESULT][::-1]),
        ),
        mean_of_means(_either_is(lambda t: t.fault("by batch").mean(0))),
        Mistake(
            "one-batch-only",
            "Only the first batch counts.",
            "The totals start before the loop, grow inside it, and are returned after it.",
            lambda t: close(t.value[RESULT], t.fault("by batch")[0].tolist()),
        ),
        Mistake(
            "last-batch-only",
            "Only the last batch counts.",
            "The totals start before the loop, grow inside it, and are returned after it.",
            lambda t: close(t.value[RESULT], t.fault("by batch")[-1].tolist()),
        ),
        Mistake(
            "wrong-divisor",
            "A total is not divided by the number of examples.",
            "Divide each total by the number of examples. That is not len(batches), which counts the "
            "batches.",
            lambda t: _scaled(_examples)(t) or _scaled(lambda t: _examples(t) / len(t["batches"]))(t),
        ),
        Mistake(
            "divided-twice",
            "A batch's loss or accuracy is a mean already, and their sum is divided by the examples again.",
            "Add up totals: turn each batch's mean back into one, or ask the loss for a sum.",
            _either_is(lambda t: t.fault("by batch").sum(0) / _examples(t)),
        ),
        double_softmax(_either_is(lambda t: t.fault("double-softmax"))),
        Mistake(
            "assumes-a-module",
            "The model may be a plain function, which has none of the methods of an nn.Module.",
            "Only call it. A linear layer behaves the same in training and in evaluation anyway.",
            raises("'function' object has no attribute"),
        ),
        Mistake(
            "assumes-one-container",
            "batches may be a list or a loader: a list has no dataset, and a loader cannot be indexed.",
            "Only loop over it, and count the examples in that loop.",
            raises("'list' object has no attribute '(dataset|batch_size)'|'DataLoader' object is not subs"),
        ),
        Mistake(
            "graph-recorded",
            "Evaluation builds an autograd graph that nothing will use, which wastes time and memory.",
            "Which block tells autograd to stop recording? Every call of the model must run inside it.",
            apart=True,
        ),
        LOSS_AS_TENSOR,
        RECORDING_LEFT_OFF,
        Mistake(
            "percentage",
            "The accuracy is a percentage, where a share between 0 and 1 is asked for.",
            "Do not multiply by 100.",
            lambda t: any(
                close(t.value[RESULT][1], 100 * share)
                for share in (t.expected[RESULT][1], t.fault("by batch")[:, 1].mean())
            ),
            apart=True,
        ),
        Mistake(
            "batches-taken-as-equal",
            "The number of examples is counted as if every batch were full, but the last one is shorter.",
            "Count the examples as the batches go by.",
            _scaled(lambda t: _examples(t) / len(t["batches"]) / len(t["batches"][0][1])),
        ),
    ],
    hints=[
        "Keep three totals: loss, right predictions and examples.",
        'F.cross_entropy takes reduction="sum", just as nn.MSELoss does.',
    ],
)
