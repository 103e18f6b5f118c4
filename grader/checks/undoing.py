"""Finds two mistakes in one result: a plain distortion, and a known mistake that shows once it is undone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor

from grader.checks import guards
from grader.checks.diagnosis import Diagnosis, diagnose
from grader.checks.exercise import Mistake, Trial, Wrong
from grader.checks.expectations import close, hold_to_expectation
from grader.checks.fitting import Failure, pins_down, reproduces
from grader.checks.mistakes import RESULTS
from grader.checks.mistakes.results import agree, differences
from grader.checks.variations import as_right, seen_as

Change = Callable[[Tensor, Tensor], Tensor]  # Of one part, given the part that it is compared with.


def _shaped_like(part: Tensor, other: Tensor) -> Tensor:
    if part.shape == other.shape or part.numel() != other.numel():
        return part
    return part.T if part.ndim == 2 and part.T.shape == other.shape else part.reshape(other.shape)


# Each distortion, with what undoes it.
_DISTORTIONS: list[tuple[Change, Change]] = [
    (lambda part, _: part.mT, lambda part, _: part.mT),
    (lambda part, _: -part, lambda part, _: -part),
    (lambda part, _: part / 2, lambda part, _: part * 2),
    (lambda part, _: part * 2, lambda part, _: part / 2),
    (lambda part, _: part.square(), lambda part, _: part.sqrt()),
]


def behind_distortion(diagnosis: Diagnosis) -> list[Mistake]:
    """The distortion and the mistake behind it, or nothing."""
    trial, wrong = diagnosis.failures[0]
    # A distortion of the numbers would spoil every case.
    if trial.seen.error or (diagnosis.mistake or diagnosis.passed) and not wrong.by_shape:
        return []
    with guards.borrowed_randomness(0, {}), guards.torch_defaults():
        for distort, undo in [(_shaped_like, _shaped_like)] if wrong.by_shape else _DISTORTIONS:
            with suppress(Exception):  # A wrong result can be anything.
                if pair := _pair(diagnosis, distort, undo):
                    return pair
    return []


def _pair(diagnosis: Diagnosis, distort: Change, undo: Change) -> list[Mistake]:
    exercise, (trial, wrong) = diagnosis.exercise, diagnosis.failures[0]
    if not (left := list(_failures_after(diagnosis, undo))) or left[0][1].by_shape:
        return []
    if not wrong.by_shape and (len(left) < 2 or _is_multiple(left[0][0])):
        return []  # One case can match by chance, and any two factors are one.
    mended = (failed for failed, _ in diagnosis.failures if all(failed.case is not t.case for t, _ in left))
    rest = diagnose(exercise, left, [*diagnosis.passed, *map(as_right, mended)])
    if rest.mistake and diagnosis.refutes(rest.mistake):
        return []
    sure = ("values", "observed") if wrong.by_shape else ("values",)
    if not rest.mistake or rest.mistake.symptom or rest.mistake not in exercise.mistakes:
        return []
    if rest.basis not in sure or not (wrong.by_shape or pins_down(rest.mistake, left[0][0])):
        return []
    if not (first := diagnosis.mistake):
        alone = seen_as(trial, value=_changed(distort, trial.expected, trial.value))
        first = next(filter(partial(reproduces, trial=alone), (*exercise.mistakes, *RESULTS)))
    return [first, rest.mistake] if first.name not in (rest.mistake.name, *rest.mistake.implied_by) else []


def _failures_after(diagnosis: Diagnosis, undo: Change) -> Iterator[Failure]:
    for trial, _ in diagnosis.failures:
        undone = seen_as(trial, value=_changed(undo, trial.value, trial.expected))
        try:
            hold_to_expectation(diagnosis.exercise, undone)
        except Wrong as wrong:
            yield undone, wrong


def _changed(change: Change, value: Any, other: Any) -> Any:
    """The value, with the change made to each part in which it differs from the other."""
    if isinstance(value, dict):
        return {key: _changed(change, part, other.get(key)) for key, part in value.items()}
    if isinstance(value, list) and isinstance(other, Tensor):
        value = torch.stack([torch.as_tensor(item) for item in value])
    if isinstance(value, list):
        return [_changed(change, *parts) for parts in zip(value, other, strict=True)]
    if not isinstance(value, Tensor | float) or agree(value, other):
        return value
    changed = change(torch.as_tensor(value), torch.as_tensor(other))
    return changed if isinstance(value, Tensor) else changed.item()


def _is_multiple(trial: Trial) -> bool:
    """Whether the result is the right one times a power of 2."""
    yours, wanted = next(differences(trial.value, trial.expected))
    return any(close(yours, wanted * factor, 1e-2) for factor in (0.25, 0.5, 2, 4))
