"""The training loop, judged exactly: on these data the result does not depend on the shuffle."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from grader.chapters.scratch import oracles
from grader.chapters.scratch.problems import is_pair, problem
from grader.checks import Case, Draw, Exercise, Mistake, Trial, close, compare, need_sequence, raises, require
from grader.checks.exercise import Function

# With a 1 appended for the bias these rows are orthogonal, so a step on one leaves the others' errors alone.
_UNRELATED_ROWS = [[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]


def _case(
    d: Draw, data: oracles.Pair, batch_size: int, epochs: int, kind: str = "", twice: bool = False
) -> Case:
    X, y = data
    start = {"w": d.uniform(-2, -1, X.shape[1], 1), "b": d.uniform(-2, -1, 1)}
    settings = {"lr": d.number(0.08, 0.12), "batch_size": batch_size, "num_epochs": epochs}
    about = f"{len(X)} {kind}examples, " + ", ".join(f"{name} = {value}" for name, value in settings.items())
    return Case({"features": X, "labels": y, **start, **settings}, about, {"twice": twice})


def _cases(d: Draw) -> list[Case]:
    copies = d.uniform(0.5, 1, 1, 2).repeat(8, 1), d.uniform(2, 4, 1, 1).repeat(8, 1)
    return [
        _case(d, problem(d, 4, 2), 4, 3),
        _case(d, copies, 3, 1, "identical "),
        _case(d, (torch.tensor(_UNRELATED_ROWS), d.small(4, 1)), 2, 2),
        _case(d, problem(d, 32, 3), 16, 1, twice=True),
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
        require(isinstance(first[0], Tensor), "w could not be read")
        require(
            not close(second[0], first[0], 0, 0), "two runs from one start gave the very same w", "no-shuffle"
        )
        return
    params, history, tracked = need_sequence(t.value, 3)
    for name, value, wanted in zip("wb", need_sequence(params, 2), t.expected[0], strict=True):
        compare(value, wanted, f"{name} after training")
    require(history is not None, "you returned None", "no-return")
    compare(history, t.expected[1], "the list of losses")
    require(tracked is False, "the losses are tensors that still require a gradient", "keeps-graph")


def _after(t: Trial, rates: list[float]) -> oracles.Pair:
    return oracles.descend(t["features"], t["labels"], (t["w"], t["b"]), [t["lr"] * rate for rate in rates])


def _stepped(*rates: Callable[[int, int], list[float]]) -> Callable[[Trial], bool]:
    """Each epoch took steps of these multiples of lr, given the number of examples and the batch size."""
    return lambda t: (
        not close(t.value[0], t.expected[0])
        and any(
            is_pair(t.value[0], _after(t, each(len(t["labels"]), t["batch_size"]) * t["num_epochs"]))
            for each in rates
        )
    )


def _reports(history: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: close(t.value[0], t.expected[0]) and close(t.value[1], history(t))


def _first_loss(t: Trial) -> float:
    return oracles.mean_loss(t["features"], t["labels"], t["w"], t["b"]).item()


train_linreg = Exercise(
    name="train_linreg",
    points=4,
    cases=_cases,
    reference=oracles.train,
    probe=_probe,
    expect=_expect,
    ready_made=["SGD", "DataLoader", "mse_loss", "MSELoss", "linear", "Linear"],
    trains=True,
    mistakes=[
        Mistake(
            "no-backward",
            "sgd is called before any gradient has been computed.",
            "Which call fills .grad? It belongs between the loss and the update.",
            raises("parameter that has no gradient"),
        ),
        Mistake(
            "nothing-moves",
            "The caller's w and b are never updated: the loop trains new tensors, or takes no step.",
            "Do not initialise here. Hand the w and b that you were given to sgd.",
            _stepped(lambda n, size: []),
        ),
        Mistake(
            "divided-twice",
            "The loss is averaged and sgd divides by the batch size again, so every step is too short.",
            "sgd expects the gradient of the summed loss.",
            _stepped(lambda n, size: [1 / size]),
        ),
        Mistake(
            "never-divided",
            "The summed loss is never divided by the batch size, so every step is too long.",
            "What do you pass to sgd as its third argument?",
            lambda t: len(t["labels"]) == t["batch_size"] and _stepped(lambda n, size: [size])(t),
        ),
        Mistake(
            "one-pass",
            "data_iter is called once for all epochs, so after the first there are no fresh batches.",
            "A generator is used up after one loop. Ask for a new shuffle in every epoch.",
            lambda t: t["num_epochs"] > 1 and is_pair(t.value[0], _after(t, [1])),
        ),
        Mistake(
            "short-batch",
            "The short last batch is divided by the full batch size, so its step is too short.",
            "Tell sgd how many examples this particular batch has.",
            _stepped(lambda n, size: [1] * (n // size) + [n % size / size]),
        ),
        Mistake(
            "one-step-per-epoch",
            "The parameters are updated once per epoch instead of once per minibatch.",
            "Look at the indentation: backward and sgd both belong in the loop over batches.",
            _stepped(
                lambda n, size: [1], lambda n, size: [n / size], lambda n, size: [n / (n % size or size)]
            ),
        ),
        Mistake(
            "stale-loss",
            "The recorded loss was computed before the update, so it describes the old parameters.",
            "When the epoch is over, compute the loss anew on all the examples.",
            _reports(lambda t: [_first_loss(t), *t.expected[1][:-1]]),
        ),
        Mistake(
            "summed-loss",
            "The recorded loss is the sum over the examples, which grows with the data set.",
            "Record the mean.",
            _reports(lambda t: [len(t["labels"]) * loss for loss in t.expected[1]]),
        ),
        Mistake(
            "not-once-per-epoch",
            "The training is right, but the result does not hold one loss for each epoch.",
            "Append to one list, once per epoch: after the loop over batches, inside the loop over epochs.",
            lambda t: (
                close(t.value[0], t.expected[0])
                and (not isinstance(t.value[1], list) or len(t.value[1]) != t["num_epochs"])
            ),
        ),
        Mistake(
            "loss-of-one-batch",
            "The training is right, but the recorded loss does not cover all the examples.",
            "After the inner loop, its variables hold only the last batch. Use features and labels.",
            lambda t: close(t.value[0], t.expected[0]) and len(t["labels"]) > t["batch_size"],
        ),
        Mistake(
            "keeps-graph",
            "Each recorded loss is a tracked tensor, which keeps its whole autograd graph in memory.",
            "Turn it into a Python number with .item().",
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
