"""Where a classifier goes wrong: by class, and by example."""

from typing import Any

import numpy as np
import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Modelled,
    Trial,
    close,
    gives,
    kind_of,
    raises,
    require,
    show,
    slips_by_part,
)


def _confusion_cases(draw: Draw) -> list[Case]:
    # A pair that repeats, a confusion in one direction only, and a last class that never occurs.
    one, other = draw.rng.permutation(2).tolist()
    tiny = {"predicted": torch.tensor([one, other, other, other]), "y": torch.tensor([one, one, one, other])}
    return [
        Case({**tiny, "num_classes": 3}),
        Case({"predicted": draw.labels(10, 60), "y": draw.labels(10, 60), "num_classes": 10}),
        Case({"predicted": torch.tensor([1]), "y": torch.tensor([0]), "num_classes": 2}),
        # More of one pair than a byte can count.
        Case({"predicted": torch.ones(300).long(), "y": torch.ones(300).long(), "num_classes": 2}),
    ]


confusion_matrix = Exercise(
    name="confusion_matrix",
    cases=_confusion_cases,
    mistakes=[
        Mistake(
            "transposed",
            "Rows and columns have changed places: a row is a true class, and a column a predicted one.",
            "Which of the two indices comes first?",
            gives(lambda t: t.expected.T),
        ),
        Mistake(
            "repeats-counted-once",
            "A pair that occurs several times is counted only once.",
            "Each example must add 1. With whole tensors as indices, even += counts a repeated pair "
            "only once.",
            gives(lambda t: t.expected.sign()),
        ),
        Mistake(
            "shares-for-counts",
            "The entries are shares, where counts are asked for.",
            "Leave the dividing to the caller.",
            lambda t: any(
                close(t.value.nan_to_num(), (t.expected / t.expected.sum(axes, keepdim=True)).nan_to_num())
                for axes in ([0], [1], [0, 1])
            ),
        ),
        Mistake(
            "every-pair",
            "Every label is paired with every prediction, not only with that of its own example.",
            "Go through the labels and the predictions together, one example at a time.",
            gives(lambda t: t.expected.sum(1).outer(t.expected.sum(0))),
        ),
        Mistake(
            "size-from-data",
            "The table needs a row and a column for every class, even for one that does not occur.",
            "It must have num_classes times num_classes entries, whatever the data hold.",
            lambda t: (
                raises("is invalid for input of size")(t)
                or (t.value.ndim == 2 and len(t.value) < t["num_classes"])
            ),
        ),
        Mistake(
            "counts-overflow",
            "The table holds bytes, which cannot count beyond 255.",
            "Give it the dtype int64.",
            lambda t: t.value.element_size() == 1 and t.value.dtype != torch.bool and t.expected.max() > 255,
        ),
        Mistake(
            "only-mistakes",
            "Only the wrong predictions are counted, so the diagonal stays empty.",
            "The diagonal holds the right answers. Every example adds 1.",
            gives(lambda t: t.expected - t.expected.diag().diag()),
        ),
        Mistake(
            "only-right-ones",
            "Only the right predictions are counted, so all but the diagonal stays empty.",
            "The diagonal holds the right answers. Every example adds 1.",
            gives(lambda t: t.expected.diag().diag()),
        ),
    ],
    hints=[
        "Start from a table of zeros. Each example adds 1 to exactly one entry.",
        "A plain loop over zip(...) is fast enough.",
    ],
)

# The true class's probability comes first in each row.
_RIGHT_ROWS = [[0.9, 0.05, 0.03, 0.02], [0.31, 0.25, 0.23, 0.21]]
_WRONG_ROWS = [
    [0.03, 0.35, 0.32, 0.3],
    [0.06, 0.9, 0.02, 0.02],
    [0.15, 0.6, 0.1, 0.15],
    [0.4, 0.55, 0.03, 0.02],
]


def _ranking_case(draw: Draw, right: Any, wrong: Any, k: int) -> Case:
    """Right rows come first, so that a position among the mistakes is never a position in the batch."""
    probabilities = np.array([*right, *draw.rng.permutation(wrong)])
    y = draw.labels(probabilities.shape[1], len(probabilities))
    # Softmax ignores a shift of the row. These rank the raw scores at random.
    shifts = draw.rng.uniform(-20, 20, (len(y), 1))
    scores = np.log(probabilities) + shifts
    rolled = np.array([np.roll(row, label) for row, label in zip(scores, y.tolist(), strict=True)])
    return Case(
        {"scores": torch.from_numpy(rolled).float(), "y": y, "k": k},
        Message.of(
            "{count} examples, of which the first {right} are classified rightly and {wrong} wrongly, "
            "and k = {k}",
            count=len(y),
            right=len(right),
            wrong=len(wrong),
            k=k,
        ),
    )


def _ranking_cases(draw: Draw) -> list[Case]:
    # The losses lie far apart, so rounding cannot change their order.
    def rows(classes: int, highest: float, count: int) -> list[list[float]]:
        chances = np.geomspace(1e-4, highest, count)
        return [[p, *(1 - p) * draw.rng.dirichlet(np.full(classes - 1, 2))] for p in chances]

    # With fewer mistakes, two ways of ranking them would often agree.
    return [
        *(_ranking_case(draw, _RIGHT_ROWS, [*_WRONG_ROWS, *rows(4, 0.01, 4)], k) for k in (6, 9, 8)),
        _ranking_case(draw, [[0.55] + [0.05] * 9] * 3, rows(10, 0.05, 20), draw.integer(6, 9)),
        _ranking_case(draw, _RIGHT_ROWS, [], 1),
        _ranking_case(draw, _RIGHT_ROWS, _WRONG_ROWS[:1], 2),
    ]


