"""Batches from a DataLoader."""

from itertools import islice
from typing import Any

import torch
from torch.utils.data import DataLoader

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    kind_of,
    need_tensor,
    raises,
    require,
)
from grader.checks.training import part


def _case(draw: Draw, rows: int, batch_size: int, *is_train: bool) -> Case:
    # The first column numbers the rows, so that the judge can tell which example went where.
    numbered = torch.cat([torch.arange(rows)[:, None], draw.normal(rows, 2)], dim=1)
    data = (numbered, draw.normal(rows, 1))
    given = {"data_arrays": data, "batch_size": batch_size}
    if not is_train:
        return Case(
            given,
            Message.of(
                "2 tensors of {rows} rows each and batch_size = {batch_size}, with is_train left out",
                rows=rows,
                batch_size=batch_size,
            ),
        )
    about = Message.of(
        "2 tensors of {rows} rows each, batch_size = {batch_size} and is_train = {is_train}",
        rows=rows,
        batch_size=batch_size,
        is_train=is_train[0],
    )
    return Case(given | {"is_train": is_train[0]}, about)


def _cases(draw: Draw) -> list[Case]:
    # Shuffled cases have 21 rows or more: a given order comes up once in 21! = 5e19 passes.
    return [
        _case(draw, 21, 8, False),
        _case(draw, draw.integer(21, 23), 10),
        _case(draw, 24, 12, True),
        _case(draw, 2, 5, False),
    ]


def _two_passes(answer: Function, case: Case) -> Any:
    loader = answer(*case.args)
    if not isinstance(loader, DataLoader):
        return loader
    return {name: list(islice(loader, 30)) for name in ("first", "second")}


def _order(trial: Trial, name: str) -> list[int]:
    """The rows in the order of one pass, which must be a sound one."""
    arrays, size, batches = trial["data_arrays"], trial["batch_size"], part(trial, name)
    require(isinstance(batches, list), Message.of("A pass gave {kind}.", kind=kind_of(batches)))
    for batch in batches:
        whole = isinstance(batch, list) and len(batch) == len(arrays)
        require(
            whole,
            Message.of(
                "A batch is {kind}; expected {count} tensors.", kind=kind_of(batch), count=len(arrays)
            ),
            "not-every-tensor",
        )
        for piece, array in zip(batch, arrays, strict=True):
            batched = need_tensor(piece, "a part of a batch").ndim == array.ndim
            cause = "batch-size" if piece is batch[0] and piece.ndim < array.ndim else ""
            require(batched, Message.of("A part of a batch is {kind}.", kind=kind_of(piece)), cause)
            need_tensor(piece, "a part of a batch", (len(batch[0]), *array.shape[1:]))
    sizes, wanted = [len(batch[0]) for batch in batches], [len(rows) for rows in arrays[0].split(size)]
    evidence = Message.of("The batch sizes are {sizes}; expected {expected}.", sizes=sizes, expected=wanted)
    is_cut_right = set(sizes[:-1]) <= {size} and max(sizes, default=0) <= size
    cause = "batch-size" if not is_cut_right else "rows-left-out" if sum(sizes) < sum(wanted) else ""
    require(sizes == wanted, evidence, "drops-last" if sizes == wanted[:-1] else cause)
    joined = [torch.cat(pieces) for pieces in zip(*batches, strict=True)]
    order = joined[0][:, 0].long().tolist()
    are_given_rows = all(row in arrays[0].tolist() for row in joined[0].tolist())
    require(
        sorted(order) == list(range(len(order))),
        "A pass does not hold every example exactly once.",
        "with-replacement" if are_given_rows else "",
    )
    paired = all(torch.equal(yours, array[order]) for yours, array in zip(joined, arrays, strict=True))
    require(paired, "The rows of a batch's tensors do not belong together, or their values changed.")
    return order


def _expect(trial: Trial) -> None:
    evidence = Message.of("You returned {kind}; expected a DataLoader.", kind=kind_of(trial.value))
    require(isinstance(trial.value, dict), evidence, "no-return" if trial.value is None else "not-a-loader")
    first, second = _order(trial, "first"), _order(trial, "second")
    stored = sorted(first)
    if trial.case.given.get("is_train", True):
        require(first != stored, "The examples come in their stored order.", "never-shuffles")
        require(first != second, "Two passes give the examples in the same order.", "shuffles-once")
    else:
        evidence = Message.of(
            "A pass begins with the rows {rows}; expected the stored order, {expected}.",
            rows=first[:4],
            expected=stored[:4],
        )
        require(first == second == stored, evidence, "shuffles-test-data")


load_array = Exercise(
    name="load_array",
    cases=_cases,
    probe=_two_passes,
    expect=_expect,
    ready_made=["load_array"],
    mistakes=[
        Mistake(
            "tuple-not-unpacked",
            "TensorDataset takes each tensor as an argument of its own, and it was given a tuple or a list.",
            "How does Python turn a tuple into separate arguments of a call?",
            lambda t: (
                raises("'(tuple|list)' object has no attribute 'size'")(t) and ".size" not in t.seen.line
            ),
        ),
        Mistake(
            "no-dataset",
            "The examples differ in shape, as when the DataLoader is given the tensors themselves and takes "
            "each whole tensor for one example.",
            "What pairs row i of the features with row i of the labels?",
            lambda t: raises("stack expects each tensor to be equal size")(t) and "stack" not in t.seen.line,
        ),
        Mistake(
            "not-a-loader",
            "Only the DataLoader itself can be looped over again and again, with new batches each epoch.",
            "Return the loader itself, and not something else, such as its data set or an iterator over it.",
        ),
        Mistake(
            "not-every-tensor",
            "A batch needs one part for each tensor in data_arrays, and these batches have another form.",
            "Pass all the tensors to the data set, each as an argument of its own.",
        ),
        Mistake(
            "batch-size",
            "The loader does not cut the data into batches of batch_size rows.",
            "Look at the second parameter in help(DataLoader).",
        ),
        Mistake(
            "drops-last",
            "The short last batch is missing, as when the loader is told to drop it, so every epoch lacks "
            "some examples.",
            "Which option of DataLoader decides that, and what is its default?",
            apart=True,
            implied_by=("rows-left-out",),
        ),
        Mistake(
            "rows-left-out",
            "The loader holds only a part of the rows that it is given.",
            "is_train decides only whether to shuffle. Pass all the rows to the data set.",
        ),
        Mistake(
            "with-replacement",
            "An epoch repeats some examples and misses others, as happens in drawing with replacement.",
            "A shuffle only changes the order. The DataLoader has an option for it.",
        ),
        Mistake(
            "shuffles-test-data",
            "The rows are shuffled when is_train is false, so the results no longer match them.",
            "Let is_train decide: shuffle when it is true, and only then.",
            apart=True,
        ),
        Mistake(
            "never-shuffles",
            "Training data is not shuffled, so every epoch sees the same batches in the same order.",
            "A DataLoader shuffles only when told to, and is_train is true when it is left out.",
            apart=True,
            implied_by=("shuffles-test-data",),
        ),
        Mistake(
            "shuffles-once",
            "The order is fixed once, as when the rows are shuffled before the loader is made, so every "
            "epoch repeats the same batches.",
            "Leave the shuffling to the DataLoader: it draws a new order for each pass.",
        ),
    ],
    hints=[
        "Two objects: a data set that pairs the rows up, and a loader that cuts it into batches.",
        "f(*things) calls f with each item of things as a separate argument.",
        "help(DataLoader) lists its options. You need two of them, and one is simply is_train.",
    ],
)
