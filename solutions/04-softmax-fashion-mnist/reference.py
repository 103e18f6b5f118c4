"""Right answers to chapter 04, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import vector_to_parameters

from grader.checks import Function, Slips, Trial, chosen, factor_of, with_slips
from grader.checks.training import Batch, in_batches, net_holding

from .checks.inspection import missed
from .checks.model import ready_made_scores

_NEVER = 10**9


def _descend(
    model: Function,
    parameters: Iterable[Tensor],
    batches: Iterable[Batch],
    lr: float,
    objective: Function,
    clear_every: int = 1,
) -> list[float]:
    """Takes one step per batch, in place, and returns the objective before each."""
    moving = list(parameters)
    held, values = torch.zeros(()), []
    for step, (X, y) in enumerate(batches):
        value = objective(model(X), y)
        slope = _as_vector(torch.autograd.grad(value, moving))
        held = held + slope if step % clear_every else slope
        vector_to_parameters(_as_vector(moving).add(held, alpha=-lr), moving)
        values.append(value.item())
    return values


def _as_vector(tensors: Sequence[Tensor]) -> Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors])


def _stands_still(*_: Any) -> None:
    """The faulty loop that never updates anything."""


def flatten_images(images: Tensor) -> Tensor:
    shades = torch.linspace(0, 1, 256)
    return torch.stack([shades[image.ravel().long()] for image in images])


class_scores = ready_made_scores


def first_loss(num_classes: int) -> float:
    return functional.cross_entropy(torch.zeros(num_classes), torch.tensor(0)).item()


def accuracy(y_hat: Tensor, y: Tensor) -> np.int64:
    guesses = (row.index(max(row)) for row in y_hat.tolist())
    # A NumPy integer serves later answers that expect a Python number, and those that call .item().
    return np.int64(sum(guess == label for guess, label in zip(guesses, y.tolist(), strict=True)))


def evaluate_model(
    model: Function, batches: Iterable[Batch], *, loss: Function = functional.cross_entropy
) -> list[float]:
    X, y = map(torch.cat, zip(*batches, strict=True))
    scores = model(X)
    return [loss(scores, y).item(), int(accuracy(scores, y)) / len(y)]


def _softmax_twice(scores: Tensor, y: Tensor) -> Tensor:
    return functional.cross_entropy(scores.softmax(1), y)


def _by_batch(trial: Trial, loss: Function = functional.cross_entropy) -> Tensor:
    return torch.tensor([evaluate_model(torch.fliplr, [batch], loss=loss) for batch in trial["batches"]])


_MEAN = functional.cross_entropy


_SUM = partial(_MEAN, reduction="sum")


def scratch_epoch(
    W: Tensor,
    b: Tensor,
    batches: Iterable[Batch],
    lr: float,
    *,
    loss: Function = _MEAN,
    clear_every: int = 1,
    weighted: bool = True,
) -> float:
    batches = list(batches)
    means = _descend(lambda X: functional.linear(X, W.T, b), [W, b], batches, lr, loss, clear_every)
    return float(np.average(means, weights=[len(y) if weighted else 1 for _, y in batches]))


def _piling(W: Tensor, b: Tensor, batches: list[Batch], lr: float, cleared: str) -> None:
    """Clears only the gradient of the parameter named in `cleared`, if any."""
    for X, y in batches:
        _MEAN(functional.linear(X, W.T, b), y).backward()
        torch.optim.SGD([W, b], lr).step()
        if cleared:
            {"W": W, "b": b}[cleared].grad = None


def _in_turn(W: Tensor, b: Tensor, batches: list[Batch], lr: float, order: int) -> None:
    for batch in batches:
        for moving in (W, b)[::order]:
            _descend(lambda X: class_scores(X, W, b), [moving], [batch], lr, _MEAN)


def train_classifier(
    batches: list[Batch],
    num_inputs: int,
    num_classes: int,
    lr: float,
    num_epochs: int,
    *,
    loss: Function = _MEAN,
    clear_every: int = 1,
) -> nn.Module:
    net = net_holding(torch.zeros(num_classes, num_inputs), torch.zeros(num_classes)).insert(0, nn.Flatten())
    _descend(net, net.parameters(), list(batches) * num_epochs, lr, loss, clear_every)
    return net


def repaired_classifier(
    net: nn.Module,
    batches: list[Batch],
    lr: float,
    *,
    loss: Function = functional.cross_entropy,
    clear_every: int = 1,
) -> None:
    _descend(lambda images: net(flatten_images(images)), net.parameters(), batches, lr, loss, clear_every)


def confusion_matrix(predicted: Tensor, y: Tensor, num_classes: int) -> Tensor:
    counts, _, _ = np.histogram2d(y.numpy(), predicted.numpy(), bins=np.arange(num_classes + 1))
    return torch.from_numpy(counts).long()


def worst_mistakes(scores: Tensor, y: Tensor, k: int) -> list[int]:
    chances = scores.double().softmax(1).gather(1, y[:, None]).flatten().tolist()
    return sorted(missed(scores, y), key=chances.__getitem__)[:k]


def _faulty_ranking(slips: Slips, scores: Tensor, y: Tensor, k: int) -> list[int]:
    chances, wrong, every = scores.softmax(1), missed(scores, y), range(len(y))
    keys = {  # The lowest comes first.
        "ranks-by-raw-score/low": scores[every, y],
        "ranks-by-raw-score/high": -scores[every, y],
        "ranks-by-raw-score/top": -scores.amax(1),
        "ranks-by-confidence": -chances.amax(1),
        "ranks-by-margin/scores": scores[every, y] - scores.amax(1),
        "ranks-by-margin/chances": chances[every, y] - chances.amax(1),
        "wrong-ranking/all": -chances[every, y],
        "not-ranked": torch.arange(len(y)),
        "not-ranked/falling": -torch.arange(len(y)),
    }
    ranked = chosen(slips, keys, chances[every, y]).argsort().tolist()
    allowed = {
        "not-filtered": every,
        "right-ones-kept": {*every} - {*wrong},
        "filtered-too-late": {*wrong} & {*ranked[:k]},
        "cut-before-sorting": wrong[:k],
    }
    kept = sorted(chosen(slips, allowed, wrong))
    rows = [row for row in ranked if row in kept][: None if "ignores-k" in slips else k]
    rows = rows[::-1] if "wrong-ranking/chosen" in slips else rows
    forms = {
        "positions-among-mistakes": [kept.index(row) for row in rows],
        "labels-returned/true": y[rows].tolist(),
        "labels-returned/predicted": scores.argmax(1)[rows].tolist(),
    }
    return chosen(slips, forms, rows)


def _faulty_scores(slips: Slips, X: Tensor, W: Tensor, b: Tensor) -> Tensor:
    scores = class_scores(X, W, b * ("no-bias" not in slips) * (len(W) if "bias-per-feature" in slips else 1))
    if "probabilities-for-scores/log" in slips:
        return scores.log_softmax(1)
    return scores.softmax(1) if "probabilities-for-scores" in slips else scores


def _faulty_first_loss(slips: Slips, num_classes: int) -> float:
    count = 10 if "fixed-size" in slips else num_classes
    factors = {"sign": -1, "log-base/2": 1 / math.log(2), "log-base/10": 1 / math.log(10)}
    factors |= {"every-class-counted/sum": count, "every-class-counted/weight": 1 / count}
    loss = first_loss(count) - ("chance-of-missing" in slips) * math.log(count - 1)
    return loss * factor_of(slips, factors)


def _reporting(loss: Function) -> Function:
    """A right epoch that reports `loss(W, b, batches, means)`."""

    def epoch(W: Tensor, b: Tensor, batches: list[Batch], lr: float) -> float:
        means = _descend(lambda X: class_scores(X, W, b), [W, b], batches, lr, _MEAN)
        return loss(W, b, batches, means)

    return epoch


def _batch_by_batch(batches: list[Batch], inputs: int, classes: int, lr: float, epochs: int) -> nn.Module:
    return train_classifier([batch for batch in batches for _ in range(epochs)], inputs, classes, lr, 1)


FAULTS = {
    "class_scores": with_slips(
        _faulty_scores, "no-bias|bias-per-feature", "probabilities-for-scores|probabilities-for-scores/log"
    ),
    "first_loss": with_slips(
        _faulty_first_loss,
        "sign",
        "log-base/2|log-base/10",
        "every-class-counted/sum|every-class-counted/weight",
        "fixed-size",
        "chance-of-missing",
    ),
    "accuracy": {
        "broadcast": [lambda y_hat, y: int((y_hat.argmax(1, keepdim=True) == y).sum())],
    },
    "evaluate_model": {
        "by batch": _by_batch,
        "double-softmax": lambda t: evaluate_model(torch.fliplr, t["batches"], loss=_softmax_twice),
    },
    "scratch_epoch": {
        "nothing-moves": [_stands_still],
        "gradients-pile-up": [
            partial(scratch_epoch, clear_every=_NEVER),
            *(partial(_piling, cleared=name) for name in ("", "W", "b")),
        ],
        "summed-loss": [partial(scratch_epoch, loss=_SUM)],
        "double-softmax": [partial(scratch_epoch, loss=_softmax_twice)],
        "divided-twice": [partial(scratch_epoch, loss=lambda scores, y: _MEAN(scores, y) / len(y))],
        "one-after-the-other": [partial(_in_turn, order=order) for order in (1, -1)],
        "step-per-example": [
            lambda W, b, batches, lr: scratch_epoch(
                W, b, [one for batch in batches for one in in_batches(*batch, 1)], lr
            )
        ],
        "uphill": [partial(scratch_epoch, loss=lambda scores, y: -_MEAN(scores, y))],
        "mean-of-means": [partial(scratch_epoch, weighted=False)],
        "last-batch-only": [_reporting(lambda _W, _b, _batches, means: means[-1])],
        "measured-afterwards": [
            _reporting(lambda W, b, batches, _: evaluate_model(lambda X: class_scores(X, W, b), batches)[0])
        ],
    },
    "train_classifier": {
        "double-softmax": [partial(train_classifier, loss=_softmax_twice)],
        "nothing-moves": [partial(train_classifier, loss=lambda scores, y: 0 * scores.sum())],
        "gradients-pile-up": [
            partial(train_classifier, clear_every=_NEVER),
            lambda batches, *rest: train_classifier(batches, *rest, clear_every=len(batches)),
        ],
        "summed-loss": [partial(train_classifier, loss=_SUM)],
        "first-batch-only": [lambda batches, *rest: train_classifier(batches[:1], *rest)],
        "loops-swapped": [_batch_by_batch],
        "one-epoch": [
            lambda batches, inputs, classes, lr, _: train_classifier(batches, inputs, classes, lr, 1)
        ],
    },
    "repaired_classifier": {
        "nothing-moves": [_stands_still],
        "double-softmax": [
            partial(repaired_classifier, loss=_softmax_twice, clear_every=n) for n in (1, _NEVER)
        ],
        "gradients-pile-up": [
            partial(repaired_classifier, loss=loss, clear_every=_NEVER) for loss in (_MEAN, _softmax_twice)
        ],
        "summed-loss": [partial(repaired_classifier, loss=_SUM)],
    },
    "worst_mistakes": with_slips(
        _faulty_ranking,
        "wrong-ranking/all|wrong-ranking/chosen|not-ranked|ranks-by-confidence|ranks-by-raw-score/low"
        "|ranks-by-raw-score/high|ranks-by-raw-score/top|ranks-by-margin/scores|ranks-by-margin/chances"
        "|not-ranked/falling",
        "not-filtered|right-ones-kept|filtered-too-late|cut-before-sorting|ignores-k",
        "positions-among-mistakes|labels-returned/true|labels-returned/predicted",
    ),
}
