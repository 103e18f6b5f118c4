"""Trials whose results are varied, to see how much it says that a mistake fits the real one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import torch

from grader.checks.exercise import Trial
from grader.checks.mistakes.results import agree

_MOST_ENTRIES = 8


def seen_as(trial: Trial, **fields: Any) -> Trial:
    return Trial(trial.case, replace(trial.seen, **fields), lambda: trial.wanted)


def as_right(trial: Trial) -> Trial:
    return Trial(trial.case, trial.wanted, lambda: trial.wanted)


def with_one_part_right(trial: Trial) -> Iterator[Trial]:
    """If a result has several wrong parts, the trial with each of them made right in turn."""
    value, expected = trial.value, trial.expected
    if isinstance(value, dict) and isinstance(expected, dict):
        keys: list[Any] = [key for key in value if key in expected]
    elif isinstance(value, list) and isinstance(expected, list) and len(value) == len(expected) < 8:
        keys = list(range(len(value)))
    else:
        return
    wrong = [key for key in keys if not agree(value[key], expected[key])]
    for key in wrong if len(wrong) > 1 else ():
        mended = value.copy()
        mended[key] = expected[key]
        yield seen_as(trial, value=mended)


def with_numbers(value: Any, expected: Any, change: Callable[[Any], Any]) -> Any:
    """The same kinds and shapes, with other numbers wherever the value is wrong."""
    if isinstance(value, dict):
        wanted = expected if isinstance(expected, dict) else {}
        return {key: with_numbers(part, wanted.get(key), change) for key, part in value.items()}
    if isinstance(value, list):
        alike = isinstance(expected, list) and len(expected) == len(value)
        return [
            with_numbers(part, expected[place] if alike else None, change) for place, part in enumerate(value)
        ]
    if isinstance(value, torch.Tensor):
        if isinstance(expected, torch.Tensor) and expected.shape == value.shape:
            return torch.where(value.double().isclose(expected.double(), 1e-4, 1e-7), value, change(value))
        return change(value)
    return change(value) if isinstance(value, int | float) and not agree(value, expected) else value


def arbitrary(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return (7.3 + 5.9 * torch.arange(1, value.numel() + 1).sin()).reshape(value.shape)
    return 12.26


def _replaced(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(part, old, new) for key, part in value.items()}
    if isinstance(value, list):
        return [_replaced(part, old, new) for part in value]
    return new if value is old else value


def with_other_entries(trial: Trial, yours: torch.Tensor, wanted: torch.Tensor) -> Iterator[Trial]:
    """The trial with one wrong entry of this part changed, and with its entries in another order."""
    places = (~yours.double().isclose(wanted.double(), 1e-3, 1e-5)).flatten().nonzero()[:_MOST_ENTRIES]
    others = [yours.flatten().index_fill(0, place, 12.26).view(yours.shape) for place in places]
    # A test of a total, say, holds in any order.
    others += [turned for axis in range(yours.ndim) if not agree(turned := yours.flip(axis), yours)]
    return (seen_as(trial, value=_replaced(trial.value, yours, other)) for other in others)
