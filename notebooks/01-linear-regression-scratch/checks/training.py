"""The training loop, judged exactly: on these data the result does not depend on the shuffle."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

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
    need_sequence,
    need_tensor,
    raises,
    require,
)

from . import ready_made
from .problems import is_pair, problem

# With a 1 appended for the bias these rows are orthogonal, so a step on one leaves the others' errors alone.
_UNRELATED_ROWS = [[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]


def _case(
    d: Draw, data: ready_made.Pair, batch_size: int, epochs: int, identical: bool = False, twice: bool = False
) -> Case:
    X, y = data
    start = {"w": d.uniform(-2, -1, X.shape[1], 1), "b": d.uniform(-2, -1, 1)}
    settings = {"lr": d.number(0.08, 0.12), "batch_size": batch_size, "num_epochs": epochs}
    if identical:
        about = Message.of(
            "{count} identical examples, lr = {lr}, batch_size = {batch_size} and num_epochs = {num_epochs}",
            count=len(X),
            **settings,
        )
    else:
        about = Message.of(
            "{count} examples, lr = {lr}, batch_size = {batch_size} and num_epochs = {num_epochs}",
            count=len(X),
            **settings,
        )
    return Case({"features": X, "labels": y, **start, **settings}, about, {"twice": twice})


def _tracing_case(d: Draw) -> Case:
    """Each example has a weight of its own, and nothing else tells them apart.

    So two weights end up equal just when their examples shared a batch in both epochs. Two fair shuffles
    make the same two batches with a probability of 2 / (32 choose 16), or 3e-9.
    """
    case = _case(d, (torch.eye(32), torch.full((32, 1), 4.0)), 16, 2, twice=True)
    return replace(case, given={**case.given, "w": torch.full((32, 1), -1.0)})


def _cases(d: Draw) -> list[Case]:
    copies = d.uniform(0.5, 1, 1, 2).repeat(7, 1), d.uniform(2, 4, 1, 1).repeat(7, 1)
    return [
        _case(d, problem(d, 4, 2), 4, 3),
        _case(d, copies, 3, 2, identical=True),
        _case(d, (torch.tensor(_UNRELATED_ROWS), d.small(4, 1)), 2, 3),
        _tracing_case(d),
    ]


def _probe(answer: Function, case: Case) -> Any:
    def run() -> list[Any]:
        w, b = (case[name].clone().requires_grad_() for name in "wb")
        history = answer(*{**case.given, "w": w, "b": b}.values())
        entries = history if isinstance(history, list | tuple) else [history]
        return [[w, b], history, any(isinstance(each, Tensor) and each.requires_grad for each in entries)]

    return [run()[0], run()[0]] if case["twice"] else run()


def _expect(t: Trial) -> None:
    if t["twice"]:
        first, second = (need_sequence(run, 2) for run in need_sequence(t.value, 2))
        w = need_tensor(first[0], "w", (32, 1))
        gaps = w.flatten().sort().values.diff()
        histories = 1 + int((gaps > 1e-4).sum())
        # Only the bias carries one batch's step over to the next.
        cause = "nothing-moves" if close(w, t["w"]) else "" if close(first[1], t["b"]) else "ignores-batches"
        # Steps that are far too short or not finite hide the batches too.
        is_plain = bool(((gaps > 1e-4) | (gaps == 0)).all())
        require(histories > 1, "Every example moved its weight in the same way.", cause if is_plain else "")
        require(
            not close(second[0], first[0], 0, 0),
            "Two runs from one start gave the very same w.",
            "no-shuffle",
        )
        cause = "same-batches" if is_plain else ""
        require(histories > 2, "The same examples shared a batch in both epochs.", cause)
        return
    params, history, tracked = need_sequence(t.value, 3)
    compare(params, t.expected[0], ["w after training", "b after training"])
    require(history is not None, "You returned None.", "no-return")
    compare(history, t.expected[1], "the list of losses")
    cause = "" if close(history, params) else "keeps-graph"
    require(tracked is False, "The losses are tensors that still require a gradient.", cause)


def _ends_like(label: str) -> Callable[[Trial], bool]:
    """A mistake known by where it leaves the parameters."""
    return lambda t: (
        not close(t.value[0], t.expected[0]) and any(is_pair(t.value[0], end) for end in t.fault(label))
    )


def _reports(history: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: close(t.value[0], t.expected[0]) and close(t.value[1], history(t))


def _is_stale(t: Trial) -> bool:
    first = ready_made.mean_loss(t["features"], t["labels"], t["w"], t["b"]).item()
    return _reports(lambda t: [first, *t.expected[1][:-1]])(t)


def _reports_batches(t: Trial) -> bool:
    """If one batch holds all the data, its loss is that from before the epoch."""
    if len(t["labels"]) <= t["batch_size"]:
        return _is_stale(t)
    per_batch = [len(t["labels"]) / t["batch_size"] * loss for loss in t.expected[1]]
    return close(t.value[0], t.expected[0]) and not (_is_stale(t) or close(t.value[1], per_batch))


train_linreg = Exercise(
    name="train_linreg",
    cases=_cases,
    probe=_probe,
    expect=_expect,
    ready_made=["SGD", "DataLoader", "mse_loss", "MSELoss", "linear", "Linear"],
    trains=True,
    mistakes=[
        Mistake(
            "no-backward",
            "A parameter has no gradient yet when sgd is called.",
            "backward() fills .grad. It must run before the update, on a loss that uses this same w and b.",
            raises("parameter that has no gradient"),
        ),
        Mistake(
            "nothing-moves",
            "The w and b that the caller passed in are never updated.",
            "A step is backward() and then sgd, on the very w and b that you were given.",
            _ends_like("nothing-moves"),
            symptom=True,
        ),
        Mistake(
            "divided-twice",
            "Every step is too short by a factor of the batch size, as when the loss is averaged and sgd "
            "divides again.",
            "sgd expects the gradient of the summed loss.",
            _ends_like("divided-twice"),
        ),
        Mistake(
            "never-divided",
            "Every step is too long by a factor of the batch size, as when the summed loss is never divided "
            "by it.",
            "What do you pass to sgd as its third argument?",
            _ends_like("never-divided"),
        ),
        Mistake(
            "one-pass",
            "The parameters end where a single epoch would leave them.",
            "All num_epochs epochs must run, each over a new call of data_iter: a generator serves only one "
            "loop.",
            _ends_like("one-pass"),
            symptom=True,
        ),
        Mistake(
            "short-batch",
            "The short last batch is divided by the full batch size, so its step is too short.",
            "Tell sgd how many examples this particular batch has.",
            _ends_like("short-batch"),
        ),
        Mistake(
            "one-step-per-epoch",
            "The parameters are updated once per epoch instead of once per minibatch.",
            "Every batch needs its own backward() and its own sgd, inside the loop over batches.",
            _ends_like("one-step-per-epoch"),
        ),
        Mistake(
            "short-batch-skipped",
            "The short last batch leads to no step, so its examples are left out of the epoch.",
            "Take a step on every batch, however few examples it has.",
            _ends_like("short-batch-skipped"),
        ),
        Mistake(
            "stale-loss",
            "The recorded loss was computed before the update, so it describes the old parameters.",
            "When the epoch is over, compute the loss anew on all the examples.",
            _is_stale,
        ),
        Mistake(
            "summed-loss",
            "The recorded loss is the sum over the examples, which grows with the data set.",
            "Record the mean.",
            _reports(lambda t: [len(t["labels"]) * loss for loss in t.expected[1]]),
        ),
        Mistake(
            "not-once-per-epoch",
            "The result does not hold one loss for each epoch.",
            "Append to one list, once per epoch: after the loop over batches, inside the loop over epochs.",
            lambda t: (
                close(t.value[0], t.expected[0])
                and (not isinstance(t.value[1], list) or len(t.value[1]) != t["num_epochs"])
            ),
        ),
        Mistake(
            "loss-of-one-batch",
            "The recorded loss comes from the epoch's batches, and not from all the examples after it.",
            "After each epoch, take the mean loss over all of features and labels.",
            _reports_batches,
        ),
        Mistake(
            "keeps-graph",
            "Each recorded loss is a tracked tensor, which keeps its whole autograd graph in memory.",
            "Turn it into a Python number with .item().",
            apart=True,
        ),
        Mistake(
            "ignores-batches",
            "The steps do not follow separate batches of the data.",
            "Compute each step's loss from the current batch.",
        ),
        Mistake(
            "same-batches",
            "The examples are not shuffled anew for a second epoch.",
            "Does every epoch call data_iter anew, with no seed set before it?",
        ),
        Mistake(
            "no-shuffle",
            "The loop takes the same batches in the same order in every run.",
            "Get the batches from data_iter, and do not set a seed in here.",
        ),
    ],
    hints=[
        "You need two loops: an outer one over epochs, and an inner one over a new call of data_iter.",
        "For each batch: predict, compute the losses, add them up, call backward, call sgd.",
        "After the inner loop, evaluate on all the data, and append the mean as a plain number.",
    ],
)
