"""Training a classifier: an epoch from scratch, the concise version, and a broken loop to repair."""

from typing import Any

import torch
from torch import nn
from torch.nn.modules.module import register_module_forward_pre_hook

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    Witnessed,
    close,
    compare,
    kind_of,
    need_number,
    need_tensor,
    raises,
    require,
)
from grader.checks.training import (
    BIAS,
    LOSS_AS_TENSOR,
    NOT_CLEARED,
    OTHER_LOSS,
    RESULT,
    SEEN,
    SEEN_IN_TRAINING,
    SOFTMAX_BEFORE_LOSS,
    WEIGHT,
    Batches,
    ends_like,
    ends_right,
    expect_parameters,
    expect_two_calls,
    gradients_pile_up,
    in_batches,
    nothing_moves,
    one_epoch,
    outcome,
    part,
    reports_other_numbers,
    summed_loss,
    watched_training,
)

from .scoring import double_softmax, mean_of_means


def _epoch_case(draw: Draw, sizes: list[int], inputs: int, classes: int) -> Case:
    rows, lr = sum(sizes), draw.number(0.2, 0.4)
    batches = in_batches(draw.uniform(0, 1, rows, inputs), draw.labels(classes, rows), sizes)
    return Case(
        {"W": draw.normal(inputs, classes), "b": draw.normal(classes), "batches": batches, "lr": lr},
        Message.of("two calls in a row with batches of {sizes} examples and lr = {lr}", sizes=sizes, lr=lr),
    )


def _two_epochs(answer: Function, case: Case) -> Any:
    W, b = (case[name].clone().requires_grad_() for name in "Wb")
    return outcome([W, b], [answer(W, b, Batches(case["batches"]), case["lr"]) for _ in range(2)])


def _reports_like(label: str) -> Function:
    return lambda t: ends_right(t) and close(t.value[RESULT], t.fault(label)[0][RESULT])


def _reports_times(factor: Function) -> Function:
    return lambda t: close(t.value[RESULT], [loss * factor(t["batches"]) for loss in t.expected[RESULT]])


scratch_epoch = Exercise(
    name="scratch_epoch",
    trains=True,
    cases=lambda d: [_epoch_case(d, [4, 2], 2, 3), _epoch_case(d, [5, 5, 1], 6, 4)],
    probe=_two_epochs,
    expect=expect_two_calls,
    ready_made=["SGD", "sgd"],
    mistakes=[
        Mistake(
            "tracked-update",
            "Autograd refuses an in-place update of a parameter while it is recording.",
            "The update is not part of the model. Which block stops the recording?",
            raises("leaf Variable that requires grad"),
        ),
        Mistake(
            "not-in-place",
            "The W and b that the caller passed in are never updated.",
            "A step is backward(), then an update in place, then the clearing. The caller sees only "
            "changes in place.",
            ends_like("nothing-moves"),
            symptom=True,
        ),
        Mistake(
            "one-parameter-only",
            "Only one of the two parameters is updated.",
            "W and b both have a gradient, and both take a step.",
            lambda t: torch.equal(t.value[BIAS], t["b"]) != torch.equal(t.value[WEIGHT], t["W"]),
            implied_by=("rebinds",),
        ),
        gradients_pile_up(),
        summed_loss(),
        double_softmax(ends_like("double-softmax")),
        Mistake(
            "divided-twice",
            "Each step is too short by a factor of the batch size, as when a loss that is a mean already is "
            "divided again.",
            "Chapter 01 divided in the update because its loss was summed. Divide once.",
            ends_like("divided-twice"),
        ),
        Mistake(
            "one-after-the-other",
            "The gradient of one parameter is computed after the other has already moved.",
            "Compute both gradients from the same loss, and only then update.",
            ends_like("one-after-the-other"),
        ),
        Mistake(
            "step-per-example",
            "A step is taken for each single example, and not one for each batch.",
            "Compute one mean loss for the whole batch.",
            ends_like("step-per-example"),
        ),
        Mistake(
            "uphill",
            "The steps go along the gradient, which is the direction in which the loss rises.",
            "Check the sign of the update, and that of the loss.",
            ends_like("uphill"),
        ),
        mean_of_means(_reports_like("mean-of-means")),
        Mistake(
            "last-batch-only",
            "The result is the loss of the last batch alone.",
            "Add up totals over the examples, and divide once, at the end.",
            _reports_like("last-batch-only"),
        ),
        Mistake(
            "measured-afterwards",
            "The loss is measured after the training, in a pass of its own.",
            "Use the loss that each step has computed anyway, before its update.",
            _reports_like("measured-afterwards"),
        ),
        Mistake(
            "total-not-divided",
            "The result is the total loss, which is not divided by the number of examples.",
            "Add up totals over the examples, and divide once, at the end.",
            _reports_times(lambda batches: sum(len(y) for _, y in batches)),
        ),
        Mistake(
            "reported-loss",
            "The result is not the mean loss per example over the epoch.",
            "Add up the loss of every example, from before its batch's step, and divide by their number.",
            reports_other_numbers,
            symptom=True,
        ),
        LOSS_AS_TENSOR,
    ],
    hints=[
        "For each batch: scores, mean loss, backward, update, clear. Also keep two totals.",
        "The update goes in a torch.no_grad() block, and must change W and b in place.",
        "A batch's total loss is its mean loss times its number of examples.",
    ],
)


