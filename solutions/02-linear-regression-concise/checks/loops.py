"""Whole training loops: the concise one, and a broken one to repair."""

from typing import Any

import torch
from torch.utils.data import DataLoader, TensorDataset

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
    need_number,
    need_sequence,
    require,
)
from grader.checks.training import (
    BIAS,
    LOSS_AS_TENSOR,
    RESULT,
    WEIGHT,
    ends_like,
    ends_right,
    expect_parameters,
    gradients_pile_up,
    in_batches,
    need_float,
    net_holding,
    nothing_moves,
    one_epoch,
    outcome,
    part,
    reports_other_numbers,
    summed_loss,
)


class _CountingLoader(DataLoader[Any]):
    passes = 0

    def __iter__(self) -> Any:
        self.passes += 1
        return super().__iter__()


def _training_case(draw: Draw, rows: int, inputs: int, batch_size: int, lr: float, epochs: int) -> Case:
    net = draw.normal(1, inputs), draw.normal(1)
    # Bounded features keep every step stable, so rounding errors cannot grow.
    data = {"features": draw.uniform(-1.5, 1.5, rows, inputs), "labels": draw.normal(rows, 1, sd=3)}
    return Case(
        {"net": net, "loader": batch_size, **data, "lr": lr, "num_epochs": epochs},
        Message.of(
            "{rows} examples in batches of {batch_size}, lr = {lr} and num_epochs = {epochs}",
            rows=rows,
            batch_size=batch_size,
            lr=lr,
            epochs=epochs,
        ),
    )


