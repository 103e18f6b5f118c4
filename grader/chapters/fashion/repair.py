"""A classifier's training loop with three silent bugs."""

from functools import partial
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from grader.chapters.concise.descent import (
    NEVER,
    Batch,
    Batches,
    descend,
    ends_like,
    expect_parameters,
    gradients_pile_up,
    in_batches,
    net_holding,
    nothing_moves,
    outcome,
    part,
    stands_still,
)
from grader.chapters.fashion.model import flatten_images
from grader.chapters.fashion.scoring import double_softmax, softmax_twice
from grader.checks import Case, Draw, Exercise, Mistake, Trial, need_number, require
from grader.checks.exercise import Function


def _case(draw: Draw, sizes: list[int], shape: tuple[int, int], classes: int) -> Case:
    rows, lr = sum(sizes), draw.number(0.3, 0.5)
    images = (20 + draw.labels(236, rows, *shape)).to(torch.uint8)
    net = draw.normal(classes, shape[0] * shape[1], sd=0.3), draw.normal(classes, sd=0.3)
    return Case(
        {"net": net, "batches": in_batches(images, draw.labels(classes, rows), sizes), "lr": lr},
        f"batches of {sizes} images of {shape[0]} by {shape[1]} pixels and lr = {lr}",
    )


def _one_pass(
    net: nn.Module,
    batches: list[Batch],
    lr: float,
    *,
    loss: Function = functional.cross_entropy,
    clear_every: int = 1,
) -> None:
    descend(
        lambda images: net(flatten_images.reference(images)), net.parameters(), batches, lr, loss, clear_every
    )


def _watch_inputs(answer: Function, case: Case) -> Any:
    net, largest = net_holding(*case["net"]), [0.0]
    net[0].register_forward_pre_hook(lambda _layer, inputs: largest.append(inputs[0].max().item()))
    answer(net, Batches(case["batches"]), case["lr"])
    return outcome(net.parameters()) | {"largest input": max(largest)}


def _expect(trial: Trial) -> None:
    largest = need_number(part(trial, "largest input"))
    require(largest < 1.001, f"the net was fed values as large as {largest:g}", "not-scaled")
    expect_parameters(trial)


def _with(*faults: dict[str, Any]) -> Function:
    return ends_like(_watch_inputs, *(partial(_one_pass, **fault) for fault in faults))


repaired_classifier = Exercise(
    name="repaired_classifier",
    points=3,
    trains=True,
    cases=lambda d: [_case(d, [3, 3], (1, 2), 3), _case(d, [5, 5, 1], (3, 2), 4)],
    reference=_one_pass,
    probe=_watch_inputs,
    expect=_expect,
    mistakes=[
        Mistake(
            "not-scaled",
            "The pixels that reach the net are not scaled to lie between 0 and 1, so the steps are too long.",
            "What did you do to the images before every other training run?",
        ),
        nothing_moves(ends_like(_watch_inputs, stands_still)),
        double_softmax(_with({"loss": softmax_twice}, {"loss": softmax_twice, "clear_every": NEVER})),
        gradients_pile_up(_with({"clear_every": NEVER})),
    ],
    hints=[
        "Follow one batch through the loop, and write down the range of the numbers after each line.",
        "What does nn.CrossEntropyLoss expect as its first argument?",
        "What is in .grad at the moment when step() runs?",
    ],
)
