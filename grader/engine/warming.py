"""Run once in the warm parent, so that no kernel pays for a first call.

Torch builds an operator's parser on first use, SymPy fills caches, and Python specialises its bytecode. Only
what every learner installs runs here: a kernel inherits this memory, so no solution may pass through it.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import sympy
import torch

from grader.checks import catalogue
from grader.checks.derivation import NumericSteps
from grader.checks.judging import judge
from grader.checks.probing import observe


def warm_up(*names: str) -> None:
    torch.set_num_threads(1)  # A pool of threads would not survive the fork.
    _common_operators()
    for name in names:
        with suppress(Exception):  # The teacher's own exercises are not known here.
            chapter, exercise = catalogue.find(name, Path("/"))
            answer = _some_algebra if isinstance(exercise.reference, NumericSteps) else exercise.reference
            judge(exercise, 0, observe(chapter, exercise, {name: answer}, 0))


def _common_operators() -> None:
    x, w = torch.randn(4, 3), torch.normal(0, 1, size=(3, 1), requires_grad=True)
    y = torch.matmul(x, w) @ torch.ones(1, 1) + torch.zeros(1) - x.mean(0, keepdim=True).std()
    (-(y.reshape(y.shape).T ** 2) / 2 * torch.cat([y, y]).exp().log().abs().sqrt().max()).sum().backward()
    with torch.no_grad():
        w -= 0.1 * x[torch.randperm(4)[:3]].mm(w).clone()
        w.zero_().sum().item()


def _some_algebra(*symbols: Any) -> list[Any]:
    first, last = sympy.Matrix([symbols[0]]), sympy.Matrix([symbols[-1]])
    a, b = first[0], last[0]
    bell = sympy.exp(-((a - b) ** 2) / (2 * b**2)) / sympy.sqrt(2 * sympy.pi * b**2)
    square = first.T * first
    return [
        sympy.simplify(bell),
        sympy.diff(a * sympy.log(b**2) / 2 - sympy.log(bell), b),
        square.inv() * first.T,
        square / 2,
    ]
