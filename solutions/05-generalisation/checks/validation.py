"""Keeping data apart: a validation split."""

from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Trial,
    Wrong,
    need_sequence,
    need_tensor,
    require,
)

from .shuffling import MANY_HELD, MANY_ROWS, NEIGHBOURS, NO_RETURN, NOT_SHUFFLED, call_twice, expect_random

_OTHER_ORDERS = {
    (0, 2, 1, 3): "order-of-results",
    (1, 3, 0, 2): "order-of-results",
    (2, 3, 0, 1): "sizes-swapped",
}


def _split_case(draw: Draw, rows: int, held: int, column: bool) -> Case:
    """The first feature is the row's number, and the label is 1,000 more."""
    numbers = torch.arange(rows)
    X = torch.column_stack([numbers.float(), draw.normal(rows, 2)])
    y = (numbers + 1000.0)[:, None] if column else numbers + 1000
    about = Message.of(
        "X of shape {X}, y of shape {y} and num_valid = {held}", X=tuple(X.shape), y=tuple(y.shape), held=held
    )
    return Case({"X": X, "y": y, "num_valid": held}, about)


def _takes_negatives(t: Trial, parts: list[Tensor]) -> bool:
    """Whether the training rows are those that minus the validation rows' numbers select, or ~ of them."""
    training, _, held, _ = parts
    if not (training.shape == held.shape and held.ndim == 2 and len(held) > 4):
        return False
    return any(torch.equal(training[:, 0], (-held[:, 0] - less) % len(t["X"])) for less in (0, 1))


def _rows_of_split(t: Trial, result: Any) -> set[int]:
    is_nested = isinstance(result, list) and [isinstance(part, list) and len(part) for part in result] == [
        2,
        2,
    ]
    require(not is_nested, "You returned two pairs; expected four tensors.", "nested-pairs")
    names = "X_train", "y_train", "X_valid", "y_valid"
    tensors = [*map(need_tensor, need_sequence(sum(result, []) if is_nested else result, 4), names)]
    shapes = [tuple(part.shape) for part in tensors]
    rows, held = len(t["X"]), t["num_valid"]
    wanted = [(count, *t[name].shape[1:]) for count in (rows - held, held) for name in "Xy"]
    evidence = Message.of(
        "Your four results have the shapes {shapes}; expected {expected}.", shapes=shapes, expected=wanted
    )
    for order, cause in _OTHER_ORDERS.items():
        if [shapes[place] for place in order] == wanted:
            require(False, evidence, cause)
            tensors, shapes = [tensors[place] for place in order], wanted  # To find a second mistake.
    parts = dict(zip(names, tensors, strict=True))
    if shapes[0][:1] != shapes[1][:1] or shapes[2][:1] != shapes[3][:1]:
        are_tables = len(shapes[0]) == len(shapes[2]) == 2 and len({shapes[1][1:], shapes[3][1:]}) == 1
        raise Wrong(evidence, "labels-of-other-rows" if are_tables and shapes[0][1:] == shapes[2][1:] else "")
    require(not _takes_negatives(t, tensors), evidence, "negative-index")
    require(shapes[2:] != wanted[2:] or shapes[0][:1] <= wanted[0][:1], evidence, "rows-repeat")
    if [shape[1:] for shape in shapes] == [shape[1:] for shape in wanted] and shapes[0][0] == shapes[1][0]:
        total = shapes[0][0] + shapes[2][0]
        require(total >= rows, evidence, "rows-lost")
        if total == rows and shapes[2][0] not in (held, rows - held):
            require(False, evidence, _why_other_size(t))
    has_all = shapes[::2] == wanted[::2] and [part.numel() for part in tensors[1::2]] == [rows - held, held]
    if has_all and shapes != wanted:
        raise Wrong(evidence, "labels-reshaped", by_shape=True)
    require(shapes == wanted, evidence)
    X, y = torch.cat([parts["X_train"], parts["X_valid"]]), torch.cat([parts["y_train"], parts["y_valid"]])
    need_tensor(y, "y_train", dtype=t["y"].dtype)
    chosen = X[:, 0].long()
    if not (torch.isin(X[:, 0], t["X"][:, 0]).all() and torch.equal(X.float(), t["X"][chosen])):
        raise Wrong("Your results hold rows that are not in X.")
    if not torch.isin(y, t["y"]).all():
        raise Wrong("Your results hold labels that are not in y.")
    require(
        torch.equal(y.flatten(), t["y"][chosen].flatten()),
        "Some rows came with another row's label.",
        "labels-mixed-up",
    )
    distinct = len(chosen.unique())
    require(
        distinct == rows,
        Message.of("Your two sets hold only {distinct} different rows.", distinct=distinct),
        "rows-repeat",
    )
    return set(chosen[shapes[0][0] :].tolist())