def _run_training(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    loader = _CountingLoader(TensorDataset(case["features"], case["labels"]), case["loader"])
    result = answer(net, loader, *case.args[2:])
    return outcome(net.parameters(), result) | {"passes": loader.passes}


def _expect_training(trial: Trial) -> None:
    passes = need_number(part(trial, "passes"))
    if trial["lr"] == 0:  # Any number of epochs ends at the same place, so the passes tell no cause here.
        expect_parameters(trial, "own-start-or-rate")
    else:
        require(passes, "Your code never looped over the loader.", "ignores-loader")
        expect_parameters(trial)
        evidence = "Your code did not start a new pass each epoch."
        require(passes >= trial["num_epochs"], evidence, "batches-stored")
    result = part(trial, RESULT)
    require(result is not None, "You returned None.", "no-return")
    require(
        not isinstance(result, torch.Tensor), "You returned a tensor; expected a list.", LOSS_AS_TENSOR.name
    )
    for epoch, loss in enumerate(need_sequence(result, trial["num_epochs"]), 1):
        need_float(loss, Message.of("the loss of epoch {epoch}", epoch=epoch))
        compare(loss, trial.expected[RESULT][epoch - 1], Message.of("the loss of epoch {epoch}", epoch=epoch))


def _bias_frozen(trial: Trial) -> bool:
    weight, bias = trial["net"]
    return close(trial.value[BIAS], bias, 0, 0) and not close(trial.value[WEIGHT], weight)


def _is_mean_of_means(trial: Trial) -> bool:
    fitted = torch.nn.functional.linear(trial["features"], trial.value[WEIGHT], trial.value[BIAS])
    means = [part.square().mean() for part in fitted.sub(trial["labels"]).split(trial["loader"])]
    return reports_other_numbers(trial) and close(trial.value[RESULT][-1], torch.stack(means).mean())


def _reports(label: str) -> Function:
    return lambda t: reports_other_numbers(t) and any(close(t.value, end) for end in t.fault(label))


train_concise = Exercise(
    name="train_concise",
    trains=True,
    cases=lambda d: [
        _training_case(d, 10, 2, 4, d.number(0.03, 0.08), 3),
        _training_case(d, 15, 3, 5, d.number(0.01, 0.02, 3), 2),
        _training_case(d, 5, 1, 2, 0.0, 1),
    ],
    probe=_run_training,
    expect=_expect_training,
    mistakes=[
        nothing_moves(),
        gradients_pile_up(),
        summed_loss(),
        one_epoch(),
        Mistake(
            "halved-steps",
            "Every step is half as long as it should be, as when the loss or the rate is halved.",
            "Use nn.MSELoss and lr just as they are.",
            ends_like("halved-steps"),
        ),
        Mistake(
            "one-step-per-epoch",
            "Only the last batch of each epoch leads to a step.",
            "Check the indentation: the step belongs inside the loop over batches.",
            ends_like("one-step-per-epoch"),
        ),
        Mistake(
            "first-batch-only",
            "Only the first batch of each epoch leads to a step.",
            "An epoch takes a step for every batch of the loader.",
            ends_like("first-batch-only"),
        ),
        Mistake(
            "bias-frozen",
            "The bias is never updated.",
            "Give the optimiser all the parameters of the net.",
            _bias_frozen,
        ),
        Mistake(
            "measuring-trains",
            "Each epoch ends with one more step, on all the data, as when optimizer_step is used to measure "
            "the loss.",
            "To measure, only compute the loss. optimizer_step also updates the parameters.",
            ends_like("measuring-trains"),
        ),
        Mistake(
            "ignores-loader",
            "No batch is taken from the loader that is given.",
            "Is there a loop over the loader, and is it reached? features and labels are only for measuring.",
        ),
        Mistake(
            "batches-stored",
            "Some epochs reuse earlier batches, so a shuffling loader would not shuffle for them.",
            "Loop over the loader itself in every epoch.",
        ),
        Mistake(
            "own-start-or-rate",
            "The net changes even at a learning rate of zero.",
            "Train the net from the parameters that it has, at the rate that is given.",
        ),
        Mistake(
            "not-one-loss-per-epoch",
            "The result does not hold exactly one loss for each epoch.",
            "In which of the two loops do you record the loss, and where is the list created?",
            lambda t: (
                ends_right(t)
                and (isinstance(t.value[RESULT], float) or len(t.value[RESULT]) != t["num_epochs"])
            ),
        ),
        Mistake(
            "last-batch-loss",
            "The recorded loss is that of the epoch's last batch alone.",
            "After each epoch, compute the loss anew on all of features and labels.",
            _reports("last-batch-loss"),
        ),
        Mistake(
            "running-loss",
            "The recorded loss is collected from the batches while the net still changes.",
            "After each epoch, compute the loss anew on all of features and labels.",
            _reports("running-loss"),
        ),
        Mistake(
            "mean-of-means",
            "The recorded loss averages the batches' means, which gives a short batch too much weight.",
            "After each epoch, compute the loss anew on all of features and labels.",
            _is_mean_of_means,
        ),
        Mistake(
            "loss-never-changes",
            "Every epoch records the same loss, as when the predictions are computed only once.",
            "After each epoch, compute the loss anew on all of features and labels.",
            lambda t: reports_other_numbers(t) and len(t.value[RESULT]) > len(set(t.value[RESULT])) == 1,
        ),
        Mistake(
            "loss-of-batches",
            "The recorded loss is not the mean squared error of all the data after the epoch.",
            "After each epoch, record the plain mean of the squared errors on all of features and labels.",
            lambda t: (
                reports_other_numbers(t)
                and all(isinstance(each, float | torch.Tensor) for each in t.value[RESULT])
            ),
            symptom=True,
        ),
        LOSS_AS_TENSOR,
    ],
    hints=[
        "Make the loss and the optimiser once, before any loop.",
        "The outer loop counts epochs; the inner one takes (X, y) from the loader and calls optimizer_step.",
        "After the inner loop, measure the loss on all the data under torch.no_grad(), and keep the number.",
    ],
)


def _repair_case(draw: Draw, sizes: list[int], inputs: int, epochs: int) -> Case:
    rows, lr = sum(sizes), draw.number(0.03, 0.06)
    batches = in_batches(draw.uniform(-1.5, 1.5, rows, inputs), draw.normal(rows, sd=3), sizes)
    return Case(
        {"net": (draw.normal(1, inputs), draw.normal(1)), "batches": batches, "lr": lr, "num_epochs": epochs},
        Message.of(
            "batches of {sizes} examples with flat labels, lr = {lr} and num_epochs = {epochs}",
            sizes=sizes,
            lr=lr,
            epochs=epochs,
        ),
    )


def _run_on_net(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    answer(net, *case.args[1:])
    return outcome(net.parameters())


repaired_regression = Exercise(
    name="repaired_regression",
    trains=True,
    cases=lambda d: [_repair_case(d, [3, 3], 2, 2), _repair_case(d, [5, 5, 1], 3, 3)],
    probe=_run_on_net,
    expect=expect_parameters,
    mistakes=[
        gradients_pile_up(),
        summed_loss(),
        Mistake(
            "short-batch",
            "The step for a short batch is too short, as when its summed loss is divided by the size of a "
            "full batch.",
            "The batches need not be equally long. Let each batch take its own mean.",
            ends_like("short-batch"),
        ),
        Mistake(
            "broadcast",
            "The predictions and the labels differ in shape, so they broadcast and only the mean is learned.",
            "Print the shapes of the two tensors that go into the loss.",
            ends_like("broadcast"),
        ),
        Mistake(
            "batches-joined",
            "Each epoch takes one step on all the data, where each batch should have a step.",
            "Clear the gradients, go backward and take the step inside the loop over the batches.",
            ends_like("batches-joined"),
        ),
        nothing_moves(),
    ],
    hints=[
        "Compare the loop with the four parts of one step. Does everything happen as often as it should?",
        "Read the first sentence of the task again, and then the line that makes the loss.",
        "One bug shows in no line of the code, only in the shapes. Print them.",
    ],
)
