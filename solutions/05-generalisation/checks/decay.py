"""Weight decay in three forms: a penalty, a closed form, and an option of the optimiser."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Modelled,
    Trial,
    close,
    compare,
    gives,
    kind_of,
    need_sequence,
    need_tensor,
    raises,
    require,
)
from grader.checks.training import net_holding

_BIAS_DECAYS = Modelled(
    "bias-decays",
    "The bias is pulled towards zero along with the weights.",
    "Only the weights are penalised. Follow the bias through your code: how does the decay reach it?",
)


def _penalty_cases(d: Draw) -> list[Case]:
    X, w = torch.tensor([[1.0, 0], [0, 1], [1, 1]]), torch.tensor([[3.0], [-4]])
    y = torch.tensor([[6.0], [-4], [5]]) + d.integer(0, 3)
    larger = {"X": d.normal(8, 5), "y": d.normal(8, 1), "w": d.normal(5, 1), "b": d.uniform(1, 2, 1)}
    return [
        Case({"X": X, "y": y, "w": w, "b": torch.tensor([2.0]), "decay": 0.7}),
        Case({**larger, "decay": d.number(2.5, 4)}),
    ]


def _expect_penalised(t: Trial) -> None:
    compare(t.value, t.expected)
    gradient = t.seen.gradients.get("w")
    without_penalty = t.wanted.gradients["w"] - t["decay"] * t["w"]
    evidence = "The value is right, but the gradient with respect to w is that of L alone."
    require(
        not (close(t.value, t.expected) and close(gradient, without_penalty)), evidence, "penalty-untracked"
    )


penalised_loss = Exercise(
    name="penalised_loss",
    cases=_penalty_cases,
    expect=_expect_penalised,
    differentiable=["w", "b"],
    mistakes=[
        _BIAS_DECAYS,
        Modelled(
            "half-missing",
            "A half is missing. The mean loss has one, and the penalty has its own.",
            "Compare each of the two terms with the formula.",
        ),
        Modelled(
            "summed-loss",
            "The losses of the examples are summed, so the same decay would mean less for a larger batch.",
            "L is their mean.",
        ),
        Modelled(
            "penalty-averaged",
            "The penalty is divided by the number of weights or of examples.",
            "It is a plain sum over the weights, added after the mean over the examples.",
        ),
        Modelled(
            "not-squared",
            "The penalty uses the length of w, or the sizes of its entries, without the square.",
            "Q is the sum of the squares. w.norm() is the square root of that.",
        ),
        Modelled(
            "square-of-sum",
            "The penalty equals the square of the weights' sum, in which a positive and a negative one "
            "cancel.",
            "Square each weight first. w @ w.T multiplies every weight by every other.",
        ),
        Modelled(
            "no-bias",
            "The predictions are made without the bias.",
            "The bias has no penalty, but it is still a part of the model.",
        ),
        Mistake(
            "penalty-untracked",
            "The penalty is taken out of the autograd graph, so it adds nothing to the gradient.",
            "Look for item(), float(), .data or detach() on the weights.",
        ),
        Mistake(
            "terms-not-added",
            "The two terms are returned separately.",
            "Return their sum.",
            lambda t: isinstance(t.value, list) and close(sum(t.value), t.expected),
        ),
    ],
    hints=[
        "There are two terms. Compute each as one number, and add them.",
        "The first is a mean over the examples, the second a sum over the weights. Each has a half.",
    ],
)


def _expect_ridge(t: Trial) -> None:
    names = Message.of("the weights"), Message.of("the bias")
    for name, part, wanted in zip(names, need_sequence(t.value, 2), t.expected, strict=True):
        compare(part, wanted, name, rtol=1e-3, atol=1e-4)
        need_tensor(part, name, dtype=t["X"].dtype)


def _ridge_case(d: Draw, rows: int, features: int, dtype: torch.dtype) -> Case:
    X = d.normal(rows, features) + 0.5
    y = X @ d.uniform(1, 2, features, 1) + d.normal(rows, 1) + 8
    return Case({"X": X.to(dtype), "y": y.to(dtype), "decay": d.number(0.3, 0.8)})


ridge_solution = Exercise(
    name="ridge_solution",
    returns=("the weights", "the bias"),
    cases=lambda d: [
        _ridge_case(d, 10, 2, torch.float32),
        _ridge_case(d, 4, 6, torch.float32),
        _ridge_case(d, 12, 3, torch.float64),
    ],
    expect=_expect_ridge,
    ready_made=["Ridge"],
    mistakes=[
        _BIAS_DECAYS,
        Modelled(
            "no-n",
            "The decay lacks its factor n, as if L were the summed loss.",
            "L is a mean. Where does n stand in the equation?",
        ),
        Modelled(
            "no-ones",
            "The weights are fitted as if there were no bias, as when the column of ones is missing.",
            "Build A as for least_squares, and read the bias from the solution.",
        ),
        Mistake(
            "not-split",
            "The weights and the bias come back as one column, where a pair is asked for.",
            "Slice the solution into its two parts.",
            lambda t: t.value.numel() == t["X"].shape[1] + 1,
        ),
        Modelled(
            "added-to-every-entry",
            "The decay is added off the diagonal of the matrix too.",
            "Multiply it by a D that is 0 everywhere off its diagonal. Look at torch.eye.",
        ),
        Modelled(
            "factor-of-two",
            "The decay has a factor of 2, or a half, that is not in the equation.",
            "Differentiating the penalty cancels its half, and leaves no other factor.",
        ),
        Mistake(
            "dtype",
            "A tensor does not have the dtype of X, which can be float32 or float64.",
            "A new tensor is float32 unless you give it dtype=X.dtype.",
            raises("same dtype|expected scalar type|Found dtype"),
        ),
        Mistake(
            "bias-shape",
            "The bias has two axes, where it needs the shape (1,).",
            "A slice keeps the axis of the rows, and a single index drops it.",
            lambda t: t.value[1].shape == (1, 1),
            apart=True,
        ),
        Modelled(
            "added-to-every-row",
            "D is a flat vector, which is added to every row of the matrix, and not only to its diagonal.",
            "Make D a matrix. Look at torch.diag.",
        ),
        Modelled(
            "split-at-other-end",
            "The bias is read from the other end of the solution than where the column of ones is.",
            "The bias stands at the position of the column of ones, and so does the zero of D.",
        ),
        Modelled(
            "mean-as-bias",
            "The bias is the mean label, which is right only if every feature has the mean 0.",
            "The mean prediction must equal the mean label. What do the weights add to it?",
        ),
        Modelled(
            "one-side-divided",
            "The two sides of the equation are a factor of n apart, as when only the left one is divided by "
            "n.",
            "Divide both sides, or neither.",
        ),
        Modelled(
            "wrong-entry-free",
            "The zero of D is in a weight's place, so that weight is free and the bias is penalised.",
            "The zero of D and the column of ones must be at the same position.",
            implied_by=("split-at-other-end",),
        ),
        Modelled(
            "not-solved",
            "The right side is multiplied by the matrix, where it must be multiplied by its inverse.",
            "Solve the system of equations. Look at torch.linalg.solve.",
        ),
        Modelled(
            "only-bias-decays",
            "D is the other way round: the bias is penalised, and the weights are not.",
            "torch.eye makes an identity matrix. One entry of D differs from it.",
        ),
    ],
    hints=[
        "Begin with your least_squares from chapter 01. Only the matrix on the left changes.",
        "torch.eye makes an identity matrix. One entry of D differs from it.",
    ],
)


def _two_steps(answer: Function, case: Case) -> Any:
    optimiser = answer(*case.args)
    if not isinstance(optimiser, torch.optim.Optimizer):
        return optimiser
    groups = [group for group in optimiser.param_groups if group["params"]]
    faults = {
        "other-optimiser": not isinstance(optimiser, torch.optim.SGD),
        "momentum": any(group.get("momentum") for group in groups),
        "frozen": not all(parameter.requires_grad for parameter in case["net"].parameters()),
        "other-rate": not all(close(group["lr"], case["lr"]) for group in groups),
    }
    for group in groups:  # With another rate the steps would hide what decays.
        group["lr"] = case["lr"]
    for _ in range(2):
        for parameter in case["net"].parameters():
            parameter.grad = torch.ones_like(parameter)
        optimiser.step()
    return dict(case["net"].named_parameters()) | faults


def _expect_steps(t: Trial) -> None:
    require(
        isinstance(t.value, dict),
        Message.of("You returned {kind}; expected the optimiser.", kind=kind_of(t.value)),
    )
    require(
        t.value.get("other-optimiser") is False, "The optimiser is not a torch.optim.SGD.", "other-optimiser"
    )
    require(t.value.get("momentum") is False, "The optimiser's momentum is not 0.", "momentum")
    require(t.value.get("other-rate") is False, "A group's learning rate is not lr.", "other-rate")
    require(t.value.get("frozen") is False, "A parameter does not require a gradient any more.", "frozen")
    for name, start in t["net"].named_parameters():
        require(
            not close(t.value.get(name), start, 1e-6),
            Message.of("The parameter {name} did not move.", name=name),
            "parameter-left-out",
        )
    for name, _ in t["net"].named_parameters():
        compare(t.value.get(name), t.expected[name], Message.of("{name} after the steps", name=name))


def _decays(*dims: int, factor: float = 1) -> Callable[[Trial], bool]:
    def after(t: Trial, start: Tensor) -> Tensor:
        kept = 1 - t["lr"] * t["decay"] * factor * (start.ndim in dims)
        return (start * kept - t["lr"]) * kept - t["lr"]

    return gives(lambda t: {name: after(t, p) for name, p in t["net"].named_parameters()})


def _only_first_decays(t: Trial) -> bool:
    first, *others = (name for name, _ in t["net"].named_parameters())
    plain = all(close(t.value[name], t["net"].get_parameter(name) - 2 * t["lr"]) for name in others)
    return len(others) > 1 and plain and close(t.value[first], t.expected[first])


def _optimiser_cases(d: Draw) -> list[Case]:
    def layer(inputs: int, outputs: int) -> nn.Module:
        return net_holding(d.uniform(2, 5, outputs, inputs), d.uniform(2, 5, outputs))[0]

    nets = [
        (Message.of("one layer in an nn.Sequential"), nn.Sequential(layer(2, 1))),
        (Message.of("an nn.Linear on its own"), layer(3, 2)),
        (Message.of("two linear layers"), nn.Sequential(nn.Flatten(), layer(2, 3), layer(3, 1))),
    ]
    cases = []
    for kind, net in nets:
        rates = {"lr": d.number(0.1, 0.2), "decay": d.number(0.4, 0.8)}
        about = Message.of(
            "{net}, lr = {lr}, decay = {decay} and two steps with every gradient set to 1", net=kind, **rates
        )
        cases.append(Case({"net": net, **rates}, about))
    return cases


decaying_sgd = Exercise(
    name="decaying_sgd",
    cases=_optimiser_cases,
    probe=_two_steps,
    expect=_expect_steps,
    mistakes=[
        Mistake(_BIAS_DECAYS.name, _BIAS_DECAYS.why, _BIAS_DECAYS.step, _decays(1, 2), apart=True),
        Mistake(
            "no-decay",
            "No weight_decay reaches the weights, as when it is left out or given under another key, so "
            "these are the steps of plain SGD.",
            'The option is called "weight_decay", and a group ignores a key that it does not know.',
            _decays(),
            apart=True,
            implied_by=("momentum", "other-optimiser"),
        ),
        Mistake(
            "other-optimiser",
            "Another optimiser, such as Adam, takes its steps by another rule.",
            "The exercise asks for torch.optim.SGD.",
        ),
        Mistake(
            "momentum",
            "Momentum is switched on, which is another option than weight decay.",
            "Leave the momentum at 0. A third argument of SGD that has no name sets it too.",
        ),
        Mistake(
            "other-rate",
            "The optimiser uses another rate than the argument lr, for some or all of the parameters.",
            "Give SGD the argument lr as it is, and give no group another rate.",
            apart=True,
        ),
        Mistake(
            "groups-swapped",
            "The biases decay, and the weights do not.",
            "Which of your two groups has the weight_decay?",
            _decays(1),
            apart=True,
        ),
        Mistake(
            "parameter-left-out",
            "The optimiser is not given this parameter, so it never learns.",
            "Print what you give the optimiser: is every parameter in it, also those that must not decay?",
        ),
        Mistake(
            "one-layout",
            "The code expects one particular layout of the network.",
            "net.named_parameters() lists every parameter with its name, however the layers are arranged.",
            raises(
                "'Linear' object is not (subscriptable|iterable)"
                "|'(Sequential|Flatten)' object has no attribute '(weight|bias)'"
            ),
        ),
        Mistake(
            "frozen",
            "A parameter is frozen, so it does not learn at all.",
            "A bias should not decay, but it must still learn.",
        ),
        Mistake(
            "two-optimisers",
            "There are two optimisers, where one is asked for.",
            "Give one optimiser two groups of parameters.",
            lambda t: [part.detail for part in t.value] == ["SGD", "SGD"],
        ),
        Mistake(
            "in-two-groups",
            "A parameter is put into two groups.",
            "net.parameters() holds the weights and the biases. Each belongs in exactly one group.",
            raises("appear in more than one parameter group"),
        ),
        Mistake(
            "no-params-key",
            'A group has no key "params", under which the optimiser looks for its tensors.',
            "Compare your dictionaries with the example above.",
            raises("KeyError: 'params'"),
        ),
        Mistake(
            "by-position",
            "Only the first layer's weight decays, as when the parameters are told apart by their positions.",
            "net.named_parameters() lists every parameter with its name, however the layers are arranged.",
            _only_first_decays,
        ),
        Mistake(
            "decay-rescaled",
            "The weight decay is doubled, halved or multiplied by the learning rate.",
            "The option weight_decay is lambda itself.",
            lambda t: any(_decays(2, factor=factor)(t) for factor in (2, 0.5, t["lr"])),
            apart=True,
        ),
    ],
    hints=[
        "Go through net.named_parameters(), and sort the parameters into two lists by their names.",
        'name.endswith("bias") tells them apart. Give the optimiser two groups, of which one has a decay.',
    ],
)
