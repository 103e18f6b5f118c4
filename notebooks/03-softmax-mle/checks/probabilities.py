"""From labels to one-hot rows, and from scores to probabilities."""

from dataclasses import replace

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Message,
    Mistake,
    Prediction,
    Trial,
    close,
    compare,
    gives,
    require,
)

from . import ready_made, rows
from .inputs import scores_near, small_labels, small_scores


def _one_hot_cases(draw: Draw) -> list[Case]:
    return [
        Case({"y": small_labels(draw), "num_classes": 4}),
        Case({"y": draw.labels(3, 11), "num_classes": 3}),
        Case({"y": torch.tensor(draw.rng.permutation(10)), "num_classes": 10}),
        Case({"y": draw.labels(6, 1), "num_classes": 7}),
    ]


def _expect_float_rows(trial: Trial) -> None:
    compare(trial.value, trial.expected)
    require(
        trial.value.is_floating_point(),
        Message.of("Your result has dtype {dtype}.", dtype=trial.value.dtype),
        "not-floats",
    )


def _width_from_labels(trial: Trial) -> bool:
    widths = {int(trial["y"].max()) + 1, len(trial["y"].unique())} - {trial["num_classes"]}
    return any(trial.value.shape == (len(trial["y"]), width) for width in widths)


one_hot = Exercise(
    name="one_hot",
    stand_in=ready_made.one_hot_rows,
    cases=_one_hot_cases,
    expect=_expect_float_rows,
    ready_made=["one_hot"],
    mistakes=[
        Mistake(
            "width-from-labels",
            "The number of columns follows the labels that occur, but a batch need not contain every class.",
            "Which argument says how many classes there are?",
            _width_from_labels,
        ),
        Mistake(
            "transposed",
            "The examples run along the columns, where each should have a row.",
            "Which size comes first in the shape?",
            gives(lambda t: t.expected.T),
        ),
        Mistake(
            "whole-columns",
            "Each label's column is marked in every row, not only in its own.",
            "Pair each label with its own row. A colon selects all the rows, and a row that is used again "
            "keeps its marks.",
            gives(lambda t: t.expected.amax(0).expand_as(t.expected)),
        ),
        Mistake(
            "label-as-value",
            "The label itself is written into its column, where a 1 belongs.",
            "The position says which class it is; the value only marks it.",
            gives(lambda t: t.expected * t["y"][:, None]),
        ),
        Mistake(
            "one-row",
            "All the labels are marked in one flat vector, where each example needs a row.",
            "Start from a matrix of zeros with a row per label and a column per class.",
            lambda t: (
                len(t["y"]) > 1
                and any(close(t.value, each) for each in (t.expected.amax(0), t.expected.sum(0)))
            ),
        ),
        Mistake(
            "first-occurrence",
            "Only the first example of each class is marked, as when a row is found by looking up its label.",
            "Take the row number from the loop, and not from a search.",
            gives(lambda t: t.expected * (t.expected.cumsum(0) == 1)),
        ),
        Mistake(
            "counts-from-one",
            "Each 1 stands a column too far left: class indices start at 0, like the columns.",
            "Label 0 belongs in column 0. Does an index or a range count from 1?",
            gives(lambda t: t.expected.roll(-1, 1)),
        ),
        rows.LABELS_AS_ROWS,
        Mistake(
            "not-floats",
            "The rows hold integers or booleans, but they will be used in arithmetic with probabilities.",
            "Convert the result to a floating-point dtype.",
            apart=True,
        ),
    ],
    hints=[
        "Start from a matrix of zeros with a row per label and a column per class.",
        "Indexing with two sequences of equal length reaches one entry per pair, and can be assigned to.",
    ],
)


def _through_sigmoid(trial: Trial) -> bool:
    shares = (torch.nn.functional.normalize(each, p=1) for each in (trial.value, trial["X"].sigmoid()))
    return close(next(shares), next(shares), 1e-5)


