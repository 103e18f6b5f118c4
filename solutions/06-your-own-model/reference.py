"""Right answers to chapter 06, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Bernoulli, Laplace, Normal
from torch.nn import functional

from grader.checks import Slips, chosen, factor_of, with_slips
from grader.checks.derivation import NumericSteps


@lru_cache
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
    slips: Slips, X: Tensor, y: Tensor, w: Tensor, b: Tensor, lr: float, strength: float
) -> tuple[Tensor, Tensor]:
    pull = strength if "threshold-without-rate" in slips else lr * strength
    rate = lr * factor_of(slips, {"summed": len(X), "no-half": 2, "uphill": -1})
    z, bias = _descended(X, y, w, b, rate)
    shrunk = soft_threshold(w, pull)
    from_shrunk, bias_from_shrunk = _descended(X, y, shrunk, b, rate)
    penalties = {
        "penalty-in-gradient": z - pull * w.sign(),
        "threshold-first/all": from_shrunk,
        "threshold-first/weights": shrunk + z - w,
        "step-thresholded/step": w + soft_threshold(z - w, pull),
        "step-thresholded/slope": w + soft_threshold(z - w, lr * pull),
        "no-penalty": z,
        "squared-penalty": z - pull * w,
        "large-ones-kept": z * (z.abs() > pull),
        "penalty-twice": soft_threshold(z - lr * strength * w.sign(), pull),
    }
    weights = chosen(slips, penalties, soft_threshold(z, pull))
    bias = bias_from_shrunk if "threshold-first/all" in slips else bias
    biases = {
        "bias-penalised": soft_threshold(bias, pull),
        "bias-stays": b,
        "bias-from-new-weights/stepped": _descended(X, y, z, b, rate)[1],
        "bias-from-new-weights/shrunk": _descended(X, y, weights, b, rate)[1],
    }
    return weights, chosen(slips, biases, bias)


def merge_layers(W1: Tensor, b1: Tensor, W2: Tensor, b2: Tensor) -> tuple[Tensor, Tensor]:
    return torch.mm(W1, W2), torch.addmv(b2, W2.T, b1)


def fill_missing(values: Tensor, train_values: Tensor) -> Tensor:
    """An infinite value is no gap. As a stand-in, this must not mend what a learner's own would pass on."""
    filler = train_values[~train_values.isnan()].mean().item()
    return torch.column_stack([values.masked_fill(values.isnan(), filler), values.isnan()])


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


def _faulty_likelihood(slips: Slips, a: float, s: float, n: int, A: float) -> list[float]:
    constant = _surprise(Laplace, s, 0)
    others = {"constant-left-out": 0, "two-lost": math.log(s), "constant-sign": -constant}
    constant = chosen(slips, others, constant)
    residuals = {"residual-sign": -a / s, "squared-as-for-normal": (a / s) ** 2 / 2}
    one = constant + chosen(slips, residuals, a / s)
    constants = {
        "constant-not-n-times": constant,
        "constant-left-out/all": 0,
        "two-lost/all": n * math.log(s),
        "n-in-logarithm": constant + math.log(n),
    }
    every = chosen(slips, constants, n * constant)
    every += A / s * factor_of(slips, {"sum-n-times": n, "residual-sign": -1})
    every *= factor_of(slips, {"mean-for-sum": 1 / n, "log-likelihood": -1, "log-likelihood/all": -1})
    scales = {
        "root-as-for-normal": (A / n) ** 0.5,
        "upside-down": n / A,
        "not-solved": n / s - A / s**2,
        "lowest-value": _laplace_values(a, A / n, n, A)[1],
    }
    one = chosen(slips, {"density-itself": math.exp(-one), "log-likelihood": -one}, one)
    return [one, every, chosen(slips, scales, A / n)]


def _faulty_prior(slips: Slips, tau: float, B: float, sigma: float, n: int, L: float) -> list[float]:
    if "scales-swapped" in slips:
        tau, sigma = sigma, tau
    weight = n / sigma**2
    weight *= factor_of(
        slips,
        {
            "half-twice": 0.5,
            "no-n": 1 / n,
            "plain-loss": 1 / weight,
            "deviation-not-squared": sigma,
            "labels-sign": -1,
        },
    )
    in_prior = {"normal-prior": 1 / tau, "normal-prior/half": 0.5 / tau, "sign": -1, "half-in-prior": 0.5}
    pull = factor_of(slips, in_prior) / tau
    of_labels, of_prior = n * _surprise(Normal, sigma, 0), _surprise(Laplace, tau, 0)
    kept = {
        "constants-kept/prior": of_prior,
        "constants-kept/tau": math.log(tau),
        "constants-kept/labels": of_labels,
        "constants-kept/sigma": n * math.log(sigma),
        "constants-kept/both": of_labels + of_prior,
        "constants-kept/mixed": n * math.log(sigma) + of_prior,
        "constants-kept/scales": n * math.log(sigma) + math.log(tau),
    }
    posterior = weight * L + pull * B + chosen(slips, kept, 0)
    in_strength = {
        "no-n/strength": n,
        "normal-prior/strength": 1 / tau,
        "half-as-for-decay": 2,
        "not-rescaled": weight,
    }
    strength = pull / weight * factor_of(slips, in_strength)
    return [
        posterior * factor_of(slips, {"rescaled": 1 / weight, "log-posterior": -1}),
        chosen(slips, {"upside-down/all": 1 / strength, "upside-down/scales": 1 / strength / n**2}, strength),
    ]


