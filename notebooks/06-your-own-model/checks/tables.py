"""Preparing a table: gaps, categories, and the error of logarithms."""

import math

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Modelled,
    Trial,
    close,
    compare,
    gives,
    gives_fault,
    need_tensor,
    require,
)

_NOT_FLOAT32 = Mistake(
    "dtype",
    "The result is not converted to float32.",
    "Whole numbers give int64, comparisons give bool, and NumPy gives float64. .float() converts them.",
    apart=True,
)


def _expect_floats(t: Trial) -> None:
    """In the project the reference stands in for this answer, so the two must agree in dtype too."""
    dtype = need_tensor(t.value).dtype
    evidence = Message.of("Your result has the dtype {dtype}; expected torch.float32.", dtype=dtype)
    compare(t.value, t.expected)
    require(dtype == torch.float32, evidence, _NOT_FLOAT32.name)


def _gap_cases(d: Draw) -> list[Case]:
    def with_gaps(values: Tensor, step: int) -> Tensor:
        return values.index_fill(0, torch.arange(1, len(values), step), math.nan)

    skewed = torch.cat([d.normal(5).exp(), torch.tensor([0.0, -2.0])])
    train = with_gaps(torch.tensor([2, 0, 2.5, 3 * d.integer(2, 6)]), 4)
    return [
        Case({"values": with_gaps(d.small(3).abs() + 20, 3), "train_values": train}),
        Case({"values": with_gaps(d.normal(9) * (torch.arange(9) > 0), 3), "train_values": skewed}),
        Case({"values": d.normal(1), "train_values": with_gaps(d.normal(8), 2)}),
    ]


def _filled_with(t: Trial, filler: Tensor | float) -> bool:
    return bool(t["values"].isnan().any()) and close(t.value[:, 0], t["values"].nan_to_num(float(filler)))


fill_missing = Exercise(
    name="fill_missing",
    cases=_gap_cases,
    expect=_expect_floats,
    mistakes=[
        _NOT_FLOAT32,
        Mistake(
            "still-nan",
            "The gaps are not replaced by a number: the result still holds nan.",
            "Print your mean, and your mask of the gaps. One nan makes a plain mean nan, == never finds "
            "one, and nan times 0 is nan.",
            lambda t: t.value.isnan().any(),
            apart=True,
            symptom=True,
        ),
        Mistake(
            "own-mean",
            "The gaps are filled with the mean of the new values, so one new house affects another.",
            "Compute the mean from train_values.",
            lambda t: _filled_with(t, t["values"].nanmean()),
            apart=True,
        ),
        Mistake(
            "gaps-counted",
            "The mean counts each gap of the training values as a zero.",
            "Divide by the number of values that are known.",
            lambda t: (
                t["train_values"].isnan().any() and _filled_with(t, t["train_values"].nan_to_num().mean())
            ),
            apart=True,
        ),
        Mistake(
            "zero-filled",
            "The gaps are filled with 0, which may be far from any real value.",
            "Use the mean of the known training values.",
            lambda t: _filled_with(t, 0),
            apart=True,
        ),
        Mistake(
            "gaps-found-too-late",
            "The second column marks no gap, as when the gaps are looked for after they have been filled.",
            "Find the gaps with values.isnan(), before you fill them.",
            lambda t: (
                t.value.shape == t.expected.shape and t.expected[:, 1].any() and not t.value[:, 1].any()
            ),
            apart=True,
            implied_by=("still-nan",),
        ),
        Mistake(
            "known-ones-marked",
            "The second column marks the values that are known.",
            "It should be 1 where a value was missing.",
            lambda t: close(t.value[:, 1], 1 - t.expected[:, 1]),
            apart=True,
        ),
        Mistake(
            "pooled-mean",
            "The mean is taken over the new values too, so one new house affects another.",
            "Compute the mean from train_values.",
            lambda t: _filled_with(t, torch.cat([t["values"], t["train_values"]]).nanmean()),
            apart=True,
        ),
        Mistake(
            "median-filled",
            "The gaps are filled with the median, and not with the mean.",
            "Use the mean of the known training values.",
            lambda t: any(
                _filled_with(t, t["train_values"].nanquantile(0.5, interpolation=way))
                for way in ("lower", "linear")
            ),
            apart=True,
        ),
        Mistake(
            "known-ones-dropped",
            "The mean leaves out training values that are 0 or negative, although they are known.",
            "Only nan marks a gap.",
            lambda t: any(
                _filled_with(t, t["train_values"][kept].nanmean())
                for kept in (t["train_values"] > 0, t["train_values"] != 0)
                if not kept[~t["train_values"].isnan()].all()
            ),
        ),
        Mistake(
            "all-replaced",
            "Every value is replaced by the mean, and not only the missing ones.",
            "torch.where chooses entry by entry.",
            lambda t: (
                len(t["values"]) > 1
                and close(t.value[:, 0], t["train_values"].nanmean().expand(len(t["values"])))
            ),
            apart=True,
        ),
        Mistake(
            "zero-as-gap",
            "A value of 0 is taken for a gap, although it is known.",
            "Only nan marks a gap.",
            lambda t: (t["values"] == 0).any() and close(t.value[:, 1], t["values"].nan_to_num() == 0),
        ),
        Mistake(
            "one-column-only",
            "Only the filled values are returned, without the column that marks the gaps.",
            "The result has two columns.",
            lambda t: close(t.value.flatten(), t.expected[:, 0]),
        ),
        Mistake(
            "columns-end-to-end",
            "The two columns are joined end to end, and not side by side.",
            "torch.stack([u, v], dim=1) makes two columns.",
            lambda t: (
                t.value.shape != t.expected.T.shape and close(t.value.flatten(), t.expected.T.flatten())
            ),
        ),
    ],
    hints=[
        "tensor.nanmean() is the mean of the entries that are not nan.",
        "torch.where(condition, a, b) chooses entry by entry. torch.stack([u, v], dim=1) makes two columns.",
    ],
)


