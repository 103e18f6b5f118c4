"""From pixels to scores, and the loss to expect before any training."""

import math

import torch
from torch.nn import functional

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Mistake,
    Modelled,
    Trial,
    close,
    compare,
    gives,
    has_shape,
    need_tensor,
    raises,
)


def _images(draw: Draw, *shape: int, brightest: int = 255) -> Case:
    images = draw.labels(brightest, *shape).to(torch.uint8)
    images[-1, -1, -1] = brightest
    return Case({"images": images})


def _image_cases(draw: Draw) -> list[Case]:
    # Multiples of 51 scale to tidy fifths. No pixel is white, so dividing by the maximum shows.
    tiny = torch.tensor(51 * draw.rng.permutation([1, 2, 3, 4]), dtype=torch.uint8).reshape(1, 2, 2)
    return [Case({"images": tiny}), _images(draw, 3, 28, 28), _images(draw, 5, 2, 3, brightest=90)]


def _is_shifted(t: Trial) -> bool:
    together = torch.stack([t.value.flatten(), t.expected.flatten()])
    return bool(t.value.min() < 0 and together.corrcoef()[0, 1] > 0.9999)


def _scaled_by_own_pixels(t: Trial) -> bool:
    tops, lows = (
        (t.expected.amax(1, True), t.expected.max()),
        (0, t.expected.amin(1, True), t.expected.min()),
    )
    results = ((t.expected - low) / (top - low) for top in tops for low in lows)
    return t["images"].max() < 255 and any(close(t.value, result) for result in results)


def _takes_for_square(t: Trial) -> bool:
    _, height, width = t["images"].shape
    return height != width and raises(rf", ({height**2}|{width**2})\]' is invalid")(t)


def _expect_rows(trial: Trial) -> None:
    compare(trial.value, trial.expected)
    need_tensor(trial.value, dtype=torch.float32)


flatten_images = Exercise(
    name="flatten_images",
    cases=_image_cases,
    expect=_expect_rows,
    mistakes=[
        Mistake(
            "integer-division",
            "No shade between 0 and 1 comes out, as when the scaled pixels go into whole numbers.",
            "Convert to floating point first, use true division, and do not convert back.",
            lambda t: (
                raises("can't be cast to the desired output type")(t)
                or gives(lambda t: t.expected.floor())(t)
            ),
        ),
        Mistake(
            "not-flattened",
            "Each image is still a grid, and a linear layer needs it as one row.",
            "Merge the last two axes.",
            has_shape(lambda t: t["images"].shape),
        ),
        Mistake(
            "images-merged",
            "All the pixels are there, but not as one flat row for each image.",
            "Keep the first axis, and merge only the others.",
            lambda t: t.value.numel() == t.expected.numel() and t.value.shape != t.expected.shape,
        ),
        Mistake(
            "not-scaled",
            "The pixels still run from 0 to 255, which makes the steps far too large at the usual rates.",
            "What must you divide by, for the brightest possible pixel to become 1?",
            gives(lambda t: t["images"].flatten(1)),
        ),
        Mistake(
            "divides-by-256",
            "The pixels are divided by 256. A byte has that many values, but the largest of them is 255.",
            "A pixel of 255 must become exactly 1.",
            gives(lambda t: t.expected * (255 / 256)),
        ),
        Mistake(
            "scale-depends-on-data",
            "The pixels are scaled by their own maximum or range, so the same grey can come out as "
            "different numbers.",
            "Use a fixed scale: the range of a byte.",
            _scaled_by_own_pixels,
        ),
        Mistake(
            "column-by-column",
            "The pixels are read column by column, so reshaping a row would give a mirrored picture.",
            "Read them row by row: no transpose is needed.",
            gives(lambda t: t.expected.view(t["images"].shape).mT.flatten(1)),
        ),
        Mistake(
            "shifted",
            "The pixels are shifted as well as scaled, so 0 does not stay 0.",
            "Subtract nothing: one division is enough.",
            _is_shifted,
        ),
        Mistake(
            "unit-length",
            "Each image is scaled to the length 1, so the scale differs from image to image.",
            "Use a fixed scale: the range of a byte.",
            gives(lambda t: functional.normalize(t.expected)),
        ),
        Mistake(
            "wrong-scale",
            "The pixels are scaled by another number than the largest value of a byte.",
            "A pixel of 255 must become exactly 1.",
            lambda t: t.value.any() and close(t.value / t.value.max(), t.expected / t.expected.max()),
            symptom=True,
        ),
        Mistake(
            "takes-for-square",
            "The length of a row is one side squared, but an image need not be square.",
            "Use both the height and the width.",
            _takes_for_square,
        ),
        Mistake(
            "dtype",
            "The result is not converted to float32.",
            "NumPy and Python's float give float64. .float() converts a tensor to float32.",
            apart=True,
            implied_by=("integer-division", "not-scaled"),
        ),
    ],
    hints=[
        "Three things change: the shape, the dtype and the scale.",
        "In reshape, a length of -1 means 'whatever is left'. The first length is the number of images.",
    ],
)


