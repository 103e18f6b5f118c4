"""Right answers to chapter 05, written unlike the solutions. This file is never handed out."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from grader.checks import Function, Slips, chosen, factor_of, with_slips
from grader.checks.derivation import NumericSteps

from .checks.folds import Fold
from .checks.prior import rise, surprise
from .checks.stopping import since_lowest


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


def cross_validate(fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold]) -> float:
    predicted = torch.empty_like(y)
    for learn, judge in folds:
        predicted[judge] = fit(X[learn], y[learn])(X[judge])
    return functional.mse_loss(predicted, y).item()


def _prior_values(w: float, tau: float, d: int, Q: float, sigma: float, n: int, L: float) -> Sequence[float]:
    # Any weights and residuals with these sums will do: here all are of one size.
    weights, residuals = [math.sqrt(Q / d)] * d, [math.sqrt(2 * L)] * n
    data, prior = rise(sigma, *residuals), rise(tau, *weights)
    return math.exp(-surprise(tau, w)), surprise(tau, *weights), data + prior, (prior / Q) / (data / L) * 2


gaussian_prior_steps = NumericSteps(_prior_values)


def penalised_loss(X: Tensor, y: Tensor, w: Tensor, b: Tensor, decay: float) -> Tensor:
    return 0.5 * (functional.mse_loss(functional.linear(X, w.T, b), y) + decay * (w.T @ w)[0, 0])


def ridge_solution(X: Tensor, y: Tensor, decay: float) -> tuple[Tensor, Tensor]:
    # Plain least squares, with one made-up example for each penalised parameter that wants it at zero.
    real = functional.pad(X.double(), (0, 1), value=1)
    made_up = (len(X) * decay) ** 0.5 * torch.eye(X.shape[1], X.shape[1] + 1, dtype=torch.float64)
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


def _faulty_parts(slips: Slips, predictions: Tensor, truth: Tensor) -> list[float]:
    bias, variance = bias_and_variance(predictions, truth)
    offsets, correction = (predictions - truth).mean(0), int("sample-variance" in slips)
    biases = {
        "whole-error/bias": bias + variance,
        "squared-too-late": offsets.mean() ** 2,
        "bias-not-squared/signed": offsets.mean(),
        "bias-not-squared/size": offsets.abs().mean(),
        "bias-not-squared/root": bias**0.5,
    }
    by_point = predictions.var(0, correction=correction)
    variances = {
        "whole-error/variance": bias + variance,
        "variance-over-points/all": predictions.var(correction=correction),
        "variance-over-points/rows": predictions.var(1, correction=correction).mean(),
        "variance-of-average": predictions.mean(0).var(correction=correction),
        "deviation-for-variance": by_point.sqrt().mean(),
    }
    both = [chosen(slips, biases, bias), chosen(slips, variances, by_point.mean())]
    both = [float(part) * (len(truth) if "summed-over-points" in slips else 1) for part in both]
    return both[::-1] if "swapped" in slips else both


def _faulty_validation(slips: Slips, fit: Function, X: Tensor, y: Tensor, folds: Sequence[Fold]) -> float:
    every, errors, start = torch.arange(len(X)), [], 0
    for kept, held in folds:
        rows = {
            "fitted-on-all": (every, held),
            "training-error/kept": (kept, kept),
            "training-error/held": (held, held),
            "measured-on-all": (kept, every),
            "measured-on-all/once": (kept, every),
            "training-error/once": (kept, kept),
            "pair-swapped": (held, kept),
            "last-model-only": (folds[-1][0], held),
            "first-model-only": (folds[0][0], held),
        }
        learn, judge = chosen(slips, rows, (kept, held))
        labels = y[start : start + len(held)] if "order-lost" in slips else y[judge]
        errors.append(
            (fit(X[learn], y[learn])(X[judge]) - labels).abs() ** (2 - ("absolute-errors" in slips))
        )
        start += len(held)
    means, total = torch.stack([each.mean() for each in errors]), torch.cat(errors).sum()
    if "root-taken/each" in slips:
        means = means.sqrt()
    training_sizes = torch.tensor([len(kept) for kept, _ in folds])
    averages = {
        "mean-of-means": means.mean(),
        "divided-by-folds": total / len(folds),
        "last-fold-only/mean": means[-1],
        "last-fold-only/total": errors[-1].sum() / sum(map(len, errors)),
        "means-added": means.sum(),
        "divided-twice": means.sum() / len(X),
        "best-fold-only": means.min(),
        "weighted-by-training": (means * training_sizes).sum() / training_sizes.sum(),
    }
    count = len(X) if any(slip.endswith("/once") for slip in slips) else sum(map(len, errors))
    error = chosen(slips, averages, total / count).item()
    return error ** (0.5 if "root-taken" in slips else 1) / (2 if "halved" in slips else 1)


def _faulty_prior(
    slips: Slips, w: float, tau: float, d: int, Q: float, sigma: float, n: int, L: float
) -> list[float]:
    one, _, _, decay = _prior_values(w, tau, d, Q, sigma, n, L)
    constant, exponent = surprise(tau, 0), rise(tau, w)
    densities = {
        "noise-for-prior": -surprise(sigma, w),
        "variance-for-deviation/both": -surprise(tau**0.5, w),
        "variance-for-deviation/exponent": -constant - exponent * tau,
        "variance-for-deviation/factor": math.log(one * tau**0.5),
        "half-lost": -constant - 2 * exponent,
        "not-normalised": -exponent,
        "exponent-sign": exponent - constant,
    }
    constants = {
        "constant-not-d-times/never": 0,
        "constant-not-d-times/once": constant,
        "constant-sign": -d * constant,
        "root-lost/all": 2 * d * constant,
        "root-lost/pi": d * (constant + surprise(1, 0)),
        "constant-incomplete/tau": d * math.log(tau),
        "constant-incomplete/pi": d * surprise(1, 0),
    }
    penalty = rise(tau, Q if "sum-squared-again" in slips else Q**0.5)
    misfit = n * rise(sigma, (2 * L) ** 0.5)
    prior = chosen(slips, constants, d * constant) + penalty * (-1 if "sign/squares" in slips else 1)
    prior = chosen(slips, {"sign/all": -prior, "no-logarithm": math.exp(-prior)}, prior)
    scale = factor_of(
        slips,
        {"half-twice": 0.5, "no-n": 1 / n, "plain-loss": L / misfit, "deviation-not-squared/sigma": sigma},
    )
    kept = {
        "constants-kept/prior": d * constant,
        "constants-kept/both": d * constant + n * surprise(sigma, 0),
        "sign/posterior": -2 * penalty,
    }
    posterior = scale * misfit + penalty + chosen(slips, kept, 0)
    in_decay = {
        "no-n/decay": n,
        "half-in-decay": 0.5,
        "deviation-not-squared/decay": tau / sigma,
        "not-rescaled": misfit / L,
    }
    decay *= factor_of(slips, in_decay) / scale
    return [
        math.exp(chosen(slips, densities, math.log(one))),
        prior,
        posterior * (L / misfit / scale if "rescaled" in slips else 1),
        chosen(slips, {"upside-down/all": 1 / decay, "upside-down/scales": 1 / (decay * n**2)}, decay),
    ]


def _faulty_penalised(slips: Slips, X: Tensor, y: Tensor, w: Tensor, b: Tensor, decay: float) -> Tensor:
    plain = penalised_loss(X, y, w, b * ("no-bias" not in slips), 0)
    plain *= factor_of(slips, {"half-missing/loss": 2, "half-missing/both": 2, "summed-loss": len(X)})
    if "bias-decays" in slips:
        w = torch.cat([w, b[:, None]])
    sizes = {"not-squared/length": w.norm(), "not-squared/sizes": w.norm(1), "square-of-sum": w.sum() ** 2}
    factors = {"half-missing/penalty": 2, "half-missing/both": 2}
    factors_of_means = {"penalty-averaged/weights": 1 / len(w), "penalty-averaged/examples": 1 / len(X)}
    return plain + decay / 2 * chosen(slips, sizes, w.norm() ** 2) * factor_of(
        slips, factors | factors_of_means
    )


def _faulty_ridge(slips: Slips, X: Tensor, y: Tensor, decay: float) -> list[Tensor]:
    n, d = X.shape
    A = functional.pad(X.double(), (0, 1), value=1.0 - ("no-ones" in slips))
    pulled = torch.ones(d + 1, dtype=A.dtype)
    if "bias-decays" not in slips:
        pulled[chosen(slips, {"wrong-entry-free/first": 0, "wrong-entry-free/last": d - 1}, d)] = 0
    pulls = {
        "only-bias-decays": (1 - pulled).diag(),
        "added-to-every-row": pulled,
        "added-to-every-entry/all": torch.ones(()),
        "added-to-every-entry/weights": pulled.outer(pulled),
        "added-to-every-entry/but-one": 1 - (1 - pulled).diag(),
    }
    decay *= factor_of(slips, {"no-n": 1 / n, "factor-of-two/half": 0.5, "factor-of-two/double": 2})
    matrix = A.T @ A + n * decay * chosen(slips, pulls, pulled.diag())
    both = ((matrix if "not-solved" in slips else matrix.pinverse()) @ A.T @ y.double()).to(X)
    both *= n if "one-side-divided" in slips else 1
    both = both.roll(chosen(slips, {"split-at-other-end/first": -1, "split-at-other-end/last": 1}, 0))
    return [both[:-1], y.mean(0) if "mean-as-bias" in slips else both[-1]]


FAULTS = {
    "bias_and_variance": with_slips(
        _faulty_parts,
        "swapped",
        "sample-variance",
        "summed-over-points",
        "whole-error/bias|squared-too-late|bias-not-squared/signed|bias-not-squared/size|bias-not-squared/root",
        "whole-error/variance|variance-over-points/all|variance-over-points/rows|variance-of-average"
        "|deviation-for-variance",
    ),
    "cross_validate": with_slips(
        _faulty_validation,
        "fitted-on-all|training-error/kept|training-error/held|measured-on-all|pair-swapped|first-model-only"
        "|last-model-only|order-lost|measured-on-all/once|training-error/once",
        "mean-of-means|divided-by-folds|last-fold-only/mean|last-fold-only/total|best-fold-only"
        "|weighted-by-training|means-added|divided-twice",
        "halved|root-taken|root-taken/each|absolute-errors",
    ),
    "gaussian_prior_steps": with_slips(
        _faulty_prior,
        "noise-for-prior|variance-for-deviation/both|variance-for-deviation/exponent"
        "|variance-for-deviation/factor|not-normalised|half-lost|exponent-sign",
        "constant-not-d-times/never|constant-not-d-times/once|constant-sign|root-lost/all|root-lost/pi"
        "|constant-incomplete/tau|constant-incomplete/pi",
        "sign/squares|sign/all|no-logarithm|sum-squared-again",
        "half-twice|deviation-not-squared/sigma|plain-loss",
        "no-n|no-n/decay",
        "constants-kept/prior|constants-kept/both|sign/posterior|rescaled",
        "half-in-decay|not-rescaled|deviation-not-squared/decay|upside-down/all|upside-down/scales",
        rtol=1e-6,
    ),
    "penalised_loss": with_slips(
        _faulty_penalised,
        "bias-decays|no-bias",
        "half-missing/loss|half-missing/penalty|half-missing/both",
        "summed-loss",
        "penalty-averaged/weights|penalty-averaged/examples",
        "not-squared/length|not-squared/sizes|square-of-sum",
    ),
    "ridge_solution": with_slips(
        _faulty_ridge,
        "bias-decays|wrong-entry-free/first|wrong-entry-free/last|no-ones|mean-as-bias",
        "no-n|factor-of-two/half|factor-of-two/double",
        "added-to-every-row|added-to-every-entry/all|added-to-every-entry/weights|added-to-every-entry/but-one"
        "|only-bias-decays|not-solved|one-side-divided|split-at-other-end/first|split-at-other-end/last",
        rtol=1e-3,
    ),
}