def _word_cases(d: Draw) -> list[Case]:
    words = ["wood", "brick", "stone", "slab", "block", "concrete"]
    train = [*words[:5], *(words[place] for place in d.labels(5, 7))]
    return [
        Case(
            {"words": ["wood", "brick", "wood"], "train_words": ["wood", "stone", "brick", "wood", "stone"]}
        ),
        Case(
            {"words": ["wood", "concrete", *(words[place] for place in d.labels(6, 6))], "train_words": train}
        ),
        Case({"words": [words[d.integer(0, 4)]], "train_words": train}),
        Case(
            {
                "words": ["slab", "stone slab", "stone", "slab"],
                "train_words": ["stone slab", "slab", "stone"] * 2,
            }
        ),
    ]


def _stops_at_new_word(t: Trial) -> bool:
    new_words = set(t["words"]) - set(t["train_words"])
    return bool(new_words) and (
        any(repr(word) in t.seen.error for word in new_words) or "index(x)" in t.seen.error
    )


def _marks_new_word(t: Trial) -> bool:
    is_new = t.expected.sum(1) == 0
    return t.value.shape == t.expected.shape and bool((t.value[is_new] == 1).any())


def _columns(matrix: Tensor) -> list[list[float]]:
    return sorted(matrix.T.tolist())


