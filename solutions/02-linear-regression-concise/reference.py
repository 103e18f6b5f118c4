"""Right answers to chapter 02, written unlike the solutions. This file is never handed out."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from torch.nn.functional import mse_loss
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from torch.utils.data import DataLoader, RandomSampler, StackDataset

from grader.checks import Function
from grader.checks.training import Batch, in_batches, net_holding

_NEVER = 10**9


def _descend(
    model: Function,
    parameters: Iterable[torch.Tensor],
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


def _as_vector(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors])


def _stands_still(*_: Any) -> None:
    """The faulty loop that never updates anything."""


def load_array(data_arrays: Any, batch_size: int, is_train: bool = True) -> DataLoader[Any]:
    rows: StackDataset[Any] = StackDataset(*data_arrays)
    return DataLoader(rows, batch_size, sampler=RandomSampler(rows) if is_train else None)


def linear_net(num_inputs: int, num_outputs: int) -> nn.Sequential:
    bound = num_inputs**-0.5
    weight, bias = torch.empty(num_outputs, num_inputs), torch.empty(num_outputs)
    return net_holding(weight.uniform_(-bound, bound), bias.uniform_(-bound, bound))


def init_net(net: nn.Sequential, sd: float) -> nn.Sequential:
    state = net.state_dict()
    net.load_state_dict({key: torch.randn_like(old) * sd * (old.ndim - 1) for key, old in state.items()})
    return net


def read_parameters(net: nn.Sequential) -> tuple[torch.Tensor, torch.Tensor]:
    weight, bias = (torch.tensor(each.tolist()) for each in net.parameters())
    return torch.einsum("oi->io", weight), bias


def mean_and_sum_loss(y_hat: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    errors = y_hat.flatten() - y.flatten()
    total = errors.dot(errors)
    return total / len(errors), total


def read_gradients(
    net: nn.Module, loss: Function, X: torch.Tensor, y: torch.Tensor
) -> tuple[torch.Tensor, ...]:
    slopes = torch.autograd.grad(loss(net(X), y), list(net.parameters()))
    # Left in the net as well, as backward() would: a later answer may count on that.
    for parameter, slope in zip(net.parameters(), slopes, strict=True):
        parameter.grad = slope
    return slopes


def optimizer_step(
    net: nn.Module,
    loss: Function,
    optimizer: Any,
    X: torch.Tensor,
    y: torch.Tensor,
    *,
    keep_old: bool = False,
) -> float:
    def fill_gradients() -> float:
        earlier = [parameter.grad for parameter in net.parameters()]
        for slope, old in zip(read_gradients(net, loss, X, y), earlier, strict=True):
            if keep_old and old is not None:
                slope.add_(old)
        return loss(net(X), y).item()

    if not keep_old:
        optimizer.zero_grad()  # It may hold other parameters than those of the net.
    return optimizer.step(fill_gradients)


def _step_by_hand(net: nn.Module, loss: Function, optimizer: Any, X: torch.Tensor, y: torch.Tensor) -> None:
    _descend(net, net.parameters(), [(X, y)], optimizer.defaults["lr"], loss)


def _with_mse(function: Function) -> Function:
    return lambda net, _loss, *rest: function(net, nn.MSELoss(), *rest)


_SUM = partial(mse_loss, reduction="sum")


def train_concise(
    net: nn.Module, loader: Iterable[Batch], features: Any, labels: Any, lr: float, num_epochs: int
) -> list[float]:
    def one() -> float:
        _descend(net, net.parameters(), loader, lr, mse_loss)
        return mse_loss(net(features), labels).item()

    return [one() for _ in range(num_epochs)]


def _faulty(
    objective: Function = mse_loss, clear_every: int = 1, visit: Function = lambda b, n: b * n
) -> Function:
    """A loop that steps through `visit(batches, num_epochs)`."""
    return lambda net, loader, _X, _y, lr, num_epochs: _descend(
        net, net.parameters(), visit(list(loader), num_epochs), lr, objective, clear_every
    )


def _joined(batches: Sequence[Batch]) -> tuple[torch.Tensor, ...]:
    return tuple(map(torch.cat, zip(*batches, strict=True)))


def _reporting(summary: Function) -> Function:
    """A right loop that records `summary` of each batch's size, and of its loss before and after its step."""

    def train(net: nn.Module, loader: Iterable[Batch], _X: Any, _y: Any, lr: float, epochs: int) -> Any:
        def step(X: torch.Tensor, y: torch.Tensor) -> tuple[int, float, float]:
            before = mse_loss(net(X), y).item()
            _descend(net, net.parameters(), [(X, y)], lr, mse_loss)
            return len(y), before, mse_loss(net(X), y).item()

        return [summary(*torch.tensor([step(X, y) for X, y in loader]).T).item() for _ in range(epochs)]

    return train


def matching_lr(scratch_lr: float, batch_size: int, reduction: str) -> float:
    """Measured with autograd. For small errors the mean Huber loss is the scratch objective."""
    y_hat = torch.full((batch_size,), 0.5, dtype=torch.float64, requires_grad=True)
    y = torch.zeros_like(y_hat)
    (scratch,) = torch.autograd.grad(functional.huber_loss(y_hat, y), y_hat)
    (concise,) = torch.autograd.grad(functional.mse_loss(y_hat, y, reduction=reduction), y_hat)
    return scratch_lr * float(scratch[0] / concise[0])


