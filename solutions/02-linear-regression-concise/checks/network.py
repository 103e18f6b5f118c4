"""Building a one-layer network and reading its parameters."""

from typing import Any

import torch
from torch import nn

from grader.checks import (
    Case,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    close,
    compare,
    kind_of,
    need_tensor,
    raises,
    require,
    show,
)
from grader.checks.training import net_holding, part

CONTAINER_NOT_LAYER = Mistake(
    "container-not-layer",
    "A Sequential has no such attribute. The weight and the bias belong to the layer inside it.",
    "Index the container to reach its layer.",
    raises("'Sequential' object has no attribute '(weights?|bias|[wWb]|linear|layers?)'"),
)


def _look_inside(answer: Function, case: Case) -> Any:
    net = answer(*case.args)
    if not isinstance(net, nn.Module):
        return net
    return {
        "kind": "Sequential" if isinstance(net, nn.Sequential) else type(net).__name__,
        "layers": [type(layer).__name__ for layer in net.children()],
        "trainable": [
            each for each in net.parameters() if each.requires_grad and not nn.parameter.is_lazy(each)
        ],
    }


def _expect_one_layer(trial: Trial) -> None:
    require(
        isinstance(trial.value, dict),
        Message.of("You returned {kind}; expected a network.", kind=kind_of(trial.value)),
    )
    kind, layers, trainable = (part(trial, key) for key in ("kind", "layers", "trainable"))
    require(
        kind == "Sequential",
        Message.of("You returned an object of type {kind}; expected a Sequential.", kind=kind),
        "bare-layer",
    )
    evidence = Message.of("The layers are {layers}; expected ['Linear'].", layers=show(layers))
    require(layers == ["Linear"], evidence, "lazy-layer" if layers == ["LazyLinear"] else "extra-layers")
    both = isinstance(trainable, list) and len(trainable) == 2
    require(both, "The layer does not have both a weight and a bias to learn.", "no-bias")
    need_tensor(trainable[0], "the weight", (trial["num_outputs"], trial["num_inputs"]), torch.float32)


def _has_other_sizes(trial: Trial) -> bool:
    (weight,) = (each for each in trial.value["trainable"] if each.ndim == 2)
    return sorted(weight.shape) != sorted(trial.case.args)


linear_net = Exercise(
    name="linear_net",
    cases=lambda d: [
        Case({"num_inputs": d.integer(3, 6), "num_outputs": 2}),
        Case({"num_inputs": 1, "num_outputs": d.integer(3, 9)}),
        Case({"num_inputs": 2, "num_outputs": 1}),
    ],
    probe=_look_inside,
    expect=_expect_one_layer,
    mistakes=[
        Mistake(
            "bare-layer",
            "The result is not an nn.Sequential, which later code relies on.",
            "Put the layer in that container.",
        ),
        Mistake(
            "lazy-layer",
            "A lazy layer has no weights until it first sees data, so it cannot be initialised before that.",
            "You know the number of inputs: use the ordinary layer.",
        ),
        Mistake(
            "extra-layers",
            "The Sequential must hold one nn.Linear and nothing else: linear regression has no hidden layer "
            "and no activation.",
            "Compare print(net) with the diagram.",
        ),
        Mistake(
            "no-bias",
            "The layer has no bias to learn, or one of its parameters is frozen.",
            "Leave the layer's bias option and requires_grad at their defaults.",
            apart=True,
            implied_by=("lazy-layer", "extra-layers"),
        ),
        Mistake(
            "sizes-swapped",
            "nn.Linear takes the number of inputs first, although it stores its weight as (outputs, inputs).",
            "Check the order of the two sizes.",
            lambda t: t.value["trainable"][0].shape == (t["num_inputs"], t["num_outputs"]),
            apart=True,
            implied_by=("lazy-layer",),
        ),
        Mistake(
            "fixed-size",
            "The layer does not have the sizes that the arguments ask for.",
            "The layer takes num_inputs and num_outputs, just as they are given.",
            _has_other_sizes,
            apart=True,
            implied_by=("lazy-layer", "sizes-swapped"),
        ),
    ],
    hints=[
        "One layer, inside one container.",
        "The layer needs to know how many numbers go in and how many come out, in that order.",
    ],
)


def _layer_case(weight: torch.Tensor, bias: torch.Tensor) -> Case:
    return Case({"net": (weight, bias)}, Message.of("a layer whose weight is {weight}", weight=show(weight)))


def _read_then_train(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    result = answer(net)
    if not (isinstance(result, tuple | list) and all(isinstance(each, torch.Tensor) for each in result)):
        return {"at once": result}
    at_once = [each.detach().clone() for each in result]
    for parameter in net.parameters():
        parameter.detach().add_(1)
    tracked = sum(each.requires_grad for each in result)
    frozen = sum(not parameter.requires_grad for parameter in net.parameters())
    return {"at once": at_once, "later": result, "tracked": tracked, "frozen": frozen}


def _expect_snapshot(trial: Trial) -> None:
    result, wanted = part(trial, "at once"), trial.expected["at once"]
    require(result is not None, "You returned None.", "no-return")
    compare(result, wanted, ["the weights", "the bias"])
    require(close(part(trial, "tracked"), 0), "Your result still requires a gradient.", "still-tracked")
    evidence = "Your result changed when the net was trained further."
    require(close(part(trial, "later"), wanted), evidence, "shares-memory")
    require(
        close(part(trial, "frozen"), 0), "The net's own parameters no longer require a gradient.", "frozen"
    )


read_parameters = Exercise(
    name="read_parameters",
    cases=lambda d: [
        _layer_case(d.small(1, 2), d.small(1)),
        _layer_case(d.small(2, 3), d.small(2)),
        _layer_case(d.normal(4, 4), d.normal(4)),
    ],
    probe=_read_then_train,
    expect=_expect_snapshot,
    mistakes=[
        CONTAINER_NOT_LAYER,
        Mistake(
            "stored-layout",
            "nn.Linear stores one row per output, the transpose of the w in Xw + b.",
            "Turn the rows into columns.",
            lambda t: close(t.value["at once"][0], t["net"][0]),
        ),
        Mistake(
            "reshape-for-transpose",
            "Reshaping keeps the entries in their stored order, so it is a transpose only for a single row.",
            "Which operation moves entry (i, j) to (j, i)?",
            lambda t: (
                close(t.value["at once"][0].flatten(), t["net"][0].flatten())
                and t.value["at once"][0].ndim == 2
                and not close(t.value["at once"][0], t.expected["at once"][0])
            ),
        ),
        Mistake(
            "not-tensors",
            "A Python number or list is returned where a tensor is asked for.",
            "Keep both as tensors: item(), float() and tolist() give Python numbers.",
            lambda t: any(isinstance(each, float | list) for each in t.value["at once"]),
        ),
        Mistake(
            "still-tracked",
            "The result is still part of the autograd graph, so NumPy and matplotlib will refuse it.",
            "A copy is not enough: separate it from the graph as well.",
            apart=True,
        ),
        Mistake(
            "shares-memory",
            "The result shares its memory with the layer, so the record changes with training.",
            "detach(), .data and .T give only views. Which method makes a real copy? Both tensors need it.",
        ),
        Mistake(
            "frozen",
            "Reading the parameters has changed the net, which can no longer be trained.",
            "Leave the net as it is. Which method gives a new tensor that is outside the graph?",
        ),
    ],
    hints=[
        "Print net[0].weight.shape, and compare it with the shape that w has in Xw + b.",
        "Leaving the graph and copying the memory are two separate methods.",
    ],
)
