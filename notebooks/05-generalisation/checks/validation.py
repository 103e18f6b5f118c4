"""Keeping data apart: a validation split, and K folds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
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
    Wrong,
    kind_of,
    need_sequence,
    need_tensor,
    require,
    show,
)

Fold = tuple[Tensor, Tensor]

# Of 40 random rows among 200, about 8 directly follow another of them. docs/thresholds.md has the risk.
_MANY_ROWS, _MANY_HELD, _TOO_MANY_NEIGHBOURS = 200, 40, 30

_OTHER_ORDERS = {
    (0, 2, 1, 3): "order-of-results",
    (1, 3, 0, 2): "order-of-results",
    (2, 3, 0, 1): "sizes-swapped",
}

_NOT_SHUFFLED = Mistake(
    "not-shuffled",
    "Every call chooses the same validation rows, as when they are not shuffled or the seed is fixed.",
    "Shuffle the row numbers anew in every call, with no seed of your own, and then cut.",
    apart=True,
    implied_by=("rows-repeat",),
)
_NEIGHBOURS = Mistake(
    "neighbours-held-out",
    "The validation rows are a run of neighbours in the stored order, and not single rows chosen at random.",
    "Shuffle the single rows first, and cut afterwards.",
)


def _twice(answer: Function, case: Case) -> Any:
    results = [answer(*case.args) for _ in range(2)]
    return [list(each) if isinstance(each, Iterator) else each for each in results]


def _expect_random(first: set[int], second: set[int], rows: int) -> None:
    if rows == _MANY_ROWS and 0 < len(first) < rows:
        require(first != second, "Two calls chose the same rows for validation.", _NOT_SHUFFLED.name)
        neighbours = sum(row - 1 in first for row in first)
        evidence = Message.of(
            "Of {count} validation rows, {neighbours} directly follow another in the stored order.",
            count=len(first),
            neighbours=neighbours,
        )
        # A set of another size has failed already, and a larger one has more neighbours anyway.
        require(neighbours < _TOO_MANY_NEIGHBOURS or len(first) > _MANY_HELD, evidence, _NEIGHBOURS.name)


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
    has_rows = shapes[::2] == wanted[::2] and [shape[:1] for shape in shapes] == [
        shape[:1] for shape in wanted
    ]
    require(not has_rows or shapes == wanted, evidence, "labels-reshaped")
    require(shapes == wanted, evidence)
    X, y = torch.cat([parts["X_train"], parts["X_valid"]]), torch.cat([parts["y_train"], parts["y_valid"]])
    need_tensor(y, "y_train", dtype=t["y"].dtype)
    require(torch.isin(X[:, 0], t["X"][:, 0]).all(), "Your results hold rows that are not in X.")
    chosen = X[:, 0].long()
    require(torch.equal(X.float(), t["X"][chosen]), "Your results hold rows that are not in X.")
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
    _expect_random(first, second, len(t["X"]))


def _returns_nothing(t: Trial) -> bool:
    return t.value == [None, None]


_NO_RETURN = Mistake(
    "no-return",
    "Your function gives None.",
    "Every path through it must end with return. Calls such as append give None too.",
    _returns_nothing,
)

validation_split = Exercise(
    name="validation_split",
    returns=("X_train", "y_train", "X_valid", "y_valid"),
    cases=lambda d: [
        _split_case(d, 20, 7, column=True),
        _split_case(d, _MANY_ROWS, _MANY_HELD, column=False),
        _split_case(d, 60, 45, column=True),
        _split_case(d, 4, 1, column=False),
    ],
    probe=_twice,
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
            "Draw one random order, and use it for both.",
            apart=True,
        ),
        Mistake(
            "rows-repeat",
            "Some row is used more than once, but each belongs in exactly one place in one of the two sets.",
            "Cut one shuffled list of all the row numbers in two.",
        ),
        _NOT_SHUFFLED,
        _NEIGHBOURS,
        _NO_RETURN,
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
            "num_valid is a number of rows, and not a share.",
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
            "Draw one random order, and use it for both.",
        ),
    ],
    hints=[
        "torch.randperm(n) gives the numbers 0 to n - 1 in a random order.",
        "Cut that list into two parts, and use each part to index both X and y.",
    ],
)


def _row_numbers(value: Any, what: Message) -> list[int]:
    rows = value.tolist() if isinstance(value, Tensor | np.ndarray) else value
    if isinstance(rows, list):  # Iterating over a tensor gives tensors with no axis.
        rows = [row.item() if isinstance(row, Tensor) and not row.ndim else row for row in rows]
        if all(type(row) is int for row in rows):
            return sorted(rows)
    kind = kind_of(value)
    if isinstance(value, Tensor | np.ndarray):
        kind = Message.of("{kind} and dtype {dtype}", kind=kind, dtype=value.dtype)
    causes = {
        float: "rows-as-floats",
        bool: "masks-for-rows",
        list: "rows-not-flat",
        Tensor: "pieces-not-joined",
    }
    cause = causes.get(type(rows[0]), "") if isinstance(rows, list) else ""
    raise Wrong(
        Message.of("Expected {what} to be a flat tensor of integers, not {kind}.", what=what, kind=kind),
        cause,
    )


def _why_no_pairs(result: Any, k: int) -> str:
    if not isinstance(result, list) or not result:
        return ""
    if all(isinstance(item, Tensor) for item in result):
        return "folds-alone" if len(result) == k != 2 else ""
    return (
        "two-lists"
        if len(result) == 2 != k and all(isinstance(item, list) and len(item) == k for item in result)
        else ""
    )


def _varies(t: Trial, measure: Function) -> bool:
    """Whether the two calls differ in something that does not depend on how the rows are shuffled."""
    with suppress(TypeError, ValueError, AttributeError):  # The other call's result may be anything.
        first, second = (measure([set(map(int, rows)) for _, rows in result]) for result in t.value)
        return bool(first != second)
    return False


def _sizes(folds: list[set[int]]) -> list[int]:
    return sorted(map(len, folds))


def _overlaps(folds: list[set[int]]) -> list[int]:
    return [len(one & other) for one in folds for other in folds]


def _why_uneven(t: Trial, sizes: list[int]) -> str:
    if _varies(t, _sizes):
        return "sizes-left-to-chance"
    if set(sizes[:-1]) == {t["n"] // t["k"]}:
        return "remainder-in-one-fold"
    return "size-rounded-up" if sizes[-1] == t["n"] // t["k"] + 1 else "uneven-folds"


def _is_other_cut(training: list[int], fold: list[int], folds: list[list[int]]) -> bool:
    """Whether as many rows are left out of the training as the fold has, but they are no fold."""
    left_out = sorted(set(sum(folds, [])) - set(training))
    return len(left_out) == len(fold) and len(set(training)) == len(training) and left_out not in folds


def _first_of_folds(t: Trial, result: Any) -> set[int]:
    n, k = t["n"], t["k"]
    evidence = Message.of("You returned {kind}; expected a list of {k} pairs.", kind=kind_of(result), k=k)
    cause = _why_no_pairs(result, k)
    require(isinstance(result, list) and not cause, evidence, cause)
    pairs = [
        need_sequence(pair, 2, Message.of("pair {place}", place=place))
        for place, pair in enumerate(result, 1)
    ]
    require(
        len(pairs) == k,
        Message.of("The number of pairs is {count}; expected {k}.", count=len(pairs), k=k),
        "number-of-folds",
    )
    training = [_row_numbers(rows, Message.of("the training rows")) for rows, _ in pairs]
    held = [_row_numbers(rows, Message.of("the validation rows")) for _, rows in pairs]
    every, used, sizes = list(range(n)), sum(held, []), [len(rows) for rows in held]
    evidence = Message.of("The validation sets have the sizes {sizes}.", sizes=show(sizes))
    if sorted(sum(training, [])) == every != sorted(used):
        require(False, evidence, "pair-swapped")
        return _first_of_folds(t, [pair[::-1] for pair in pairs])  # To find a second mistake.
    require(
        set(used) <= set(every), Message.of("The row numbers are not all between 0 and {last}.", last=n - 1)
    )
    require(
        len(set(used)) == len(used),
        "Some row is in two validation sets.",
        "folds-drawn-apart" if _varies(t, _overlaps) else "folds-overlap",
    )
    require(
        len(used) == n,
        Message.of(
            "The validation sets have the sizes {sizes}, which add up to {total}.",
            sizes=show(sizes),
            total=len(used),
        ),
        "rows-left-out",
    )
    require(
        max(sizes) - min(sizes) <= 1,
        evidence,
        _why_uneven(t, sorted(sizes)),
    )
    for place, (own, apart) in enumerate(zip(training, held, strict=True), 1):
        shared = set(own) & set(apart)
        require(
            not shared,
            Message.of(
                "Pair {place} has row {row} in both its sets.", place=place, row=min(shared, default=0)
            ),
            "other-order" if _is_other_cut(own, apart, held) else "leak",
        )
        evidence = Message.of(
            "Pair {place} has {count} training rows; expected the other {expected}.",
            place=place,
            count=len(own),
            expected=n - len(apart),
        )
        require(sorted(own + apart) == every, evidence, "training-incomplete" if len(own + apart) < n else "")
    return set(held[0])


def _expect_folds(t: Trial) -> None:
    first, second = (_first_of_folds(t, result) for result in need_sequence(t.value, 2))
    _expect_random(first, second, t["n"])


k_fold_rows = Exercise(
    name="k_fold_rows",
    cases=lambda d: [
        Case({"n": n, "k": k})
        for n, k in [(30, 3), (11, 4), (9, 4), (_MANY_ROWS, _MANY_ROWS // _MANY_HELD), (5, 5), (7, 2)]
    ],
    probe=_twice,
    expect=_expect_folds,
    ready_made=["KFold"],
    mistakes=[
        Mistake(
            "number-of-folds",
            "There are not exactly k pairs.",
            "Count the rounds of your loop, or the parts that it is given. split takes the size of a part, "
            "chunk can give too few parts, and tensor_split gives as many as you ask for.",
        ),
        Mistake(
            "pair-swapped",
            "In each pair the single fold comes first, and the other rows second.",
            "The training rows come first.",
        ),
        Mistake(
            "folds-overlap",
            "The folds overlap, so some rows are validated more than once.",
            "All the folds come from one shuffle, and each begins where the one before it ends.",
        ),
        Mistake(
            "rows-left-out",
            "Some rows are in no fold, so they are never validated.",
            "The folds must cover all n rows, also when k does not divide n. Look at tensor_split.",
        ),
        Mistake(
            "uneven-folds",
            "The sizes of the folds differ by more than one row.",
            "Spread the remainder over several folds. tensor_split does so.",
        ),
        Mistake(
            "leak",
            "Rows of a fold are among its own training rows, so the model has seen what should test it.",
            "A pair's training rows are the row numbers in all the other folds.",
        ),
        Mistake(
            "training-incomplete",
            "Some rows are neither in the fold nor among its training rows.",
            "The training rows are the folds before it and the folds after it.",
        ),
        _NOT_SHUFFLED,
        _NEIGHBOURS,
        _NO_RETURN,
        Mistake(
            "folds-alone",
            "Only the folds are returned, without the training rows of each.",
            "Make one pair for each fold: the other rows, and the fold.",
        ),
        Mistake(
            "two-lists",
            "There are two lists of k items, where one list of k pairs is asked for.",
            "Make one pair for each fold: the other rows, and the fold.",
        ),
        Mistake(
            "masks-for-rows",
            "These are masks of True and False, and not row numbers.",
            "Use each mask to pick from the row numbers.",
        ),
        Mistake(
            "rows-as-floats",
            "The row numbers are floats, which cannot be used as indices.",
            "torch.tensor([]) and torch.zeros are float32, and so is whatever you join to them.",
        ),
        Mistake(
            "rows-not-flat",
            "The row numbers are not in one flat tensor.",
            "nonzero() gives a column, and torch.stack adds an axis.",
        ),
        Mistake(
            "pieces-not-joined",
            "The row numbers are left in a list or tuple of tensors, and not as one tensor.",
            "torch.cat joins them. torch.where(mask) gives such a tuple too.",
        ),
        Mistake(
            "sizes-left-to-chance",
            "The sizes of the folds are left to chance, as when each row draws its fold by itself.",
            "Shuffle the row numbers once, and cut that one list into the folds.",
        ),
        Mistake(
            "folds-drawn-apart",
            "The folds do not come from one shuffle: they are drawn independently, so they overlap.",
            "Shuffle the row numbers once, and cut that one list into the folds.",
        ),
        Mistake(
            "remainder-in-one-fold",
            "One fold takes all the rows that are left over when k does not divide n.",
            "Spread the remainder over several folds. tensor_split does so.",
        ),
        Mistake(
            "size-rounded-up",
            "The size of the folds is rounded up, so too few rows are left for the last.",
            "Spread the remainder over several folds. tensor_split does so.",
        ),
        Mistake(
            "other-order",
            "The fold and its training rows are cut from different orders of the rows, as when positions "
            "in the shuffled list are mixed up with row numbers.",
            "A pair's training rows are the row numbers in all the other folds.",
        ),
    ],
    hints=[
        "Shuffle the row numbers once. rows.tensor_split(k) cuts them into k nearly equal parts.",
        "For fold j, join all the other parts with torch.cat.",
    ],
)
