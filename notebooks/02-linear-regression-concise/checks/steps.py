"""One batch: the gradients that it gives, and the step that follows."""

from dataclasses import replace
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
    close,
    compare,
    need_sequence,
    raises,
    require,
    show,
)
from grader.checks.training import (
    LOSS_AS_TENSOR,
    RESULT,
    ends_like,
    ends_right,
    expect_parameters,
    expect_two_calls,
    gradients_pile_up,
    net_holding,
    nothing_moves,
    outcome,
    part,
)


def ignores_loss(when: Function) -> Mistake:
    return Mistake(
        "ignores-loss",
        "The function uses the mean squared error, whatever loss it is given.",
        "Call the loss that is passed in.",
        when,
    )


def _gradient_case(draw: Draw, shape: tuple[int, int], loss: nn.Module, used: bool) -> Case:
    outputs, inputs = shape
    net = draw.normal(*shape), draw.normal(outputs)
    return Case(
        {"net": net, "loss": loss, "X": draw.normal(5, inputs), "y": draw.normal(5, outputs, sd=3)},
        Message.of("a net that holds gradients from an earlier batch, and loss = {loss}", loss=loss)
        if used
        else Message.of("a new net and loss = {loss}", loss=loss),
        {"old": [draw.uniform(1, 2, *each.shape) for each in net] if used else []},
    )


def _ask_for_gradients(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    for parameter, old in zip(net.parameters(), case["old"], strict=False):
        parameter.grad = old.clone()
    result = answer(net, *case.args[1:])
    return outcome(net.parameters(), result)


def _expect_gradients(trial: Trial) -> None:
    expect_parameters(trial, "takes-a-step")
    result = part(trial, RESULT)
    require(result is not None, "You returned None.", "no-return")
    for_weight, for_bias = need_sequence(result, 2)
    require(for_weight is not None, "The gradient of the weight is None.", "no-gradient-yet")
    compare(for_weight, trial.expected[RESULT][0], "the gradient of the weight")
    require(for_bias is not None, "The gradient of the bias is None.", "no-gradient-yet")
    compare(for_bias, trial.expected[RESULT][1], "the gradient of the bias")


def _gradients_of_squares(trial: Trial) -> bool:
    is_other_loss = not isinstance(trial["loss"], nn.MSELoss)
    return is_other_loss and close(trial.value[RESULT], trial.fault("ignores-loss")[0][RESULT])


read_gradients = Exercise(
    name="read_gradients",
    cases=lambda d: [
        _gradient_case(d, (1, 2), nn.MSELoss(), used=False),
        _gradient_case(d, (1, 3), nn.MSELoss(), used=True),
        _gradient_case(d, (2, 3), nn.HuberLoss(), used=False),
    ],
    probe=_ask_for_gradients,
    expect=_expect_gradients,
    mistakes=[
        Mistake(
            "no-gradient-yet",
            "The code uses a .grad that is None.",
            "It is None until backward() has run, after zero_grad(), and on tensors other than the parameter "
            "itself, such as its copies. net.zero_grad() works on a new net too.",
            lambda t: raises("'NoneType' object has no attribute")(t) and ".grad." in t.seen.line,
        ),
        Mistake(
            "values-for-gradients",
            "These are the parameters themselves, not the gradients of the loss with respect to them.",
            "Each parameter keeps its gradient in an attribute.",
            lambda t: close(t.value[RESULT], t["net"]),
        ),
        Mistake(
            "transposed-gradient",
            "The gradient is transposed, but it is asked for in the shape of the layer's own weight.",
            "Return it as the layer holds it.",
            lambda t: close(t.value[RESULT][0].T, t.expected[RESULT][0]),
        ),
        gradients_pile_up(lambda t: close(t.value[RESULT][0], t.expected[RESULT][0] + t["old"][0])),
        replace(ignores_loss(_gradients_of_squares), apart=True),
        Mistake(
            "takes-a-step",
            "The parameters changed, but looking at gradients should leave the model as it is.",
            "Only the gradients may change. No optimiser is needed here.",
        ),
    ],
    hints=[
        "Three things happen before you can read: clear, compute the loss, go backward.",
        "A network has a zero_grad() method of its own, and each parameter has a .grad.",
    ],
)


def _step_cases(draw: Draw) -> list[Case]:
    weight, bias, X, y = draw.small(1, 1), draw.small(1), draw.small(2, 1), draw.small(2, 1)
    tiny = Message.of(
        "two calls in a row with weight {weight}, bias {bias}, X = {X}, y = {y}, MSELoss and lr = 0.005",
        weight=show(weight),
        bias=show(bias),
        X=show(X),
        y=show(y),
    )

    def larger(loss: nn.Module, momentum: float) -> Case:
        net, settings = (draw.normal(2, 3), draw.normal(2)), {"lr": 0.1, "momentum": momentum}
        return Case(
            {
                "net": net,
                "loss": loss,
                "optimizer": settings,
                "X": draw.normal(7, 3),
                "y": draw.normal(7, 2, sd=3),
            },
            Message.of(
                "two calls in a row with loss = {loss} and SGD with momentum = {momentum}",
                loss=loss,
                momentum=momentum,
            ),
        )

    given = {"net": (weight, bias), "loss": nn.MSELoss(), "optimizer": {"lr": 0.005}, "X": X, "y": y}
    return [
        Case(given, tiny),
        larger(nn.HuberLoss(), 0),
        larger(nn.MSELoss(), 0.5),
    ]


def _step_twice(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    optimizer = torch.optim.SGD(net.parameters(), **case["optimizer"])
    losses = [answer(net, case["loss"], optimizer, case["X"], case["y"]) for _ in range(2)]
    return outcome(net.parameters(), losses)


optimizer_step = Exercise(
    name="optimizer_step",
    cases=_step_cases,
    probe=_step_twice,
    expect=expect_two_calls,
    mistakes=[
        nothing_moves(),
        gradients_pile_up(),
        ignores_loss(ends_like("ignores-loss")),
        Mistake(
            "ignores-optimizer",
            "The update bypasses the optimiser that is given, so its settings, such as momentum, are lost.",
            "Let that optimiser take the step.",
            ends_like("ignores-optimizer"),
        ),
        Mistake(
            "loss-after-step",
            "The loss that you return is the one after the update, where the one before it is asked for.",
            "Return the loss that you already have: the one you went backward from.",
            lambda t: ends_right(t) and close(t.value[RESULT][0], t.expected[RESULT][1]),
        ),
        Mistake(
            "backward-on-number",
            "backward() needs the loss as a tensor; a Python number, or the loss function, has no graph.",
            "Keep the tensor that the loss function returns until you have gone backward from it.",
            raises(r"'(float|\w+Loss)' object has no attribute 'backward'"),
        ),
        LOSS_AS_TENSOR,
    ],
    hints=[
        "Go through the list above the exercise. Each item is one line of code.",
        "Two of the calls are methods of the optimiser, and one is a method of the loss's value.",
    ],
)
