"""Run once in the warm parent, so that no kernel pays for a first call.

Torch builds an operator's parser on first use, SymPy fills caches, and Python specialises its bytecode. A
kernel inherits this memory, so neither a solution nor anything private may pass through it. A reference does,
and the tripwires watch it in every kernel.
"""

import base64
import io
import zipfile
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sympy
import torch

from grader.checks import catalogue, loading
from grader.checks.derivation import NumericSteps
from grader.checks.judging import judge
from grader.checks.probing import observe
from grader.layout import CHECKS_FILE


def warm_up(packed: str, *names: str) -> None:
    """`packed` is a zip, in base 64, of the files that a grading kernel of the assignment gets."""
    torch.set_num_threads(1)  # A pool of threads would not survive the fork.
    _common_operators()
    with TemporaryDirectory() as scratch, chdir(scratch):
        zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall()
        for file in Path(scratch).rglob(CHECKS_FILE):
            loading.preload(file.parent)
        for name in names:
            with suppress(Exception):  # Some have no reference to try them with.
                chapter, exercise = catalogue.find(name, Path(scratch))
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
