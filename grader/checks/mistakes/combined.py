"""Mistakes that are known alone and in pairs, from one function that can make each of them.

    def _faulty_penalty(slips, w, strength):
        return strength * (w.norm() if "no-square" in slips else w @ w) / (1 if "no-half" in slips else 2)

    FAULTS = {"ridge_penalty": with_slips(_faulty_penalty, "no-square", "no-half")}

The exercise then lists `Modelled("no-half", why, step)`, which needs no test.
"""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import Any

import torch
from torch import Tensor

from grader.checks import codec
from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import close

Slips = Collection[str]
Part = float | Tensor | None
_LABEL = "slips"
_MOST_KNOWN = 64


def with_slips(faulty: Callable[..., Any], *groups: str, rtol: float = 2e-5) -> dict[str, Any]:
    """An exercise's entry in `FAULTS`. `faulty` takes a set of slips, and then the case's arguments,
    which it must not change.

    A group holds slips that exclude each other, with "|" between them. "no-half/penalty" is one of
    several ways to make the mistake "no-half".
    """
    options = [group.split("|") for group in groups]
    choices: list[tuple[str, ...]] = [(slip,) for group in options for slip in group]
    choices += [pair for two in combinations(options, 2) for pair in product(*two)]

    known: dict[str, list[Any]] = {}  # A class, the search and the audit all meet the same cases again.

    def results(trial: Trial) -> list[Any]:
        if (key := codec.encode([trial.case.args, trial.expected])) not in known:
            if len(known) >= _MOST_KNOWN:
                known.clear()
            known[key] = [rtol, _results_of(faulty, choices, trial, rtol)]
        return known[key]

    return {_LABEL: results}


def _results_of(faulty: Callable[..., Any], choices: list[tuple[str, ...]], trial: Trial, rtol: float) -> Any:
    found = []
    parts: dict[tuple[str, ...], list[Part]] = {(): _parts(trial.expected)}
    for slips in choices:
        with suppress(ArithmeticError, RuntimeError, ValueError):  # Not every slip has a result.
            own = _parts(result := faulty(slips, *trial.case.args))
            simpler = (parts[fewer] for fewer in ((), slips[:1], slips[1:]) if fewer in parts)
            # Some part must be one that fewer slips do not give.
            if len(set().union(*(_matching(own, other, rtol) for other in simpler))) < len(own):
                parts[slips] = own
                found.append([[slip.partition("/")[0] for slip in slips], result])
    return found


def chosen(slips: Slips, options: Mapping[str, Any], otherwise: Any) -> Any:
    """The option of the slip that is made, if one of them is."""
    return next((options[slip] for slip in slips if slip in options), otherwise)


def factor_of(slips: Slips, factors: Mapping[str, float]) -> float:
    """The product of the factors of the slips that are made."""
    return math.prod(factors.get(slip, 1) for slip in slips)


def _parts(result: Any) -> list[Part]:
    """Several results are a part each, but a list of positions is one."""
    if isinstance(result, list) and all(type(item) is int for item in result):
        result = torch.tensor(result)
    return [_part(part) for part in (result if isinstance(result, list | tuple) else [result])]


def _part(value: Any) -> Part:
    """An axis of length 1 around a single number is another mistake's business."""
    if isinstance(value, Tensor):
        return float(value.item()) if value.numel() == 1 else value
    return float(value) if isinstance(value, int | float) else None


def _matching(wanted: list[Part], parts: list[Part], rtol: float) -> set[int]:
    """The places of the parts in which the two agree."""
    pairs = zip(parts, wanted, strict=True) if len(parts) == len(wanted) else ()
    alike = ((place, one, other) for place, (one, other) in enumerate(pairs) if type(one) is type(other))
    return {place for place, one, other in alike if one is not None and close(one, other, rtol, rtol / 10)}


@dataclass(frozen=True)
class Modelled(Mistake):
    """It is named when one of the slips of `with_slips` gives the first wrong part of the result."""

    apart: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "when", self._fits)

    def _fits(self, trial: Trial) -> bool:
        return self.name in next(iter(slips_by_part(trial).values()), ())


@lru_cache(maxsize=16)  # Each of the exercise's mistakes asks.
def slips_by_part(trial: Trial) -> dict[int, list[str]]:
    """For the place of each wrong part of the result, the fewest slips that give it, if any do."""
    if trial.seen.error:
        return {}
    rtol, results = trial.fault(_LABEL)
    yours, wanted = _parts(trial.value), _parts(trial.expected)
    right = _matching(wanted, yours, rtol)
    given = [
        (slips, parts, _matching(parts, yours, rtol)) for slips, parts in ((s, _parts(r)) for s, r in results)
    ]
    found: dict[int, list[str]] = {}
    for place in sorted({*range(len(wanted))} - right):
        # A slip that would have spoilt an earlier part that is right was not made.
        needed = {place, *(earlier for earlier in right if earlier < place)}
        known = {slip for slips in found.values() for slip in slips}
        # Of those that give this part, the best claims nothing untrue of the wrong parts before it.
        ranked = [
            (
                (len({*slips} - known), len({*found} - places - _matching(wanted, parts, rtol)), len(slips)),
                slips,
            )
            for slips, parts, places in given
            if needed <= places
        ]
        found[place] = min(ranked, key=lambda entry: entry[0])[1] if ranked else []
    return found
