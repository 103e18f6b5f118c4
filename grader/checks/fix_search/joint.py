"""Chooses which two edits to try together, where neither shows anything alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.tester import FirstFailure
from grader.checks.traits import Trait

_BY_PREDICTION = 80
_MOST_NUMBERS = 64

Tried = Sequence[tuple[Edit, FirstFailure]]


def pairs_among(start: FirstFailure, tried: Tried) -> Iterator[tuple[Edit, Edit]]:
    """First those whose effects add or multiply up to the right numbers, and then the usual slips."""
    sound = [(edit, run) for edit, run in tried if _could_be_one(start, edit, run)]
    seen = {start.outcome}
    distinct = []
    for edit, run in sound:
        # One mistake can hide what an edit does to the other.
        if run.outcome not in seen or run.outcome == start.outcome and edit.is_telling:
            distinct.append((edit, run))
            seen.add(run.outcome)
    usual = sorted(range(len(distinct)), key=lambda place: _rarity(start, *distinct[place]))
    by_rank = sorted(combinations(range(len(usual)), 2), key=lambda ranks: (ranks[0] + 2) * (ranks[1] + 2))
    likely = [(min(usual[i], usual[j]), max(usual[i], usual[j])) for i, j in by_rank]
    for i, j in dict.fromkeys([*_by_prediction(start, distinct), *likely]):
        one, other = distinct[i][0], distinct[j][0]
        if one.changes.keys().isdisjoint(other.changes) and _are_two_faults(one, other):
            yield one, other


def _could_be_one(start: FirstFailure, edit: Edit, run: FirstFailure) -> bool:
    if start.error and not run.error and edit.has(Trait.EVADES):
        return False
    return bool(edit.changes) and not edit.has(Trait.FREE) and bool(start.error or not run.error)


def _are_two_faults(one: Edit, other: Edit) -> bool:
    """Two vague edits that work on the same lines only rewrite what one other idea has led to."""
    if one.may_undo(other):
        return False
    if one.at.lineno == other.at.lineno:
        return one.is_telling and other.is_telling
    moves = one.has(Trait.MOVES_LINES) or other.has(Trait.MOVES_LINES)
    return not moves or any(edit.is_telling or edit.has(Trait.USUAL) for edit in (one, other))


def _rarity(start: FirstFailure, edit: Edit, run: FirstFailure) -> int:
    spoils_shape = run.by_shape and not (start.by_shape or start.error)
    is_usual = edit.is_telling or edit.has(Trait.USUAL | Trait.REMOVES)
    return 2 * spoils_shape + (not is_usual) + (run.outcome == start.outcome)


def _by_prediction(start: FirstFailure, tried: Tried) -> list[tuple[int, int]]:
    assert start.failure
    trial = start.failure[0]
    yours, wanted = _numbers(trial.value), _numbers(trial.expected)
    results = {
        place: numbers
        for place, (_, run) in enumerate(tried)
        if run.failure and not run.passed and len(numbers := _numbers(run.failure[0].value)) == len(wanted)
    }
    if not 0 < len(yours) == len(wanted) or len(results) < 2:
        return []
    places, table = list(results), np.array(list(results.values()))
    first, second = np.triu_indices(len(places), 1)
    with np.errstate(all="ignore"):
        joint = (table[first] + table[second] - yours, table[first] * table[second] / yours)
        misses = np.fmin(*(np.abs(guess - wanted).max(1) for guess in joint)) / np.abs(yours - wanted).max()
    # Rounded, so that among pairs that are as good the more definite edits come first.
    best = np.argsort(misses.round(3), kind="stable")[:_BY_PREDICTION]
    return [(places[first[k]], places[second[k]]) for k in best if misses[k] < 1]


def _numbers(value: Any) -> np.ndarray:
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return np.concatenate([np.empty(0), *map(_numbers, parts)])[:_MOST_NUMBERS]
    with suppress(TypeError, ValueError, RuntimeError):
        return torch.as_tensor(value).flatten()[:_MOST_NUMBERS].double().numpy()
    return np.empty(0)