def repaired_regression(
    net: nn.Module, batches: list[Batch], lr: float, num_epochs: int, *, bugs: Iterable[str] = ()
) -> None:
    def objective(y_hat: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        pair = torch.broadcast_tensors(y_hat, y) if "broadcast" in bugs else (y_hat.flatten(), y)
        return (_SUM if "sum" in bugs else mse_loss)(*pair)

    clear_every = _NEVER if "never" in bugs else len(batches) if "pile" in bugs else 1
    _descend(net, net.parameters(), batches * num_epochs, lr, objective, clear_every)


def huber_loss(y_hat: torch.Tensor, y: torch.Tensor, delta: float) -> torch.Tensor:
    return functional.huber_loss(y_hat, y.view_as(y_hat), reduction="none", delta=delta)


def outlier_damage(
    features: Any,
    clean: Any,
    spoiled: Any,
    loss: Function,
    lr: float,
    num_steps: int,
    *,
    restart: bool = True,
    rows: int = 0,
    length: Function = torch.norm,
) -> float:
    nets = [net_holding(torch.zeros_like(features[:1]), torch.zeros(1)) for _ in range(2)]
    ends = []
    for net, labels in zip(nets if restart else nets[:1] * 2, (clean, spoiled), strict=True):
        batches = in_batches(features, labels, rows or len(labels))
        _descend(net, net.parameters(), batches * num_steps, lr, loss)
        ends.append(parameters_to_vector(net.parameters()))
    return length(ends[0].sub(ends[1])).item()


def _lengths_subtracted(X: Any, clean: Any, spoiled: Any, *rest: Any) -> float:
    one, other = (outlier_damage(X, 0 * labels, labels, *rest) for labels in (clean, spoiled))
    return abs(one - other)


def _with_one_of_each(*choices: list[str]) -> list[Function]:
    """The loops with one bug from each list; "" stands for none."""
    return [partial(repaired_regression, bugs=bugs) for bugs in product(*choices)]


_BATCHES = 3  # In every case of train_concise, so that "cleared once an epoch" is one known loop.

FAULTS = {
    "read_gradients": {"ignores-loss": [_with_mse(read_gradients)]},
    "optimizer_step": {
        "nothing-moves": [_stands_still],
        "gradients-pile-up": [partial(optimizer_step, keep_old=True)],
        "ignores-loss": [_with_mse(optimizer_step)],
        "ignores-optimizer": [_step_by_hand],
    },
    "train_concise": {
        "nothing-moves": [_stands_still],
        "gradients-pile-up": [_faulty(clear_every=_NEVER), _faulty(clear_every=_BATCHES)],
        "summed-loss": [_faulty(_SUM)],
        "one-epoch": [_faulty(visit=lambda batches, _: batches)],
        "halved-steps": [_faulty(lambda y_hat, y: mse_loss(y_hat, y) / 2)],
        "one-step-per-epoch": [_faulty(visit=lambda batches, epochs: batches[-1:] * epochs)],
        "last-batch-loss": [
            _reporting(lambda _, before, after: before[-1]),
            _reporting(lambda _, before, after: after[-1]),
        ],
        "running-loss": [
            _reporting(lambda _, before, after: before.mean()),
            _reporting(lambda _, before, after: before.sum()),
            _reporting(lambda sizes, before, after: sizes @ before / sizes.sum()),
        ],
        "measuring-trains": [_faulty(visit=lambda batches, epochs: [*batches, _joined(batches)] * epochs)],
        "first-batch-only": [_faulty(visit=lambda batches, epochs: batches[:1] * epochs)],
    },
    "repaired_regression": {
        "gradients-pile-up": _with_one_of_each(["pile", "never"], ["sum", ""], ["broadcast", ""]),
        "summed-loss": _with_one_of_each(["sum"], ["broadcast", ""]),
        "short-batch": [
            lambda net, batches, lr, epochs: repaired_regression(
                net, batches, lr / len(batches[0][1]), epochs, bugs=["sum"]
            )
        ],
        "batches-joined": [lambda net, batches, *rest: repaired_regression(net, [_joined(batches)], *rest)],
        "broadcast": _with_one_of_each(["broadcast"]),
        "nothing-moves": [_stands_still],
    },
    "outlier_damage": {
        "second-fit-continues": [partial(outlier_damage, restart=False)],
        "one-fit-stays": [  # Labels of zero leave a net at zero.
            lambda X, clean, spoiled, *rest: outlier_damage(X, 0 * clean, spoiled, *rest),
            lambda X, clean, spoiled, *rest: outlier_damage(X, clean, 0 * spoiled, *rest),
        ],
        "bias-left-out": [partial(outlier_damage, length=lambda gap: gap[:-1].norm())],
        "lengths-added": [partial(outlier_damage, length=lambda gap: gap[:-1].norm() + gap[-1].abs())],
        "predictions-compared": [
            lambda X, *rest: outlier_damage(X, *rest, length=lambda gap: (X.mv(gap[:-1]) + gap[-1]).norm())
        ],
        "largest-difference": [partial(outlier_damage, length=lambda gap: gap.abs().max())],
        "step-per-example": [partial(outlier_damage, rows=1)],
        "lengths-subtracted": [_lengths_subtracted],
        "absolute-differences": [partial(outlier_damage, length=lambda gap: gap.norm(1))],
        "ignores-loss": [
            lambda X, clean, spoiled, _, *rest: outlier_damage(X, clean, spoiled, mse_loss, *rest)
        ],
    },
}