def _classifier_case(
    draw: Draw, sizes: list[int], shape: tuple[int, int], classes: int, lr: float, epochs: int
) -> Case:
    rows, (height, width) = sum(sizes), shape
    # The classes come in turn, so that no batch is balanced and every step moves the bias.
    images = draw.uniform(0, 1, rows, *shape)
    if lr == 0:
        images[:, 0, 0] = 0
    batches = in_batches(images, torch.arange(rows) % classes, sizes)
    sizes_of_net = {"num_inputs": height * width, "num_classes": classes}
    return Case(
        {"batches": batches, **sizes_of_net, "lr": lr, "num_epochs": epochs},
        Message.of(
            "batches of {sizes} images of {height} by {width} pixels, {classes} classes, lr = {lr} "
            "and num_epochs = {epochs}",
            sizes=sizes,
            height=height,
            width=width,
            classes=classes,
            lr=lr,
            epochs=epochs,
        ),
    )


def _try_classifier(answer: Function, case: Case) -> Any:
    largest: list[float] = []

    def note(layer: nn.Module, inputs: Any) -> None:
        if isinstance(layer, nn.Linear):
            largest.append(inputs[0].max().item())
        elif isinstance(layer, nn.ReLU | nn.Sigmoid | nn.Tanh | nn.Dropout):
            seen.add("extra-layer")

    with watched_training() as seen, register_module_forward_pre_hook(note):
        net = answer(Batches(case["batches"]), *case.args[1:])
    if largest and max(largest) <= 1 / 255:
        seen.add("scaled-again")
    # Of fewer epochs, one too few is also a single one.
    if case["num_epochs"] > 2 and len(largest) == (case["num_epochs"] - 1) * len(case["batches"]):
        seen.add("epoch-missing")
    if not isinstance(net, nn.Module):
        return net
    facts = {"tensors": len(list(net.parameters())), SEEN: sorted(seen)}
    return outcome(net.parameters(), net(case["batches"][0][0])) | facts


def _why_not_zero(trial: Trial) -> str:
    """No step changes the sum of the biases, or the weights of the first pixel, which is always black."""
    weight, bias = need_tensor(part(trial, WEIGHT)), need_tensor(part(trial, BIAS))
    if not (weight.isfinite().all() and bias.isfinite().all()):  # 0 times an infinite gradient is nan.
        return "not-finite"
    has_stepped = weight.any() or bias.any() and bias.sum().abs() < 1e-6
    return "rate-ignored" if weight.ndim == 2 and has_stepped and not weight[:, :1].any() else "random-start"


def _expect_classifier(trial: Trial) -> None:
    require(
        isinstance(trial.value, dict),
        Message.of("You returned {kind}; expected the network.", kind=kind_of(trial.value)),
    )
    count = need_number(part(trial, "tensors"))
    require(
        count == 2,
        Message.of("The number of parameter tensors is {count:g}; expected 2.", count=count),
        "not-one-layer",
    )
    expect_parameters(trial, _why_not_zero(trial) if trial["lr"] == 0 else "")
    compare(part(trial, RESULT), trial.expected[RESULT], "the network's output", atol=1e-4)


