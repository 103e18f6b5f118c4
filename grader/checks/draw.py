"""Fresh inputs from a seed, without touching any global generator."""

import math
from functools import cached_property

import numpy as np
import torch

_SIGNS = np.array([1, 1, -1])


class Draw:
    """Draws float32 tensors and plain numbers. `rng` is there for anything else."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def normal(self, *shape: int, sd: float = 1.0) -> torch.Tensor:
        return _as_float32(self.rng.normal(0.0, sd, shape))

    def uniform(self, low: float, high: float, *shape: int) -> torch.Tensor:
        return _as_float32(self.rng.uniform(low, high, shape))

    def labels(self, classes: int, *shape: int) -> torch.Tensor:
        return torch.tensor(self.rng.integers(0, classes, shape), dtype=torch.int64)

    def small(self, *shape: int) -> torch.Tensor:
        """Distinct small whole numbers other than 0 and ±1, for a counterexample one can work by hand."""
        count = math.prod(shape)
        sizes = self.rng.permutation(np.arange(2, 2 + max(count, 6)))[:count]
        return _as_float32((sizes * _SIGNS[self.rng.integers(0, 3, count)]).reshape(shape))

    def integer(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self.rng.integers(low, high + 1))

    def number(self, low: float, high: float, digits: int = 2) -> float:
        return round(float(self.rng.uniform(low, high)), digits)


def _as_float32(numbers: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(numbers.astype(np.float32))  # Several times quicker than torch.tensor.
