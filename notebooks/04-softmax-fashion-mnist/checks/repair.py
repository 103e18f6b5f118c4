"""A classifier's training loop with three silent bugs."""

from dataclasses import replace
from typing import Any

import torch

from grader.checks import Case, Draw, Exercise, Function, Message, Mistake, Trial, close, need_number, require
from grader.checks.training import (
    NOT_CLEARED,
    SEEN,
    SEEN_IN_TRAINING,
    SOFTMAX_BEFORE_LOSS,
    Batches,
    ends_like,
    expect_parameters,
    gradients_pile_up,
    in_batches,
    net_holding,
    nothing_moves,
    outcome,
    part,
    summed_loss,
    watched_training,
)

from .scoring import double_softmax


def _case(draw: Draw, sizes: list[int], shape: tuple[int, int], classes: int) -> Case:
    rows, lr, (height, width) = sum(sizes), draw.number(0.3, 0.5), shape
    images = (20 + draw.labels(230, rows, *shape)).to(torch.uint8)
    net = draw.normal(classes, height * width, sd=0.3), draw.normal(classes, sd=0.3)
    return Case(
        {"net": net, "batches": in_batches(images, draw.labels(classes, rows), sizes), "lr": lr},
        Message.of(
            "batches of {sizes} images of {height} by {width} pixels and lr = {lr}",
            sizes=sizes,
            height=height,
            width=width,
            lr=lr,
        ),
    )


def _watch_inputs(answer: Function, case: Case) -> Any:
    net, largest = net_holding(*case["net"]), [0.0]
    net[0].register_forward_pre_hook(lambda _layer, inputs: largest.append(inputs[0].max().item()))
    with watched_training() as seen:
        answer(net, Batches(case["batches"]), case["lr"])
    return outcome(net.parameters()) | {"largest input": max(largest), SEEN: sorted(seen)}


def _expect(trial: Trial) -> None:
    largest = need_number(part(trial, "largest input"))
    require(
        largest < 1.001,
        Message.of("The net was fed values as large as {largest:g}.", largest=largest),
        "not-scaled",
    )
    expect_parameters(trial)


repaired_classifier = Exercise(
    name="repaired_classifier",
    trains=True,
    cases=lambda d: [_case(d, [3, 3], (1, 2), 3), _case(d, [5, 5, 1], (3, 2), 4)],
    probe=_watch_inputs,
    expect=_expect,
    mistakes=[
        Mistake(
            "not-scaled",
            "The pixels that reach the net are not scaled to lie between 0 and 1.",
            "What did you do to the images before every other training run?",
        ),
        *SEEN_IN_TRAINING,
        nothing_moves(),
        double_softmax(ends_like("double-softmax")),
        replace(gradients_pile_up(), apart=True),
        summed_loss(),
        SOFTMAX_BEFORE_LOSS,
        NOT_CLEARED,
        Mistake(
            "scale-depends-on-data",
            "A pixel below 255 becomes 1, as when the scale comes from the given pixels and not from the "
            "range of a byte.",
            "Use a fixed scale: the range of a byte.",
            lambda t: close(t.value["largest input"], 1) and max(X.max() for X, _ in t["batches"]) < 255,
        ),
    ],
    hints=[
        "Follow one batch through the loop, and write down the range of the numbers after each line.",
        "What does nn.CrossEntropyLoss expect as its first argument?",
        "What is in .grad at the moment when step() runs?",
    ],
)
