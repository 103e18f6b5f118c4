"""Known-good parts, built from torch's ready-made functions. They also stand in for earlier answers."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import mse_loss, pad
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from torch.utils.data import BatchSampler

NOISE = 0.01
INITIAL_SPREAD = 0.01

Pair = tuple[Tensor, Tensor]


def predict(X: Tensor, w: Tensor, b: Tensor | float) -> Tensor:
    return torch.tensordot(X, w, dims=1).add(b)


def sample(w: Tensor, b: float, num_examples: int) -> Pair:
    features = torch.empty(num_examples, w.numel()).normal_()
    return features, torch.normal(predict(features, w.reshape(-1, 1), b), NOISE)


def losses(y_hat: Tensor, y: Tensor) -> Tensor:
    return mse_loss(y_hat, y.reshape_as(y_hat).to(y_hat), reduction="none") / 2


def mean_loss(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return losses(predict(X, w, b), y).mean()


def optimum(X: Tensor, y: Tensor) -> Pair:
    if not (X.isfinite().all() and y.isfinite().all()):  # LAPACK would complain on the process's own stdout.
        raise ValueError("least_squares was given numbers that are not finite")
    fit = torch.linalg.lstsq(pad(X, (1, 0), value=1.0).double(), y.double()).solution.to(X)
    return fit[1:], fit[0]


def gradient(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Pair:
    with torch.enable_grad():
        leaves = [w.detach().requires_grad_(), b.detach().requires_grad_()]
        for_w, for_b = torch.autograd.grad(mean_loss(X, y, *leaves), leaves)
    return for_w, for_b


def initial(num_features: int) -> Pair:
    weights = torch.nn.init.normal_(torch.nn.Parameter(torch.empty(num_features, 1)), std=INITIAL_SPREAD)
    return weights, torch.nn.Parameter(torch.tensor([0.0]))


class _OnePass:
    """Serves code written for a list of batches as well as for a generator, and runs dry like the latter."""

    def __init__(self, pairs: list[Pair]) -> None:
        self._pairs, self._rest = pairs, iter(pairs)

    def __iter__(self) -> Iterator[Pair]:
        return self._rest

    def __next__(self) -> Pair:
        return next(self._rest)

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, place: int) -> Pair:
        return self._pairs[place]


def batches(batch_size: int, features: Tensor, labels: Tensor) -> _OnePass:
    groups = BatchSampler(torch.rand(len(labels)).argsort().tolist(), batch_size, drop_last=False)
    return _OnePass([(features[group], labels[group]) for group in groups])


def step(params: Iterable[Tensor], lr: float, batch_size: int) -> None:
    tensors = list(params)
    if any(tensor.grad is None for tensor in tensors):
        raise RuntimeError("sgd was given a parameter that has no gradient")
    slopes = [tensor.grad for tensor in tensors if tensor.grad is not None]
    with torch.no_grad():
        moved = parameters_to_vector(tensors).add(parameters_to_vector(slopes), alpha=-lr / batch_size)
    vector_to_parameters(moved, tensors)
    for slope in slopes:
        slope.fill_(0)


def train(
    features: Tensor, labels: Tensor, w: Tensor, b: Tensor, lr: float, batch_size: int, num_epochs: int
) -> list[float]:
    def epoch() -> float:
        for pair in batches(batch_size, features, labels):
            for tensor, slope in zip(
                (w, b), torch.autograd.grad(mean_loss(*pair, w, b), (w, b)), strict=True
            ):
                tensor.detach().add_(slope, alpha=-lr)
        return mean_loss(features, labels, w, b).item()

    return [epoch() for _ in range(num_epochs)]


def origin(X: Tensor) -> Pair:
    return X.new_zeros(X.size(1), 1), X.new_zeros(1)


def descend(X: Tensor, y: Tensor, start: Pair, rates: Sequence[float]) -> Pair:
    """Where one step on all the data at each of these rates leads."""
    w, b = start
    for rate in rates:
        for_w, for_b = gradient(X, y, w, b)
        w, b = w.add(for_w, alpha=-rate), b.add(for_b, alpha=-rate)
    return w, b