def _not_flattened(trial: Trial) -> bool:
    X, classes = trial["batches"][0][0], trial["num_classes"]
    rows_of_pixels = rf"\d+x{X.shape[2]} and {trial['num_inputs']}x{classes}"
    scores_by_row = rf"target size \[{len(X)}, {classes}\]"
    return raises(f"{rows_of_pixels}|{scores_by_row}")(trial) or trial.value[RESULT].ndim == 3


def _ends_with(layer: Function, trial: Trial) -> bool:
    return close(trial.value[RESULT], layer(trial.expected[RESULT], 1))


train_classifier = Exercise(
    name="train_classifier",
    trains=True,
    cases=lambda d: [
        _classifier_case(d, [2], (1, 2), 3, 0.0, 1),
        _classifier_case(d, [4, 1], (1, 2), 3, d.number(0.2, 0.4), 3),
        _classifier_case(d, [5, 2], (3, 2), 4, d.number(0.2, 0.4), 4),
    ],
    probe=_try_classifier,
    expect=_expect_classifier,
    mistakes=[
        Mistake(
            "no-flatten",
            "The network does not flatten its input, so the linear layer acts on each row of pixels alone.",
            "Which layer must come before the linear one?",
            _not_flattened,
        ),
        Mistake(
            "not-one-layer",
            "Softmax regression is exactly one linear layer, with a weight and a bias.",
            "Compare print(net) with the exercise.",
        ),
        Mistake(
            "rate-ignored",
            "The network learns even with lr = 0, so its steps do not use the rate that is given.",
            "Pass lr to the optimiser.",
        ),
        Mistake(
            "random-start",
            "The weight or the bias does not start at zero.",
            "Both are random in a new nn.Linear. Is each set to zero, by a line that really runs before the "
            "training?",
        ),
        double_softmax(
            # With lr = 0 nothing is trained, so only the output can show a softmax.
            lambda t: (
                ends_like("double-softmax")(t)
                or (
                    t["lr"] == 0
                    and _ends_with(torch.softmax, t)
                    and SOFTMAX_BEFORE_LOSS.name in t.value[SEEN]
                )
            )
        ),
        Mistake(
            "probabilities-for-scores",
            "The network returns probabilities, or their logarithms, where raw scores are asked for.",
            "End it with the linear layer. torch's cross-entropy does the softmax itself.",
            lambda t: _ends_with(torch.softmax, t) or _ends_with(torch.log_softmax, t),
        ),
        *SEEN_IN_TRAINING,
        nothing_moves(),
        gradients_pile_up(),
        summed_loss(),
        one_epoch(),
        SOFTMAX_BEFORE_LOSS,
        NOT_CLEARED,
        OTHER_LOSS,
        Mistake(
            "loops-swapped",
            "The two loops have changed places: all the steps on one batch are taken before the next batch.",
            "An epoch is one pass over all the batches. Which loop is the outer one?",
            ends_like("loops-swapped"),
        ),
        Mistake(
            "returns-other",
            "The function returns something other than the network alone.",
            "End with return and the network itself.",
            lambda t: t.value is not None and not (isinstance(t.value, dict) and SEEN in t.value),
        ),
        Witnessed(
            "scaled-again",
            "The pixels are divided by 255, although they are scaled already.",
            "Give X to the network as it is.",
            lambda t: "scaled-again" in t.value[SEEN],
            apart=True,
        ),
        Witnessed(
            "epoch-missing",
            "Training runs for one epoch too few.",
            "The loop over the batches must run num_epochs times before the function returns.",
            lambda t: "epoch-missing" in t.value[SEEN],
            apart=True,
        ),
        Witnessed(
            "extra-layer",
            "The network has an activation or a dropout layer, which changes the scores.",
            "Softmax regression only flattens, and applies one linear layer.",
            lambda t: "extra-layer" in t.value[SEEN],
            apart=True,
        ),
        Mistake(
            "first-batch-only",
            "Each epoch takes a step on the first batch only.",
            "An epoch takes one step on every batch.",
            ends_like("first-batch-only"),
        ),
    ],
    hints=[
        "Build, set to zero, make the loss and the optimiser, loop, return the network.",
        "With nn.Flatten() in front, the linear layer is net[1].",
        "The loop is that of chapter 02. Only the loss is new, and it takes the scores as they are.",
    ],
)
