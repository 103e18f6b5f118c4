"""Right answers to chapter 05, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from grader.checks import Function
from grader.checks.derivation import NumericSteps

from .checks.prior import rise, surprise
from .checks.stopping import since_lowest
from .checks.validation import Fold


def polynomial_features(x: Tensor, degree: int) -> Tensor:
    return torch.linalg.vander(x.flatten(), N=degree + 1)[:, 1:]


def bias_and_variance(predictions: Tensor, truth: Tensor) -> tuple[float, float]:
    # From the pairs of runs: two runs differ, in the mean square, by twice the variance.
    runs, points = predictions.shape
    spread = torch.pdist(predictions.double()).square().sum().item() / (runs**2 * points)
    return torch.dist(predictions.double(), truth.double()).item() ** 2 / (runs * points) - spread, spread


def validation_split(X: Tensor, y: Tensor, num_valid: int) -> tuple[Tensor, ...]:
    kept = torch.rand(len(X)).argsort() >= num_valid
    return X[kept], y[kept], X[~kept], y[~kept]


def k_fold_rows(n: int, k: int) -> list[Fold]:
    fold_of_row = torch.rand(n).argsort() % k
    return [(torch.where(fold_of_row != j)[0], torch.where(fold_of_row == j)[0]) for j in range(k)]


def _fold_errors(
    fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold], learn: int | None = 0, judge: int | None = 1
) -> list[Tensor]:
    """The squared errors by fold. `learn` and `judge` pick a side of each pair; None is all the rows."""
    everything = torch.arange(len(X))
    rows = [[everything if side is None else fold[side] for side in (learn, judge)] for fold in folds]
    return [torch.nn.MSELoss(reduction="none")(fit(X[a], y[a])(X[b]), y[b]) for a, b in rows]


def cross_validate(fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold]) -> float:
    return torch.cat(_fold_errors(fit, X, y, folds)).mean().item()


def _pooled(errors: list[Tensor], _rows: int) -> Tensor:
    return torch.cat(errors).mean()


def _by_fold(errors: list[Tensor], _rows: int) -> Tensor:
    return torch.stack([each.mean() for each in errors]).mean()


def _prior_values(w: float, tau: float, d: int, Q: float, sigma: float, n: int, L: float) -> Sequence[float]:
    # Any weights and residuals with these sums will do: here all are of one size.
    weights, residuals = [math.sqrt(Q / d)] * d, [math.sqrt(2 * L)] * n
    data, prior = rise(sigma, *residuals), rise(tau, *weights)
    return math.exp(-surprise(tau, w)), surprise(tau, *weights), data + prior, (prior / Q) / (data / L) * 2


gaussian_prior_steps = NumericSteps(_prior_values)


def penalised_loss(X: Tensor, y: Tensor, w: Tensor, b: Tensor, decay: float) -> Tensor:
    return 0.5 * (functional.mse_loss(functional.linear(X, w.T, b), y) + decay * (w.T @ w)[0, 0])


def ridge_solution(X: Tensor, y: Tensor, decay: float, *, bias_too: bool = False) -> tuple[Tensor, Tensor]:
    # Plain least squares, with one made-up example for each penalised parameter that wants it at zero.
    real = functional.pad(X.double(), (0, 1), value=1)
    made_up = (len(X) * decay) ** 0.5 * torch.eye(X.shape[1] + bias_too, X.shape[1] + 1, dtype=torch.float64)
    labels = functional.pad(y.double(), (0, 0, 0, len(made_up)))
    both = torch.linalg.lstsq(torch.vstack([real, made_up]), labels, driver="gelsd").solution.to(X)
    return both[:-1], both[-1]


def decaying_sgd(net: nn.Module, lr: float, decay: float, *, dims: tuple[int, ...] = (2,)) -> torch.optim.SGD:
    """The parameters with one of these numbers of axes decay."""
    return torch.optim.SGD(
        [{"params": p, "weight_decay": decay * (p.ndim in dims)} for p in net.parameters()], lr
    )


class NoisyLinear(nn.Module):
    def __init__(self, inputs: int, outputs: int, sd: float) -> None:
        super().__init__()
        self.linear, self.noise = nn.Linear(inputs, outputs), sd

    def forward(self, X: Tensor) -> Tensor:
        return self.linear(X.add(torch.empty_like(X).normal_(), alpha=self.noise * self.training))


def predictions_of(net: nn.Module, X: Tensor) -> Tensor:
    modes = {module: module.training for module in net.modules()}
    outputs = torch.no_grad()(net.train(False))(X)
    for module, mode in modes.items():
        module.training = mode
    return outputs


def stop_early(
    net: nn.Module, train_epoch: Function, valid_error: Function, patience: int, max_epochs: int
) -> list[float]:
    errors: list[float] = []
    states = []
    while len(errors) < max_epochs and not (errors and since_lowest(errors) == patience):
        train_epoch()
        errors += [valid_error()]
        states += [{key: part.clone() for key, part in net.state_dict().items()}]
    net.load_state_dict(states[-1 - since_lowest(errors)])
    return errors


def best_classifier(X: Tensor, y: Tensor) -> Function:
    """Too simple to pass. The judge compares with the bar, so no reference needs to give a method away."""
    means = torch.stack([X[y == label].mean(0) for label in range(10)])
    return lambda rows: rows @ means.T - means.square().sum(1) / 2


def _averages(*ways: Callable[[list[Tensor], int], Tensor], **sides: Any) -> list[Function]:
    """Cross-validations that average in one of these ways, each given the errors and the number of rows."""
    return [lambda *args, way=way: way(_fold_errors(*args, **sides), len(args[1])) for way in ways]


def _per_row(errors: list[Tensor], rows: int) -> Tensor:
    return torch.cat(errors).sum() / rows


def _ridge_at(*factors: Callable[[int], float], bias_too: bool = False) -> list[Function]:
    """Solutions whose decay is off by one of these factors, each a function of the number of examples."""
    return [
        lambda X, y, decay, f=f: ridge_solution(X, y, decay * f(len(X)), bias_too=bias_too) for f in factors
    ]


def _decay_everywhere(X: Tensor, y: Tensor, decay: float) -> tuple[Tensor, Tensor]:
    # One made-up example, which wants the sum of the parameters at zero.
    real = functional.pad(X.double(), (0, 1), value=1)
    rows = torch.vstack([real, torch.full_like(real[:1], (len(X) * decay) ** 0.5)])
    both = (rows.pinverse() @ functional.pad(y.double(), (0, 0, 0, 1))).to(X)
    return both[:-1], both[-1]


FAULTS = {
    "cross_validate": {
        "mean-of-means": [
            *_averages(_by_fold, lambda *given: _by_fold(*given) / 2),
            *_averages(_by_fold, learn=None),
        ],
        "fitted-on-all": _averages(_pooled, _by_fold, learn=None),
        "training-error": [
            *_averages(_pooled, _by_fold, _per_row, learn=0, judge=0),
            *_averages(_pooled, _by_fold, _per_row, learn=1, judge=1),
        ],
        "measured-on-all": _averages(_pooled, _by_fold, _per_row, judge=None),
        "pair-swapped": _averages(_pooled, _by_fold, _per_row, learn=1, judge=0),
        "halved": _averages(lambda *given: _pooled(*given) / 2, lambda *given: _by_fold(*given) / 2),
        "divided-by-folds": _averages(lambda errors, _: _per_row(errors, len(errors))),
    },
    "penalised_loss": {"no penalty": lambda t: penalised_loss(t["X"], t["y"], t["w"], t["b"], 0)},
    "ridge_solution": {
        "bias-decays": _ridge_at(lambda n: 1, lambda n: 1 / n, bias_too=True),
        "no-n": [*_ridge_at(lambda n: 1 / n), *_ridge_at(lambda n: 1 / n, bias_too=True)],
        "added-to-every-entry": [_decay_everywhere],
        "no-ones": [  # With each example mirrored through the origin, the best bias is 0.
            lambda X, y, decay: ridge_solution(torch.cat([X, -X]), torch.cat([y, -y]), decay)[0]
        ],
        "factor-of-two": _ridge_at(lambda n: 0.5, lambda n: 2),
    },
}