def _faulty_threshold(slips: Slips, z: Tensor, t: float) -> Tensor:
    t *= factor_of(slips, {"other-threshold/half": 0.5, "other-threshold/double": 2, "pushed-outwards": -1})
    size = z.abs() - t
    size = chosen(slips, {"crosses-zero": size, "no-stop-at-zero": size.abs()}, size.relu())
    return size * chosen(slips, {"negative-ones-lost": 1, "z-for-its-sign": z}, z.sign())


def _faulty_error(slips: Slips, predicted: Tensor, prices: Tensor) -> float:
    guess = (predicted if "broadcast" in slips else predicted.flatten()).double()
    differences = {
        "no-logarithm": guess - prices,
        "log-taken-last": guess - prices,
        "log-of-difference": (guess - prices).abs().log(),
        "relative-errors": guess / prices - 1,
        "base-ten": (guess / prices).log10(),
    }
    misses = chosen(slips, differences, (guess / prices).log())
    total, count = misses.square().sum(), misses.numel()
    squares = {
        "absolute-errors": misses.abs().mean() ** 2,
        "summed": total,
        "spread-only/plain": misses.var(correction=0),
        "spread-only/sample": misses.var(),
        "divided-outside-root": total / count**2,
        "one-fewer": total / (count - 1),
        "averaged-first": misses.mean() ** 2,
    }
    error = chosen(slips, squares, total / count).item() ** (1 if "no-root" in slips else 0.5)
    return math.log(error) if "log-taken-last" in slips else error


FAULTS = {
    "logistic_loss": {
        "labels-swapped": [lambda o, y: logistic_loss(o, 1 - y)],
        "across-examples": [
            lambda o, y: o.logsumexp(0) - y * o,
            lambda o, y: functional.pad(o, (1, 0)).logsumexp(0) - y * o,
        ],
        "labels-ignored": [lambda o, y: logistic_loss(o, 0 * y), lambda o, y: logistic_loss(-o, 0 * y)],
        "probabilities-as-scores": [lambda o, y: logistic_loss(sigmoid(o), y)],
    },
    "cheapest_actions": {
        "costs-returned": [_expected_costs, lambda P, costs: _expected_costs(P, costs).amin(1)],
        "actions-left-out": [lambda P, costs: cheapest_actions(P, costs[:, : len(costs)])],
        "largest-term-only": [lambda P, costs: (P[:, :, None] * costs).amax(1).argmin(1)],
        "dearest-chosen": [lambda P, costs: cheapest_actions(P, -costs)],
    },
    "laplace_likelihood_steps": with_slips(
        _faulty_likelihood,
        "constant-left-out|two-lost|constant-sign",
        "residual-sign|squared-as-for-normal",
        "density-itself|log-likelihood|log-likelihood/all|mean-for-sum",
        "constant-not-n-times|constant-left-out/all|two-lost/all|n-in-logarithm",
        "sum-n-times",
        "root-as-for-normal|upside-down|not-solved|lowest-value",
        rtol=1e-6,
    ),
    "laplace_prior_steps": with_slips(
        _faulty_prior,
        "half-twice|plain-loss|labels-sign|deviation-not-squared|scales-swapped",
        "no-n|no-n/strength",
        "normal-prior|normal-prior/half|normal-prior/strength|sign|half-in-prior",
        "constants-kept/prior|constants-kept/tau|constants-kept/labels|constants-kept/sigma|constants-kept/both"
        "|constants-kept/mixed|constants-kept/scales|rescaled|log-posterior",
        "half-as-for-decay|not-rescaled|upside-down/all|upside-down/scales",
        rtol=1e-6,
    ),
    "soft_threshold": with_slips(
        _faulty_threshold,
        "other-threshold/half|other-threshold/double|pushed-outwards",
        "crosses-zero|no-stop-at-zero",
        "negative-ones-lost|z-for-its-sign",
    ),
    "lasso_step": with_slips(
        _faulty_lasso,
        "threshold-without-rate",
        "bias-penalised|bias-stays|bias-from-new-weights/stepped|bias-from-new-weights/shrunk",
        "penalty-in-gradient|threshold-first/all|threshold-first/weights|no-penalty|squared-penalty"
        "|large-ones-kept|penalty-twice|step-thresholded/step|step-thresholded/slope",
        "summed",
        "no-half",
        "uphill",
        rtol=1e-5,
    ),
    "encode_categories": {
        "columns-from-new-rows": [
            lambda words, _: encode_categories(words, words),
            lambda words, train_words: encode_categories(words, [*words, *train_words]),
        ]
    },
    "log_error": with_slips(
        _faulty_error,
        "broadcast",
        "no-logarithm|log-taken-last|log-of-difference|relative-errors|base-ten",
        "absolute-errors|summed|spread-only/plain|spread-only/sample|divided-outside-root|one-fewer"
        "|averaged-first",
        "no-root",
    ),
}
