"""Right answers to chapter 01, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor

from grader.checks import Trial
from grader.checks.derivation import NumericSteps

from .checks import ready_made
from .checks.likelihood import surprise
from .checks.ready_made import OnePass, Pair
from .checks.sampling import INITIAL_SPREAD, NOISE


def linreg(X: Tensor, w: Tensor, b: Tensor | float) -> Tensor:
    return X.matmul(w).add(b)


def synthetic_data(w: Tensor, b: float, num_examples: int) -> Pair:
    features = torch.empty(num_examples, w.numel()).normal_()
    return features, torch.normal(linreg(features, w.reshape(-1, 1), b), NOISE)


def squared_loss(y_hat: Tensor, y: Tensor) -> Tensor:
    return y_hat.sub(y.reshape_as(y_hat).to(y_hat)).square().mul(0.5)


def _mean_loss(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return squared_loss(linreg(X, w, b), y).mean()


least_squares = ready_made.optimum


def linreg_gradient(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Pair:
    with torch.no_grad():
        pulls = linreg(X, w, b)
        pulls.sub_(y.reshape_as(pulls)).div_(len(X))
        return X.t().matmul(pulls), pulls.sum().expand_as(b).clone()


def init_linreg(num_features: int) -> Pair:
    weights = torch.nn.init.normal_(torch.nn.Parameter(torch.empty(num_features, 1)), std=INITIAL_SPREAD)
    return weights, torch.nn.Parameter(torch.tensor([0.0]))


def data_iter(batch_size: int, features: Tensor, labels: Tensor) -> OnePass:
    groups = torch.rand(len(labels)).argsort().split(batch_size)
    return OnePass([(features[group], labels[group]) for group in groups])


def sgd(params: Iterable[Tensor], lr: float, batch_size: int) -> None:
    for tensor in params:
        if (slope := tensor.grad) is None:
            raise RuntimeError("sgd was given a parameter that has no gradient")
        tensor.data.add_(slope, alpha=-lr / batch_size)
        slope.fill_(0)


def train_linreg(
    features: Tensor, labels: Tensor, w: Tensor, b: Tensor, lr: float, batch_size: int, num_epochs: int
) -> list[float]:
    def epoch() -> float:
        for pair in data_iter(batch_size, features, labels):
            for tensor, slope in zip(
                (w, b), torch.autograd.grad(_mean_loss(*pair, w, b), (w, b)), strict=True
            ):
                tensor.data.add_(slope, alpha=-lr)
        return _mean_loss(features, labels, w.detach(), b.detach()).item()

    return [epoch() for _ in range(num_epochs)]


def _origin(X: Tensor) -> Pair:
    return X.new_zeros(X.size(1), 1), X.new_zeros(1)


def _descend(X: Tensor, y: Tensor, start: Pair, rates: Sequence[float]) -> Pair:
    """Where one step on all the data at each of these rates leads."""
    w, b = start
    for rate in rates:
        for_w, for_b = linreg_gradient(X, y, w, b)
        w, b = w.add(for_w, alpha=-rate), b.add(for_b, alpha=-rate)
    return w, b


def _normal_values(A: Tensor, y: Tensor, theta: Tensor) -> Sequence[Any]:
    point = theta.detach().requires_grad_()
    fitted = linreg(A, point, 0)
    total = squared_loss(fitted, y).sum()
    (slope,) = torch.autograd.grad(total, point)
    return fitted.detach() - y, total.item(), slope, torch.linalg.lstsq(A, y).solution


normal_equation_steps = NumericSteps(_normal_values)


def _gaussian_values(y: float, y_hat: float, sigma: float, n: int, S: float) -> Sequence[float]:
    # Any n residuals with this sum of squares will do: here one example carries all of it.
    residuals = [math.sqrt(S)] + [0.0] * (n - 1)
    mirrored = torch.tensor(residuals + [-each for each in residuals], dtype=torch.float64)
    one = surprise(y - y_hat, sigma)
    total = surprise(residuals[0], sigma) + (n - 1) * surprise(0, sigma)
    return math.exp(-one), one, total, mirrored.std(correction=0).item()


gaussian_likelihood_steps = NumericSteps(_gaussian_values)


def repaired_descent(X: Tensor, y: Tensor, lr: float, num_steps: int) -> Pair:
    return _descend(X, y, _origin(X), [lr] * num_steps)


def _replay(t: Trial, broadcast: bool, stale: str, frozen: bool) -> Pair:
    """`stale` names the parameters whose gradients pile up."""
    # Comparing each prediction with every label has the gradient of comparing it with their mean.
    y = torch.full_like(t["y"], t["y"].mean()) if broadcast else t["y"]
    (w, b), (pile_w, pile_b) = _origin(t["X"]), _origin(t["X"])
    for _ in range(t["num_steps"]):
        for_w, for_b = linreg_gradient(t["X"], y, w, b)
        pile_w, pile_b = for_w + pile_w * ("w" in stale), for_b + pile_b * ("b" in stale)
        w, b = w.add(pile_w, alpha=-t["lr"]), b if frozen else b.add(pile_b, alpha=-t["lr"])
    return w, b


def _loss_after(X: Tensor, y: Tensor, rates: Sequence[float]) -> float:
    return _mean_loss(X, y, *_descend(X, y, _origin(X), rates)).item()


def learning_rate_sweep(X: Tensor, y: Tensor, rates: Sequence[float], num_steps: int) -> list[float]:
    return [_loss_after(X, y, [rate] * num_steps) for rate in rates]


def _swept(t: Trial, factor: float = 1, steps: int = 0) -> list[float]:
    return learning_rate_sweep(
        t["X"], t["y"], [factor * rate for rate in t["rates"]], steps or t["num_steps"]
    )


def _loss_without_bias(t: Trial, rate: float) -> float:
    w, b = _origin(t["X"])
    for _ in range(t["num_steps"]):
        w = _descend(t["X"], t["y"], (w, b), [rate])[0]
    return _mean_loss(t["X"], t["y"], w, b).item()


def _carried_over(t: Trial) -> list[float]:
    schedule = [rate for rate in t["rates"] for _ in range(t["num_steps"])]
    return [_loss_after(t["X"], t["y"], schedule[: t["num_steps"] * (k + 1)]) for k in range(len(t["rates"]))]


def _misses(X: Tensor, y: Tensor, w: Tensor, b: Tensor, batch_size: int) -> Tensor:
    """One row per batch: its gradient for w, less that of all the data."""
    # A copy of w for each batch, so that one backward pass finds all their gradients.
    copies = w.detach().repeat(len(X) // batch_size, 1, 1).requires_grad_()
    fitted = torch.baddbmm(b, X.unflatten(0, (-1, batch_size)), copies)
    (slopes,) = torch.autograd.grad(squared_loss(fitted, y).mean(1).sum(), copies)
    return (slopes - slopes.mean(0)).flatten(1)


def gradient_scatter(X: Tensor, y: Tensor, w: Tensor, b: Tensor, batch_size: int) -> float:
    misses = _misses(X, y, w, b, batch_size)
    return misses.norm().item() / len(misses) ** 0.5


def _with_bias(t: Trial) -> float:
    ones = torch.nn.functional.pad(t["X"], (0, 1), value=1.0)
    return gradient_scatter(ones, t["y"], torch.cat([t["w"], t["b"][None]]), 0 * t["b"], t["batch_size"])


def _batch_gradients(t: Trial) -> Tensor:
    return _misses(*t.case.args).add(linreg_gradient(*t.case.args[:4])[0].flatten())


def _dealt_out(t: Trial) -> float:
    order = torch.arange(len(t["X"])).view(t["batch_size"], -1).T.flatten()
    return gradient_scatter(t["X"][order], t["y"][order], *t.case.args[2:])


def _fit_errors(X: Tensor, w: Tensor, b: Tensor, noise: Tensor, sigma: float) -> Tensor:
    # The fit is linear in the labels, so its errors are the fit of the noise alone.
    return sigma * torch.cat([part.flatten() for part in least_squares(X, noise)])


def fit_under_noise(X: Tensor, w: Tensor, b: Tensor, noise: Tensor, sigma: float) -> tuple[float, float]:
    left_over = _mean_loss(X, noise, *least_squares(X, noise)).item()
    return sigma**2 * left_over, _fit_errors(X, w, b, noise, sigma).norm(float("inf")).item()


def standardise(X: Tensor, X_train: Tensor) -> Tensor:
    variance, centre = torch.var_mean(X_train.double(), dim=0)
    return torch.nn.functional.batch_norm(X.double(), centre, variance, eps=1e-30).to(X)


def _trained(t: Trial, rate: Callable[[int], float], epochs: int) -> Pair:
    """Where steps of `rate(size of the batch)` times lr lead. On these data the order makes no difference."""
    pair = t["w"], t["b"]
    batches = list(zip(*(t[name].split(t["batch_size"]) for name in ("features", "labels")), strict=True))
    for X, y in batches * epochs:
        pair = _descend(X, y, pair, [t["lr"] * rate(len(y))])
    return pair


def _bugs(t: Trial) -> list[tuple[list[str], Pair]]:
    """Each combination of the three bugs, and where it leads."""
    ends = []
    for broadcast, stale, frozen in product((False, True), ("", "w", "b", "wb"), (False, True)):
        bugs = {"broadcast": broadcast, "gradient-kept": stale, "bias-frozen": frozen}
        if left := [name for name, present in bugs.items() if present]:
            ends.append((left, _replay(t, broadcast, stale, frozen)))
    return ends


def _stepped(*rates: Callable[[int, int], float]) -> Callable[[Trial], list[Pair]]:
    """Each step was one of these multiples of lr, given the full batch size and that of its own batch."""
    return lambda t: [_trained(t, partial(rate, t["batch_size"]), t["num_epochs"]) for rate in rates]


def _one_step_per_epoch(t: Trial) -> list[Pair]:
    count, size = len(t["labels"]), t["batch_size"]
    rates = [t["lr"] * rate for rate in (1, count / size, count / (count % size or size))]
    return [
        _descend(t["features"], t["labels"], (t["w"], t["b"]), [rate] * t["num_epochs"]) for rate in rates
    ]


FAULTS = {
    "train_linreg": {
        "nothing-moves": _stepped(lambda full, own: 0),
        "divided-twice": _stepped(lambda full, own: 1 / own, lambda full, own: 1 / full),
        "never-divided": _stepped(lambda full, own: own),
        "one-pass": lambda t: [_trained(t, lambda own: 1, epochs=1)],
        "short-batch": _stepped(lambda full, own: own / full),
        "short-batch-skipped": _stepped(lambda full, own: own == full),
        "one-step-per-epoch": _one_step_per_epoch,
    },
    "repaired_descent": {
        "bugs": _bugs,
        "other-loss": lambda t: repaired_descent(t["X"], t["y"], t["lr"] / len(t["y"]), t["num_steps"]),
    },
    "learning_rate_sweep": {
        "carried-over": lambda t: [_carried_over(t)],
        "too-early": lambda t: [_swept(t, steps=steps) for steps in (1, t["num_steps"] - 1)],
        "history-averaged": lambda t: [
            torch.tensor([_swept(t, steps=k + 1) for k in range(t["num_steps"])]).mean(0).tolist()
        ],
        "bias-frozen": lambda t: [[_loss_without_bias(t, rate) for rate in t["rates"]]],
        "step-size": lambda t: [_swept(t, 1 / len(t["y"]))],
        "never-divided": lambda t: [_swept(t, len(t["y"]))],
        "no-half": lambda t: [[2 * loss for loss in _swept(t, 2)]],
    },
    "gradient_scatter": {
        "misses": lambda t: _misses(*t.case.args),
        "bias-included": _with_bias,
        "gradients": _batch_gradients,
        "every-kth-row": _dealt_out,
    },
    "fit_under_noise": {"errors": lambda t: _fit_errors(*t.case.args)},
    "standardise": {
        "pooled": lambda t: standardise(t["X"].reshape(-1, 1), t["X_train"].reshape(-1, 1)).view_as(t["X"]),
        "zeros": lambda t: standardise(0 * t["X"], t["X_train"]),
    },
}
