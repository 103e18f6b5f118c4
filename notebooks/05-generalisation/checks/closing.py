"""The closing task: any method will do, if its linear classifier is right on images that it never saw.

The images, the wrong labels and the seeds are the same in every check. An answer near the bar would
otherwise pass for the learner and fail for the teacher. One run of a good method can be unlucky, so a
near miss is run again, and the mean of the further runs counts if it is higher.
"""

import time
from contextlib import suppress
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from grader.checks import (
    Case,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    borrowed_randomness,
    close,
    kind_of,
    need_sequence,
    need_tensor,
    require,
)
from grader.datasets import fashion

BAR = 0.72  # docs/thresholds.md says why.
_STEPS = {0.68: 0.75, 0.62: 0.5, 0.55: 0.25}  # The share of the points for a lower accuracy.
_PIXELS, _CLASSES = 784, 10
# With other numbers for the classes, only the labels that are given say which is which.
_RENUMBERED = torch.tensor([3, 8, 5, 0, 9, 2, 7, 1, 6, 4])
_RIGHT_LABELS = 0.7
_NEAR_MISS, _FURTHER_RUNS = 0.62, 3
_SLOW_SECONDS = 5  # Further runs of a slower answer could use up the cell's time, and with it every point.


@cache
def _case() -> Case:
    X, y = fashion.load_mislabelled(part=1)
    return Case(
        {"X": X, "y": _RENUMBERED[y]},
        Message.of("{count:,} images that are not those of the notebook", count=len(X)),
    )


@cache
def _held_out() -> tuple[Tensor, Tensor]:
    data = fashion.load_subset()
    return data.test_images.flatten(1) / 255, data.test_labels


def _read_classifier(answer: Function, case: Case) -> Any:
    """A linear model is known from a black image and from each single pixel. It never meets the test set."""
    started = time.thread_time()
    model = _trained(answer, 0, *case.args)
    if not callable(model):
        return model
    seen = {"basis": _basis_of(model), "given": _outputs(model, _case()["X"].clone()), "further": []}
    is_quick = time.thread_time() - started < _SLOW_SECONDS
    with suppress(Exception):  # The judge says what is wrong with the first run, and that run's points stay.
        if is_quick and _NEAR_MISS <= _accuracy(seen["basis"]) < BAR:
            seen["further"] = [_basis_of(_trained_again(answer, run + 1)) for run in range(_FURTHER_RUNS)]
    return seen


def _trained(answer: Function, seed: int, X: Tensor, y: Tensor) -> Any:
    with borrowed_randomness(seed, {}):
        return answer(X, y)


def _trained_again(answer: Function, seed: int) -> Any:
    """The rows come in another order, so that an answer that sets its own seed has new luck too."""
    X, y = _case().args
    order = torch.randperm(len(X), generator=torch.Generator().manual_seed(seed))
    return _trained(answer, seed, X[order], y[order])


def _outputs(model: Function, rows: Tensor) -> Any:
    if isinstance(model, nn.Module):
        model.eval()
    with torch.no_grad():
        return model(rows)


def _basis_of(model: Function) -> Any:
    return _outputs(model, torch.eye(_PIXELS + 1, _PIXELS))


def _scores(basis: Any, rows: Tensor) -> Tensor:
    basis = need_tensor(basis, "the model's output", (_PIXELS + 1, _CLASSES)).float()
    return rows @ (basis[:-1] - basis[-1]) + basis[-1]


def _share_right(scores: Tensor, labels: Tensor) -> float:
    return int((scores.argmax(1) == labels).sum()) / len(labels)


def _accuracy(*bases: Any) -> float:
    """The mean over these runs."""
    images, labels = _held_out()
    scores = torch.cat([_scores(basis, images) for basis in bases])
    return _share_right(scores, _RENUMBERED[labels].repeat(len(bases)))


def _expect_accuracy(t: Trial) -> None:
    require(
        isinstance(t.value, dict),
        Message.of("You returned {kind}; expected a network or a function.", kind=kind_of(t.value)),
    )
    given = need_tensor(t.value.get("given"), "the model's output", (len(t["X"]), _CLASSES)).float()
    basis = need_tensor(t.value.get("basis"), "the model's output", (_PIXELS + 1, _CLASSES)).float()
    require(given.isfinite().all() and basis.isfinite().all(), "Some scores are nan or inf.", "not-finite")
    evidence = "The model's scores are not a weighted sum of the pixels plus a bias."
    require(close(_scores(basis, t["X"]), given, rtol=1e-2), evidence, "not-linear")
    images, labels = _held_out()
    accuracy, agreed = _accuracy(basis), _share_right(given, t["y"])
    if further := t.value.get("further"):
        accuracy = max(accuracy, _accuracy(*need_sequence(further, _FURTHER_RUNS)))
    evidence = Message.of(
        "The accuracy on the test images is {accuracy}%; all the points need {needed:.0%}. "
        "The model agrees with {agreed:.0%} of the labels that it was given.",
        accuracy=int(1000 * accuracy) / 10,
        needed=BAR,
        agreed=agreed,
    )
    require(_share_right(_scores(basis, images), labels) < 0.4, evidence, "other-data")
    share = max((share for least, share in _STEPS.items() if accuracy >= least), default=0)
    require(
        accuracy >= BAR, evidence, "overfits" if agreed > _RIGHT_LABELS else "learns-too-little", share=share
    )


best_classifier = Exercise(
    name="best_classifier",
    trains=True,
    cases=lambda _: [_case()],
    probe=_read_classifier,
    expect=_expect_accuracy,
    mutates=["X", "y"],
    stands_in=False,
    mistakes=[
        Mistake(
            "overfits",
            "Only 70% of the given labels are right, so the model has memorised wrong ones: it overfits.",
            "Which two methods of this chapter limit that? Set their strength on a validation set.",
        ),
        Mistake(
            "learns-too-little",
            "The model has learned too little from the right labels, or has begun to memorise wrong ones.",
            "Plot its validation loss. If it jumps, centre the images or lower the learning rate. If it "
            "still falls, be more patient. If it is flat, decay less. If it rises, decay more.",
        ),
        Mistake(
            "not-linear",
            "The task is for a linear classifier that returns raw scores.",
            "That rules out a softmax, a hidden layer, and scaling each batch by its own statistics.",
        ),
        Mistake(
            "not-finite",
            "Training diverged, or the model divides by zero.",
            "Try a lower learning rate. If you standardise: some pixels are 0 in every image.",
        ),
        Mistake(
            "other-data",
            "The model uses Fashion-MNIST's usual class numbers, but the check has its own.",
            "Learn from the arguments X and y only.",
        ),
    ],
    hints=[
        "Subtract the mean image first. Return a function that subtracts the same image from new rows.",
        "Use chapter 04's loop at the rate 0.1, in batches of 100. Give stop_early the validation loss.",
        "The place of the lowest loss in stop_early's list is the number of epochs for all 1,000 images.",
    ],
)
