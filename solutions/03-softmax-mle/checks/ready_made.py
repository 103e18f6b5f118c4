"""Torch's ready-made functions, in the form of this chapter's exercises.

They stand in for earlier answers in a class's zip. As answers they earn nothing: the checks notice them.
"""

import torch


def one_hot_rows(y: torch.Tensor, num_classes: int) -> torch.Tensor:
    return torch.nn.functional.one_hot(y, num_classes).float()


def probabilities(X: torch.Tensor) -> torch.Tensor:
    return torch.special.softmax(X, -1)


def log_totals(X: torch.Tensor) -> torch.Tensor:
    return torch.special.logsumexp(X, -1)


def losses(O: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(O, y, reduction="none")


def by_autograd(O: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    # As a stand-in this may be called from a learner's no_grad block.
    with torch.enable_grad():
        scores = O.detach().requires_grad_()
        return torch.autograd.grad(losses(scores, y).sum(), scores)[0]