def ready_made_scores(X: torch.Tensor, W: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return functional.linear(X, W.T, b)


class_scores = Exercise(
    name="class_scores",
    stand_in=ready_made_scores,
    cases=lambda d: [
        Case({"X": d.small(1, 2), "W": d.small(2, 3), "b": d.small(3)}),
        Case({"X": d.uniform(0, 1, 7, 30), "W": d.normal(30, 10), "b": d.normal(10)}),
        Case({"X": d.normal(4, 4), "W": d.normal(4, 4), "b": d.normal(4)}),
    ],
    differentiable=["W", "b"],
    ready_made=["linear", "Linear", "linreg"],
    mistakes=[
        Modelled(
            "probabilities-for-scores",
            "The model applies softmax or its logarithm itself, but torch's cross-entropy takes raw scores "
            "and does that.",
            "Return the raw scores.",
        ),
        Modelled(
            "no-bias",
            "The bias is missing, so no class can be favoured before the pixels are seen.",
            "Each class adds a number of its own to its score.",
        ),
        Mistake(
            "classes-in-rows",
            "The result has one row per class, and the loss expects one row per image.",
            "Which factor must come first, for the rows to stay images?",
            gives(lambda t: t.expected.T),
        ),
        Modelled(
            "bias-per-feature",
            "The bias is added to the term of every pixel, and so is counted many times.",
            "Add it once, after the sum over the pixels.",
        ),
    ],
    hints=[
        "X is (n, d) and W is (d, q). Only one product of the two has shape (n, q).",
        "Adding a tensor of shape (q,) to one of shape (n, q) adds it to every row.",
    ],
)


first_loss = Exercise(
    name="first_loss",
    cases=lambda d: [Case({"num_classes": count}) for count in (10, 3, d.integer(11, 300))],
    mistakes=[
        Modelled(
            "sign",
            "The sign is reversed: the loss is minus the log-probability, and is never negative.",
            "Is the logarithm of a probability above or below zero?",
        ),
        Modelled(
            "log-base",
            "The logarithm has base 2 or 10, and cross-entropy in torch uses the natural one.",
            "Which function is the inverse of exp?",
        ),
        Mistake(
            "probability-for-loss",
            "This is the chance of guessing right, or wrong, and not the cross-entropy.",
            "How does the loss depend on the probability of the true class?",
            lambda t: any(close(t.value, p) for p in (1 / t["num_classes"], 1 - 1 / t["num_classes"])),
        ),
        Modelled(
            "every-class-counted",
            "The loss is weighted or summed over the classes, but only the true class's probability counts.",
            "The one-hot label leaves a single term of the sum, with weight 1.",
        ),
        Modelled(
            "fixed-size",
            "The number of classes is taken to be ten, whatever num_classes is.",
            "Use num_classes.",
        ),
        Modelled(
            "chance-of-missing",
            "The logarithm is taken of the chance of guessing wrong.",
            "The loss depends on the probability of the true class.",
        ),
        Mistake(
            "no-logarithm",
            "The result is the number of classes itself, as when no logarithm is taken.",
            "How does the loss depend on the probability of the true class?",
            gives(lambda t: t["num_classes"]),
        ),
        Mistake(
            "fixed-probability",
            "The result is the same for any number of classes: it is the loss for a probability of 1 or one "
            "half.",
            "The equal probabilities of all the classes add up to 1. Which of your values goes into the "
            "logarithm?",
            gives(lambda _: 0, lambda _: math.log(2)),
        ),
    ],
    hints=[
        "If all the scores are equal, what probability does softmax give to each class?",
        "Put that probability into the loss. The module math is imported for you.",
    ],
)
