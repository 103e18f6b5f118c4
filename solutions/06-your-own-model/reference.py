"""Right answers to chapter 06, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Bernoulli, Laplace, Normal
from torch.nn import functional

from grader.checks.derivation import NumericSteps


def _surprise(family: Any, scale: float, *values: float) -> float:
    centred = family(torch.zeros((), dtype=torch.float64), scale, validate_args=False)
    return -centred.log_prob(torch.tensor(values, dtype=torch.float64)).sum().item()


def _laplace_values(a: float, s: float, n: int, A: float) -> Sequence[float]:
    # Any residuals with this sum will do: here all are of one size.
    return _surprise(Laplace, s, a), _surprise(Laplace, s, *[A / n] * n), A / n


laplace_likelihood_steps = NumericSteps(_laplace_values)


def absolute_loss(y_hat: Tensor, y: Tensor) -> Tensor:
    return torch.maximum(y_hat - y.view_as(y_hat), y.view_as(y_hat) - y_hat)


def best_constant(y: Tensor) -> float:
    return y[(y[:, None] - y).double().abs().sum(1).argmin()].item()


def _logistic_values(o: float, p: float, y: int) -> Sequence[float]:
    score, chance, label = torch.tensor([o, p, y], dtype=torch.float64)
    model = Bernoulli(logits=score)
    of_label = Bernoulli(probs=chance).log_prob(label).exp()
    return model.probs.item(), of_label.item(), -model.log_prob(label).item(), model.probs.item() - y


logistic_steps = NumericSteps(_logistic_values)


def sigmoid(o: Tensor) -> Tensor:
    return (-functional.softplus(-o)).exp()


def logistic_loss(o: Tensor, y: Tensor) -> Tensor:
    return functional.softplus((1 - 2 * y) * o)


def decide(p: Tensor, false_alarm_cost: float, miss_cost: float) -> Tensor:
    return p > false_alarm_cost / (false_alarm_cost + miss_cost)


def _expected_costs(P: Tensor, costs: Tensor) -> Tensor:
    return torch.einsum("ni,ij->nj", P, costs)


def cheapest_actions(P: Tensor, costs: Tensor) -> Tensor:
    return _expected_costs(P, costs).min(1).indices


def _prior_values(tau: float, B: float, sigma: float, n: int, L: float) -> Sequence[float]:
    data = n * (_surprise(Normal, sigma, math.sqrt(2 * L)) - _surprise(Normal, sigma, 0))
    prior = _surprise(Laplace, tau, B) - _surprise(Laplace, tau, 0)
    return data + prior, (prior / B) / (data / L)


laplace_prior_steps = NumericSteps(_prior_values)


def soft_threshold(z: Tensor, t: float) -> Tensor:
    return z - z.clamp(-t, t)


def _descended(X: Tensor, y: Tensor, w: Tensor, b: Tensor, lr: float) -> tuple[Tensor, Tensor]:
    slopes = functional.pad(X, (0, 1), value=1).T @ (torch.addmm(b, X, w) - y) / len(X)
    return w - lr * slopes[:-1], b - lr * slopes[-1]


def lasso_step(
    X: Tensor, y: Tensor, w: Tensor, b: Tensor, lr: float, strength: float
) -> tuple[Tensor, Tensor]:
    z, bias = _descended(X, y, w, b, lr)
    return soft_threshold(z, lr * strength), bias


def _faulty_lasso(
    faults: Set[str], X: Tensor, y: Tensor, w: Tensor, b: Tensor, lr: float, strength: float
) -> tuple[Tensor, Tensor]:
    pull = strength if "threshold-without-rate" in faults else lr * strength
    rate = lr * (len(X) if "summed" in faults else 1) * (2 if "no-half" in faults else 1)
    z, bias = _descended(X, y, soft_threshold(w, pull) if "threshold-first" in faults else w, b, rate)
    if "penalty-in-gradient" in faults:
        z = z - pull * w.sign()
    elif "threshold-first" not in faults:
        z = soft_threshold(z, pull)
    if "bias-penalised" in faults:
        bias = soft_threshold(bias, pull)
    return z, b if "bias-stays" in faults else bias


def _bias_last(
    shrunk: bool, X: Tensor, y: Tensor, w: Tensor, b: Tensor, lr: float, strength: float
) -> tuple[Tensor, Tensor]:
    weights, _ = lasso_step(X, y, w, b, lr, strength)
    return weights, _descended(X, y, weights if shrunk else _descended(X, y, w, b, lr)[0], b, lr)[1]


def merge_layers(W1: Tensor, b1: Tensor, W2: Tensor, b2: Tensor) -> tuple[Tensor, Tensor]:
    return torch.mm(W1, W2), torch.addmv(b2, W2.T, b1)


def fill_missing(values: Tensor, train_values: Tensor) -> Tensor:
    filler = train_values[train_values.isfinite()].mean().item()
    return torch.column_stack([values.nan_to_num(filler), values.isnan()])


def encode_categories(words: Sequence[str], train_words: Sequence[str]) -> Tensor:
    columns = {word: place for place, word in enumerate(sorted({*train_words}))}
    places = torch.tensor([columns.get(word, len(columns)) for word in words])
    return torch.eye(len(columns) + 1, len(columns))[places]


def log_error(predicted: Tensor, prices: Tensor) -> Tensor:
    """A tensor, which can stand in both for an answer that gives one and for one that gives a float."""
    return functional.mse_loss(predicted.log().reshape(prices.shape), prices.log()) ** 0.5


def first_prices(train: dict[str, Any], new: dict[str, Any]) -> Tensor:
    """The typical price of a square foot. The judge compares with the limit, not with this."""
    return new["living_area"] * (train["price"] / train["living_area"]).median()


def _all_pairs_error(predicted: Tensor, prices: Tensor) -> Tensor:
    return (predicted.log() - prices.log()).square().mean().sqrt()


def _alone_and_in_pairs(faulty: Callable[..., Any], *groups: Sequence[str]) -> dict[str, list[Any]]:
    """For each fault, the answers that have it. The faults of one group exclude each other."""
    return {
        fault: [
            partial(faulty, {fault, other})
            for other in (fault, *(other for rest in groups if rest is not group for other in rest))
        ]
        for group in groups
        for fault in group
    }


FAULTS = {
    "logistic_loss": {"labels-swapped": [lambda o, y: logistic_loss(o, 1 - y)]},
    "cheapest_actions": {
        "costs-returned": [_expected_costs, lambda P, costs: _expected_costs(P, costs).amin(1)],
        "dearest-chosen": [lambda P, costs: cheapest_actions(P, -costs)],
    },
    "lasso_step": {
        **_alone_and_in_pairs(
            _faulty_lasso,
            ["threshold-without-rate"],
            ["bias-penalised", "bias-stays"],
            ["penalty-in-gradient", "threshold-first"],
            ["summed"],
            ["no-half"],
        ),
        "bias-from-new-weights": [partial(_bias_last, shrunk) for shrunk in (False, True)],
    },
    "encode_categories": {
        "columns-from-new-rows": [
            lambda words, _: encode_categories(words, words),
            lambda words, train_words: encode_categories(words, [*words, *train_words]),
        ]
    },
    "log_error": {"broadcast": [_all_pairs_error, lambda *given: _all_pairs_error(*given) ** 2]},
}