softmax = Exercise(
    name="softmax",
    stand_in=ready_made.probabilities,
    cases=rows.score_cases,
    ready_made=["softmax", "log_softmax"],
    rtol=0,
    atol=1e-4,
    mistakes=[
        *rows.SHIFT_MISTAKES,
        Mistake(
            "shifts-columns",
            "Each column is shifted by its own maximum, which changes the gaps within a row.",
            "All the scores of a row must move by the same amount. Along which axis is your maximum?",
            gives(lambda t: (t["X"] - t["X"].amax(0)).softmax(1)),
        ),
        Mistake(
            "squashes-scores",
            "Extreme scores that differ get almost the same probability, as when they are clamped or "
            "rescaled: softmax depends on their gaps.",
            "Only one kind of change to a row leaves its probabilities as they are. Which?",
            lambda t: (
                t["extreme"]
                and (t.value.topk(2).values.diff().abs() < 0.01).all()
                and close(t.value.sum(), len(t["X"]))
            ),
        ),
        Mistake(
            "normalises-columns",
            "The columns sum to 1, not the rows: the examples compete with each other, not the classes.",
            "A row is one example. Along which axis must you sum to get one total per row?",
            lambda t: close(t.value.sum(0), torch.ones(t["X"].shape[1])) and not close(t.value.T, t.expected),
        ),
        Mistake(
            "normalises-everything",
            "The whole matrix sums to 1, where each row should.",
            "Give sum an axis, so that each row is divided by its own total.",
            lambda t: len(t["X"]) > 1 and t.value.shape == t["X"].shape and close(t.value.sum(), 1.0),
        ),
        Mistake(
            "scores-negated",
            "The scores have the wrong sign, so the lowest score gets the highest probability.",
            "Look at the order of the subtraction, and at each minus sign.",
            gives(lambda t: t["X"].neg().softmax(1)),
        ),
        Mistake(
            "sigmoids",
            "The scores go through a sigmoid, where the exponential belongs.",
            "Compare the line with the formula.",
            Prediction(_through_sigmoid, is_refuted_by=lambda _: True),
        ),
        Mistake(
            "no-exponential",
            "The scores are divided by their sum without going through exp.",
            "Which function of the formula makes every score positive, and keeps their order?",
            lambda t: any(
                close(t.value, X / X.sum(1)[:, None]) for X in (t["X"], t["X"].abs(), t["X"].relu())
            ),
        ),
        Mistake(
            "not-normalised",
            "The entries of a row are in the right proportions, but they are not divided by their own sum.",
            "Divide by the total of the same numbers that stand in the numerator.",
            lambda t: (t.value > 0).all() and close(torch.nn.functional.normalize(t.value, p=1), t.expected),
        ),
        Mistake(
            "log-probabilities",
            "These are the logarithms of the probabilities.",
            "One more operation turns them into probabilities.",
            gives(lambda t: t["X"].log_softmax(1)),
        ),
    ],
    hints=[
        "There are three steps: shift each row, exponentiate, divide each row by its total.",
        "After the shift, the largest score of every row should be 0.",
        "With keepdim=True a reduction of an (n, q) matrix has shape (n, 1), which broadcasts by rows.",
    ],
)


def _temperature_cases(draw: Draw) -> list[Case]:
    return [
        Case({"X": small_scores(draw), "temperature": 2.0}),
        Case({"X": draw.normal(6, 4), "temperature": draw.number(0.3, 0.7)}),
        Case({"X": draw.normal(1, 5, sd=30), "temperature": draw.number(20, 100)}),
        Case({"X": scores_near(draw, 7, 7), "temperature": 0.01}, facts={"extreme": "together"}),
        Case({"X": scores_near(draw, 9, 4), "temperature": 0.01}, facts={"extreme": "between rows"}),
        Case({"X": draw.normal(2, 10, sd=0.02), "temperature": 0.01}, facts={"level": True}),
    ]


tempered_softmax = Exercise(
    name="tempered_softmax",
    core=False,
    cases=_temperature_cases,
    mistakes=[
        Mistake(
            "multiplies",
            "The temperature acts as a factor of the scores, so a high temperature makes the prediction "
            "more certain.",
            "A high temperature should shrink the gaps between the scores.",
            gives(lambda t: (t["X"] * t["temperature"]).softmax(1)),
        ),
        Mistake(
            "scales-probabilities",
            "The probabilities come out divided or multiplied by the temperature, so the rows no longer sum "
            "to 1.",
            "Apply it to the scores, before they become probabilities.",
            gives(
                lambda t: t["X"].softmax(1) / t["temperature"], lambda t: t["X"].softmax(1) * t["temperature"]
            ),
        ),
        Mistake(
            "power-not-normalised",
            "The probabilities are raised to a power and not normalised again, so the rows no longer sum "
            "to 1.",
            "Apply the temperature to the scores, before they become probabilities.",
            gives(
                lambda t: t["X"].softmax(1) ** (1 / t["temperature"]),
                lambda t: t["X"].softmax(1) ** t["temperature"],
            ),
        ),
        Mistake(
            "not-normalised",
            "The entries of a row are in the right proportions, but they are not divided by their own sum.",
            "Divide by the total of the same numbers that stand in the numerator.",
            lambda t: close(torch.nn.functional.normalize(t.value, p=1), t.expected),
            symptom=True,
        ),
        Mistake(
            "no-effect",
            "The temperature has no effect on the result.",
            "It must divide the scores, inside the exponential. A factor that a whole row shares cancels.",
            gives(lambda t: t["X"].softmax(1)),
            symptom=True,
        ),
        replace(
            rows.OVERFLOW,
            why="An exponential becomes inf or 0, as when the divided scores are not shifted by the "
            "largest of them in each row.",
        ),
        rows.ONE_SHIFT_FOR_ALL,
        Mistake(
            "power-underflows",
            "A row is lost at a low temperature, as when high powers of its probabilities all round to 0 "
            "and cannot be normalised.",
            "Apply the temperature to the scores, before they become probabilities.",
            lambda t: t["level"] and rows.not_finite(t),
        ),
    ],
    hints=[
        "Temperature changes the scores; what happens to them afterwards is as before.",
        "A low temperature makes huge scores. You already have a function that handles those.",
    ],
)
