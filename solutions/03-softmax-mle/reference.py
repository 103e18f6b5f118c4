"""Right answers to chapter 03, written unlike the solutions. This file is never handed out."""

from collections.abc import Sequence

import torch
from torch import Tensor

from grader.checks import Trial
from grader.checks.derivation import NumericSteps

from .checks import ready_made

one_hot = ready_made.one_hot_rows
softmax = ready_made.probabilities
stable_logsumexp = ready_made.log_totals
loss_from_scores = ready_made.losses
score_gradient = ready_made.by_autograd


def tempered_softmax(X: Tensor, temperature: float) -> Tensor:
    return torch.distributions.Categorical(logits=X.div(temperature)).probs


def label_likelihood(y_hat: Tensor, Y: Tensor) -> Tensor:
    return torch.xlogy(Y, y_hat).sum(-1).exp()


def data_log_likelihood(y_hat: Tensor, Y: Tensor) -> Tensor:
    return torch.distributions.OneHotCategorical(y_hat).log_prob(Y).sum()


def entropy(P: Tensor) -> Tensor:
    return torch.special.entr(P).sum(-1)


def cross_entropy(y_hat: Tensor, y: Tensor) -> Tensor:
    return torch.nn.functional.nll_loss(y_hat.log(), y, reduction="none")


def _log_chance(prediction: Tensor, sightings: Sequence[int] | Tensor) -> Tensor:
    """The log-probability of seeing these classes, one after the other."""
    animal = torch.distributions.Categorical(prediction, validate_args=False)
    return animal.log_prob(torch.as_tensor(sightings)).sum()


def _sighting_values(p: Tensor, n: Tensor, y: Tensor) -> list[Tensor]:
    sequences = ([0, 2, 0], torch.repeat_interleave(n.long()), y.argmax(), [1])
    return [_log_chance(p, sequence).exp() for sequence in sequences]


def _two_example_values(p: Tensor, y: Tensor, r: Tensor, z: Tensor) -> list[Tensor]:
    first, second = _log_chance(p, y.argmax()), _log_chance(r, z.argmax())
    return [(first + second).exp(), first + second, -first, -_log_chance(p, [2])]


def _slopes(o: Tensor, y: Tensor) -> list[Tensor]:
    o = o.detach().requires_grad_()
    parts = (o.exp().sum(), o.logsumexp(0), o @ y, torch.nn.functional.cross_entropy(o, y))
    gradients = [torch.autograd.grad(part, o)[0] for part in parts]
    return [*(gradient[0] for gradient in gradients), gradients[-1]]


one_hot_likelihood_steps = NumericSteps(_sighting_values)
cross_entropy_steps = NumericSteps(_two_example_values)
softmax_gradient_steps = NumericSteps(_slopes)


def softmax_descent_step(X: Tensor, y: Tensor, W: Tensor, b: Tensor, lr: float) -> tuple[Tensor, ...]:
    start = [W.detach().requires_grad_(), b.detach().requires_grad_()]
    slopes = torch.autograd.grad(loss_from_scores(torch.addmm(start[1], X, start[0]), y).mean(), start)
    return tuple(torch.sub(old, slope, alpha=lr) for old, slope in zip((W, b), slopes, strict=True))


def _as_if(trial: Trial, **changed: Tensor) -> tuple[Tensor, ...]:
    return softmax_descent_step(*{**trial.case.given, **changed}.values())


def _bias_after_two_softmaxes(trial: Trial) -> Tensor:
    X, y, W, b, lr = trial.case.args
    return b.sub(score_gradient(torch.addmm(b, X, W).softmax(1), y).mean(0), alpha=lr)


def _one_by_one(trial: Trial, lr: float) -> list[Tensor]:
    X, y, *parameters, _ = trial.case.args
    for row, label in zip(X.split(1), y.split(1), strict=True):
        parameters = [*softmax_descent_step(row, label, parameters[0], parameters[1], lr)]
    return parameters


FAULTS = {
    "cross_entropy": {"counts-from-one": [lambda y_hat, y: cross_entropy(y_hat.roll(1, 1), y)]},
    "softmax_descent_step": {
        "scores-without-bias": lambda t: _as_if(t, b=0 * t["b"])[0],
        "softmax-twice": _bias_after_two_softmaxes,
        "step-per-example": lambda t: [_one_by_one(t, t["lr"] / count) for count in (1, len(t["y"]))],
        "one-after-the-other": lambda t: _as_if(t, W=t.expected[0])[1],
    },
}