def _why_other_size(t: Trial) -> str:
    return "size-left-to-chance" if len({len(result[2]) for result in t.value}) > 1 else "other-size"


def _expect_split(t: Trial) -> None:
    first, second = (_rows_of_split(t, result) for result in need_sequence(t.value, 2))
    expect_random(first, second, len(t["X"]))


validation_split = Exercise(
    name="validation_split",
    returns=("X_train", "y_train", "X_valid", "y_valid"),
    cases=lambda d: [
        _split_case(d, 20, 7, column=True),
        _split_case(d, MANY_ROWS, MANY_HELD, column=False),
        _split_case(d, 60, 45, column=True),
        _split_case(d, 4, 1, column=False),
    ],
    probe=call_twice,
    expect=_expect_split,
    ready_made=["train_test_split", "random_split"],
    mistakes=[
        Mistake(
            "order-of-results",
            "Both sets of features come first, and then both sets of labels.",
            "Return the training pair, and then the validation pair.",
        ),
        Mistake(
            "sizes-swapped",
            "The first pair has num_valid rows, but it should be the training set.",
            "Which part of the shuffled rows did you return first?",
        ),
        Mistake(
            "labels-mixed-up",
            "The features and the labels are not in the same order, so there is nothing left to learn.",
            "Draw one random order, and index X and y with the same row numbers in each set.",
            apart=True,
        ),
        Mistake(
            "rows-repeat",
            "Some row is used more than once, but each belongs in exactly one place in one of the two sets.",
            "Cut one shuffled list of all the row numbers in two.",
        ),
        NOT_SHUFFLED,
        NEIGHBOURS,
        NO_RETURN,
        Mistake(
            "nested-pairs",
            "The results are packed into two pairs.",
            "Return the four tensors side by side, with no brackets between them.",
        ),
        Mistake(
            "rows-lost",
            "Some rows are in neither of the two sets.",
            "Cut one shuffled list of all the row numbers in two.",
            symptom=True,
        ),
        Mistake(
            "size-left-to-chance",
            "The size of the validation set is left to chance, so it changes from call to call.",
            "Cut one shuffled list of all the row numbers in two.",
        ),
        Mistake(
            "other-size",
            "The validation set does not have num_valid rows.",
            "Hold out exactly num_valid rows. It is a number of rows, and not a share.",
            symptom=True,
        ),
        Mistake(
            "labels-reshaped",
            "The labels are given another shape than that of y, which may be flat or a column.",
            "Only choose rows of y, and change nothing else.",
        ),
        Mistake(
            "negative-index",
            "A negative index counts from the end. Unlike in R, it does not mean all the other rows, and "
            "neither does ~ on row numbers.",
            "Cut one shuffled list of all the row numbers in two.",
        ),
        Mistake(
            "labels-of-other-rows",
            "In one of the sets, the features and the labels are taken from different rows.",
            "Draw one random order, and index X and y with the same row numbers in each set.",
        ),
    ],
    hints=[
        "torch.randperm(n) gives the numbers 0 to n - 1 in a random order.",
        "Cut that list into two parts, and use each part to index both X and y.",
    ],
)
