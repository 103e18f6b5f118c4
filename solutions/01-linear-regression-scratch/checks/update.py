"""sgd: one step downhill, in place."""

from collections.abc import Callable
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
    raises,
    require,
    show,
)

from . import ready_made


def _case(params: list[Tensor], grads: list[Tensor], lr: float, batch_size: int) -> Case:
    about = Message.of(
        "params = {params} with gradients {grads}, lr = {lr} and batch_size = {batch_size}",
        params=show(params),
        grads=show(grads),
        lr=lr,
        batch_size=batch_size,
    )
    if len(params) > 2:
        about = Message.of(
            "{count} parameters, lr = {lr} and batch_size = {batch_size}",
            count=len(params),
            lr=lr,
            batch_size=batch_size,
        )
    return Case({"params": params, "lr": lr, "batch_size": batch_size}, about, {"grads": grads})


def _cases(d: Draw) -> list[Case]:
    shapes = [(4, 3), (1,), (5, 1)]
    return [
        _case([d.small(2), d.small(1)], [d.small(2), d.small(1)], 0.5, 5),
        _case(
            [d.normal(*s) for s in shapes], [d.normal(*s, sd=300) for s in shapes], d.number(0.02, 0.09), 32
        ),
        _case([d.small(3, 1)], [d.small(3, 1).abs()], d.number(1.5, 3), 1),
    ]


def _probe(answer: Function, case: Case) -> Any:
    params = list(case["params"])  # The answer may put other tensors into the list that it is given.
    for param, grad in zip(params, case["grads"], strict=True):
        param.requires_grad_().grad = grad.clone()
    with torch.enable_grad():
        answer(*case.args)
        tracked = [torch.is_grad_enabled() and param.requires_grad and param.is_leaf for param in params]
    return [params, [param.grad for param in params], tracked]


def _expect(t: Trial) -> None:
    values, grads, tracked = (need_sequence(part, len(t["params"])) for part in need_sequence(t.value, 3))
    for place, (value, wanted) in enumerate(zip(values, t.expected[0], strict=True)):
        compare(value, wanted, Message.of("params[{place}] after the step", place=place))
    for place, (grad, flag) in enumerate(zip(grads, tracked, strict=True)):
        cleared = grad is None or (isinstance(grad, Tensor) and not grad.any())
        require(
            cleared,
            Message.of("After the step, params[{place}].grad is {grad}.", place=place, grad=show(grad)),
            "gradient-kept",
        )
        require(
            flag is True,
            Message.of("Autograd no longer tracks params[{place}] as a leaf.", place=place),
            "tracking-lost",
        )


def _step_times(factor: Callable[[Trial], float]) -> Callable[[Trial], bool]:
    return lambda t: close(
        t.value[0], [old.lerp(new, factor(t)) for old, new in zip(t["params"], t.expected[0], strict=True)]
    )


def _other_length(t: Trial) -> bool:
    old = t["params"][0]
    factor = ((t.value[0][0] - old) / (t.expected[0][0] - old)).mean().item()
    return factor > 0 and not close(factor, 1.0) and _step_times(lambda _: factor)(t)


def _overwritten(t: Trial) -> bool:
    steps = [new - old for old, new in zip(t["params"], t.expected[0], strict=True)]
    return any(close(t.value[0], [sign * step for step in steps]) for sign in (1, -1))


def _some_left_behind(t: Trial) -> bool:
    return all(
        close(value, old) or close(value, new)
        for value, old, new in zip(t.value[0], t["params"], t.expected[0], strict=True)
    )


sgd = Exercise(
    name="sgd",
    stand_in=ready_made.step,
    cases=_cases,
    probe=_probe,
    expect=_expect,
    mutates=["params"],
    ready_made=["SGD"],
    mistakes=[
        Mistake(
            "tracked-update",
            "A parameter is changed in place while autograd is recording, which autograd refuses.",
            "The update is no part of the model. Which context manager pauses the recording?",
            raises("leaf Variable that requires grad"),
        ),
        Mistake(
            "gradient-missing",
            "A .grad is None at the point where it is used.",
            "Change each of the given tensors in place, and clear its gradient last.",
            raises("'NoneType'"),
            symptom=True,
        ),
        Mistake(
            "nothing-moves",
            "The parameters do not move at all.",
            "The caller sees a step only if the tensors in params themselves change, while they have "
            "their gradients.",
            lambda t: close(t.value[0], t["params"]),
            symptom=True,
        ),
        Mistake(
            "no-division",
            "The step is not divided by the batch size, so it grows with the batch.",
            "The gradient belongs to the sum of the batch's losses. What turns a sum into a mean?",
            _step_times(lambda t: float(t["batch_size"])),
        ),
        Mistake(
            "uphill",
            "The step goes along the gradient, which is the direction in which the loss rises.",
            "Check the sign of the update.",
            _step_times(lambda t: -1.0),
        ),
        Mistake(
            "no-learning-rate",
            "The step ignores the learning rate.",
            "Use every one of the three arguments.",
            _step_times(lambda t: 1 / t["lr"]),
        ),
        Mistake(
            "other-length",
            "The step has the wrong length: the gradient is scaled by another factor than lr / batch_size.",
            "What multiplies the gradient, and what divides it? Use the arguments, and nothing else.",
            _other_length,
        ),
        Mistake(
            "overwritten",
            "The parameter is replaced by the step, so all that it had learnt is lost.",
            "The new value starts from the old one. Compare = with -=.",
            _overwritten,
        ),
        Mistake(
            "parameter-cleared",
            "The parameters end at zero, as when a parameter is cleared in place of its gradient.",
            "Only .grad is cleared, and only after the step. The new value starts from the old one.",
            lambda t: not any(value.any() for value in t.value[0]),
        ),
        Mistake(
            "fixed-count",
            "The code expects exactly a weight and a bias, but a model can have any number of parameters.",
            "Loop over the list.",
            lambda t: len(t["params"]) != 2 and raises("values to unpack|list index out of range")(t),
        ),
        Mistake(
            "some-left-behind",
            "Only some of the parameters are updated.",
            "The list can have any length, and every item in it needs its step.",
            _some_left_behind,
        ),
        Mistake(
            "gradient-kept",
            "The gradient is not cleared, so the next backward() will add to it.",
            "Reset the gradient of every parameter once you have used it.",
            apart=True,
            implied_by=("parameter-cleared", "some-left-behind", "nothing-moves"),
        ),
        Mistake(
            "tracking-lost",
            "Tracking is switched off and stays off, so the next backward() cannot reach the parameter.",
            "Pause the recording in a with block around the update, and leave requires_grad alone.",
            apart=True,
        ),
    ],
    hints=[
        "Each parameter needs two things: a step against its .grad, and then that .grad must be cleared.",
        "a -= c changes the tensor a itself; a = a - c makes a new tensor, which the caller never sees.",
        "Autograd allows an in-place change of a parameter only inside torch.no_grad().",
    ],
)
