"""The scores, predictions and labels that this chapter's cases are made of."""

import numpy as np
import torch

from grader.checks import Draw

_TENTHS = ((0.1, 0.2, 0.7), (0.1, 0.3, 0.6), (0.2, 0.3, 0.5))


def small_scores(draw: Draw) -> torch.Tensor:
    """Two rows of three whole scores, close enough that no probability rounds to zero."""
    return torch.tensor(draw.rng.permutation(6) + 1, dtype=torch.float32).reshape(2, 3)


def small_predictions(draw: Draw) -> torch.Tensor:
    """Two different rows of three probabilities, in tenths."""
    rows = draw.rng.permuted(draw.rng.permutation(_TENTHS)[:2], axis=1)
    return torch.tensor(rows, dtype=torch.float32)


def small_labels(draw: Draw) -> torch.Tensor:
    """Two different labels. One is 2, so that a label used as a row number is always out of range."""
    return torch.tensor(draw.rng.permutation([2, draw.integer(0, 1)]))


def predictions(draw: Draw, examples: int, classes: int) -> torch.Tensor:
    """No probability is below 0.1 / classes, so a tiny epsilon or a clamp changes no logarithm."""
    rows = 0.9 * draw.rng.dirichlet(np.ones(classes), examples) + 0.1 / classes
    return torch.tensor(rows, dtype=torch.float32)


def scores_near(draw: Draw, *levels: float) -> torch.Tensor:
    """A row for each level: three different scores, 1 to 3 nearer to zero than the level."""
    gaps = draw.rng.permuted(np.tile([1, 2, 3], (len(levels), 1)), axis=1)
    column = np.array(levels)[:, None]
    return torch.tensor(column - np.sign(column) * gaps, dtype=torch.float32)


def scores_far_apart(draw: Draw) -> torch.Tensor:
    """Two rows that each span -1,000 to 1,000, with a close race at the top."""
    rows = [[1000, 1000 - draw.integer(1, 3), -1000, -draw.integer(1, 900)] for _ in range(2)]
    return torch.tensor(draw.rng.permuted(rows, axis=1), dtype=torch.float32)
