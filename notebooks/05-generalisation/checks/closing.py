"""The closing task: any method will do, if its linear classifier is right on images that it never saw.

The images, the wrong labels and the seeds are the same in every check. An answer near the bar would
otherwise pass for the learner and fail for the teacher. One run of a good method can be unlucky, so a
near miss is run again, and the mean of the further runs counts if it is higher. The check's cell is tagged
`long`, so that all four runs fit if one fits an ordinary cell.
"""

from contextlib import suppress
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from grader.checks import (
    NAN_CAUSES,
    Case,
    Exercise,
    Function,
    Message,
    Mistake,
    NanWatch,
    Trial,
    Wrong,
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
_LITTLE_MEMORISED = 0.08  # Of the labels, beyond the right ones that a model of its accuracy agrees with.
_FEW = 50
_NEAR_MISS, _FURTHER_RUNS = 0.62, 3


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
    model = _trained(answer, 0, *case.args)
    if not callable(model):
        return model
    seen = {"basis": _basis_of(model), "given": _outputs(model, _case()["X"].clone()), "further": []}
    with suppress(Exception):
        seen["few"] = _outputs(model, _case()["X"][:_FEW].clone())
    with suppress(Exception):  # The judge says what is wrong with the first run, and that run's points stay.
        if _NEAR_MISS <= _accuracy(seen["basis"]) < BAR:
            seen["further"] = [_basis_of(_trained_again(answer, run + 1)) for run in range(_FURTHER_RUNS)]
    if isinstance(seen["given"], Tensor) and not seen["given"].isfinite().all():
        with NanWatch() as watch:
            _trained(answer, 0, *(part.clone() for part in _case().args))
        seen["nan_origin"] = watch.cause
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


def _why_inaccurate(basis: Tensor, X: Tensor, accuracy: float, agreed: float) -> str:
    images, labels = _held_out()
    centred = images - X.mean(0)
    for rows in (centred, centred / X.std(0).clamp(min=0.1)):
        if _share_right(_scores(basis, rows), _RENUMBERED[labels]) > max(accuracy + 0.03, _NEAR_MISS):
            return "not-centred"
    if agreed > _RIGHT_LABELS:
        return "overfits"
    if agreed < 2 / _CLASSES:
        return "only-guesses"
    return "learns-too-little" if agreed < _RIGHT_LABELS * accuracy + _LITTLE_MEMORISED else ""


def _expect_accuracy(t: Trial) -> None:
    require(
        isinstance(t.value, dict),
        Message.of("You returned {kind}; expected a network or a function.", kind=kind_of(t.value)),
    )
    given = need_tensor(t.value.get("given"), "the model's output", (len(t["X"]), _CLASSES)).float()
    basis = need_tensor(t.value.get("basis"), "the model's output", (_PIXELS + 1, _CLASSES)).float()
    cause = next(
        (cause.name for cause in NAN_CAUSES if cause.name == t.value.get("nan_origin")), "not-finite"
    )
    require(given.isfinite().all() and basis.isfinite().all(), "Some scores are nan or inf.", cause)
    evidence = "The model's scores are not a weighted sum of the pixels plus a bias."
    are_probabilities = any(close(rows.sum(1), torch.ones(len(given))) for rows in (given, given.exp()))
    cause = "probabilities-for-scores" if are_probabilities else "not-linear"
    if isinstance(few := t.value.get("few"), Tensor) and few.shape == given[:_FEW].shape:
        cause = cause if close(few, given[:_FEW]) else "depends-on-batch"
    require(close(_scores(basis, t["X"]), given, rtol=1e-2), evidence, cause)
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
    if accuracy < BAR:
        raise Wrong(evidence, _why_inaccurate(basis, t["X"], accuracy, agreed), share=share)


best_classifier = Exercise(
    name="best_classifier",
    trains=True,
    open_ended=True,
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
            symptom=True,
        ),
        Mistake(
            "learns-too-little",
            "The model is hardly better on its own images than on new ones: it has learned too little.",
            "Plot its validation loss. If it jumps, lower the learning rate. If it still falls, train for "
            "longer. If it is flat, decay less.",
            symptom=True,
        ),
        Mistake(
            "only-guesses",
            "The model is hardly better than guessing, even on the images that it was given.",
            "Is the model that you return the one that you train, and do the steps change it? If so, print "
            "its loss in each epoch: it must fall.",
            symptom=True,
        ),
        Mistake(
            "not-centred",
            "The model that you return is more accurate on centred rows, so it does not centre them itself.",
            "Subtract the mean training image both in training and in the function that you return.",
            symptom=True,
        ),
        Mistake(
            "probabilities-for-scores",
            "The model gives probabilities or their logarithms, where raw scores are asked for.",
            "End it with the linear layer. torch's cross-entropy does the softmax itself.",
        ),
        Mistake(
            "classes-for-scores",
            "The model returns one class for each image, where a score for every class is asked for.",
            "Leave the choice of the largest score to the caller.",
            lambda t: t.value["given"].shape == t["y"].shape,
        ),
        Mistake(
            "new-rows-ignored",
            "The model gives the scores of the training images, whatever rows it is given.",
            "The function that you return must use its own argument, and not X.",
            lambda t: close(t.value["basis"], t.value["given"]),
        ),
        Mistake(
            "scores-for-model",
            "These are the scores of the training images, and not a model that can score others.",
            "Return the network or the function itself, without calling it.",
            lambda t: t.value.shape == (len(t["X"]), _CLASSES),
        ),
        Mistake(
            "not-linear",
            "The task requires a model that is linear in the pixels, and this one is not.",
            "That rules out an activation such as ReLU, and scaling an image or a batch by its own "
            "statistics.",
        ),
        Mistake(
            "not-finite",
            "A nan or inf arises in the training or in the model, and spreads to the scores.",
            "Find the first value that is not finite: test each intermediate result with isfinite().",
        ),
        *NAN_CAUSES,
        Mistake(
            "other-data",
            "The model uses Fashion-MNIST's usual class numbers, but the check has its own.",
            "Learn from the arguments X and y only.",
        ),
        Mistake(
            "depends-on-batch",
            "An image's scores change from call to call, as when each batch is centred or scaled by its "
            "own statistics.",
            "Compute the mean and the scale once, from X, and use those for all later rows. Add no noise "
            "to them.",
        ),
    ],
    hints=[
        "Subtract the mean image first. Return a function that subtracts the same image from new rows.",
        "Use chapter 04's loop at the rate 0.1, in batches of 100. Give stop_early the validation loss.",
        "The place of the lowest loss in stop_early's list is the number of epochs for all 1,000 images.",
    ],
)