def missed(scores: torch.Tensor, y: torch.Tensor) -> list[int]:
    return [row for row, label in enumerate(y.tolist()) if scores[row, label] < scores[row].max()]


def _indices(trial: Trial) -> list[Any]:
    value = trial.value
    if isinstance(value, torch.Tensor | np.ndarray) and value.ndim == 1:
        value = value.tolist()
    require(
        isinstance(value, list),
        Message.of("You returned {kind}; expected a flat tensor or list of indices.", kind=kind_of(value)),
    )
    return [each.item() if isinstance(each, torch.Tensor) and each.ndim == 0 else each for each in value]


def _expect_ranking(trial: Trial) -> None:
    indices = _indices(trial)
    evidence = Message.of(
        "You returned {yours}; expected {expected}.", yours=show(indices), expected=show(trial.expected)
    )
    require(all(type(index) is int for index in indices), evidence, "not-indices")
    require(indices == trial.expected, evidence)


def _right_rows_in(t: Trial) -> set[int]:
    return set(_indices(t)) & set(range(len(t["y"]))) - set(missed(t["scores"], t["y"]))


def _fills_up(t: Trial) -> bool:
    count = len(t.expected)
    is_full = count < count + len(_right_rows_in(t)) == min(t["k"], len(t["y"]))
    return is_full and _indices(t)[:count] == t.expected


worst_mistakes = Exercise(
    name="worst_mistakes",
    core=False,
    cases=_ranking_cases,
    expect=_expect_ranking,
    mistakes=[
        Mistake(
            "not-indices",
            "The items of the result are not whole-number positions.",
            "sort and topk return values and indices; argsort returns only indices.",
        ),
        Mistake(
            "fewer-than-k",
            "topk fails when there are fewer than k mistakes to choose from.",
            "A slice stops at the end and raises no error.",
            raises("k out of range|k not in range"),
            apart=True,
        ),
        Modelled(
            "positions-among-mistakes",
            "The indices count within the filtered mistakes, so they point to other images in the batch.",
            "Keep the mistakes' own positions, and use your ranking to pick from those.",
        ),
        Modelled(
            "labels-returned",
            "These are the classes of the worst mistakes, and not their row numbers.",
            "Return the positions in scores.",
        ),
        Modelled(
            "not-filtered",
            "The rows are not filtered by whether the prediction is wrong. An unsure right answer can "
            "have a high loss too.",
            "Keep only the rows whose prediction differs from the label.",
            implied_by=("right-ones-fill-up", "includes-right-answers"),
        ),
        Modelled(
            "wrong-ranking",
            "The order is reversed: the mistakes are ranked by rising loss, the mildest first.",
            "Rank by each example's cross-entropy, the largest first.",
        ),
        Modelled(
            "ranks-by-raw-score",
            "The ranking follows one raw score, which means nothing without the others of its row.",
            "Rank by each example's cross-entropy, the largest first.",
        ),
        Modelled(
            "ranks-by-confidence",
            "The ranking follows the probability of the predicted class, and the loss that of the true one.",
            "Rank by each example's cross-entropy.",
        ),
        Modelled(
            "not-ranked",
            "The mistakes are ordered by their row numbers, and not by their losses.",
            "The first k are taken after sorting, and stay in that order.",
        ),
        Modelled(
            "filtered-too-late",
            "The k highest losses are taken first and the right answers removed afterwards, "
            "which leaves too few.",
            "Keep the mistakes first, and take k of those.",
        ),
        Modelled(
            "ignores-k",
            "The ranking does not end after k mistakes.",
            "Return only its beginning.",
        ),
        Modelled(
            "cut-before-sorting",
            "The first k mistakes are taken before the sorting, so a worse one in a later row is lost.",
            "Sort all the mistakes first, and take k of those.",
        ),
        Modelled(
            "ranks-by-margin",
            "The ranking follows the gap between the predicted class and the true one, and not the loss.",
            "Rank by each example's cross-entropy.",
        ),
        Modelled(
            "right-ones-kept",
            "The rows that are classified rightly are kept, and the mistakes are left out.",
            "Keep only the rows whose prediction differs from the label.",
        ),
        Mistake(
            "right-ones-fill-up",
            "The right answers are only ranked last, so they fill up the result when there are fewer than"
            " k mistakes.",
            "Keep only the rows whose prediction differs from the label.",
            _fills_up,
        ),
        Mistake(
            "includes-right-answers",
            "The result holds the numbers of rows that are classified rightly.",
            "Return row numbers of the whole batch, and only those whose prediction differs from the label.",
            lambda t: _right_rows_in(t) and not slips_by_part(t).get(0),
            symptom=True,
        ),
    ],
    hints=[
        'F.cross_entropy with reduction="none" gives one loss per example.',
        "Sort all the positions by loss, keep those that are mistakes, and only then take the first k.",
    ],
)
