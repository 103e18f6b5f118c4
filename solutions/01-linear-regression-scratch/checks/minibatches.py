"""data_iter: every example once, in random company."""

from itertools import islice, pairwise
from typing import Any

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    Wrong,
    need_sequence,
    need_tensor,
    require,
)

from . import ready_made

# Shuffling is judged on one case, large enough that luck plays no part: in batches of 6 from 100, a fair
# shuffle puts 25 of the first 50 rows with the row before them less than once in 1e10.
_ROWS, _WATCHED, _TOO_MANY_NEIGHBOURS = 100, 50, 25


def _case(draw: Draw, rows: int, batch_size: int, columns: int) -> Case:
    # The fraction makes each row's first entry, and its label, unlike any other's.
    marks = torch.tensor(draw.rng.permutation(rows), dtype=torch.float32)[:, None] + 0.25
    features = torch.cat([marks, draw.normal(rows, columns - 1)], dim=1)
    return Case(
        {"batch_size": batch_size, "features": features, "labels": -marks},
        about=Message.of("{rows} examples with batch_size = {batch_size}", rows=rows, batch_size=batch_size),
    )


def _probe(answer: Function, case: Case) -> Any:
    rows = len(case["labels"])
    return [list(islice(answer(*case.args), rows + 2)) for _ in range(2 if rows == _ROWS else 1)]


def _rows_by_batch(t: Trial, batches: Any) -> list[list[int]]:
    """Which rows of the data each batch holds."""
    require(isinstance(batches, list), "The batches could not be read.")
    row_of = {tuple(row): place for place, row in enumerate(t["features"].tolist())}
    labels = t["labels"].tolist()
    groups = []
    for batch in batches:
        if isinstance(batch, torch.Tensor):
            widths = {part.shape[1:] for part in batches if isinstance(part, torch.Tensor)}
            is_one_pair = len(batches) == len(widths) == 2 and batch.is_floating_point()
            evidence = "Looping over your result gives single tensors, not pairs."
            raise Wrong(evidence, "not-pairs" if is_one_pair else "")
        X, y = need_sequence(batch, 2, "a batch")
        size = len(X) if need_tensor(X, "a batch's X").ndim else 1
        need_tensor(y, "a batch's y")
        swapped = (
            X.shape[1:] == t["labels"].shape[1:] and y.shape[1:] == t["features"].shape[1:] != X.shape[1:]
        )
        require(not swapped, "A batch has its labels first.", "swapped")
        need_tensor(X, "a batch's X", (size, t["features"].shape[1]))
        need_tensor(y, "a batch's y", (size, *t["labels"].shape[1:]))
        rows = [row_of.get(tuple(row), -1) for row in X.tolist()]
        require(-1 not in rows, "A batch holds a row that is not in the features.")
        if (yours := y.tolist()) != [labels[row] for row in rows]:
            require(all(label in labels for label in yours), "A batch's y holds a value that is no label.")
            require(False, "A row comes with another's label.", "unpaired")
        groups.append(rows)
    return groups


def _require_each_once(groups: list[list[int]], rows: int, batch_size: int) -> None:
    full, rest = divmod(rows, batch_size)
    sizes, wanted = [len(group) for group in groups], [batch_size] * full + [rest] * (rest > 0)
    found = Message.of(
        "Your batches have the sizes {sizes}; expected {expected}.", sizes=sizes[:20], expected=wanted
    )
    require(not (len(sizes) == 1 < len(wanted) and sizes[0] < rows), found, "one-batch")
    require(not (rest and full and sizes == wanted[:-1]), found, "drops-last")
    require(len(sizes) < rows + 2 or 0 in sizes, "The batches keep coming.", "never-ends")
    require(not (rest and sizes == [batch_size] * len(wanted)), found, "all-full")
    require(not (0 in sizes and sum(sizes) == rows), found, "empty-batch")
    piles_up = len(groups) > 1 and all(set(one) < set(other) for one, other in pairwise(groups))
    require(not piles_up, found, "rows-pile-up")
    is_even = sum(sizes) == rows and max(sizes) - min(sizes) <= 1 and 1 < len(sizes) < rows
    require(
        sorted(sizes) == sorted(wanted), found, "evened-out" if is_even else "batch-sizes" if sizes else ""
    )
    missing = rows - len({row for group in groups for row in group})
    require(
        not missing,
        Message.of("Some examples come twice, and {missing} not at all.", missing=missing),
        "with-replacement",
    )