encode_categories = Exercise(
    name="encode_categories",
    cases=_word_cases,
    expect=_expect_floats,
    mistakes=[
        _NOT_FLOAT32,
        Mistake(
            "new-word",
            "A word that the training rows do not have gives an error.",
            "Such a word gets no column of its own, and a 0 in every other.",
            _stops_at_new_word,
            apart=True,
        ),
        Mistake(
            "new-word-marked",
            "A word that the training rows do not have gets a 1 in the column of another word.",
            "Such a word gets no column of its own, and a 0 in every other.",
            _marks_new_word,
        ),
        Mistake(
            "columns-from-new-rows",
            "The columns depend on words, so a column can mean something else in each call.",
            "The training rows decide which columns there are.",
            gives_fault("columns-from-new-rows"),
        ),
        Mistake(
            "numbers-for-columns",
            "Each word becomes one number, where it needs a row with a column for each category.",
            "Use that number to choose the column that gets the 1.",
            lambda t: t.value.shape in [(len(t["words"]),), (len(t["words"]), 1)],
        ),
        Mistake(
            "repeated-columns",
            "There is a column for every training row, even where a word is repeated.",
            "set() keeps one of each.",
            lambda t: t.value.shape == (len(t["words"]), len(t["train_words"])),
            apart=True,
        ),
        Mistake(
            "not-sorted",
            "The columns are not in the order that is asked for.",
            "Give the categories their columns in sorted order.",
            lambda t: not close(t.value, t.expected) and _columns(t.value) == _columns(t.expected),
        ),
        Mistake(
            "first-column-dropped",
            "The first category has no column.",
            "Here every category gets one.",
            gives(lambda t: t.expected[:, 1:]),
        ),
        Mistake(
            "column-for-new-words",
            "There is an extra column for words that training never saw.",
            "Such a word gets no column of its own, and a 0 in every other.",
            gives(lambda t: torch.column_stack([t.expected, 1 - t.expected.sum(1)])),
        ),
        Mistake(
            "rows-for-different-words",
            "There is a row for each different word, and not for each entry of words.",
            "Go through words as it is.",
            lambda t: (
                len(t.value) < len(t.expected)
                and close(t.value.unique(dim=0), t.expected.unique(dim=0))
                and len(t.value) == len(set(t["words"]))
            ),
        ),
        Mistake(
            "new-word-skipped",
            "A word that the training rows do not have gets no row at all.",
            "Such a word gets no column of its own, and a 0 in every other.",
            gives(lambda t: t.expected[t.expected.any(1)]),
        ),
        Mistake(
            "repeats-not-marked",
            "A word that occurs several times is marked only in its first row.",
            "Go through words as it is.",
            gives(lambda t: t.expected * (t.expected.cumsum(0) == 1)),
        ),
    ],
    hints=[
        "First make the sorted list of the different training words.",
        "Compare each word with each category. A word that is not in the list then gets zeros by itself.",
    ],
)


def _price_cases(d: Draw) -> list[Case]:
    prices = (12 + d.normal(30, sd=0.4)).exp()
    predicted = prices * d.normal(30, sd=0.3).exp()
    return [
        Case(
            {
                "predicted": torch.tensor([100.0 * d.integer(4, 9), 150, 400]),
                "prices": torch.tensor([100.0, 200, 300]),
            }
        ),
        Case({"predicted": predicted, "prices": prices}),
        Case({"predicted": predicted[:7, None], "prices": prices[:7]}),
        Case({"predicted": predicted[-4:, None], "prices": prices[-4:]}),
    ]


log_error = Exercise(
    name="log_error",
    cases=_price_cases,
    mistakes=[
        Modelled(
            "no-root",
            "The square root is missing.",
            "Take the root last, after the mean.",
        ),
        Modelled(
            "no-logarithm",
            "The prices are compared in dollars, without their logarithms.",
            "Take the logarithm of both prices before you subtract.",
        ),
        Modelled(
            "absolute-errors",
            "The mean is taken of the sizes of the differences, and not of their squares.",
            "The order matters: square, then average, then take the root.",
        ),
        Modelled(
            "summed",
            "The squares are added up, so the error grows with the number of houses.",
            "Take their mean.",
        ),
        Modelled(
            "base-ten",
            "This uses the logarithm to base 10.",
            "In this course, log is the natural logarithm.",
        ),
        Modelled(
            "broadcast",
            "A column minus a flat vector broadcasts: every prediction met every price.",
            "Give both tensors the same shape first.",
        ),
        Modelled(
            "log-of-difference",
            "The logarithm is taken of the difference, and not of each price.",
            "Take the logarithm of both prices before you subtract.",
        ),
        Modelled(
            "log-taken-last",
            "The logarithm is taken last, of the error in dollars.",
            "Take the logarithm of both prices before you subtract.",
        ),
        Modelled(
            "relative-errors",
            "These are relative errors, which are close to the differences of logarithms only when small.",
            "Take the logarithm of both prices before you subtract.",
        ),
        Modelled(
            "spread-only",
            "This is the standard deviation of the differences, which ignores an error that all houses "
            "share.",
            "Square the differences themselves, without subtracting their mean.",
        ),
        Modelled(
            "divided-outside-root",
            "The sum of the squares is in effect divided by n twice, as when the division stands outside "
            "the root.",
            "The order matters: square, then average, then take the root.",
        ),
        Modelled(
            "one-fewer",
            "The sum is divided by n - 1, and not by n.",
            "Take their mean.",
        ),
        Modelled(
            "averaged-first",
            "The differences are averaged before they are squared, so errors of opposite sign cancel.",
            "The order matters: square, then average, then take the root.",
        ),
    ],
    hints=["Read the formula from the inside: logarithms, difference, square, mean, root."],
)
