"""An experiment: how far a few spoiled labels move the fit."""

from typing import Any

import torch
from torch import nn

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    compare,
    gives,
    gives_fault,
    need_number,
    need_sequence,
    require,
)

from .steps import ignores_loss


def _outlier_case(draw: Draw, rows: int, inputs: int, loss: nn.Module, steps: int) -> Case:
    features, clean = draw.uniform(0.2, 1, rows, inputs), draw.uniform(1, 2, rows, 1)
    spoiled = clean + draw.uniform(30, 40, rows, 1) * (torch.arange(rows)[:, None] < 2)
    lr = draw.number(0.1, 0.14)
    return Case(
        {
            "features": features,
            "clean": clean,
            "spoiled": spoiled,
            "loss": loss,
            "lr": lr,
            "num_steps": steps,
        },
        Message.of(
            "{rows} examples, two of them spoiled, loss = {loss}, lr = {lr} and num_steps = {steps}",
            rows=rows,
            loss=loss,
            lr=lr,
            steps=steps,
        ),
    )


def _repeated(answer: Function, case: Case) -> Any:
    result = answer(*case.args)
    return [result, answer(*case.args)] if case["num_steps"] == 1 else [result]


def _expect_damage(trial: Trial) -> None:
    results = need_sequence(trial.value, len(trial.expected))
    require(results[0] is not None, "You returned None.", "no-return")
    first, last = need_number(results[0]), need_number(results[-1])
    require(
        not abs(first - last) > 1e-6,
        Message.of("Two calls gave {first:.6g} and {last:.6g}.", first=first, last=last),
        "random-start",
    )
    compare(first, trial.expected[0], "the distance")


outlier_damage = Exercise(
    name="outlier_damage",
    core=False,
    trains=True,
    cases=lambda d: [
        _outlier_case(d, 6, 2, nn.MSELoss(), 1),
        _outlier_case(d, 9, 3, nn.HuberLoss(delta=3.0), 4),
    ],
    probe=_repeated,
    expect=_expect_damage,
    mistakes=[
        Mistake(
            "random-start",
            "The distance changes from call to call, as when the fits start from random weights or use "
            "random batches.",
            "Each fit must start from exact zeros, as init_net gives with sd = 0, and use all the data in "
            "each step.",
        ),
        Mistake(
            "fits-are-equal",
            "The distance is 0, as if the two fits were identical.",
            "Each fit needs its own labels and its own net. Print the parameters of both before you "
            "compare them.",
            gives(lambda t: [0.0] * len(t.expected)),
            symptom=True,
        ),
        Mistake(
            "second-fit-continues",
            "The second fit starts where the first one ended, so the labels are not the only difference.",
            "Start each fit from zero.",
            gives_fault("second-fit-continues"),
        ),
        Mistake(
            "one-fit-stays",
            "This is the distance of one fit from zero, as if the other were never trained.",
            "Print the two vectors that you subtract. Is each net trained, by an optimiser made from its own "
            "parameters?",
            gives_fault("one-fit-stays"),
        ),
        Mistake(
            "bias-left-out",
            "The distance covers the weights only, and outliers on one side move the bias most of all.",
            "Put the weights and the bias into one vector.",
            gives_fault("bias-left-out"),
        ),
        Mistake(
            "lengths-added",
            "The distance of the weights and that of the bias are added, "
            "which is not the Euclidean distance.",
            "Put the weights and the bias into one vector, and take one norm.",
            gives_fault("lengths-added"),
        ),
        Mistake(
            "lengths-subtracted",
            "The lengths of the two vectors are subtracted, which is not the distance between them.",
            "Subtract the vectors first, and then take one norm.",
            gives_fault("lengths-subtracted"),
        ),
        Mistake(
            "predictions-compared",
            "The two fits' predictions are compared, and not their parameters.",
            "Put the weights and the bias into one vector, and take one norm.",
            gives_fault("predictions-compared"),
        ),
        Mistake(
            "largest-difference",
            "Only one parameter's difference counts, such as the largest, but the Euclidean distance uses "
            "them all.",
            "Square, add, and take the root.",
            gives_fault("largest-difference"),
        ),
        Mistake(
            "step-per-example",
            "The fits take a step for each example, where each step should use the whole data set.",
            "Pass all the features and labels as one batch.",
            gives_fault("step-per-example"),
        ),
        Mistake(
            "absolute-differences",
            "The differences are added without being squared, but the Euclidean distance adds their squares.",
            "Square, add, and take the root.",
            gives_fault("absolute-differences"),
        ),
        Mistake(
            "squared-distance",
            "The distance is left squared.",
            "The Euclidean distance ends with a square root.",
            gives(lambda t: [distance**2 for distance in t.expected]),
        ),
        ignores_loss(gives_fault("ignores-loss")),
    ],
    hints=[
        "Write the fit once, as an inner function or a loop body that takes the labels.",
        "linear_net, init_net with sd = 0, optimizer_step and read_parameters do most of the work.",
    ],
)