def _expect(t: Trial) -> None:
    rows = len(t["labels"])
    calls = [_rows_by_batch(t, batches) for batches in need_sequence(t.value, 2 if rows == _ROWS else 1)]
    for groups in calls:
        _require_each_once(groups, rows, t["batch_size"])
    if rows != _ROWS:
        return
    order = [row for group in calls[0] for row in group]
    require(
        order != sorted(order) or len(order) < 12, "The examples come in their stored order.", "no-shuffle"
    )
    neighbours = sum(row - 1 in group for group in calls[0] for row in group if row < _WATCHED)
    require(neighbours < _TOO_MANY_NEIGHBOURS, "Each batch is a run of neighbouring rows.", "shuffles-blocks")
    first, second = ({frozenset(group) for group in groups} for groups in calls)
    require(first != second, "Two calls gave the same batches.", "same-every-call")


data_iter = Exercise(
    name="data_iter",
    stand_in=ready_made.batches,
    cases=lambda d: [
        _case(d, 7, 3, 2),
        _case(d, 8, 4, 3),
        _case(d, 3, 5, 1),
        _case(d, 2, 1, 4),
        _case(d, _ROWS, 6, 2),
    ],
    probe=_probe,
    expect=_expect,
    ready_made=["DataLoader", "load_array"],
    mistakes=[
        Mistake(
            "not-pairs",
            "The function returns one pair of tensors, where it should give a pair for each batch.",
            "return ends the function. Which keyword gives the caller a pair and then continues?",
        ),
        Mistake(
            "swapped", "Each batch is (labels, features), the wrong way round.", "The features come first."
        ),
        Mistake(
            "unpaired",
            "Features and labels are put in different orders, so the examples lose their labels.",
            "Choose the row numbers once, and use the same ones for both tensors.",
        ),
        Mistake(
            "one-batch",
            "The function gives only one batch.",
            "Each batch needs a yield of its own. Is yours inside a loop over all the batches?",
        ),
        Mistake(
            "drops-last",
            "There is no short last batch, so some examples are left out of every epoch.",
            "The examples that are left after the last full batch make one more, shorter batch.",
            apart=True,
        ),
        Mistake(
            "never-ends",
            "The batches go on after every example could have been used: there are more batches than "
            "examples.",
            "One call is one epoch. The training loop calls again for the next.",
        ),
        Mistake(
            "all-full",
            "Even the last batch is full, so some examples repeat.",
            "Each example belongs to one batch, so the last may be short.",
        ),
        Mistake(
            "empty-batch",
            "An empty batch comes out, and the mean loss of no examples is not a number.",
            "How many times does your loop run when the batch size divides the number of examples?",
        ),
        Mistake(
            "rows-pile-up",
            "Each batch still holds the rows of the one before it.",
            "Start each batch from an empty list, or from where the last one ended.",
        ),
        Mistake(
            "evened-out",
            "The rows are spread evenly over a number of batches, so the batches do not have batch_size "
            "rows.",
            "Write down where each batch should start and end. batch_size is the number of rows in one.",
            symptom=True,
        ),
        Mistake(
            "batch-sizes",
            "The data is not cut into pieces of batch_size rows with at most one shorter piece.",
            "Write down where each batch should start and end. batch_size is the number of rows in one.",
            symptom=True,
        ),
        Mistake(
            "with-replacement",
            "The batches are not separate pieces of one order of the rows, so some examples repeat and "
            "others are missed.",
            "Look for draws with replacement, a new shuffle for each batch, slices that overlap, or "
            "random.shuffle on a tensor.",
        ),
        Mistake(
            "no-shuffle",
            "The batches are not shuffled, so any order in the data goes straight into the updates.",
            "Put the row numbers in a random order, and make sure that it is those you index with.",
            apart=True,
        ),
        Mistake(
            "shuffles-blocks",
            "Each batch is still made of neighbours: the rows are not mixed across the whole data set.",
            "Shuffle the single rows first, and cut afterwards.",
        ),
        Mistake(
            "changes-input",
            "The caller's own tensors are reordered, so their rows no longer match the caller's other data.",
            "Leave the data where it is, and shuffle the row numbers.",
        ),
        Mistake(
            "same-every-call",
            "Every epoch gets the same batches, as happens when the function seeds its own generator.",
            "Each call needs a new random order of the rows. Set no seed inside the function.",
        ),
    ],
    hints=[
        "Leave the data where it is and shuffle the row numbers. Indexing with several picks those rows.",
        "torch.randperm(n) gives the numbers 0 to n - 1 in a random order.",
        "Go through the shuffled numbers batch_size at a time, and yield a pair for each piece.",
    ],
)
