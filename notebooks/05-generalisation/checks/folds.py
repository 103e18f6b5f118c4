"""Cutting the rows into K folds."""

from contextlib import suppress
from typing import Any

import numpy as np
from torch import Tensor

from grader.checks import (
    Case,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    Wrong,
    kind_of,
    need_sequence,
    require,
    show,
)

from .shuffling import MANY_HELD, MANY_ROWS, NEIGHBOURS, NO_RETURN, NOT_SHUFFLED, call_twice, expect_random

Fold = tuple[Tensor, Tensor]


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


def _why_no_pairs(result: Any, n: int, k: int) -> str:
    if not isinstance(result, list) or not result:
        return ""
    if all(isinstance(item, Tensor) for item in result):
        return "folds-alone" if len(result) == k != 2 and sum(map(Tensor.numel, result)) <= n else ""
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
    return "size-rounded-up" if set(sizes[1:]) == {t["n"] // t["k"] + 1} else "uneven-folds"


def _is_other_cut(training: list[int], fold: list[int], folds: list[list[int]]) -> bool:
    """Whether as many rows are left out of the training as the fold has, but they are no fold."""
    left_out = sorted(set(sum(folds, [])) - set(training))
    return len(left_out) == len(fold) and len(set(training)) == len(training) and left_out not in folds


def _first_of_folds(t: Trial, result: Any) -> set[int]:
    n, k = t["n"], t["k"]
    evidence = Message.of("You returned {kind}; expected a list of {k} pairs.", kind=kind_of(result), k=k)
    cause = _why_no_pairs(result, n, k)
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
            # Another order spoils the first pair too, where a wrong start in the same order need not.
            "other-order" if place == 1 and _is_other_cut(own, apart, held) else "leak",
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
    expect_random(first, second, t["n"])


k_fold_rows = Exercise(
    name="k_fold_rows",
    cases=lambda d: [
        Case({"n": n, "k": k})
        for n, k in [(30, 3), (11, 4), (9, 4), (MANY_ROWS, MANY_ROWS // MANY_HELD), (5, 5), (7, 2)]
    ],
    probe=call_twice,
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
        NOT_SHUFFLED,
        NEIGHBOURS,
        NO_RETURN,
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
            "Join the pieces end to end. nonzero() gives a column, and torch.stack adds an axis.",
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
