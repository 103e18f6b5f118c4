"""Torch's ready-made functions, in the form of this chapter's exercises.

They stand in for earlier answers in a class's zip. As answers they earn nothing: the checks notice them.
"""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

Pair = tuple[Tensor, Tensor]


def predict(X: Tensor, w: Tensor, b: Tensor | float) -> Tensor:
    return functional.linear(X, w.t()).add(b)


def losses(y_hat: Tensor, y: Tensor) -> Tensor:
    return functional.mse_loss(y_hat, y.reshape_as(y_hat).to(y_hat), reduction="none") / 2


def mean_loss(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return losses(predict(X, w, b), y).mean()


def optimum(X: Tensor, y: Tensor) -> Pair:
    if not (X.isfinite().all() and y.isfinite().all()):  # LAPACK would complain on the process's own stdout.
        raise ValueError("least_squares was given numbers that are not finite")
    fit = torch.linalg.lstsq(functional.pad(X, (1, 0), value=1.0).double(), y.double()).solution.to(X)
    return fit[1:], fit[0]


def gradient(X: Tensor, y: Tensor, w: Tensor, b: Tensor) -> Pair:
    with torch.enable_grad():
        leaves = [w.detach().requires_grad_(), b.detach().requires_grad_()]
        for_w, for_b = torch.autograd.grad(mean_loss(X, y, *leaves), leaves)
    return for_w, for_b


class OnePass:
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


def batches(batch_size: int, features: Tensor, labels: Tensor) -> OnePass:
    return OnePass([(X, y) for X, y in DataLoader(TensorDataset(features, labels), batch_size, shuffle=True)])


def step(params: Iterable[Tensor], lr: float, batch_size: int) -> None:
    tensors = list(params)
    if any(tensor.grad is None for tensor in tensors):
        raise RuntimeError("sgd was given a parameter that has no gradient")
    optimizer = torch.optim.SGD(tensors, lr / batch_size)
    optimizer.step()
    optimizer.zero_grad(set_to_none=False)
