"""Run once in the warm parent, so that no kernel pays for a first call.

Torch builds an operator's parser on first use, SymPy fills caches, and Python specialises its bytecode. A
kernel inherits this memory, so neither a solution nor anything private may pass through it. A reference does,
and the tripwires watch it in every kernel.
"""

import base64
import io
import random
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, suppress
from dataclasses import replace
from itertools import chain, islice, permutations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import sympy
import torch
from sympy.core.assumptions import assumptions

from grader.checks import catalogue, guards
from grader.checks.derivation import NumericSteps
from grader.checks.draw import Draw
from grader.checks.exercise import Chapter, Exercise, the_solution
from grader.checks.judging import judge
from grader.checks.probing import observe
from grader.files import digest_of

_MOST_SYMBOLS = 6
_MOST_TERMS = 400


def warm_up(packed: str, *checks: str) -> None:
    """`packed` is a zip, in base 64, of the files that a grading kernel gets. A check is `name=seed`."""
    torch.set_num_threads(1)  # A pool of threads would not survive the fork.
    _common_operators()
    seeds = {name: int(seed) for name, _, seed in (check.rpartition("=") for check in checks)}
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    files = {name: archive.read(name) for name in archive.namelist()}
    with TemporaryDirectory() as scratch, chdir(scratch):
        archive.extractall()
        chapters = catalogue.chapters(Path(scratch))
        for name in seeds:
            with suppress(Exception):  # Some have no reference to try them with.
                chapter, exercise = catalogue.lookup(name, chapters)
                is_derivation = isinstance(exercise.reference, NumericSteps)
                # A derivation may be given numbers too, and SymPy's caches know a term with its numbers.
                answer, seed = (_some_algebra, seeds[name]) if is_derivation else (exercise.reference, 0)
                for tried in (answer, _failing):
                    judge(exercise, seed, observe(chapter, exercise, {name: tried}, seed))
        # The scratch folder does not last.
        if not any(b"__file__" in source for name, source in files.items() if name.endswith(".py")):
            catalogue.preloaded[digest_of(files)] = tuple(
                _for_kernels(one, scratch, seeds) for one in chapters
            )


def _for_kernels(chapter: Chapter, scratch: str, seeds: dict[str, int]) -> Chapter:
    exercises = [
        _drawn_ahead(one, seeds[one.name]) if one.name in seeds else one for one in chapter.exercises
    ]
    return replace(
        chapter, exercises=exercises, folder=chapter.folder and chapter.folder.relative_to(scratch)
    )


def _drawn_ahead(exercise: Exercise, seed: int) -> Exercise:
    """With the class's inputs ready for the check and the search, unless an answer could tell."""

    def next_numbers() -> tuple[float, ...]:
        return random.random(), np.random.random(), torch.rand(1).item()

    with guards.borrowed_randomness(seed, {}):
        undisturbed = next_numbers()
    with suppress(Exception), guards.borrowed_randomness(seed, {}), guards.torch_defaults():
        ready = [exercise.cases(Draw(seed)), exercise.cases(Draw(seed))]
        if next_numbers() == undisturbed and exercise.reference is not the_solution:
            return replace(
                exercise,
                cases=lambda draw: ready.pop() if ready and draw.seed == seed else exercise.cases(draw),
            )
    return exercise


def _failing(*_: Any) -> None:
    """An error is put to the pattern of every known one, and each is compiled on first use."""
    raise ValueError


def _common_operators() -> None:
    x, w = torch.randn(4, 3), torch.normal(0, 1, size=(3, 1), requires_grad=True)
    y = torch.matmul(x, w) @ torch.ones(1, 1) + torch.zeros(1) - x.mean(0, keepdim=True).std()
    (-(y.reshape(y.shape).T ** 2) / 2 * torch.cat([y, y]).exp().log().abs().sqrt().max()).sum().backward()
    with torch.no_grad():
        w -= 0.1 * x[torch.randperm(4)[:3]].mm(w).clone()
        w.zero_().sum().item()


def _small_terms(arguments: Sequence[Any]) -> Iterator[sympy.Expr]:
    """What one or two operations make of a derivation's arguments, whether or not it is of any use."""
    symbols = sorted(sympy.Tuple(*arguments).free_symbols, key=str)[:_MOST_SYMBOLS]
    positive = [symbol for symbol in symbols if symbol.is_positive]
    matrices = [argument for argument in arguments if isinstance(argument, sympy.Matrix)]
    products = [a * b for a, b in permutations(matrices, 2) if a.cols == b.rows]
    sums = [a + sign * b for a in products for b in matrices if a.shape == b.shape for sign in (1, -1)]
    for base in (*symbols, *(a - b for a, b in permutations(symbols, 2)), *chain(*products, *sums)):
        yield from (base, -base, base**2, 1 / base, base**-2)
        yield from ((base**2).diff(symbol) for symbol in base.free_symbols)
    for base in (sympy.Integer(2), sympy.pi, *positive):
        yield from (sympy.log(base), sympy.sqrt(base), 1 / sympy.sqrt(base))
    yield from (a * b**power for a, b in product(positive, positive) for power in (1, -1, 2, -2))
    yield from (factor * symbol for symbol in symbols for factor in range(-8, 9))
    yield from (sympy.Rational(half, 2) for half in range(-24, 25))


def _some_algebra(*symbols: Any) -> list[Any]:
    first, last = sympy.Matrix([symbols[0]]), sympy.Matrix([symbols[-1]])
    a, b, c = first[0], last[0], sympy.Symbol("c", real=True)
    misses = (c + b - 1) ** 2 + (2 * c + b - 4) ** 2 + (3 * c + b - 9) ** 2
    sympy.solve([misses.diff(b), misses.diff(c)], [b, c])
    sympy.solve((c * sympy.log(b**2) / 3 + 7 / b**2).diff(b), b)
    bell = sympy.exp(-((a - b) ** 2) / (2 * b**2)) / sympy.sqrt(2 * sympy.pi * b**2)
    square = first.T * first
    # SymPy spends much of its time on whether a term is 0, real or whole, and caches what it finds.
    for term in islice(_small_terms(symbols), _MOST_TERMS):
        assumptions(term)
    return [
        sympy.simplify(bell),
        sympy.diff(a * sympy.log(b**2) / 2 - sympy.log(bell), b),
        square.inv() * first.T,
        square / 2,
    ]
